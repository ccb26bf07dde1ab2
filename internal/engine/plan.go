package engine

import (
	"slices"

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
	// Instances counts each node's instances as they will be.
	Instances map[string]int

	run *run
}

// Change is what a plan does to one instance.
type Change struct {
	Node, Instance, Type string
	Action               plugin.Action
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

// intent is the plan for one subject.
type intent struct {
	action plugin.Action
	// proposals are by plugin.
	proposals map[string]plugin.Proposal
	// again are the operations to run although they are done.
	again   []string
	reasons []string
	fields  []plugin.FieldChange
}

func (in *intent) take(id string, proposal plugin.Proposal) {
	if in.proposals == nil {
		in.proposals = map[string]plugin.Proposal{}
	}
	in.proposals[id] = proposal
	in.action = max(in.action, proposal.Action)
	if proposal.Action == plugin.ActionNone {
		return
	}
	in.again = with(in.again, proposal.Operations...)
	in.fields = append(in.fields, proposal.Fields...)
	if proposal.Reason != "" {
		in.reasons = with(in.reasons, proposal.Reason)
	}
}

func (in *intent) anyProposal(holds func(plugin.Proposal) bool) bool {
	for _, proposal := range in.proposals {
		if holds(proposal) {
			return true
		}
	}
	return false
}

// planned is what binds one plugin's operations.
func (in *intent) planned(id string) *plugin.Planned {
	proposal := in.proposals[id]
	planned := &plugin.Planned{Action: proposal.Action, Disruptive: proposal.Disruptive}
	if in.action >= plugin.ActionReplace {
		planned.Action = in.action
	}
	for _, field := range proposal.Fields {
		planned.Fields = append(planned.Fields, field.Path)
	}
	return planned
}

// instanceIntent is the plan for an instance and its links.
type instanceIntent struct {
	intent
	links map[*link]*intent
	// examined is false for an instance that the run leaves as it is, unseen.
	examined bool
	// undermined says, where the planner has a scope, that something beneath it is made anew.
	undermined bool
	// fresh says that nothing has been done for the instance yet.
	fresh bool
	// gone says that its object has vanished, so there is nothing to uninstall.
	gone        bool
	createFirst bool
	retyped     bool
	heal        bool
	// losesProtection says that its deletion policy is weakened.
	losesProtection bool
	claim           string
	// doomed maps the claims that are deleted under this instance to their nodes.
	doomed map[string]string

	// The planner's lock guards these: the attributes as they will be.
	attributes plugin.Values
	open       bool
}

// renewed reports whether the recorded object gives way to a new one.
func (in *instanceIntent) renewed() bool { return in.gone || in.action == plugin.ActionReplace }

// change is the intent as people see it, in which a link's change is its source's.
func (in *instanceIntent) change(i *instance, unlinked []*link) Change {
	change := i.newChange()
	change.Resource, change.Action, change.Reasons, change.Fields = in.claim, in.action, in.reasons, slices.Clone(in.fields)
	change.CreateFirst, change.Drift, change.LosesProtection = in.createFirst, in.gone, in.losesProtection
	change.External = in.anyProposal(func(p plugin.Proposal) bool { return p.External })
	flags := func(of *intent) {
		for _, proposal := range of.proposals {
			if proposal.Action != plugin.ActionNone {
				change.mark(proposal)
			}
		}
	}
	flags(&in.intent)
	if in.action <= plugin.ActionUpdate {
		for _, l := range unlinked {
			change.Fields = append(change.Fields, plugin.FieldChange{Path: l.path(), Old: l.target.id, Reason: "the relationship is removed"})
		}
		for _, l := range i.links {
			if planned := in.links[l]; planned != nil && planned.action != plugin.ActionNone {
				flags(planned)
				change.Fields = append(change.Fields, planned.linkFields(l)...)
			}
		}
		if len(change.Fields) > 0 {
			change.Action = plugin.ActionUpdate
		}
	}
	change.Drift = change.Drift || slices.ContainsFunc(change.Fields, func(field plugin.FieldChange) bool { return field.Drift })
	return change
}

func (l *link) path() string { return "relationships." + l.target.node.Name }

func (in *intent) linkFields(l *link) []plugin.FieldChange {
	if in.action == plugin.ActionCreate || len(in.fields) == 0 {
		field := plugin.FieldChange{Path: l.path(), New: l.target.id, Reason: "the relationship is established"}
		if in.action != plugin.ActionCreate {
			field.Old, field.Reason = l.target.id, "the relationship is established again"
		}
		if len(in.reasons) > 0 {
			field.Reason = in.reasons[0]
		}
		field.Drift = slices.ContainsFunc(in.fields, func(field plugin.FieldChange) bool { return field.Drift })
		return []plugin.FieldChange{field}
	}
	fields := slices.Clone(in.fields)
	for n := range fields {
		fields[n].Path, fields[n].Replaces = l.path()+"."+fields[n].Path, false
	}
	return fields
}
