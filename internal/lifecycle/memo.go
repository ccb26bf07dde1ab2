package lifecycle

import (
	"context"
	"fmt"
	"maps"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const noteKey = "note"

// Note returns what a type has recorded about things outside the APIs' objects, or nil.
func (s *Spec) Note() Object {
	if rec := s.records[noteKey]; rec != nil {
		return rec.Entry
	}
	return nil
}

// SaveNote makes a note durable, with the runtime properties set so far. A nil
// note removes it.
func (r *Run) SaveNote(ctx context.Context, note Object) error {
	rec := &record{key: noteKey, Entry: note}
	if note != nil {
		rec.Standing = virtual
	}
	r.keep(rec)
	changes, err := r.result()
	if err != nil {
		return err
	}
	return r.Host.Checkpoint(ctx, changes)
}

func (r *Run) record(key string) *record {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.records[key]
}

// keep puts a record into the result.
func (r *Run) keep(rec *record) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.touched == nil {
		r.touched = map[string]*record{}
	}
	r.records[rec.key], r.touched[rec.key] = rec, rec
}

// keepWhole keeps the record of a node that inserts nothing itself. It must be
// durable before those of its parts.
func (r *Run) keepWhole(ctx context.Context, rec *record, hasParts bool) error {
	if hasParts && r.record(rec.key) == nil {
		return r.checkpoint(ctx, rec)
	}
	r.keep(rec)
	return nil
}

// forget removes a record from the memo.
func (r *Run) forget(rec *record) {
	if *rec = (record{key: rec.key}); rec.key == mainKey {
		r.claim("")
	}
	r.keep(rec)
}

func (r *Run) claim(ref gcp.Ref) { r.changes.Claim = new(string(ref)) }

// checkpoint makes a record's intent durable.
func (r *Run) checkpoint(ctx context.Context, rec *record) error {
	r.keep(rec)
	encoded, err := rec.encode()
	if err != nil {
		return fmt.Errorf("encode the record of %s: %w", rec.Ref, err)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	changes := plugin.Changes{
		Memo: plugin.Values{rec.key: encoded}, Pending: new(true), Claim: r.changes.Claim,
		Secrets: r.secrets, Public: distinct(r.public),
	}
	return r.Host.Checkpoint(ctx, changes)
}

func (r *Run) result() (plugin.Changes, error) {
	changes := r.changes
	changes.Secrets, changes.Public = r.secrets, distinct(r.public)
	if len(r.touched) == 0 && (r.call == nil || !r.call.Settle) {
		return changes, nil
	}
	changes.Memo = plugin.Values{}
	for key, rec := range r.touched {
		encoded, err := rec.encode()
		if err != nil {
			return changes, fmt.Errorf("encode the record of %s: %w", rec.Ref, err)
		}
		changes.Memo[key] = encoded
	}
	changes.Pending = new(false)
	for _, rec := range r.records {
		*changes.Pending = *changes.Pending || rec.Intent != nil
	}
	return changes, nil
}

// recordFor starts the record of an object that is about to be ours.
func (r *Run) recordFor(want *resource, ref gcp.Ref) *record {
	rec := &record{key: want.key, Ref: ref, Nested: want.kind.Nested, Applied: fields.Applied{Body: want.body}}
	if ref != want.ref {
		rec.Wanted = want.ref
	}
	if want.key == mainKey {
		rec.Locks, rec.Presets = r.locks, r.presets
	}
	return rec
}

func (r *Run) own(rec *record, live Object) {
	rec.Standing, rec.ID, rec.Intent = owned, fields.String(live, "id"), nil
	body := rec.Applied.Body
	if live["labels"] == nil && !fields.IsZero(body["labels"]) {
		// The insert dropped them, so they are still to be set, by a later run if need be.
		body = maps.Clone(body)
		delete(body, "labels")
	}
	rec.Applied = fields.NewApplied(body, withoutMark(live))
	r.keep(rec)
	if rec.key == mainKey {
		r.claim(rec.Ref)
	}
}
