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
