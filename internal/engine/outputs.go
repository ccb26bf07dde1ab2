package engine

import (
	"fmt"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Outputs are the values of the stored model's outputs and capabilities.
type Outputs struct {
	// Values holds, for one that fails, a text that says why, as in Cloudify.
	Values map[string]any
	// Failures and Warnings say, by output, why it failed, or why it may be null.
	Failures, Warnings map[string]string
}

// Outputs evaluates them.
func (e *Engine) Outputs() (Outputs, error) {
	outputs := Outputs{map[string]any{}, map[string]string{}, map[string]string{}}
	current, err := e.currentRevision()
	if err != nil || len(current.model.Outputs) == 0 {
		return outputs, err
	}
	recorded, err := e.recordedTopology()
	if err != nil {
		return outputs, err
	}
	scope := scopeIn(recorded, e.newRun(recorded, nil))
	for name, output := range current.model.Outputs {
		fail := func(reason string) string {
			outputs.Failures[name] = reason
			return fmt.Sprintf("<ERROR: %s>", reason)
		}
		scope.Absent = func(of blueprint.Instance, attribute string) {
			if message := e.absenceWarning(of, attribute); message != "" {
				outputs.Warnings[name] = message
			}
		}
		value, err := current.evaluator.Eval(output.Value, scope)
		if err != nil {
			value = fail(err.Error())
		}
		outputs.Values[name] = jsontree.Rewrite(value, func(part any, _ []string) (any, bool) {
			switch leaf := part.(type) {
			case blueprint.Missing:
				return fail(missingSecret(leaf.Secret)), true
			case plugin.Unknown:
				return nil, true
			}
			return nil, false
		})
	}
	return outputs, nil
}

// Records returns the recorded instances, by node.
func (e *Engine) Records() []*state.Instance { return sortedRecords(e.ledger.snapshot()) }

// Sealed reports whether the state holds secrets that could not be opened.
func (e *Engine) Sealed() bool { return e.config.State.Sealed }

// Deployment returns what is recorded of the deployment as a whole.
func (e *Engine) Deployment() state.Deployment { return e.ledger.deployment() }

// Stored returns the model and the inputs that the last install converged on.
func (e *Engine) Stored() (*blueprint.Model, map[string]any, error) {
	current, err := e.currentRevision()
	if err != nil {
		return nil, nil, err
	}
	return current.model, current.installed.Inputs, nil
}

// Labels returns the values of the stored model's labels. One that fails is null.
func (e *Engine) Labels() map[string]any {
	labels := map[string]any{}
	if current, err := e.currentRevision(); err == nil {
		for key, values := range current.model.Labels {
			labels[key], _ = current.evaluator.Eval(values, blueprint.Scope{})
		}
	}
	return labels
}

// Secret returns one of the deployment's named secrets.
func (e *Engine) Secret(name string) (string, bool) { return e.ledger.secret(name) }

// GivenSecrets returns the named secrets that this command was given and has read.
func (e *Engine) GivenSecrets() map[string]any {
	used := map[string]any{}
	for name, value := range e.ledger.used.Range {
		used[name.(string)] = value
	}
	return used
}
