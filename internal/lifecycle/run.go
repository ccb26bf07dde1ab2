package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"slices"
	"sync"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Run is one invocation of a task.
type Run struct {
	*Spec
	Host     plugin.Host
	call     *plugin.Invocation
	plugin   *Plugin
	nodeType *Type

	// The mutex guards these and the spec's records, since parts are made side by side.
	mutex   sync.Mutex
	changes plugin.Changes
	touched map[string]*record
}

func (r *Run) observe(ctx context.Context) context.Context {
	observer := gcp.Observer{Waiting: r.Host.Progress}
	if r.Environment.Trace {
		observer.Trace = func(line string) { r.Host.Log(plugin.LevelDebug, line) }
	}
	return gcp.WithObserver(ctx, observer)
}

// Traced returns the context for reads outside an operation. With no host to
// log to, their trace goes to the process's own log, which the engine shows.
func Traced(ctx context.Context, environment plugin.Environment) context.Context {
	if !environment.Trace {
		return ctx
	}
	return gcp.WithObserver(ctx, gcp.Observer{Trace: func(line string) { log.Print(line) }})
}

// Client returns the client for the subject's configuration.
func (r *Run) Client() (*gcp.Client, error) { return r.place.client() }

// Planned returns what was confirmed, or nil if the task was called by name.
func (r *Run) Planned() *plugin.Planned { return r.call.Planned }

// Precedes reports whether the run goes on to a task of ours for this subject.
func (r *Run) Precedes(task string) bool { return slices.Contains(r.call.Following, TaskPrefix+task) }

// RequireOwn fails unless the node's object is one that the deployment made.
func (r *Run) RequireOwn() error {
	if !r.Made() {
		return errors.New("it is external or not yet made, and only what this deployment made is changed")
	}
	return nil
}

// Ref returns the node's recorded object, or "" if there is none yet.
func (r *Run) Ref() gcp.Ref {
	if main := r.records[mainKey]; main != nil && main.Standing != "" {
		return main.Ref
	}
	return ""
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
func (missing) Unwrap() error   { return gcp.ErrNotFound }

func (r *Run) read(ctx context.Context, rec *record) (Object, error) {
	client, err := r.Client()
	if err != nil {
		return nil, err
	}
	return read(ctx, client.Get, rec.Ref, rec.Nested)
}

// Change makes a change to the node's own object outside any update, and
// refreshes the snapshot. requests is given the object as just read.
func (r *Run) Change(ctx context.Context, requests func(live Object) []gcp.Request) (Object, error) {
	live, err := r.Read(ctx)
	if err != nil {
		return nil, err
	}
	live, err = r.edit(ctx, r.records[mainKey], live, func(live Object) ([]gcp.Request, intent) { return requests(live), intent{} })
	if err == nil {
		r.Refresh(live)
	}
	return live, err
}

// Refresh stores the snapshot of the node's object.
func (r *Run) Refresh(live Object) {
	r.SetAttributes(r.snapshot(r.nodeType, r.Ref(), live))
}

// SetAttributes sets runtime properties of the node, or of the source.
func (r *Run) SetAttributes(attributes Object) {
	if r.changes.Attributes == nil {
		r.changes.Attributes = plugin.Values{}
	}
	for name := range attributes { // an earlier edit of this run may be out of date
		delete(r.changes.Attributes, name)
	}
	maps.Copy(r.changes.Attributes, news(&r.Node, attributes))
}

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

// keep puts a record into the result.
func (r *Run) keep(rec *record) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.touched == nil {
		r.touched = map[string]*record{}
	}
	r.records[rec.key], r.touched[rec.key] = rec, rec
}

// forget removes a record from the memo.
func (r *Run) forget(rec *record) {
	*rec = record{key: rec.key}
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
	rec.Standing, rec.ID = owned, fields.String(live, "id")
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
