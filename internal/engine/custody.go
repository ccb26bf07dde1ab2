package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/digraph"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// PlanForget plans to drop the records of nodes or instances, and of their
// relationships, touching nothing that they stand for.
func (e *Engine) PlanForget(names []string) (*Plan, error) {
	recorded, err := e.installedWorld()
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
			return e.ledger.edit(func(d *draft) { forget(d, i, wholeNode) })(ctx)
		})
	}
	return plan, nil
}

func forget(d *draft, i *instance, wholeNode bool) {
	if wholeNode {
		d.deployment().Forgotten = with(d.base.Deployment.Forgotten, i.node.Name)
	}
	d.Instances[i.key] = nil
	for _, l := range slices.Concat(i.links, i.incoming) {
		d.Links[l.key] = nil
	}
}

// Adopt makes an empty deployment the owner of discovered objects. The model
// must be the blueprint that was written from the templates.
func (e *Engine) Adopt(ctx context.Context, model *blueprint.Model, inputs map[string]any, templates []plugin.Template) error {
	c := e.newConvergence(e.newRevision("", model, inputs), Options{})
	if c.forgotten = nil; len(c.recorded.Instances) > 0 {
		return errors.New("the deployment is in use")
	}
	if c.expand(); c.diagnostics.HasErrors() {
		return c.diagnostics
	}
	for _, template := range templates {
		if len(c.world.byNode[template.Name]) != 1 {
			return fmt.Errorf("the blueprint does not have one instance of node %q", template.Name)
		}
		e.ledger.learn(template.State.Secrets, template.State.Public)
	}
	var err error
	stored := e.ledger.edit(func(d *draft) {
		if err = e.newRun(c.world, nil).recordTarget(d, c); err != nil {
			return
		}
		for _, template := range templates {
			adopt(d, c.world.byNode[template.Name][0], template)
		}
	})
	return errors.Join(err, stored(ctx))
}

func adopt(d *draft, i *instance, template plugin.Template) {
	installed := func(of subject, memo plugin.Values) {
		d.progress(of).Done = of.installKeys()
		for _, operations := range of.byPlugin() {
			d.setMemo(of, operations[0].pluginID(), memo)
		}
	}
	record := d.instance(i.key)
	record.State, record.DependsOn, record.Attributes = started, i.dependencyIDs(), patched(nil, template.State.Attributes)
	if claim := template.State.Claim; claim != nil {
		record.Claim = *claim
	}
	installed(i.subject(), template.State.Memo)
	for _, l := range i.links {
		d.Links[l.key] = l.describe(state.Progress{})
		for _, found := range template.Links {
			if found.Target == l.target.node.Name && found.Type == l.declared.Types[0] {
				installed(l.subject(), found.Memo)
			}
		}
	}
}
