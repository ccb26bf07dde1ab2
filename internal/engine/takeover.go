package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine/pluginhost"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Takeover is what taking existing objects into a deployment would record. [Engine.TakeOver] records it.
type Takeover struct {
	Instances []TakenInstance
	Warnings  blueprint.Diagnostics
	// Next is what an install would do afterwards. It is only to be shown.
	Next *Plan

	after *state.State
}

// TakenInstance is one instance of a takeover.
type TakenInstance struct {
	Node, Instance, Type string
	// Resource is the object that it will own, if any.
	Resource string
	// Already says that the deployment has it, so that nothing is recorded.
	Already bool
	// Kept are as [plugin.Taken] has them.
	Kept []plugin.FieldChange
}

// Changes reports whether there is anything to record.
func (t *Takeover) Changes() bool {
	return slices.ContainsFunc(t.Instances, func(i TakenInstance) bool { return !i.Already })
}

// TakeOver records a takeover, in one batch.
func (e *Engine) TakeOver(ctx context.Context, t *Takeover) error {
	if !t.Changes() {
		return nil
	}
	return e.ledger.edit(func(tx *stateTx) {
		tx.Deployment = &t.after.Deployment
		tx.Revisions = editsBetween(tx.base.Revisions, t.after.Revisions)
		tx.Instances, tx.Links = editsBetween(tx.base.Instances, t.after.Instances), editsBetween(tx.base.Links, t.after.Links)
	})(ctx)
}

func editsBetween[R any](before, after map[string]*R) map[string]*R {
	edits := map[string]*R{}
	for _, records := range []map[string]*R{before, after} {
		for key := range records {
			if before[key] != after[key] {
				edits[key] = after[key]
			}
		}
	}
	return edits
}

// takeoverDraft works out a takeover on a copy of the state, by an engine that stores nothing.
type takeoverDraft struct {
	*planner
	target *convergence
	// revision is the id under which the target is stored. Plugins are asked as about a blueprint that is not.
	revision string
	// before, if set, is the state whose records are the only ones that may stay without being taken over.
	before *state.State

	mu     sync.Mutex
	taken  map[*instance]*TakenInstance
	issues blueprint.Diagnostics
}

// newDraft starts a takeover from a state.
func (e *Engine) newDraft(from *state.State, model *blueprint.Model, inputs map[string]any, options Options) (*takeoverDraft, error) {
	if e.Sealed() {
		return nil, ErrSealed
	}
	config := e.config
	config.State, config.Store = from, nil
	copied := New(config)
	c := copied.newConvergence(copied.newRevision("", model, inputs), options)
	c.forgotten = nil
	return &takeoverDraft{planner: copied.newPlanner(nil), target: c, taken: map[*instance]*TakenInstance{}}, nil
}

// expand gives each instance of the model a record, as an install does before its first call.
func (d *takeoverDraft) expand() (err error) {
	c := d.target
	if c.expand(); c.diagnostics.HasErrors() {
		return c.diagnostics.Sorted()
	}
	d.topology = c.topology
	d.engine.ledger.edit(func(tx *stateTx) { err = d.engine.newRun(c.topology, nil).recordTarget(tx, c) })
	d.revision, c.revision.id = c.revision.id, ""
	return err
}

// finish visits the instances in dependency order, and plans the install that would follow.
func (d *takeoverDraft) finish(ctx context.Context, visit func(context.Context, *instance) error) (*Takeover, error) {
	if err := d.each(ctx, d.topology.instances, true, visit); err != nil {
		return nil, err
	}
	if d.issues.HasErrors() {
		return nil, d.issues.Sorted()
	}
	e, target := d.engine, d.target.revision
	e.ledger.edit(func(tx *stateTx) {
		for key, record := range tx.base.Instances {
			if d.before != nil && d.before.Instances[key] == nil && !begun(record) {
				tx.Instances[key] = nil
			}
		}
	})
	next := e.newConvergence(e.newRevision("", target.model, target.evaluator.Inputs), d.target.Options)
	plan, err := e.converge(ctx, next)
	if err != nil {
		return nil, err
	}
	e.ledger.edit(func(tx *stateTx) {
		tx.deployment().Defaults, tx.deployment().Reads = next.revision.defaults, e.reads.with(tx.base.Deployment.Reads)
		e.ledger.keepSecrets(tx)
	})
	t := &Takeover{Warnings: d.issues.Sorted(), Next: plan, after: e.ledger.snapshot()}
	for _, i := range d.topology.instances {
		if d.taken[i] != nil {
			t.Instances = append(t.Instances, *d.taken[i])
		}
	}
	return t, nil
}

// showAsRecorded lets others see an instance as its record has it or, if nothing of it exists, as it will be.
func (d *takeoverDraft) showAsRecorded(ctx context.Context, i *instance) error {
	if record := d.engine.ledger.instance(i.key); begun(record) {
		d.show(i, record.Attributes)
		return nil
	}
	return d.planInstance(ctx, i)
}

