package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// ErrSealed reports a state whose secrets cannot be read, where they are needed.
var ErrSealed = errors.New("the state's secrets are sealed with a key that is not here; set PROVISION_STATE_KEY to that key (status and uninstall work without it)")

// Options adjust how a plan converges.
type Options struct {
	// Replace names the nodes and instances to recreate.
	Replace []string
	// Rolling, if not 0, is how many instances of a node may be down at once.
	Rolling int
	// Strict also lists what others have added, as drift. Such a plan cannot be applied.
	Strict bool
	// FollowsNew is that of [plugin.Subject].
	FollowsNew bool
	// IDs are, by node, the ids that its new instances take in turn, so that a plan
	// can be repeated with the same ones. One that is in use is passed over, and
	// further instances get random ids.
	IDs map[string][]string
	// Only, if not empty, names the nodes to take, with all that they need. Nothing else is deleted.
	Only []string
	// Labels and Owner are what an install stores as those of [state.Deployment].
	Labels map[string]any
	Owner  string
	// Defaults, if not nil, are another deployment's, which an install takes in place of the environment's.
	Defaults map[string]plugin.Values
}

// convergence is a request to make the deployment as a revision describes it.
type convergence struct {
	Options
	expansion
	scope Scope
	// healing is set for a heal.
	healing *Healing
}

func (e *Engine) newConvergence(target *revision, options Options) *convergence {
	recorded := e.ledger.snapshot()
	scaled := map[string]state.Scaled{}
	for unit, count := range recorded.Deployment.Scaled {
		if scaleOf(target.model, unit) != nil {
			scaled[unit] = count
		}
	}
	return &convergence{Options: options, expansion: expansion{
		revision: target, recorded: recorded, scaled: scaled, forgotten: recorded.Deployment.Forgotten, storedNode: e.storedNode,
		ids: options.IDs,
	}}
}

// PlanInstall plans to make the deployment as the model describes it. An error
// in the blueprint comes as [blueprint.Diagnostics].
func (e *Engine) PlanInstall(ctx context.Context, model *blueprint.Model, inputs map[string]any, options Options) (*Plan, error) {
	e.ledger.edit(reinstate)
	start := func(options Options) *convergence {
		c := e.newConvergence(e.newRevision("", model.WithLabels(options.Labels), inputs), options)
		c.revision.defaults, c.revision.inherits = options.Defaults, options.Defaults != nil
		c.forgotten, c.scope = nil, Scope{Names: options.Only, only: true} // the blueprint brings forgotten nodes back
		return c
	}
	if len(options.Only) == 0 {
		return e.converge(ctx, start(options))
	}
	whole := options
	whole.Only = nil
	all, failure := e.converge(ctx, start(whole))
	plan, err := e.converge(ctx, start(options))
	if err == nil {
		plan.noteRemaining(all, failure)
	}
	return plan, err
}

// PlanStored plans to converge on the stored model, with other inputs if those are not nil.
func (e *Engine) PlanStored(ctx context.Context, inputs map[string]any, options Options) (*Plan, error) {
	current, err := e.currentRevision()
	if err != nil {
		return nil, err
	}
	if inputs != nil {
		stored := current
		current = e.newRevision(stored.id, stored.model, inputs)
		current.defaults = stored.defaults
	}
	return e.converge(ctx, e.newConvergence(current, options))
}

func (e *Engine) converge(ctx context.Context, c *convergence) (*Plan, error) {
	if e.Sealed() && e.config.Store != nil {
		return nil, ErrSealed
	}
	c.revision.noteReads(&e.reads)
	p, err := e.examine(ctx, c)
	if err == nil && p.reinstateClaimed() {
		c.recorded = e.ledger.snapshot()
		p, err = e.examine(ctx, c)
	}
	if err == nil {
		c.renamed = p.renames(c.recorded)
		if learned := c.revision.takeDefaults(p.defaults); learned || len(c.renamed) > 0 {
			p, err = e.examine(ctx, c)
		}
	}
	if err != nil {
		return nil, err
	}
	if err := c.checkRelated(e.config.Environment.Deployment); err != nil {
		return nil, err
	}
	e.UseCredentials(c.revision.evaluator.Inputs)

	r := e.newRun(c.topology, p.plans)
	if err := r.planDeletesAndUnlinks(ctx, p, c.recorded); err != nil {
		return nil, err
	}
	r.rolling, r.finishesScaling = c.Rolling, c.scope.whole()
	r.prepare = func(tx *stateTx) error { return r.recordTarget(tx, c) }
	plan := &Plan{Changes: r.schedule(p), Instances: c.topology.counts(c.revision.model), Warnings: p.findings(blueprint.SeverityError), run: r, strict: c.Strict}
	p.refuseOutsideScope(plan.Changes)
	plan.Refusals, plan.Uncompared, plan.target = p.refusals.Sorted(), p.skipped(), c.revision
	plan.Notes, plan.Capabilities, plan.Labels = r.suggestRenames(), p.changedCapabilities(), c.Labels
	if c.revision.id != "" {
		plan.Labels = c.recorded.Deployment.Labels
	}
	if last, err := e.currentRevision(); err == nil {
		inputs, warnings := c.revision.inputChanges(last)
		plan.Inputs, plan.Warnings = inputs, append(plan.Warnings, warnings...)
		if slices.ContainsFunc(plan.Changes, func(c Change) bool { return c.Action == plugin.ActionReplace }) {
			plan.Inputs = append(plan.Inputs, c.revision.defaultChanges(last)...)
		}
	}
	return plan, nil
}

