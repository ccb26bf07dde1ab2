package engine

import (
	"context"
	"reflect"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// install runs the operations of the stages first to last that are not done yet.
// Creating, resuming and updating differ only in which those are.
func (r *run) install(ctx context.Context, step Step, i *instance, first, last int) error {
	plan := r.plans[i.key]
	if !plan.examined {
		return nil
	}
	if first == 0 {
		r.engine.ledger.edit(func(tx *stateTx) { r.openRecords(tx, i, plan) })
	}
	for _, stage := range installStages[first : last+1] {
		var err error
		if stage.onLinks {
			err = eachLink(i.links, stage.operation == opEstablish, func(l *link) error {
				return r.installStage(ctx, step, l.subject(), plan.links[l], stage)
			})
		} else {
			err = r.installStage(ctx, step, i.subject(), &plan.plannedChange, stage)
		}
		if err != nil {
			return err
		}
	}
	if last < len(installStages)-1 {
		return nil
	}
	if plan.heal {
		if err := r.callEach(ctx, step, i, healOperations, nil); err != nil {
			return err
		}
	}
	r.engine.ledger.edit(func(tx *stateTx) {
		tx.setState(i.key, started)
		if r.rolling == 0 && tx.base.Instances[i.key].Unchecked {
			tx.instance(i.key).Unchecked = false
		}
		r.dropDeferred(tx, i)
		// Only now has it stopped using its former dependencies.
		if ids := i.dependencyIDs(); !slices.Equal(tx.base.Instances[i.key].DependsOn, ids) {
			tx.instance(i.key).DependsOn = ids
		}
	})
	return nil
}

// dropDeferred drops the records of ended links whose entries the instance has now taken over.
func (r *run) dropDeferred(tx *stateTx, i *instance) {
	for _, l := range r.endingLinks[i.key] {
		if tx.base.Links[l.key] != nil && !slices.ContainsFunc(i.links, func(desired *link) bool { return desired.key == l.key }) {
			tx.Links[l.key] = nil
		}
	}
}

func (r *run) installStage(ctx context.Context, step Step, of subject, plan *plannedChange, stage stage) error {
	if plan == nil || plan.action == plugin.ActionNone {
		return nil
	}
	ledger, key := r.engine.ledger, of.instance.key
	remaining := func(b binding) bool { return !slices.Contains(ledger.progress(b.subject).Done, b.key()) }
	for _, b := range of.bind(stage.operation) {
		if !remaining(b) {
			continue
		}
		// An update leaves the instance started.
		advance := func(tx *stateTx, to string) {
			if tx.base.Instances[key].State != started {
				tx.setState(key, to)
			}
		}
		c := call{
			binding: b, step: step, planned: plan.planned(b.pluginID()),
			before: func(tx *stateTx) { advance(tx, stage.during) },
			after: func(tx *stateTx, skipped bool) {
				advance(tx, stage.after)
				progress := tx.progress(of)
				if progress.Done = with(progress.Done, b.key()); skipped {
					progress.Skipped = with(progress.Skipped, b.key())
				}
			},
		}
		if of.link == nil {
			c.following = following(b, installStages, remaining)
		}
		if err := r.invoke(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

// openRecords brings the records of an instance and its links to the desired
// revision, and takes what must run again off their lists of done operations.
func (r *run) openRecords(tx *stateTx, i *instance, plan *instancePlan) {
	before := tx.base.Instances[i.key]
	record := *before
	if plan.createFirst {
		r.retire(tx, before)
		record = state.Instance{State: uninitialized, Generation: before.Generation + 1}
	}
	after := i.describe(record)
	after.DependsOn = i.dependencyIDs()
	if len(record.DependsOn) > 0 && !slices.Equal(record.DependsOn, after.DependsOn) {
		after.DependsOn = slices.Compact(slices.Sorted(slices.Values(slices.Concat(record.DependsOn, after.DependsOn))))
	}
	plan.reopen(&after.Progress)
	for _, proposal := range plan.proposals {
		if proposal.Action == plugin.ActionNone && !plan.recreated() {
			after.Attributes = patched(after.Attributes, changedAttributes(after.Attributes, proposal.Attributes))
		}
	}
	if !reflect.DeepEqual(before, after) {
		tx.Instances[i.key] = after
	}

	for _, l := range i.links {
		var progress state.Progress
		before := tx.base.Links[l.key]
		if before != nil && !plan.createFirst {
			progress = before.Progress
		}
		after := l.describe(progress)
		if planned := plan.links[l]; planned != nil {
			planned.reopen(&after.Progress)
		}
		if plan.createFirst || !reflect.DeepEqual(before, after) {
			tx.Links[l.key] = after
		}
	}
}

func (plan *plannedChange) reopen(progress *state.Progress) {
	if plan.action != plugin.ActionNone {
		progress.Done, progress.Skipped = without(progress.Done, plan.again...), without(progress.Skipped, plan.again...)
		progress.Undone = nil
	}
}

// retire moves an object's records aside, in the batch that opens its successor's record.
func (r *run) retire(tx *stateTx, current *state.Instance) {
	retired := *current
	retired.Key, retired.Retired = retiredKey(current.ID, current.Generation), true
	tx.Instances[retired.Key] = &retired
	for _, l := range r.recorded.byKey[current.Key].links {
		if record := tx.base.Links[l.key]; record != nil {
			moved := *record
			moved.Source, moved.Key = retired.Key, l.keyFrom(retired.Key)
			tx.Links[l.key], tx.Links[moved.Key] = nil, &moved
		}
	}
}

// describe returns the record with all that the model says of the instance.
func (i *instance) describe(record state.Instance) *state.Instance {
	record.Key, record.ID, record.Node, record.Type = i.key, i.id, i.node.Name, i.node.Types[0]
	record.Slot, record.Index, record.Revision, record.Host = i.slot, i.index, i.revision.id, ""
	if i.host != nil {
		record.Host = i.host.id
	}
	return &record
}

func (l *link) describe(progress state.Progress) *state.Link {
	progress.Revision = l.revision.id
	return &state.Link{
		Key: l.key, Source: l.source.key, Target: l.target.id, Type: l.declared.Types[0],
		Node: l.source.node.Name, Position: l.position, Progress: progress,
	}
}

func (i *instance) dependencyIDs() []string {
	var ids []string
	for _, needed := range i.dependencies() {
		ids = append(ids, needed.id)
	}
	return ids
}
