package lifecycle

import (
	"context"
	"fmt"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// MakeDetached makes an object that is ours but outlasts the node, such as a
// backup. It does nothing if the object is already there.
func (r *Run) MakeDetached(ctx context.Context, kind *Kind, ref gcp.Ref, body any) error {
	want := r.compose(&resource{key: mutation.DetachedPrefix + string(ref), kind: kind, ref: ref}, body, settingsInput)
	if err := r.Err(); err != nil {
		return err
	}
	_, err := r.converge(ctx, want)
	return err
}

// DeleteDetached deletes what [Run.MakeDetached] made.
func (r *Run) DeleteDetached(ctx context.Context, ref gcp.Ref) error {
	if err := r.Err(); err != nil {
		return err
	}
	if rec := r.memo.Get(mutation.DetachedPrefix + string(ref)); rec.Made() {
		return r.delete(ctx, rec, nil)
	}
	live, err := r.sender.Read(ctx, mutation.NewRecord("", r.catalog("", ref), ref))
	if live != nil {
		return fmt.Errorf("%s was not made by this node, so it is left alone; delete it by hand", ref)
	}
	return err
}