// examine expands the model and plans each instance.
func (e *Engine) examine(ctx context.Context, c *convergence) (*planner, error) {
	if c.expand(); c.diagnostics.HasErrors() {
		return nil, c.diagnostics.Sorted()
	}
	p := e.newPlanner(c.topology)
	p.rolling, p.strict, p.followsNew, p.target = c.Rolling, c.Strict, c.FollowsNew, c.revision
	e.planning.Store(p)
	forced, err := c.topology.named(c.Replace)
	if err != nil {
		return nil, err
	}
	p.replace = map[string]string{}
	for _, i := range forced {
		p.replace[i.key] = "a replacement was asked for"
	}
	if p.scope, err = c.scope.resolved(c.topology, c.recorded); err != nil {
		return nil, err
	}
	if c.healing != nil {
		if err := p.findBroken(ctx, c.healing); err != nil {
			return nil, err
		}
	}
	if err := p.each(ctx, c.topology.instances, true, p.planInstance); err != nil {
		// Bad credentials must not hide what can be known without any.
		if _, found, failure := e.validate(ctx, c.revision, blueprint.SeverityError); failure == nil && found.HasErrors() {
			return nil, found
		}
		return nil, err
	}
	if wider, grew := c.scope.widened(p.unexamined()); grew {
		// The scope may now name new instances, so those must keep their ids.
		c.scope, c.ids = wider, map[string][]string{}
		for _, i := range c.topology.instances {
			c.ids[i.node.Name] = append(c.ids[i.node.Name], i.id)
		}
		return e.examine(ctx, c)
	}
	p.checkOutputs(c.revision)
	p.checkClaims()
	if found := p.findings(blueprint.SeverityError); found.HasErrors() {
		return nil, found
	}
	return p, nil
}

// checkClaims refuses two instances that would be one object.
func (p *planner) checkClaims() {
	claimed := map[string]*instance{}
	reported := map[string]bool{}
	for _, i := range p.topology.instances {
		claim, node := p.plans[i.key].claim, i.node.Name
		first := claimed[claim]
		switch {
		case claim == "" || reported[node]:
		case first == nil:
			claimed[claim] = i
		case first.node == i.node:
			reported[node] = true
			p.diagnostics = append(p.diagnostics, blueprint.NodeError(node, i.node.Where("name"),
				"several of its instances would be %s; leave the name out, or build it from the attribute node_instance_index", claim))
		default:
			reported[node] = true
			p.diagnostics = append(p.diagnostics, blueprint.NodeError(node, i.node.Where("name"),
				"it would be %s, and so would node %q; give one of them another name", claim, first.node.Name))
		}
	}
}

// renames finds the records whose node has only changed its name: a new node
// claims the very object that a removed one holds.
func (p *planner) renames(recorded *state.State) map[string]string {
	leaving := map[string]*state.Instance{}
	for key, record := range recorded.Instances {
		if p.topology.byKey[key] == nil && !record.Retired && record.Claim != "" {
			leaving[record.Claim] = record
		}
	}
	renamed := map[string]string{}
	for _, i := range p.topology.instances {
		if record := leaving[p.plans[i.key].claim]; record != nil && recorded.Instances[i.key] == nil && record.Node != i.node.Name {
			renamed[record.Key] = i.node.Name
		}
	}
	return renamed
}

// checkRelated refuses a blueprint that would only wipe out another's stack.
func (c *convergence) checkRelated(deployment string) error {
	anyBegun := false
	for key, record := range c.recorded.Instances {
		if c.revision.model.Node(record.Node) != nil || c.renamed[key] != "" {
			return nil
		}
		anyBegun = anyBegun || begun(record)
	}
	if anyBegun {
		return fmt.Errorf("this blueprint has no node in common with deployment %q, so installing it would delete all of that; "+
			"install it beside that with -d NAME, or uninstall first", deployment)
	}
	return nil
}

// recordTarget stores the model and the ids of new instances, before any call.
func (r *run) recordTarget(tx *stateTx, c *convergence) error {
	before := tx.base.Deployment
	after := before
	if c.revision.id == "" {
		after.Labels, after.Owner = c.Labels, cmp.Or(c.Owner, before.Owner)
		dropLooseLinks(tx)
	}
	if err := c.revision.store(tx); err != nil {
		return err
	}
	after.Reads = r.engine.reads.with(before.Reads)
	after.Revision, after.BlueprintDir, after.Forgotten = c.revision.id, c.revision.model.Dir, c.forgotten
	if after.Scaled, after.Defaults = c.scaled, c.revision.defaults; !jsontree.Equal(before, after) {
		tx.Deployment = &after
	}
	for _, i := range c.topology.instances {
		if tx.base.Instances[i.key] == nil && (len(c.Only) == 0 || r.plans[i.key].examined) {
			tx.Instances[i.key] = i.describe(state.Instance{State: uninitialized})
		}
	}
	return nil
}
