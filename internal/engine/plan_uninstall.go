package engine

import (
	"context"
	"slices"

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

// PlanRollback plans to remove what the applied plan set out to create.
func (e *Engine) PlanRollback(ctx context.Context, failed *Plan) (*Plan, error) {
	plans, added := failed.run.plans, map[string]bool{}
	for _, plan := range plans {
		for l, planned := range plan.links {
			added[l.key] = !plan.recreated() && planned.action == plugin.ActionCreate
		}
	}
	made := func(i *instance) bool { return plans[i.key] != nil && plans[i.key].fresh }
	return e.planRemoval(ctx, made, func(l *link) bool { return added[l.key] })
}

func (e *Engine) planRemoval(ctx context.Context, removes func(*instance) bool, unlinks func(*link) bool) (*Plan, error) {
	recorded, err := e.recordedTopology()
	if err != nil {
		return nil, err
	}
	p := e.newPlanner(recorded)
	r := e.newRun(newTopology(), p.plans)
	r.recorded, r.onlyRemoves = recorded, true
	leaving := slices.DeleteFunc(slices.Clone(recorded.instances), func(i *instance) bool { return !removes(i) })
	if err := p.planDeletions(ctx, leaving); err != nil {
		return nil, err
	}
	for _, i := range recorded.instances {
		for _, l := range i.links {
			if !removes(i) && (removes(l.target) || unlinks(l)) {
				r.endingLinks[i.key] = append(r.endingLinks[i.key], l)
			}
		}
	}
	if err := r.announceUnlinks(ctx, p); err != nil {
		return nil, err
	}
	changes := r.schedule(p)
	return &Plan{Changes: changes, Refusals: p.refusals.Sorted(), run: r}, nil
}

// unfinished are the states of an instance whose first install has not come as far as starting it.
var unfinished = []string{"initializing", "creating", "created", "configuring", "configured"}

// PlanRemovalOfUnfinished plans to remove the chosen instances that an install left half made.
func (e *Engine) PlanRemovalOfUnfinished(ctx context.Context, among Execution) (*Plan, error) {
	removes := func(i *instance) bool {
		return among.chooses(i) && slices.Contains(unfinished, e.ledger.instance(i.key).State)
	}
	return e.planRemoval(ctx, removes, func(*link) bool { return false })
}
