package engine

import (
	"context"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/digraph"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// planDeletions asks whether recorded objects may be deleted, and then whether those
// that are only released can do without the ones that are deleted.
func (p *planner) planDeletions(ctx context.Context, leaving []*instance) error {
	if err := p.each(ctx, leaving, false, p.planDeletion); err != nil {
		return err
	}
	kept := slices.DeleteFunc(slices.Clone(leaving), func(i *instance) bool {
		return !p.planOf(i).keeps() || p.engine.ledger.instance(i.key).Claim == ""
	})
	return p.each(ctx, kept, false, func(ctx context.Context, i *instance) (err error) {
		if doomed := p.deletedDependencies(i); len(doomed) > 0 {
			_, err = p.askToDelete(ctx, i, doomed)
		}
		return err
	})
}

func (p *planner) askToDelete(ctx context.Context, i *instance, doomed map[string]string) (plannedChange, error) {
	var plan plannedChange
	for _, operations := range i.subject().byPlugin() {
		if !begun(p.engine.ledger.instance(i.key)) && !operations[0].plugin().Builtin {
			continue // there is nothing to remove, so it need not be fetched
		}
		answer, err := p.ask(ctx, question{operations: operations, goal: plugin.GoalDelete, doomed: doomed})
		if err != nil {
			return plan, err
		}
		answer.Action = plugin.ActionDelete
		plan.take(operations[0].pluginID(), answer)
	}
	return plan, nil
}

// planDeletion asks whether a recorded object may be deleted. The stored model answers,
// since that is what will remove it.
func (p *planner) planDeletion(ctx context.Context, i *instance) (err error) {
	record := p.engine.ledger.instance(i.key)
	plan := &instancePlan{claim: record.Claim, attributes: record.Attributes}
	if plan.plannedChange, err = p.askToDelete(ctx, i, nil); err != nil {
		return err
	}
	if record.Retired {
		// Its deletion was agreed to along with its replacement, so of the answer only the loss counts.
		loses := plan.anyProposal(func(p plugin.Proposal) bool { return p.LosesData })
		if plan.plannedChange = (plannedChange{reasons: []string{"it has been replaced"}}); loses {
			plan.take("retired", plugin.Proposal{Action: plugin.ActionDelete, LosesData: true})
		}
	}
	plan.action = plugin.ActionDelete
	if err := p.planPolicy(i, plan); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch planned := p.plans[i.key]; {
	case planned == nil:
		p.plans[i.key] = plan
	case planned.retyped: // what the old object loses counts too
		for id, proposal := range plan.proposals {
			planned.take("old "+id, plugin.Proposal{
				Action: planned.action, Reason: proposal.Reason, Disruptive: proposal.Disruptive, LosesData: proposal.LosesData, Keeps: proposal.Keeps,
			})
		}
	case record.Claim != "" && !plan.refused() && planned.keeps() != plan.keeps():
		p.refusals = append(p.refusals, blueprint.NodeError(i.node.Name, p.topology.byKey[i.key].node.Where("deletion_policy"),
			"its deletion_policy cannot change in the run that replaces it; install the new policy first"))
	}
	return nil
}

// deletedDependencies maps the claims that the run deletes among a recorded instance's dependencies to their nodes.
func (p *planner) deletedDependencies(i *instance) map[string]string {
	doomed := map[string]string{}
	for _, needed := range digraph.Reachable(i.dependencies(), (*instance).dependencies) {
		plan, claim := p.planOf(needed), p.engine.ledger.instance(needed.key).Claim
		if plan != nil && plan.action >= plugin.ActionReplace && !plan.keeps() && claim != "" {
			doomed[claim] = needed.node.Name
		}
	}
	return doomed
}

// deletedNext maps the claims that the run deletes outright, among a recorded instance's direct dependencies, to their nodes.
func (r *run) deletedNext(i *instance) map[string]string {
	doomed := map[string]string{}
	for _, needed := range i.dependencies() {
		plan, record := r.plans[needed.key], r.engine.ledger.instance(needed.key)
		if plan != nil && plan.action >= plugin.ActionReplace && !plan.createFirst && !plan.keeps() && record != nil && record.Claim != "" {
			doomed[record.Claim] = needed.node.Name
		}
	}
	return doomed
}

func (plan *plannedChange) keeps() bool {
	return plan.anyProposal(func(p plugin.Proposal) bool { return p.Keeps })
}

func (plan *plannedChange) refused() bool {
	return plan.anyProposal(func(p plugin.Proposal) bool { return p.Refused != "" })
}
