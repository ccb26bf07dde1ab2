package lifecycle

import (
	"cmp"
	"context"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const reclaimed = "an earlier install left it, so that one is taken back and updated"

// reclaim takes back what [Kind.Reclaim] finds, and returns it as wanted, or nil if there is nothing.
func (r *Run) reclaim(ctx context.Context, want *resource) (Object, error) {
	if want.kind.Reclaim == nil || r.memo.Get(want.key).InDoubt() {
		return nil, nil
	}
	cloud, err := r.Cloud()
	if err != nil {
		return nil, err
	}
	live, revive, err := want.kind.Reclaim(ctx, r.Spec, cloud, want.ref)
	if err = cmp.Or(err, r.Err()); err != nil || live == nil {
		return nil, err
	}
	r.Host.Log(plugin.LevelWarning, reclaimed)
	rec := r.recordFor(want, want.ref)
	rec.Applied.Body = fields.Pick(want.kind.Ownership.Unmark(live), fields.Keys(want.body)...)
	r.memo.Own(rec, live)
	intent := mutation.Intent{Purpose: mutation.Reviving}
	live, err = r.sender.Edit(ctx, rec, live, func(Object) ([]gcp.Request, mutation.Intent) { return revive, intent })
	if gcp.Answered(err) != nil { // the same request of an interrupted run may have come first
		if back, _ := r.sender.Read(ctx, rec); rec.Is(back) {
			live, err = back, nil
		}
	}
	if err != nil {
		return nil, err
	}
	want.whole = true
	if live, err = r.runUpdates(ctx, want, rec, live); err == nil {
		rec.Applied.Body = want.body // with the fields that were so already
		r.memo.Own(rec, live)
	}
	return live, err
}
