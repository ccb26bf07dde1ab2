package lifecycle

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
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
func (s *Spec) staleParts() []*record {
	var stale []*record
	for _, key := range fields.Keys(s.OwnMemo()) {
		wanted := slices.ContainsFunc(s.parts, func(part *resource) bool { return part.key == key })
		if rec := s.records[key]; label(key) != "" && rec.made() && !wanted {
			stale = append(stale, rec)
		}
	}
	return stale
}

// ReadParts returns the node's parts that exist, in the order of their names.
func (r *Run) ReadParts(ctx context.Context) ([]any, error) {
	objects := []any{}
	for _, rec := range r.staleParts() {
		live, err := r.read(ctx, rec)
		if err != nil {
			return nil, err
		}
		if rec.is(live) {
			objects = append(objects, live)
		}
	}
	return objects, nil
}

func (r *Run) deleteParts(ctx context.Context, records []*record) error {
	failures := make([]error, len(records))
	var parts sync.WaitGroup
	for i, rec := range records {
		parts.Go(func() { failures[i] = r.delete(ctx, rec, &Kind{}) })
	}
	parts.Wait()
	return cmp.Or(failures...)
}
