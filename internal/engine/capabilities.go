package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Capability evaluates one of the deployment's, at a [blueprint.Scope.Depth]: as the latest plan would leave it, or else as it is.
func (e *Engine) Capability(name string, depth int) (any, error) {
	r, scope, err := e.outlook()
	if err != nil {
		return nil, err
	}
	output := r.model.Outputs[name]
	if output == nil || output.Section == blueprint.SectionOutputs {
		return nil, fmt.Errorf("deployment %q %w %q%s", e.config.Environment.Deployment, blueprint.ErrNoCapability, name,
			cmp.Or(spelling.Suggest(name, namesIn(r.model, blueprint.SectionCapabilities)), "; declare it there under capabilities"))
	}
	scope.Depth = depth
	value, err := r.evaluator.Eval(output.Value, scope)
	if failure, is := errors.AsType[*blueprint.EvalError](err); is && depth <= 1 {
		return nil, fmt.Errorf("capability %q of deployment %q: %w", name, e.config.Environment.Deployment, failure)
	}
	return value, err
}

// Section evaluates all the outputs or all the capabilities, as [Engine.Capability] does. One that fails is null.
func (e *Engine) Section(section string) (map[string]any, error) {
	r, scope, err := e.outlook()
	if err != nil {
		return nil, err
	}
	return evalSection(r, scope, section), nil
}

// InstanceAttributes returns, by node and id, the runtime properties that the instances have or will have.
func (e *Engine) InstanceAttributes() (map[string]map[string]any, error) {
	r, scope, err := e.outlook()
	if err != nil {
		return nil, err
	}
	byNode := map[string]map[string]any{}
	for _, node := range r.model.Nodes {
		byNode[node.Name] = map[string]any{}
		for _, each := range scope.All(node.Name) {
			seen := each.(viewed)
			attributes, open := seen.view.attributes(seen.instance)
			if byNode[node.Name][each.ID()] = patched(plugin.Values{}, attributes); open {
				byNode[node.Name][each.ID()] = plugin.Unknown{}
			}
		}
	}
	return byNode, nil
}

func (e *Engine) outlook() (*revision, blueprint.Scope, error) {
	if p := e.planning.Load(); p != nil {
		return p.target, scopeIn(p.topology, p), nil
	}
	return e.asRecorded()
}

func (e *Engine) asRecorded() (*revision, blueprint.Scope, error) {
	current, err := e.currentRevision()
	if err != nil {
		return nil, blueprint.Scope{}, err
	}
	recorded, err := e.recordedTopology()
	return current, scopeIn(recorded, e.newRun(recorded, nil)), err
}

func namesIn(model *blueprint.Model, section string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(model.Outputs)), func(name string) bool {
		return cmp.Or(model.Outputs[name].Section, section) != section
	})
}

func evalSection(r *revision, scope blueprint.Scope, section string) map[string]any {
	values := map[string]any{}
	for _, name := range namesIn(r.model, section) {
		value, _ := r.evaluator.Eval(r.model.Outputs[name].Value, scope) // `outputs` reports a failure
		values[name] = jsontree.Rewrite(value, func(part any, _ []string) (any, bool) {
			_, missing := part.(blueprint.Missing)
			return plugin.Unknown{}, missing
		})
	}
	return values
}

// changedCapabilities returns those that the pass changes, removes or leaves unknown.
func (p *planner) changedCapabilities() (names []string) {
	if last, err := p.engine.currentRevision(); err != nil || len(namesIn(last.model, blueprint.SectionCapabilities)) == 0 {
		return nil
	}
	last, scope, err := p.engine.asRecorded()
	if err != nil {
		return nil
	}
	before := evalSection(&revision{model: last.model, evaluator: last.installed}, scope, blueprint.SectionCapabilities)
	after := evalSection(p.target, scopeIn(p.topology, p), blueprint.SectionCapabilities)
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if !plugin.Known(after[name]) || !jsontree.Equal(before[name], after[name]) && !holdsMarker(before[name]) {
			names = append(names, name)
		}
	}
	return names
}
