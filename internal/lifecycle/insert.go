package lifecycle

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func (r *Run) insert(ctx context.Context, want *resource) (Object, error) {
	first := want.insertable()
	live, err := r.sendInsert(ctx, first)
	if err != nil {
		return live, err
	}
	rec := r.record(want.key)
	if live["labels"] == nil && !fields.IsZero(first.body["labels"]) {
		// Addresses and forwarding rules accept labels in an insert, and drop them.
		live, err = r.edit(ctx, rec, live, func(live Object) ([]gcp.Request, intent) {
			labels := Object{"labels": first.body["labels"], "labelFingerprint": live["labelFingerprint"]}
			return []gcp.Request{Post(rec.Ref, "setLabels", labels)}, intent{Body: first.body, Paths: []string{"labels"}}
		})
	}
	if err != nil || len(first.body) == len(want.body) {
		return live, err
	}
	return r.runUpdates(ctx, want, rec, live)
}

// insertable returns the resource without the fields that an insert cannot carry.
func (want *resource) insertable() *resource {
	first := *want
	first.body = maps.Clone(want.body)
	for _, name := range want.kind.Later {
		delete(first.body, name)
	}
	return &first
}

// insertRequest makes the object of a record, with what relationships add to it.
func (want *resource) insertRequest(rec *record, nonce string) gcp.Request {
	body := fields.Merge(want.body, want.linked)
	if !want.kind.Keyed {
		body["name"], body["description"] = rec.Ref.Name(), marked(fields.String(body, "description"), nonce)
	}
	switch {
	case rec.Displaced != nil:
		return want.kind.Swap(rec.Ref, rec.Displaced, body)
	case want.kind.Insert != nil:
		return want.kind.Insert(rec.Ref, body)
	}
	return gcp.Request{Method: http.MethodPost, Path: rec.Ref.Siblings(), Body: body}
}

// resumes reports whether an insert in doubt makes the very object that is wanted.
func (want *resource) resumes(rec *record) bool {
	first := want.insertable()
	return rec.wanted() == want.ref && sameJSON(rec.Applied.Body, first.body) &&
		sameRequest(rec.Intent.Request, first.insertRequest(rec, rec.Intent.Nonce))
}

func (r *Run) sendInsert(ctx context.Context, want *resource) (Object, error) {
	rec := r.record(want.key)
	if rec.inDoubt() && !want.resumes(rec) {
		if want.key == mainKey && r.Planned() != nil {
			return nil, fmt.Errorf("an interrupted request would make %s otherwise than was planned; run again", rec.Ref)
		}
		if err := r.delete(ctx, rec, want.kind); err != nil {
			return nil, err
		}
	}
	if !rec.inDoubt() {
		rec = r.recordFor(want, unusedRef(want.ref, r.Generation, r.Retired))
	}
	release, err := r.plugin.locks.hold(ctx, rec.Locks...)
	if err != nil {
		return nil, err
	}
	defer release()
	if rec.inDoubt() {
		r.Host.Progress("creating " + rec.Ref.Name())
		return r.pursue(ctx, rec, true)
	}
	next := intent{Purpose: inserting}
	if !want.kind.Keyed {
		next.Nonce = strings.ToLower(rand.Text()[:16])
	} else if err := r.checkAbsent(ctx, want, rec); err != nil {
		return nil, err
	}
	next.Request = want.insertRequest(rec, next.Nonce)
	if want.kind.Prepare != nil {
		if err := want.kind.Prepare(ctx, r); err != nil {
			return nil, err
		}
	}
	if want.key == mainKey {
		r.claim(rec.Ref)
	}
	r.Host.Progress("creating " + rec.Ref.Name())
	return r.send(ctx, rec, next)
}

// checkAbsent comes before the insert of an object with no room for a nonce,
// which only having been absent makes ours.
func (r *Run) checkAbsent(ctx context.Context, want *resource, rec *record) error {
	if err := r.noteParent(ctx, rec, want.kind); err != nil || !want.displaces && r.plugin.absences.take(rec.Ref) {
		return err
	}
	live, err := r.read(ctx, rec)
	if live != nil && !want.displaces {
		return errors.New(clash(rec.Ref, live, want.body))
	}
	rec.Displaced = live
	return err
}

func (r *Run) noteParent(ctx context.Context, rec *record, kind *Kind) (err error) {
	if parent, _, _ := rec.Ref.Split(); kind.Keyed {
		rec.ParentID, err = r.parentID(ctx, parent)
	}
	return err
}
