package engine

import (
	"context"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/digraph"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// planDeletions asks whether recorded objects may go, and then whether those
// that are only released can do without the ones that are deleted.
func (p *planner) planDeletions(ctx context.Context, leaving []*instance) error {
	if err := p.each(ctx, leaving, false, p.planDeletion); err != nil {
		return err
	}
	kept := slices.DeleteFunc(slices.Clone(leaving), func(i *instance) bool {
		return !p.intent(i).keeps() || p.engine.ledger.instance(i.key).Claim == ""
	})
	return p.each(ctx, kept, false, func(ctx context.Context, i *instance) (err error) {
		if doomed := p.deletedUnder(i); len(doomed) > 0 {
			_, err = p.askToDelete(ctx, i, doomed)
		}
		return err
	})
}

func (p *planner) askToDelete(ctx context.Context, i *instance, doomed map[string]string) (intent, error) {
	var in intent
	for _, operations := range i.subject().byPlugin() {
		if !begun(p.engine.ledger.instance(i.key)) && !operations[0].plugin().Builtin {
			continue // there is nothing to remove, so it need not be fetched
		}
		answer, err := p.ask(ctx, question{operations: operations, goal: plugin.GoalDelete, doomed: doomed})
		if err != nil {
			return in, err
		}
		answer.Action = plugin.ActionDelete
		in.take(operations[0].pluginID(), answer)
	}
	return in, nil
}

// planDeletion asks whether a recorded object may go. The stored model answers,
// since that is what will remove it.
func (p *planner) planDeletion(ctx context.Context, i *instance) (err error) {
	record := p.engine.ledger.instance(i.key)
	in := &instanceIntent{claim: record.Claim, attributes: record.Attributes}
	if record.Retired {
		// Its deletion was agreed to along with its replacement.
		in.reasons = []string{"it has been replaced"}
	} else if in.intent, err = p.askToDelete(ctx, i, nil); err != nil {
		return err
	}
	in.action = plugin.ActionDelete
	if err := p.planPolicy(i, in); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch planned := p.intents[i.key]; {
	case planned == nil:
		p.intents[i.key] = in
	case planned.retyped: // what the old object loses counts too
		for id, proposal := range in.proposals {
			planned.take("old "+id, plugin.Proposal{
				Action: planned.action, Reason: proposal.Reason, Disruptive: proposal.Disruptive, LosesData: proposal.LosesData, Keeps: proposal.Keeps,
			})
		}
	case record.Claim != "" && !in.refused() && planned.keeps() != in.keeps():
		p.refusals = append(p.refusals, blueprint.NodeError(i.node.Name, p.world.byKey[i.key].node.Where("deletion_policy"),
			"its deletion_policy cannot change in the run that replaces it; install the new policy first"))
	}
	return nil
}

// deletedUnder maps the claims that the run deletes beneath a recorded instance to their nodes.
func (p *planner) deletedUnder(i *instance) map[string]string {
	doomed := map[string]string{}
	for _, needed := range digraph.Reachable(i.dependencies(), (*instance).dependencies) {
		in, claim := p.intent(needed), p.engine.ledger.instance(needed.key).Claim
		if in != nil && in.action >= plugin.ActionReplace && !in.keeps() && claim != "" {
			doomed[claim] = needed.node.Name
		}
	}
	return doomed
}

func (in *intent) keeps() bool {
	return in.anyProposal(func(p plugin.Proposal) bool { return p.Keeps })
}

func (in *intent) refused() bool {
	return in.anyProposal(func(p plugin.Proposal) bool { return p.Refused != "" })
}
