package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Rename gives a node another name in the state. Its instances keep their ids, and so their default names.
// It returns false if that was done already.
func (e *Engine) Rename(ctx context.Context, from, to string) (renamed bool, err error) {
	recorded := e.ledger.snapshot()
	has := func(node string) bool {
		return slices.ContainsFunc(sortedRecords(recorded), func(r *state.Instance) bool { return r.Node == node })
	}
	current, err := e.currentRevision()
	switch {
	case err != nil:
		return false, err
	case e.Sealed():
		return false, ErrSealed
	case !has(from) && has(to):
		return false, nil
	case !has(from):
		return false, fmt.Errorf("the deployment has no node %q%s", from, spelling.Suggest(from, unitNames(current.model)))
	case has(to) || current.model.Node(to) != nil || current.model.Groups[to] != nil:
		return false, fmt.Errorf("the deployment has a node or group %q already; choose another name", to)
	case strings.TrimSpace(to) == "" || slices.Contains([]string{"SELF", "SOURCE", "TARGET"}, to):
		return false, fmt.Errorf("%q cannot be a node's name; choose another", to)
	}
	return true, e.ledger.edit(func(tx *stateTx) { rename(tx, from, to) })(ctx)
}

func rename(tx *stateTx, from, to string) {
	tx.Revisions = map[string]*state.Revision{}
	for id, stored := range tx.base.Revisions {
		tx.Revisions[id] = &state.Revision{Model: blueprint.Renamed(stored.Model, from, to), Inputs: blueprint.Renamed(stored.Inputs, from, to)}
	}
	for key, record := range tx.base.Instances {
		if record.Node == from {
			tx.instance(key).Node = to
		}
		if _, inside := record.Slot[from]; inside {
			tx.instance(key).Slot = rekeyed(record.Slot, from, to)
		}
	}
	for key, record := range tx.base.Links {
		if record.Node == from {
			tx.link(key).Node = to
		}
	}
	deployment := tx.deployment()
	deployment.Scaled = rekeyed(deployment.Scaled, from, to)
	for key := range tx.base.Deployment.Defaults {
		if id, node, _ := strings.Cut(key, " "); node == from {
			deployment.Defaults = rekeyed(deployment.Defaults, key, nodeDefaults(id, to))
		}
	}
}

func rekeyed[V any](entries map[string]V, from, to string) map[string]V {
	if value, found := entries[from]; found {
		entries = maps.Clone(entries)
		delete(entries, from)
		entries[to] = value
	}
	return entries
}

// suggestRenames notices a node that is deleted while its twin is created.
func (r *run) suggestRenames() (notes []string) {
	paired := map[string]bool{}
	for _, old := range r.recorded.nodes() {
		if plan := r.plans[r.recorded.byNode[old.Name][0].key]; plan.action != plugin.ActionDelete || plan.claim == "" || len(r.desired.byNode[old.Name]) > 0 {
			continue
		}
		for _, next := range r.desired.nodes() {
			if !paired[next.Name] && len(r.recorded.byNode[next.Name]) == 0 && next.Resembles(old) {
				notes = append(notes, fmt.Sprintf("If %s is only a new name for %s, run `provision rename %[2]s %[1]s` first, which keeps its resources.", next.Name, old.Name))
				paired[next.Name] = true
				break
			}
		}
	}
	return notes
}
