package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/cfy"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// firstLeft gives, for each of Cloudify's states, the first install operation that has yet to run.
var firstLeft = map[string]string{
	uninitialized: validation + "create", "initializing": validation + "create", "deleted": validation + "create",
	"creating": lifecycle + "create", "created": relationship + "preconfigure", "configuring": relationship + "preconfigure",
	"configured": relationship + "postconfigure", starting: opStart, stopping: opStart, stopped: opStart, deleting: opStart,
	started: "",
}

// PlanMigrate works out how an empty deployment would have the instances that Cloudify installed.
func (e *Engine) PlanMigrate(ctx context.Context, model *blueprint.Model, inputs map[string]any, options Options, records []*cfy.Instance) (*Takeover, error) {
	present, empty := e.ledger.snapshot(), state.New()
	if slices.ContainsFunc(sortedRecords(present), begun) {
		return e.planRepeatedMigration(ctx, model, inputs, options, records)
	}
	empty.Deployment.Secrets = present.Deployment.Secrets
	d, err := e.newDraft(empty, model, inputs, options)
	if err != nil {
		return nil, err
	}
	byID := map[string]*cfy.Instance{}
	for _, record := range records {
		if model.Node(record.Node) == nil {
			return nil, fmt.Errorf("the records have instance %q of node %q, which the blueprint lacks; give the blueprint that Cloudify installed", record.ID, record.Node)
		} else if _, known := firstLeft[record.State]; !known {
			return nil, fmt.Errorf("instance %q has the state %q, which is none of Cloudify's", record.ID, record.State)
		}
		byID[record.ID] = record
	}
	if err := layOut(&d.target.expansion, records); err != nil {
		return nil, err
	}
	if err := d.expand(); err != nil {
		return nil, err
	}
	for _, record := range records {
		if d.topology.byKey[record.ID] == nil {
			return nil, fmt.Errorf("the blueprint has no room for instance %q; raise max_instances of %q, or of what is around it", record.ID, record.Node)
		}
	}
	t, err := d.finish(ctx, func(ctx context.Context, i *instance) error {
		if byID[i.id] != nil {
			d.migrateInstance(ctx, i, byID[i.id])
		} else if d.topology.byNode[i.node.Name][0] == i {
			d.report(i.subject(), plugin.LevelWarning, nil, "the records lack an instance of it, so an install would create one; check that they are complete")
		}
		return d.showAsRecorded(ctx, i)
	})
	if err == nil && !t.findsAnything() {
		return nil, errors.New("nothing that Cloudify recorded exists; check the project, and that the deployment is still installed")
	}
	return t, err
}

// findsAnything is false if no instance was installed, or if objects are gone and none is left.
func (t *Takeover) findsAnything() bool {
	owns := slices.ContainsFunc(t.Instances, func(i TakenInstance) bool { return i.Resource != "" })
	lost := slices.ContainsFunc(t.Instances, func(i TakenInstance) bool { return t.Next.run.plans[i.Instance].gone })
	return len(t.Instances) > 0 && (owns || !lost)
}

// planRepeatedMigration only lists the instances of a deployment that has them already.
func (e *Engine) planRepeatedMigration(ctx context.Context, model *blueprint.Model, inputs map[string]any, options Options, records []*cfy.Instance) (t *Takeover, err error) {
	t = &Takeover{}
	for _, record := range records {
		own := e.ledger.instance(record.ID)
		if own == nil {
			return nil, fmt.Errorf("deployment %q is in use; migrate into a new one with -d NAME", e.config.Environment.Deployment)
		}
		t.Instances = append(t.Instances, TakenInstance{Node: own.Node, Instance: own.ID, Type: own.Type, Resource: own.Claim, Already: true})
	}
	t.Next, err = e.PlanInstall(ctx, model, inputs, options)
	return t, err
}

func (d *takeoverDraft) migrateInstance(ctx context.Context, i *instance, record *cfy.Instance) {
	if firstLeft[record.State] == installStages[0].operation {
		return
	}
	attributes := patched(nil, record.Attributes)
	d.engine.ledger.edit(func(tx *stateTx) { tx.setAttributes(i.key, attributes) })
	d.show(i, attributes)
	d.place(i, record.State)
	var kept []plugin.FieldChange
	take := func(operations []binding) plugin.Taken {
		asked := plugin.Takeover{Recorded: true}
		for _, b := range operations {
			if b.phase() == plugin.PhaseInstall && (record.State == started || stageIndex(installStages, b.name) < stageIndex(installStages, firstLeft[record.State])) {
				asked.Done = append(asked.Done, b.key())
			}
		}
		taken, ok := d.takeSubject(ctx, operations, asked)
		if first := operations[0]; ok && len(taken.Memo) == 0 && first.link == nil && record.State == started && len(asked.Done) > 0 {
			d.report(i.subject(), plugin.LevelWarning, nil, "the record of %s shows nothing that plugin %s made, so its operations have yet to run", i.id, first.plugin().Name)
		}
		return taken
	}
	groups := i.subject().byPlugin()
	var onlyNoted [][]binding
	for _, operations := range groups {
		taken := take(operations)
		if kept = append(kept, taken.Kept...); len(taken.Memo) > 0 && taken.Claim == nil && len(taken.Attributes)+len(taken.Diagnostics) == 0 {
			onlyNoted = append(onlyNoted, operations)
		}
	}
	for _, l := range i.links {
		if begun(d.engine.ledger.instance(l.target.key)) {
			d.openLink(l)
			for _, operations := range l.subject().byPlugin() {
				take(operations)
			}
		}
	}
	// A script's inputs may read attributes that another plugin has refreshed since.
	if len(groups) > 1 || len(i.links) > 0 {
		for _, operations := range onlyNoted {
			take(operations)
		}
	}
	d.note(i, false, kept)
}
