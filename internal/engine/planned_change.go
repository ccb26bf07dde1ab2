package engine

import (
	"slices"

	"github.com/gcp-provision/gcp-provision/plugin"
)

// plannedChange is the plan for one subject.
type plannedChange struct {
	action plugin.Action
	// proposals are by plugin.
	proposals map[string]plugin.Proposal
	// again are the operations to run although they are done.
	again   []string
	reasons []string
	fields  []plugin.FieldChange
}

func (plan *plannedChange) take(id string, proposal plugin.Proposal) {
	if plan.proposals == nil {
		plan.proposals = map[string]plugin.Proposal{}
	}
	plan.proposals[id] = proposal
	plan.action = max(plan.action, proposal.Action)
	if proposal.Action == plugin.ActionNone {
		return
	}
	plan.again = with(plan.again, proposal.Operations...)
	plan.fields = append(plan.fields, proposal.Fields...)
	if proposal.Reason != "" {
		plan.reasons = with(plan.reasons, proposal.Reason)
	}
}

func (plan *plannedChange) anyProposal(holds func(plugin.Proposal) bool) bool {
	for _, proposal := range plan.proposals {
		if holds(proposal) {
			return true
		}
	}
	return false
}

// planned is what binds one plugin's operations.
func (plan *plannedChange) planned(id string) *plugin.Planned {
	proposal := plan.proposals[id]
	planned := &plugin.Planned{Action: proposal.Action, Disruptive: proposal.Disruptive}
	if plan.action >= plugin.ActionReplace {
		planned.Action = plan.action
	}
	for _, field := range proposal.Fields {
		planned.Fields = append(planned.Fields, field.Path)
	}
	return planned
}

// instancePlan is the plan for an instance and its links.
type instancePlan struct {
	plannedChange
	links map[*link]*plannedChange
	// examined is false for an instance that the run leaves as it is, unseen.
	examined bool
	// dependencyReplaced says, in a scoped run, that something that it depends on is recreated.
	dependencyReplaced bool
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
	// doomed maps the claims of its dependencies that are deleted to their nodes.
	doomed map[string]string

	// The planner's lock guards these: the attributes as they will be.
	attributes plugin.Values
	open       bool
}

// recreated reports whether the recorded object is replaced by a new one, or has vanished and is created again.
func (plan *instancePlan) recreated() bool { return plan.gone || plan.action == plugin.ActionReplace }

// change is the plan as people see it, in which a link's change is its source's.
func (plan *instancePlan) change(i *instance, unlinked []*link) Change {
	change := i.newChange()
	change.Resource, change.Action, change.Reasons, change.Fields = plan.claim, plan.action, plan.reasons, slices.Clone(plan.fields)
	change.CreateFirst, change.Drift, change.LosesProtection = plan.createFirst, plan.gone, plan.losesProtection
	change.External = plan.external()
	flags := func(of *plannedChange) {
		for _, proposal := range of.proposals {
			if proposal.Action != plugin.ActionNone {
				change.mark(proposal)
			}
		}
	}
	flags(&plan.plannedChange)
	if plan.action <= plugin.ActionUpdate {
		for _, l := range unlinked {
			change.Fields = append(change.Fields, l.removal())
		}
		for _, l := range i.links {
			if planned := plan.links[l]; planned != nil && planned.action != plugin.ActionNone {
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

func (l *link) removal() plugin.FieldChange {
	return plugin.FieldChange{Path: l.path(), Old: l.target.id, Reason: "the relationship is removed"}
}

func (plan *plannedChange) external() bool {
	return plan.anyProposal(func(p plugin.Proposal) bool { return p.External })
}

// effectsOnExternal lists the links of a new instance that change something which is not ours.
func (r *run) effectsOnExternal(i *instance) (fields []plugin.FieldChange) {
	plan := r.plans[i.key]
	for _, l := range i.links {
		planned := plan.links[l]
		if plan.action > plugin.ActionUpdate && planned != nil && len(planned.fields) > 0 && (plan.external() || r.plans[l.target.key].external()) {
			fields = append(fields, planned.linkFields(l)...)
		}
	}
	return fields
}

// undoneOnKept lists the links of a removed instance whose end changes something
// that stays in the cloud. A kept object stays linked to whatever else stays.
func (r *run) undoneOnKept(i *instance) (fields []plugin.FieldChange) {
	source := r.plans[i.key]
	for _, l := range i.links {
		target := r.plans[l.target.key]
		if target == nil || len(l.subject().bind(opUnlink)) == 0 || !hasProgress(r.engine.ledger.progress(l.subject())) {
			continue
		}
		if source.keeps() != (target.keeps() || target.external()) || source.external() && target.external() {
			fields = append(fields, l.removal())
		}
	}
	return fields
}

func (plan *plannedChange) linkFields(l *link) []plugin.FieldChange {
	if plan.action == plugin.ActionCreate || len(plan.fields) == 0 {
		field := plugin.FieldChange{Path: l.path(), New: l.target.id, Reason: "the relationship is established"}
		if plan.action != plugin.ActionCreate {
			field.Old, field.Reason = l.target.id, "the relationship is established again"
		}
		if len(plan.reasons) > 0 {
			field.Reason = plan.reasons[0]
		}
		field.Drift = slices.ContainsFunc(plan.fields, func(field plugin.FieldChange) bool { return field.Drift })
		return []plugin.FieldChange{field}
	}
	fields := slices.Clone(plan.fields)
	for n := range fields {
		fields[n].Path, fields[n].Replaces = l.path()+"."+fields[n].Path, false
	}
	return fields
}

// changes lists what the run does: creations and updates first, then deletions.
func (r *run) changes() []Change {
	var changes []Change
	for _, i := range r.desired.instances {
		if change := r.plans[i.key].change(i, r.removedLinks(i)); change.Action != plugin.ActionNone {
			change.New = r.engine.ledger.instance(i.key) == nil
			change.Fields = append(change.Fields, r.effectsOnExternal(i)...)
			changes = append(changes, change)
		}
	}
	for _, i := range r.recorded.instances {
		if plan := r.plans[i.key]; plan != nil && plan.action == plugin.ActionDelete {
			change := plan.change(i, nil)
			change.Fields = append(change.Fields, r.undoneOnKept(i)...)
			changes = append(changes, change)
		} else if unlinked := r.removedLinks(i); plan == nil && len(unlinked) > 0 {
			changes = append(changes, new(instancePlan).change(i, unlinked))
		}
	}
	return changes
}

// removedLinks returns the links that take an operation to end, and that no
// change establishes again.
func (r *run) removedLinks(i *instance) []*link {
	if len(r.endingLinks[i.key]) == 0 {
		return nil
	}
	desired := make(map[string]bool, len(i.links))
	for _, l := range i.links {
		planned := r.plans[i.key]
		desired[l.key] = planned != nil && planned.links[l] != nil && planned.links[l].action != plugin.ActionNone
	}
	return slices.DeleteFunc(slices.Clone(r.endingLinks[i.key]), func(l *link) bool {
		return desired[l.key] || len(l.subject().bind(opUnlink)) == 0
	})
}
