package lifecycle

import (
	"context"
	"fmt"

	"github.com/gcp-provision/gcp-provision/gcp"
)

const loosePrefix = "loose:"

// MakeLoose makes an object that is ours but outlasts the node, such as a
// backup. It does nothing if the object is already there.
func (r *Run) MakeLoose(ctx context.Context, kind *Kind, ref gcp.Ref, body any) error {
	want := &resource{key: loosePrefix + string(ref), kind: kind, ref: ref, body: r.compose(body, kind, "additional_settings")}
	if err := r.Err(); err != nil {
		return err
	}
	_, err := r.converge(ctx, want)
	return err
}

// DeleteLoose deletes what [Run.MakeLoose] made.
func (r *Run) DeleteLoose(ctx context.Context, ref gcp.Ref) error {
	if err := r.Err(); err != nil {
		return err
	}
	if rec := r.records[loosePrefix+string(ref)]; rec.made() {
		return r.delete(ctx, rec, &Kind{})
	}
	live, err := r.read(ctx, &record{Ref: ref})
	if live != nil {
		return fmt.Errorf("%s was not made by this node, so it is left alone; delete it by hand", ref)
	}
	return err
}
