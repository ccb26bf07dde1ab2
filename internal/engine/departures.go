package engine

import (
	"context"
	"reflect"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// PlanUninstall plans to remove everything. With ignoreFailure, a failed
// operation holds nothing else up.
func (e *Engine) PlanUninstall(ctx context.Context, ignoreFailure bool) (*Plan, error) {
	plan, err := e.planRemoval(ctx, func(*instance) bool { return true }, func(*link) bool { return false })
	if err != nil {
		return nil, err
	}
	plan.run.ignoreFailure, plan.run.final = ignoreFailure, true
	if current, err := e.currentRevision(); err == nil {
		plan.Inputs, _ = current.inputChanges(current)
	}
	return plan, nil
}

// PlanRollback plans to remove what the applied plan had set out to make.
func (e *Engine) PlanRollback(ctx context.Context, failed *Plan) (*Plan, error) {
	intents, added := failed.run.intents, map[string]bool{}
	for _, in := range intents {
		for l, planned := range in.links {
			added[l.key] = !in.renewed() && planned.action == plugin.ActionCreate
		}
	}
	made := func(i *instance) bool { return intents[i.key] != nil && intents[i.key].fresh }
	return e.planRemoval(ctx, made, func(l *link) bool { return added[l.key] })
}

func (e *Engine) planRemoval(ctx context.Context, removes func(*instance) bool, unlinks func(*link) bool) (*Plan, error) {
	recorded, err := e.recordedWorld()
	if err != nil {
		return nil, err
	}
	p := e.newPlanner(recorded)
	r := e.newRun(newWorld(), p.intents)
	r.recorded, r.onlyRemoves = recorded, true
	leaving := slices.DeleteFunc(slices.Clone(recorded.instances), func(i *instance) bool { return !removes(i) })
	if err := p.planDeletions(ctx, leaving); err != nil {
		return nil, err
	}
	for _, i := range recorded.instances {
		for _, l := range i.links {
			if !removes(i) && (removes(l.target) || unlinks(l)) {
				r.severed[i.key] = append(r.severed[i.key], l)
			}
		}
	}
	changes := r.schedule(p)
	return &Plan{Changes: changes, Refusals: p.refusals.Sorted(), run: r}, nil
}

// planDepartures plans what a convergence takes away: removed instances, the
// old objects of replaced ones, and links that end or are established anew.
func (r *run) planDepartures(ctx context.Context, p *planner, recorded *state.State) error {
	lasting := map[string]bool{}
	// unsure are links that were never established, but may have ridden on their source's insert.
	unsure := map[string]*link{}
	anyLeaves := false
	for _, i := range r.desired.instances {
		in := r.intents[i.key]
		anyLeaves = anyLeaves || in.renewed()
		for _, l := range i.links {
			planned := in.links[l]
			lasting[l.key] = (planned == nil || planned.action != plugin.ActionReplace) && !r.intents[l.target.key].renewed()
			if record := recorded.Links[l.key]; record != nil && !advanced(record.Progress) && planned != nil && p.owns(i) {
				unsure[l.key], anyLeaves = l, true
			}
		}
	}
	for key := range recorded.Instances {
		anyLeaves = anyLeaves || r.desired.byKey[key] == nil
	}
	for key := range recorded.Links {
		anyLeaves = anyLeaves || !lasting[key]
	}
	if !anyLeaves {
		return nil // and the stored models need not be read
	}

	var err error
	if r.recorded, err = r.engine.recordedWorld(); err != nil {
		return err
	}
	leaving := slices.DeleteFunc(slices.Clone(r.recorded.instances), func(i *instance) bool {
		in := r.intents[i.key]
		return in != nil && !in.retyped && (in.action != plugin.ActionReplace || in.refused())
	})
	if err := p.planDeletions(ctx, leaving); err != nil {
		return err
	}
	for _, i := range r.recorded.instances {
		in := r.intents[i.key]
		for _, l := range i.links {
			target := r.intents[l.target.key]
			switch {
			case in.createFirst || i.isRetired():
				// The old object serves on with its links, unless their targets go.
				if target.renewed() || target.action == plugin.ActionDelete {
					r.severed[i.key] = append(r.severed[i.key], l)
				}
			case in.renewed() || in.action == plugin.ActionDelete:
			case !lasting[l.key], unsure[l.key] != nil && !r.sameInputs(l, unsure[l.key], p):
				r.severed[i.key] = append(r.severed[i.key], l)
			}
		}
	}
	return nil
}

// sameInputs reports whether a recorded link and a desired one are unlinked with the same values.
func (r *run) sameInputs(recorded, desired *link, p *planner) bool {
	inputs := func(l *link, v view) (all []plugin.Values) {
		for _, b := range l.subject().bind(opUnlink) {
			all = append(all, r.engine.newRequest(v, b).values(b.subject, b.declared.Inputs))
		}
		return all
	}
	return reflect.DeepEqual(inputs(recorded, r), inputs(desired, p))
}

// changes lists what the run does: first what comes, then what goes.
func (r *run) changes() []Change {
	var changes []Change
	for _, i := range r.desired.instances {
		if change := r.intents[i.key].change(i, r.removedLinks(i)); change.Action != plugin.ActionNone {
			change.New = r.engine.ledger.instance(i.key) == nil
			changes = append(changes, change)
		}
	}
	for _, i := range r.recorded.instances {
		if in := r.intents[i.key]; in != nil && in.action == plugin.ActionDelete {
			changes = append(changes, in.change(i, nil))
		} else if unlinked := r.removedLinks(i); in == nil && len(unlinked) > 0 {
			changes = append(changes, new(instanceIntent).change(i, unlinked))
		}
	}
	return changes
}

// removedLinks returns the links that take an operation to end, and that no
// change establishes again.
func (r *run) removedLinks(i *instance) []*link {
	if len(r.severed[i.key]) == 0 {
		return nil
	}
	desired := make(map[string]bool, len(i.links))
	for _, l := range i.links {
		planned := r.intents[i.key]
		desired[l.key] = planned != nil && planned.links[l] != nil && planned.links[l].action != plugin.ActionNone
	}
	return slices.DeleteFunc(slices.Clone(r.severed[i.key]), func(l *link) bool {
		return desired[l.key] || len(l.subject().bind(opUnlink)) == 0
	})
}
