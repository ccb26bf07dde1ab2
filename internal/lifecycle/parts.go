package lifecycle

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

func (r *Run) convergeParts(ctx context.Context) error {
	failures := make([]error, len(r.parts))
	var parts sync.WaitGroup
	for i, part := range r.parts {
		parts.Go(func() { _, failures[i] = r.converge(ctx, part) })
	}
	parts.Wait()
	return cmp.Or(failures...)
}

// staleParts returns the recorded parts that the spec does not list, which is
// all of them in a task that has not described the node.
func (s *Spec) staleParts() []*mutation.Record {
	var stale []*mutation.Record
	for _, key := range s.memo.Stored {
		wanted := slices.ContainsFunc(s.parts, func(part *resource) bool { return part.key == key })
		if rec := s.memo.Get(key); label(key) != "" && (rec.Made() || rec.InDoubt()) && !wanted {
			stale = append(stale, rec)
		}
	}
	return stale
}

// ReadParts returns the node's parts that exist, in the order of their names.
func (r *Run) ReadParts(ctx context.Context) ([]any, error) {
	objects := []any{}
	for _, rec := range r.staleParts() {
		live, err := r.sender.Read(ctx, rec)
		if err != nil {
			return nil, err
		}
		if rec.Is(live) {
			objects = append(objects, live)
		}
	}
	return objects, nil
}

func (r *Run) deleteParts(ctx context.Context, records []*mutation.Record) error {
	failures := make([]error, len(records))
	var parts sync.WaitGroup
	for i, rec := range records {
		parts.Go(func() { failures[i] = r.delete(ctx, rec, nil) })
	}
	parts.Wait()
	return cmp.Or(failures...)
}

// label is how a part's paths start in a plan.
func label(key string) string {
	if name, isPart := strings.CutPrefix(key, mutation.PartPrefix); isPart {
		return name
	}
	return ""
}

// Part adds a further object to the node. Parts are made after the node's own
// object and deleted before it, and come and go in an update. The body is as
// [Type.Body] returns it, and settings names the input to merge over it, if any.
func (s *Spec) Part(name string, kind *Kind, ref gcp.Ref, body any, settings string) {
	s.parts = append(s.parts, s.compose(&resource{key: mutation.PartPrefix + name, kind: kind, ref: ref}, body, settings))
}