func (d *takeoverDraft) show(i *instance, attributes plugin.Values) {
	d.planner.mu.Lock()
	defer d.planner.mu.Unlock()
	d.plans[i.key] = &instancePlan{attributes: attributes}
}

func (d *takeoverDraft) report(of subject, level plugin.Level, path []string, format string, args ...any) {
	found := blueprint.NodeError(of.instance.node.Name, of.where(path...), format, args...)
	if level < plugin.LevelError {
		found.Severity = blueprint.SeverityWarning
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.issues = append(d.issues, found)
}

// note lists an instance as taken over.
func (d *takeoverDraft) note(i *instance, already bool, kept []plugin.FieldChange) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.taken[i] = &TakenInstance{
		Node: i.node.Name, Instance: i.id, Type: i.node.Types[0], Resource: d.engine.ledger.instance(i.key).Claim, Already: already, Kept: kept,
	}
}

// takeSubject asks one plugin to take over a subject, and records what that returns. A failure is reported, and gives false.
func (d *takeoverDraft) takeSubject(ctx context.Context, operations []binding, asked plugin.Takeover) (taken plugin.Taken, ok bool) {
	first := operations[0]
	described, evalErrors, err := d.describe(question{operations: operations, blank: asked.Resource == ""})
	d.planner.mu.RLock()
	evalErrors = slices.DeleteFunc(evalErrors, func(failure evalError) bool { return d.provided[failure.secret] }) // the next install sets it
	d.planner.mu.RUnlock()
	for _, failure := range evalErrors {
		d.report(first.subject, plugin.LevelError, failure.path, "%s", failure.Error())
	}
	if err == nil && len(evalErrors) == 0 {
		asked.Subject = *described
		taken, err = d.callPlugin(ctx, first, &asked)
	}
	if err != nil {
		d.report(first.subject, plugin.LevelError, nil, "%v", err)
	}
	d.engine.ledger.learn(taken.Secrets, taken.Public)
	ok = err == nil && len(evalErrors) == 0
	for _, found := range taken.Diagnostics {
		d.report(first.subject, found.Level, found.Path, "%s", found.Message)
		ok = ok && found.Level < plugin.LevelError
	}
	if !ok || len(taken.Memo) == 0 {
		return taken, ok
	}
	d.engine.ledger.record(first, taken.Changes, func(tx *stateTx) {
		progress := tx.progress(first.subject)
		for _, b := range operations {
			if b.phase() == plugin.PhaseInstall && (!asked.Recorded || slices.Contains(asked.Done, b.key())) {
				progress.Done = with(progress.Done, b.key())
			}
		}
	})
	if d.expect(first.instance, taken.Attributes, false); first.link != nil {
		d.expect(first.link.target, taken.TargetAttributes, false)
	}
	return taken, true
}

func (d *takeoverDraft) callPlugin(ctx context.Context, b binding, asked *plugin.Takeover) (taken plugin.Taken, err error) {
	declared := b.plugin()
	err = d.engine.config.Plugins.Use(ctx, declared, b.revision().model.Dir, func(running *pluginhost.Process) (err error) {
		adopter, able := running.Client.(plugin.Adopter)
		switch {
		case d.engine.skips(running) && !declared.Builtin: // it might read something real
			return nil
		case !able:
			return errors.ErrUnsupported
		}
		taken, err = adopter.TakeOver(ctx, asked)
		return err
	})
	if !errors.Is(err, errors.ErrUnsupported) {
		return taken, err
	} else if len(asked.Done) > 0 {
		return taken, fmt.Errorf("plugin %s cannot take over what Cloudify installed; use a release of it that can", declared.Name)
	}
	return taken, nil
}

// openLink gives a link a record, if it has none.
func (d *takeoverDraft) openLink(l *link) {
	d.engine.ledger.edit(func(tx *stateTx) {
		if tx.base.Links[l.key] == nil {
			tx.Links[l.key] = l.describe(state.Progress{})
			tx.Links[l.key].Revision = d.revision
		}
	})
}

// place brings the record of an instance to the target, in a state.
func (d *takeoverDraft) place(i *instance, stateName string) {
	d.engine.ledger.edit(func(tx *stateTx) {
		record := i.describe(*tx.base.Instances[i.key])
		record.State, record.Revision, record.DependsOn = stateName, d.revision, with(record.DependsOn, i.dependencyIDs()...)
		tx.Instances[i.key] = record
	})
}

// startsNode picks one instance of a node of which nothing is installed.
func (p *planner) startsNode(i *instance) bool {
	all := p.topology.byNode[i.node.Name]
	return len(all) > 0 && all[0] == i && !slices.ContainsFunc(all, func(other *instance) bool { return begun(p.engine.ledger.instance(other.key)) })
}
