package engine

import (
	"context"
	"reflect"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// install runs what an instance owes of the stages first to last. Creating,
// resuming and updating differ only in what is owed.
func (r *run) install(ctx context.Context, step Step, i *instance, first, last int) error {
	in := r.intents[i.key]
	if !in.examined {
		return nil
	}
	if first == 0 {
		r.engine.ledger.edit(func(d *draft) { r.openRecords(d, i, in) })
	}
	for _, stage := range installStages[first : last+1] {
		var err error
		if stage.onLinks {
			err = eachLink(i.links, stage.operation == opEstablish, func(l *link) error {
				return r.installStage(ctx, step, l.subject(), in.links[l], stage)
			})
		} else {
			err = r.installStage(ctx, step, i.subject(), &in.intent, stage)
		}
		if err != nil {
			return err
		}
	}
	if last < len(installStages)-1 {
		return nil
	}
	if in.heal {
		if err := r.callEach(ctx, step, i, healOperations, nil); err != nil {
			return err
		}
	}
	r.engine.ledger.edit(func(d *draft) {
		d.setState(i.key, started)
		if r.rolling == 0 && d.base.Instances[i.key].Unchecked {
			d.instance(i.key).Unchecked = false
		}
		r.dropDeferred(d, i)
		// Only now has it let go of what it used to depend on.
		if ids := i.dependencyIDs(); !slices.Equal(d.base.Instances[i.key].DependsOn, ids) {
			d.instance(i.key).DependsOn = ids
		}
	})
	return nil
}

// dropDeferred drops the records of ended links whose entries the instance has now taken over.
func (r *run) dropDeferred(d *draft, i *instance) {
	for _, l := range r.severed[i.key] {
		if d.base.Links[l.key] != nil && !slices.ContainsFunc(i.links, func(desired *link) bool { return desired.key == l.key }) {
			d.Links[l.key] = nil
		}
	}
}

func (r *run) installStage(ctx context.Context, step Step, of subject, in *intent, stage stage) error {
	if in == nil || in.action == plugin.ActionNone {
		return nil
	}
	ledger, key := r.engine.ledger, of.instance.key
	owed := func(b binding) bool { return !slices.Contains(ledger.progress(b.subject).Done, b.key()) }
	for _, b := range of.bind(stage.operation) {
		if !owed(b) {
			continue
		}
		// An update leaves the instance started.
		advance := func(d *draft, to string) {
			if d.base.Instances[key].State != started {
				d.setState(key, to)
			}
		}
		c := call{
			binding: b, step: step, planned: in.planned(b.pluginID()),
			before: func(d *draft) { advance(d, stage.during) },
			after: func(d *draft, skipped bool) {
				advance(d, stage.after)
				progress := d.progress(of)
				if progress.Done = with(progress.Done, b.key()); skipped {
					progress.Skipped = with(progress.Skipped, b.key())
				}
			},
		}
		if of.link == nil {
			c.following = following(b, installStages, owed)
		}
		if err := r.invoke(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

// openRecords brings the records of an instance and its links to the desired
// revision, and takes what must run again off their lists of done operations.
func (r *run) openRecords(d *draft, i *instance, in *instanceIntent) {
	before := d.base.Instances[i.key]
	record := *before
	if in.createFirst {
		r.retire(d, before)
		record = state.Instance{State: uninitialized, Generation: before.Generation + 1}
	}
	after := i.describe(record)
	after.DependsOn = i.dependencyIDs()
	if len(record.DependsOn) > 0 && !slices.Equal(record.DependsOn, after.DependsOn) {
		after.DependsOn = slices.Compact(slices.Sorted(slices.Values(slices.Concat(record.DependsOn, after.DependsOn))))
	}
	in.reopen(&after.Progress)
	for _, proposal := range in.proposals {
		if proposal.Action == plugin.ActionNone && !in.renewed() {
			after.Attributes = patched(after.Attributes, changedAttributes(after.Attributes, proposal.Attributes))
		}
	}
	if !reflect.DeepEqual(before, after) {
		d.Instances[i.key] = after
	}

	for _, l := range i.links {
		var progress state.Progress
		before := d.base.Links[l.key]
		if before != nil && !in.createFirst {
			progress = before.Progress
		}
		after := l.describe(progress)
		if planned := in.links[l]; planned != nil {
			planned.reopen(&after.Progress)
		}
		if in.createFirst || !reflect.DeepEqual(before, after) {
			d.Links[l.key] = after
		}
	}
}

func (in *intent) reopen(progress *state.Progress) {
	if in.action != plugin.ActionNone {
		progress.Done, progress.Skipped = without(progress.Done, in.again...), without(progress.Skipped, in.again...)
		progress.Undone = nil
	}
}

// retire moves an object's records aside, in the batch that makes way for its successor.
func (r *run) retire(d *draft, current *state.Instance) {
	retired := *current
	retired.Key, retired.Retired = retiredKey(current.ID, current.Generation), true
	d.Instances[retired.Key] = &retired
	for _, l := range r.recorded.byKey[current.Key].links {
		if record := d.base.Links[l.key]; record != nil {
			moved := *record
			moved.Source, moved.Key = retired.Key, l.keyFrom(retired.Key)
			d.Links[l.key], d.Links[moved.Key] = nil, &moved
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
