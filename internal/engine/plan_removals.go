package engine

import (
	"context"
	"reflect"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/digraph"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// planDeletesAndUnlinks plans what an install removes: removed instances, the
// old objects of replaced ones, and links that end or are established again.
func (r *run) planDeletesAndUnlinks(ctx context.Context, p *planner, recorded *state.State) error {
	staying := map[string]bool{}
	// maybeEstablished are links that were never established, but that may have been set up by their source's creation.
	maybeEstablished := map[string]*link{}
	anyLeaves := false
	for _, i := range r.desired.instances {
		plan := r.plans[i.key]
		anyLeaves = anyLeaves || plan.recreated()
		for _, l := range i.links {
			planned := plan.links[l]
			staying[l.key] = (planned == nil || planned.action != plugin.ActionReplace) && !r.plans[l.target.key].recreated()
			if record := recorded.Links[l.key]; record != nil && !hasProgress(record.Progress) && planned != nil && p.owns(i) {
				maybeEstablished[l.key], anyLeaves = l, true
			}
		}
	}
	for key := range recorded.Instances {
		anyLeaves = anyLeaves || r.desired.byKey[key] == nil
	}
	for key := range recorded.Links {
		anyLeaves = anyLeaves || !staying[key]
	}
	if !anyLeaves {
		return nil // and the stored models need not be read
	}

	var err error
	if r.recorded, err = r.engine.recordedTopology(); err != nil {
		return err
	}
	postponed := p.postponeRemovals(r.recorded)
	leaving := slices.DeleteFunc(slices.Clone(r.recorded.instances), func(i *instance) bool {
		plan := r.plans[i.key]
		return plan != nil && !plan.retyped && (plan.action != plugin.ActionReplace || plan.refused())
	})
	if err := p.planDeletions(ctx, leaving); err != nil {
		return err
	}
	for _, i := range r.recorded.instances {
		plan := r.plans[i.key]
		for _, l := range i.links {
			target := r.plans[l.target.key]
			switch {
			case postponed[i] || !plan.examined && r.desired.byKey[i.key] != nil && !target.recreated():
			case plan.createFirst || i.isRetired():
				// The old object serves on with its links, unless their targets go.
				if target.recreated() || target.action == plugin.ActionDelete {
					r.endingLinks[i.key] = append(r.endingLinks[i.key], l)
				}
			case plan.recreated() || plan.action == plugin.ActionDelete:
			case !staying[l.key], maybeEstablished[l.key] != nil && !r.sameInputs(l, maybeEstablished[l.key], p):
				r.endingLinks[i.key] = append(r.endingLinks[i.key], l)
			}
		}
	}
	return r.announceUnlinks(ctx, p)
}

// announceUnlinks tells the plugin of components which of its links end, since that may change other deployments.
func (r *run) announceUnlinks(ctx context.Context, p *planner) error {
	for _, i := range r.recorded.instances {
		ending := r.endingLinks[i.key]
		if plan := r.plans[i.key]; plan != nil && (plan.recreated() || plan.action == plugin.ActionDelete) {
			ending = i.links
		}
		for _, l := range ending {
			operations := slices.DeleteFunc(l.subject().bind(opUnlink), func(b binding) bool {
				return b.plugin().PackageName != blueprint.CompositionPackage || !r.needsUndo(b)
			})
			if len(operations) == 0 {
				continue
			}
			if _, err := p.ask(ctx, question{operations: operations, goal: plugin.GoalDelete}); err != nil {
				return err
			}
		}
	}
	return nil
}

// postponeRemovals leaves to a later run the removals that lie outside the scope, and those of
// nodes that were moved here since the model was stored, unless they are in the way of a replacement.
func (p *planner) postponeRemovals(recorded *topology) map[*instance]bool {
	postponed := map[*instance]bool{}
	for _, i := range recorded.instances {
		awaitsBlueprint := p.target.id != "" && p.target.model.Node(i.node.Name) == nil && p.engine.ledger.instance(i.key).Moved
		if p.plans[i.key] != nil || p.scope.removes(i) && !awaitsBlueprint {
			continue
		}
		inTheWay := slices.ContainsFunc(digraph.Reachable(i.dependencies(), (*instance).dependencies), func(needed *instance) bool {
			return p.plans[needed.key] != nil && p.plans[needed.key].action == plugin.ActionReplace
		})
		if !inTheWay {
			postponed[i], p.plans[i.key] = true, &instancePlan{}
		}
	}
	return postponed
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
