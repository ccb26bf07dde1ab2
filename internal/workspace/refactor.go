package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/state"
)

// Rename gives a node another name in the state. It returns false if that was done already, and needs only ModeEditState.
func (d *Deployment) Rename(ctx context.Context, from, to string) (renamed bool, err error) {
	if err := d.finishTransfer(ctx); err != nil {
		return false, err
	}
	if renamed, err = d.engine.Rename(ctx, from, to); !renamed || err != nil {
		return false, err
	}
	return true, d.recordEdit(ctx, []string{to}, "it was renamed from "+from)
}

// Move hands nodes to another deployment, once confirm has accepted their instances, and returns those. It needs only ModeEditState.
func (d *Deployment) Move(ctx context.Context, nodes []string, name string, confirm func(instances []string) error) ([]string, error) {
	if name == d.Name() {
		return nil, fmt.Errorf("the nodes are in deployment %q already; give --to another one", name)
	}
	if err := d.finishTransfer(ctx); err != nil {
		return nil, err
	}
	to, err := d.workspace.openToEdit(ctx, name)
	if err == nil {
		err = to.finishTransfer(ctx)
	}
	if err != nil {
		return nil, err
	}
	instances, err := d.engine.CheckTransfer(to.engine, nodes)
	if err != nil || len(instances) == 0 {
		return nil, err
	}
	theirs := map[string]string{}
	for _, r := range to.Records() {
		theirs[r.Claim] = r.Node
	}
	for _, r := range d.Records() {
		if r.Claim != "" && theirs[r.Claim] != "" && slices.Contains(nodes, r.Node) {
			return nil, fmt.Errorf("deployment %q owns the resource of node %q already, as node %q; forget one of the two", name, r.Node, theirs[r.Claim])
		}
	}
	d.warnOfReaders(ctx)
	if err := confirm(instances); err != nil {
		return nil, err
	}
	return instances, transfer(ctx, d, to, &state.Transfer{From: d.Name(), To: name, Nodes: nodes})
}

func transfer(ctx context.Context, from, to *Deployment, move *state.Transfer) error {
	if err := from.engine.Transfer(ctx, to.engine, move); err != nil {
		return err
	}
	return errors.Join(
		from.recordEdit(ctx, move.Nodes, "it was moved to deployment "+move.To), to.recordEdit(ctx, move.Nodes, "it was moved from deployment "+move.From),
	)
}

// openToEdit returns a deployment that is locked, opening it if need be.
func (w *Workspace) openToEdit(ctx context.Context, name string) (*Deployment, error) {
	if d := find(&w.roster.active, name); d != nil && d.store != nil {
		return d, nil
	}
	return w.Open(ctx, name, ModeEditState)
}

// finishTransfer finishes a move that was interrupted, which comes before all else in both of its deployments.
func (d *Deployment) finishTransfer(ctx context.Context) error {
	move := d.engine.Deployment().Transfer
	if move == nil {
		return nil
	}
	if d.store == nil {
		return fmt.Errorf("a move of nodes was interrupted; finish it with `provision move %s -d %s --to %s`", strings.Join(move.Nodes, " "), move.From, move.To)
	}
	d.workspace.log.Note("Finishing the interrupted move of %s from deployment %q to %q.", strings.Join(move.Nodes, ", "), move.From, move.To)
	from, err := d.workspace.openToEdit(ctx, move.From)
	if err != nil {
		return err
	}
	to, err := d.workspace.openToEdit(ctx, move.To)
	if err != nil {
		return err
	}
	if from.Sealed() || to.Sealed() {
		return engine.ErrSealed
	}
	return transfer(ctx, from, to, move)
}
