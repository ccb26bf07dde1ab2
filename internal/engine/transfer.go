package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/spelling"
	"github.com/gcp-provision/gcp-provision/internal/state"
)

// CheckTransfer refuses a move of nodes to another deployment that could not be finished, and returns their instances.
func (e *Engine) CheckTransfer(to *Engine, nodes []string) (ids []string, _ error) {
	if e.Sealed() || to.Sealed() {
		return nil, ErrSealed
	}
	recorded, err := e.recordedTopology()
	if err != nil {
		return nil, err
	}
	for _, node := range nodes {
		there := slices.ContainsFunc(to.Records(), func(r *state.Instance) bool { return r.Node == node })
		switch here := len(recorded.byNode[node]) > 0; {
		case here && there:
			return nil, fmt.Errorf("deployment %q has a node %q already; rename or forget one of the two", to.config.Environment.Deployment, node)
		case !here && !there:
			return nil, fmt.Errorf("deployment %q has no node %q%s", e.config.Environment.Deployment, node, spelling.Suggest(node, slices.Sorted(maps.Keys(recorded.byNode))))
		}
		for _, i := range recorded.byNode[node] {
			ids = append(ids, i.id)
		}
	}
	return ids, nil
}

// Transfer moves the records of nodes to another deployment. Both are marked first, so
// that whichever is used after a crash has it repeated, and neither acts on half a move.
func (e *Engine) Transfer(ctx context.Context, to *Engine, move *state.Transfer) error {
	mark := func(as *state.Transfer) func(*stateTx) {
		return func(tx *stateTx) { tx.deployment().Transfer = as }
	}
	source := e.ledger.snapshot()
	for _, step := range []struct {
		in   *Engine
		edit func(*stateTx)
	}{
		{to, mark(move)}, {e, mark(move)},
		{to, func(tx *stateTx) { receive(tx, source, move.Nodes) }},
		{e, func(tx *stateTx) { giveUp(tx, move.Nodes) }},
		{to, mark(nil)},
	} {
		if err := step.in.ledger.edit(step.edit)(ctx); err != nil {
			return err
		}
	}
	return nil
}

// receive copies the nodes' records, with the models and secrets that they are removed by.
// A link goes with its source, and counts again if its target is there too by the next install.
func receive(tx *stateTx, source *state.State, nodes []string) {
	tx.Revisions = map[string]*state.Revision{}
	for key, record := range source.Instances {
		if slices.Contains(nodes, record.Node) {
			tx.Instances[key], tx.Revisions[record.Revision] = new(*record), source.Revisions[record.Revision]
			tx.Instances[key].Moved = true
		}
	}
	if len(tx.Instances) == 0 {
		return
	}
	for key, record := range source.Links {
		if tx.Instances[record.Source] != nil {
			tx.Links[key], tx.Revisions[record.Revision] = record, source.Revisions[record.Revision]
		}
	}
	own, theirs := tx.deployment(), source.Deployment
	own.Secrets, own.Generated = patched(theirs.Secrets, own.Secrets), patched(theirs.Generated, own.Generated)
	own.Reads = maps.Collect(maps.All(own.Reads))
	for name, capabilities := range theirs.Reads { // the next install drops those that the nodes do not need
		own.Reads[name] = with(own.Reads[name], without(capabilities, AllCapabilities)...)
	}
	own.Scaled = maps.Collect(maps.All(own.Scaled))
	for _, node := range nodes {
		if scaled, found := theirs.Scaled[node]; found {
			own.Scaled[node] = scaled
		}
	}
	if own.Revision != "" {
		own.Forgotten = without(own.Forgotten, nodes...)
		return
	}
	// A new deployment has the same model, less the nodes that stay.
	own.Revision, own.BlueprintDir, own.Defaults = theirs.Revision, theirs.BlueprintDir, theirs.Defaults
	tx.Revisions[own.Revision], own.Forgotten = source.Revisions[own.Revision], theirs.Forgotten
	for _, record := range sortedRecords(source) {
		if !slices.Contains(nodes, record.Node) {
			own.Forgotten = with(own.Forgotten, record.Node)
		}
	}
}

func giveUp(tx *stateTx, nodes []string) {
	for key, record := range tx.base.Instances {
		if slices.Contains(nodes, record.Node) {
			tx.Instances[key] = nil
		}
	}
	for key, record := range tx.base.Links {
		if _, leaves := tx.Instances[record.Source]; leaves {
			tx.Links[key] = nil
		}
	}
	tx.deployment().Transfer, tx.deployment().Forgotten = nil, with(tx.base.Deployment.Forgotten, nodes...)
	if len(tx.Instances) == len(tx.base.Instances) {
		tx.Deployment = &state.Deployment{}
	}
}

// dropLooseLinks removes the links that a move has left with one end.
func dropLooseLinks(tx *stateTx) {
	for key, record := range tx.base.Links {
		if tx.base.Instances[record.Source] == nil || tx.base.Instances[record.Target] == nil {
			tx.Links[key] = nil
		}
	}
}
