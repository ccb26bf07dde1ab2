package engine

import (
	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Plan is what a run would do. [Engine.Apply] does it, once.
type Plan struct {
	// Inputs are those that differ from the last install's.
	Inputs  []InputChange
	Changes []Change
	// Warnings are about the blueprint, and Refusals about the changes. A plan
	// with refusals cannot be applied.
	Warnings, Refusals blueprint.Diagnostics
	// Notes are what else a reader of the plan should know.
	Notes []string
	// Remaining are the changes that [Options.Only] leaves for a later run.
	Remaining []Change
	// Uncompared names, as NODE.PATH, what could not be compared without the state's key.
	Uncompared []string
	// Capabilities names those whose values change, or may.
	Capabilities []string
	// Labels are those of [Options].
	Labels map[string]any
	// Instances counts each node's instances as they will be.
	Instances map[string]int

	target *revision
	run    *run
	strict bool
}

// Change is what a plan does to one instance.
type Change struct {
	// Deployment and Component are set for a change in a child: its name, and the nodes that lead to it, with slashes between.
	Deployment, Component string
	Node, Instance, Type  string
	Action                plugin.Action
	// New says that the instance has no record, so its id is provisional.
	New bool
	// Operation is set in place of Action when a workflow calls one by name.
	Operation string
	Reasons   []string
	Fields    []plugin.FieldChange
	// Resource identifies the object, where that is known.
	Resource string

	// Machine says that the instance is a Compute node.
	Machine bool

	Drift, CreateFirst, Disruptive, LosesData, LosesProtection, Keeps, External bool
}

// Verb is the one word for a change, in the plan, the events and the summary.
func (c Change) Verb() string {
	switch {
	case c.Operation != "":
		return "run"
	case c.Action == plugin.ActionCreate && c.External:
		return "use"
	case c.Action == plugin.ActionDelete && c.Keeps:
		return "release"
	}
	return c.Action.String()
}

// mark adds the marks of a proposal.
func (c *Change) mark(proposal plugin.Proposal) {
	c.Disruptive = c.Disruptive || proposal.Disruptive
	c.LosesData = c.LosesData || proposal.LosesData
	c.LosesProtection = c.LosesProtection || proposal.LosesProtection
	c.Keeps = c.Keeps || proposal.Keeps
}

func (i *instance) newChange() Change {
	return Change{Node: i.node.Name, Instance: i.key, Type: i.node.Types[0], Machine: i.host == i}
}

// addChange adds a change that one step makes, and returns that step.
func (p *Plan) addChange(change Change, step Step) Step {
	p.Changes = append(p.Changes, change)
	step.Change, step.Word, step.change = change.Verb(), change.Verb(), len(p.Changes)
	return step
}

// Target returns the model and the inputs that the plan converges on, or nil.
func (p *Plan) Target() (*blueprint.Model, map[string]any) {
	if p.target == nil {
		return nil, nil
	}
	return p.target.model, p.target.evaluator.Inputs
}

// SetInputs gives a plan the inputs that were not known when it was made. As with
// any value that comes late, the run still does no more than was planned.
func (e *Engine) SetInputs(p *Plan, inputs map[string]any) {
	p.target.evaluator.Inputs = e.newRevision("", p.target.model, inputs).evaluator.Inputs
}

// NewIDs returns the ids of the instances that the plan adds, for [Options.IDs].
func (p *Plan) NewIDs() map[string][]string {
	ids := map[string][]string{}
	for _, i := range p.run.desired.instances {
		if p.run.engine.ledger.instance(i.key) == nil {
			ids[i.node.Name] = append(ids[i.node.Name], i.id)
		}
	}
	return ids
}
