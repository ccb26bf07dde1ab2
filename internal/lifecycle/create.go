package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// createOrUpdate is every type's create: it brings the node's objects in line with the
// blueprint, from wherever an earlier run left them.
func createOrUpdate(ctx context.Context, r *Run) error {
	if _, first, found := r.plugin.createOperation(r.Subject); found && r.Planned() != nil && first.Name != r.call.Operation.Name {
		return nil
	}
	main := r.describe(r.nodeType)
	if err := r.Err(); err != nil {
		return err
	}
	if r.nodeType.UsesExisting {
		cloud, err := r.Cloud()
		if err == nil {
			err = r.lookForExisting(ctx, cloud.Get, main)
		}
		if err != nil {
			return err
		}
	}
	if r.External() {
		return r.useExternal(ctx, main)
	}
	if rec := r.memo.Main(); rec != nil && rec.State != "" && (rec.State == mutation.External || rec.WantedRef() != main.ref && !main.swapsOut(rec)) {
		return fmt.Errorf("it is recorded as %s, and cannot become %s in place; run `provision install` to replace it", rec.Ref, main.ref)
	}
	// An autoscaler that is no longer wanted would refuse its group's update.
	stale := slices.DeleteFunc(r.staleParts(), func(rec *mutation.Record) bool { return !r.allows(label(rec.Key)) })
	if err := r.deleteParts(ctx, stale); err != nil {
		return err
	}
	var live Object
	if main.body == nil {
		r.memo.Claim(main.ref)
		if err := r.keepWhole(ctx, main.record(main.ref, mutation.Virtual), len(r.parts)+len(r.entries) > 0); err != nil {
			return err
		}
	} else {
		var err error
		if live, err = r.converge(ctx, main); err == nil {
			err = r.sender.DeleteDuplicates(ctx, r.memo.Main())
		}
		if err = cmp.Or(err, r.cleanUp(ctx)); err != nil {
			return err
		}
	}
	r.refresh(live)
	if err := r.convergeParts(ctx); err != nil {
		return err
	}
	if err := r.convergeEntries(ctx, r.memo.Main()); err != nil || r.nodeType.Finish == nil {
		return err
	}
	return r.nodeType.Finish(ctx, r)
}

// keepWhole keeps the record of a node that inserts nothing itself. It must be
// durable before those of its parts.
func (r *Run) keepWhole(ctx context.Context, rec *mutation.Record, hasParts bool) error {
	if hasParts && r.memo.Main() == nil {
		return r.sender.Checkpoint(ctx, rec)
	}
	r.memo.Keep(rec)
	return nil
}

// cleanUp undoes the preparation for an insert, unless that may still need it.
func (r *Run) cleanUp(ctx context.Context) error {
	if rec := r.memo.Main(); r.nodeType.CleanUp == nil || rec != nil && rec.Intent != nil {
		return nil
	}
	return r.nodeType.CleanUp(ctx, r)
}

// validateNode is every type's creation_validation. A plan has done its work already.
func validateNode(_ context.Context, r *Run) error {
	if t, operation, found := r.plugin.createOperation(r.Subject); found && r.Planned() == nil {
		r.use(operation)
		r.describe(t.forNode(r.Spec))
	}
	return r.Err()
}

// converge makes or updates one object of ours, and returns it.
func (r *Run) converge(ctx context.Context, want *resource) (Object, error) {
	rec := r.memo.Get(want.key)
	if !rec.Made() || want.swapsOut(rec) {
		return r.insert(ctx, want)
	}
	release, err := r.plugin.locks.hold(ctx, string(rec.Ref))
	if err != nil {
		return nil, err
	}
	defer release()
	live, err := r.sender.Read(ctx, rec)
	if err != nil {
		return nil, err
	}
	name := label(want.key)
	deleting := rec.Unanswered != nil && rec.Unanswered.Purpose == mutation.Deleting
	switch {
	case !rec.Is(live) && name == "" && !deleting && r.Planned() != nil && r.Planned().Action == plugin.ActionUpdate:
		return nil, fmt.Errorf("%s was deleted after the plan was made; run again", rec.Ref)
	case !rec.Is(live):
		return r.insert(ctx, want)
	case name != "" && want.mustReplace(rec, live) && r.allows(name):
		if err := r.delete(ctx, rec, want.kind); err != nil {
			return nil, err
		}
		return r.insert(ctx, want)
	}
	if deleting { // it is wanted after all
		rec.Unanswered, rec.BeforeDelete = nil, nil
		r.memo.Keep(rec)
	}
	if rec.ParentID == "" { // the first release recorded none
		if err := r.sender.NoteParent(ctx, rec); err != nil {
			return nil, err
		}
	}
	cloud, err := r.Cloud()
	if err == nil {
		err = r.adjust(ctx, cloud, want, live)
	}
	if err != nil {
		return nil, err
	}
	return r.update(ctx, want, rec, live)
}
