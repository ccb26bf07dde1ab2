package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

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
		if len(c.topology.byNode[template.Name]) != 1 {
			return fmt.Errorf("the blueprint does not have one instance of node %q", template.Name)
		}
		e.ledger.learn(template.State.Secrets, template.State.Public)
	}
	var err error
	stored := e.ledger.edit(func(tx *stateTx) {
		if err = e.newRun(c.topology, nil).recordTarget(tx, c); err != nil {
			return
		}
		for _, template := range templates {
			adopt(tx, c.topology.byNode[template.Name][0], template)
		}
	})
	return errors.Join(err, stored(ctx))
}

func adopt(tx *stateTx, i *instance, template plugin.Template) {
	installed := func(of subject, memo plugin.Values) {
		tx.progress(of).Done = of.installKeys()
		for _, operations := range of.byPlugin() {
			tx.setMemo(of, operations[0].pluginID(), memo)
		}
	}
	record := tx.instance(i.key)
	record.State, record.DependsOn, record.Attributes = started, i.dependencyIDs(), patched(nil, template.State.Attributes)
	if claim := template.State.Claim; claim != nil {
		record.Claim = *claim
	}
	installed(i.subject(), template.State.Memo)
	for _, l := range i.links {
		tx.Links[l.key] = l.describe(state.Progress{})
		for _, found := range template.Links {
			if found.Target == l.target.node.Name && found.Type == l.declared.Types[0] {
				installed(l.subject(), found.Memo)
			}
		}
	}
}
