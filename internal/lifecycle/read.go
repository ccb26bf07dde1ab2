package lifecycle

import (
	"context"
	"fmt"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

type getFunc func(context.Context, gcp.Ref) (Object, error)

// read returns an object, or nil if there is none.
func read(ctx context.Context, get getFunc, ref gcp.Ref, nested bool) (Object, error) {
	if !nested {
		return get(ctx, ref)
	}
	parent, list, name := ref.Split()
	holder, err := get(ctx, parent)
	return fields.Find(holder, list, "name", name), err
}

// Read returns the node's object. It fails if that is gone, or is no longer the
// same one, with an error that wraps [gcp.ErrNotFound].
func (r *Run) Read(ctx context.Context) (Object, error) {
	main := r.records[mainKey]
	if r.Ref() == "" {
		return nil, missing("it has not been made yet; run `provision install`")
	}
	live, err := r.read(ctx, main)
	if err == nil && !main.is(live) {
		return nil, missing(fmt.Sprintf("%s no longer exists; run `provision heal` to make it again", main.Ref))
	}
	return live, err
}

type missing string

func (m missing) Error() string { return string(m) }

func (missing) Unwrap() error { return gcp.ErrNotFound }

// read returns what is at a record's ref, or nil if that is inside another's parent.
func (r *Run) read(ctx context.Context, rec *record) (Object, error) {
	client, err := r.Client()
	if err != nil {
		return nil, err
	}
	if lost, err := r.lostParent(ctx, r.parentID, rec); lost || err != nil {
		return nil, err
	}
	return read(ctx, client.Get, rec.Ref, rec.Nested)
}
