package engine

import (
	"context"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/digraph"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// PlanForget plans to drop the records of nodes or instances, and of their
// relationships, leaving their resources untouched.
func (e *Engine) PlanForget(names []string) (*Plan, error) {
	recorded, err := e.installedTopology()
	if err != nil {
		return nil, err
	}
	named, err := recorded.named(names)
	if err != nil {
		return nil, err
	}
	leaving := digraph.Reachable(named, func(i *instance) []*instance { return recorded.retired[i.key] })
	lost := map[string]int{} // instances, by node
	for _, i := range leaving {
		if !i.isRetired() {
			lost[i.node.Name]++
		}
	}
	r := e.newRun(recorded, nil)
	r.onlyRemoves = true
	plan := &Plan{run: r}
	for _, i := range leaving {
		change := i.newChange()
		change.Action, change.Keeps, change.Resource = plugin.ActionDelete, true, e.ledger.instance(i.key).Claim
		wholeNode := !i.isRetired() && lost[i.node.Name] == len(recorded.byNode[i.node.Name])
		r.addStep(plan.addChange(change, i.step("forget")), func(ctx context.Context) error {
			return e.ledger.edit(func(tx *stateTx) { forget(tx, i, wholeNode) })(ctx)
		})
	}
	return plan, nil
}

func forget(tx *stateTx, i *instance, wholeNode bool) {
	if wholeNode {
		tx.deployment().Forgotten = with(tx.base.Deployment.Forgotten, i.node.Name)
	}
	tx.Instances[i.key] = nil
	for _, l := range slices.Concat(i.links, i.incoming) {
		tx.Links[l.key] = nil
	}
}
