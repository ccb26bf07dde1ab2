package lifecycle

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

func (r *Run) insert(ctx context.Context, want *resource) (Object, error) {
	if live, err := r.reclaim(ctx, want); live != nil || err != nil {
		return live, err
	}
	first := want.insertable()
	live, err := r.sendInsert(ctx, first)
	if err != nil {
		return live, err
	}
	rec := r.memo.Get(want.key)
	if dropped, _ := want.kind.API.Complete(rec.Ref, first.body, live); len(dropped) > 0 {
		live, err = r.sender.Edit(ctx, rec, live, func(live Object) ([]gcp.Request, mutation.Intent) {
			_, requests := want.kind.API.Complete(rec.Ref, first.body, live)
			return requests, mutation.Intent{Body: first.body, Paths: dropped}
		})
	}
	if err != nil || jsontree.Equal(first.body, want.body) {
		return live, err
	}
	return r.runUpdates(ctx, want, rec, live)
}

// insertable returns the resource without the fields that an insert cannot carry.
func (want *resource) insertable() *resource {
	first := *want
	first.body = fields.Without(want.body, want.kind.Later...)
	return &first
}

// insertRequest makes the object of a record, with what relationships add to it.
func (want *resource) insertRequest(rec *mutation.Record, nonce string) gcp.Request {
	body := want.kind.Rules.Merge(want.kind.Rules.Merge(want.body, want.linked), rec.Resolved)
	if rec.Previous != nil {
		return want.kind.Swap(rec.Ref, rec.SwappedOut, body)
	}
	if want.kind.Ownership.Mark(body, nonce); rec.Displaced != nil {
		return want.kind.Swap(rec.Ref, rec.Displaced, body)
	}
	return want.kind.API.Insert(rec.Ref, body)
}

// recordFor starts the record of an object that is about to be ours.
func (r *Run) recordFor(want *resource, ref gcp.Ref) *mutation.Record {
	rec := want.record(ref, "")
	if rec.Applied.Body = want.body; ref != want.ref {
		rec.Wanted = want.ref
	}
	if want.key == mutation.MainKey {
		rec.Locks, rec.Presets = r.locks, r.presets
	}
	return rec
}

// resumes reports whether an insert in doubt makes the very object that is wanted.
func (want *resource) resumes(rec *mutation.Record) bool {
	first := want.insertable()
	return rec.WantedRef() == want.ref && jsontree.Equal(rec.Applied.Body, first.body) &&
		mutation.SameRequest(rec.Intent.Request, first.insertRequest(rec, rec.Intent.Nonce))
}

func (r *Run) sendInsert(ctx context.Context, want *resource) (Object, error) {
	rec := r.memo.Get(want.key)
	if rec.InDoubt() && !want.resumes(rec) {
		if want.key == mutation.MainKey && r.Planned() != nil {
			return nil, fmt.Errorf("an interrupted request would make %s otherwise than was planned; run again", rec.Ref)
		}
		if err := r.delete(ctx, rec, want.kind); err != nil {
			return nil, err
		}
	}
	present := rec
	if !rec.InDoubt() {
		rec = r.recordFor(want, want.unusedRef(r.Generation, r.Retired))
	}
	release, err := r.plugin.locks.hold(ctx, rec.Locks...)
	if err != nil {
		return nil, err
	}
	defer release()
	if rec.InDoubt() {
		r.Host.Progress("creating " + rec.Ref.Name())
		return r.sender.Resend(ctx, rec)
	}
	next := mutation.Intent{Purpose: mutation.Inserting}
	if want.kind.Ownership.Marks() {
		next.Nonce = strings.ToLower(rand.Text()[:16])
	} else if err := r.checkAbsent(ctx, want, rec); err != nil {
		return nil, err
	}
	if err := r.lookAround(ctx, want, rec, present); err != nil {
		return nil, err
	}
	next.Request = want.insertRequest(rec, next.Nonce)
	if want.kind.Prepare != nil {
		if err := want.kind.Prepare(ctx, r); err != nil {
			return nil, err
		}
	}
	if want.key == mutation.MainKey {
		r.memo.Claim(rec.Ref)
	}
	r.Host.Progress("creating " + rec.Ref.Name())
	return r.sender.Send(ctx, rec, next)
}

// lookAround reads what an insert depends on: the object that it swaps out, and what its kind resolves.
func (r *Run) lookAround(ctx context.Context, want *resource, rec, present *mutation.Record) error {
	if want.swapsOut(present) {
		live, err := r.sender.Read(ctx, present)
		if err != nil {
			return err
		}
		if present.Is(live) {
			rec.Previous, rec.SwappedOut = present, live
		}
	}
	cloud, err := r.Cloud()
	if err == nil {
		rec.Resolved, err = r.resolve(ctx, cloud, want)
	}
	return cmp.Or(err, r.Err())
}

// swapsOut reports whether the resource takes the place of a recorded one in a single change.
func (want *resource) swapsOut(rec *mutation.Record) bool {
	return want.kind.Swaps != nil && !want.displaces && rec.Made() && rec.Displaced == nil && rec.Ref != want.ref && want.kind.Swaps(rec.Ref, want.ref)
}

// checkAbsent comes before the insert of an object with no room for a nonce,
// which only having been absent makes ours.
func (r *Run) checkAbsent(ctx context.Context, want *resource, rec *mutation.Record) error {
	if err := r.sender.NoteParent(ctx, rec); err != nil || want.kind.ServerNamed || !want.displaces && r.plugin.absences.take(rec.Ref) {
		return err
	}
	live, err := r.sender.Read(ctx, rec)
	if live != nil && !want.displaces {
		return errors.New(want.kind.Clash(rec.Ref, live, want.body))
	}
	rec.Displaced = live
	return err
}
