package engine

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Adoption names a node or an instance, and the object that it is to own, in its plugin's words.
type Adoption struct{ Name, Resource string }

// PlanAdopt works out how the deployment would own existing objects.
func (e *Engine) PlanAdopt(ctx context.Context, model *blueprint.Model, inputs map[string]any, options Options, wanted []Adoption) (*Takeover, error) {
	d, err := e.newDraft(e.ledger.snapshot(), model, inputs, options)
	if err != nil {
		return nil, err
	}
	d.before = e.ledger.snapshot()
	if err := d.target.checkRelated(e.config.Environment.Deployment); err != nil {
		return nil, err
	}
	if err := d.expand(); err != nil {
		return nil, err
	}
	resources, err := d.assign(ctx, wanted)
	if err != nil {
		return nil, err
	}
	t, err := d.finish(ctx, func(ctx context.Context, i *instance) error {
		if resources[i] != "" {
			d.adoptInstance(ctx, i, resources[i])
		}
		if err := d.showAsRecorded(ctx, i); err != nil {
			return err
		}
		d.adoptLinks(ctx, i)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return t, t.checkOwnedOnce()
}

// assign finds each object an instance: among several, the one that has or would have its name, or else the next that owns nothing.
func (d *takeoverDraft) assign(ctx context.Context, wanted []Adoption) (map[*instance]string, error) {
	resources := map[*instance]string{}
	var planned *planner
	for _, each := range wanted {
		candidates, err := d.topology.named([]string{each.Name})
		if err != nil {
			return nil, err
		}
		if len(candidates) > 1 && planned == nil {
			planned = d.engine.newPlanner(d.topology)
			if err := planned.each(ctx, d.topology.instances, true, planned.planInstance); err != nil {
				return nil, err
			}
		}
		candidates = slices.DeleteFunc(candidates, func(i *instance) bool { return resources[i] != "" })
		at := slices.IndexFunc(candidates, func(i *instance) bool {
			return planned == nil || path.Base(planned.planOf(i).claim) == path.Base(each.Resource)
		})
		if at < 0 {
			at = slices.IndexFunc(candidates, func(i *instance) bool { return d.engine.ledger.instance(i.key).Claim == "" || len(candidates) == 1 })
		}
		if at < 0 {
			return nil, fmt.Errorf("%s has no instance left to own %s; raise its count in the blueprint, or name one instance", each.Name, each.Resource)
		}
		resources[candidates[at]] = each.Resource
	}
	return resources, nil
}

// adoptInstance asks the instance's plugins, until one takes the object.
func (d *takeoverDraft) adoptInstance(ctx context.Context, i *instance, resource string) {
	d.show(i, d.engine.ledger.instance(i.key).Attributes)
	for _, operations := range i.subject().byPlugin() {
		taken, ok := d.takeSubject(ctx, operations, plugin.Takeover{Resource: resource})
		if !ok {
			return
		}
		if taken.Claim != nil && *taken.Claim != "" {
			if len(taken.Memo) > 0 {
				d.place(i, started)
			}
			d.note(i, len(taken.Memo) == 0, taken.Kept)
			return
		}
	}
	d.report(i.subject(), plugin.LevelError, nil, "its type owns no resource that could be adopted; an install does its work")
}

// adoptLinks takes over the relationships of an instance that have an end which was just adopted, if both ends exist.
func (d *takeoverDraft) adoptLinks(ctx context.Context, i *instance) {
	exists := func(end *instance) bool { return begun(d.engine.ledger.instance(end.key)) }
	adopted := func(end *instance) bool {
		d.mu.Lock()
		defer d.mu.Unlock()
		return d.taken[end] != nil && !d.taken[end].Already
	}
	for _, l := range i.links {
		if !exists(i) || !exists(l.target) || !adopted(i) && !adopted(l.target) {
			continue
		}
		d.openLink(l)
		for _, operations := range l.subject().byPlugin() {
			d.takeSubject(ctx, operations, plugin.Takeover{})
		}
	}
}

// checkOwnedOnce refuses an object that another record has, such as that of a node which has left the blueprint.
func (t *Takeover) checkOwnedOnce() error {
	for _, taken := range t.Instances {
		for _, record := range sortedRecords(t.after) {
			if record.Claim == taken.Resource && record.Key != taken.Instance {
				return fmt.Errorf("%s belongs to %s in this deployment; release it first with `provision forget %[2]s`", taken.Resource, record.Key)
			}
		}
	}
	return nil
}
