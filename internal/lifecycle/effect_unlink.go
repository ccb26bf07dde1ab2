package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/internal/pause"
	"github.com/gcp-provision/gcp-provision/internal/secret"
	"github.com/gcp-provision/gcp-provision/plugin"
)

func (e *Effect) unlink(ctx context.Context, r *Run) error {
	going := r.Node.Action == plugin.ActionDelete || r.Node.Action == plugin.ActionReplace
	rec := r.memo.Get(e.key())
	if rec == nil && (!going || r.Keeps()) {
		rec = e.cameWithInsert(r)
	}
	if rec == nil {
		r.deferred = going // the source may yet stay, with an entry that came with it
		return nil
	}
	// On an object of ours it may have been a setting's, which has since gone.
	end, held := r.end(rec.Ref)
	onSource := end.Node == &r.Node && held.Made()
	err := r.sender.FinishAdd(ctx, rec)
	switch {
	case err != nil:
	case r.releasesBothEnds(), e.EndsWithSource && going && r.recordOf(r.Self()).Made() && !r.Keeps():
		r.deferred = true
	case !rec.Added && !onSource:
	case e.Members != nil:
		err = e.removeMember(ctx, r, rec, cmp.Or(rec.ID, idOf(end, rec)))
	case onSource && e.Holds(r.shared(), rec.Entry) && !e.Holds(held.Applied.Body, rec.Entry):
		// It passes to a setting or another relationship, and is this one's until then.
		r.deferred = true
		e.publish(r, rec, nil, nil)
	default:
		err = e.remove(ctx, r, rec)
	}
	if err == nil && !r.deferred {
		r.memo.Forget(rec)
	}
	return err
}

// shared returns what the source will hold in the lists that relationships write too.
func (r *Run) shared() Object {
	if r.Planned() == nil {
		return nil
	}
	return fields.FromContract(r.Planned().Shared).(Object)
}

func (e *Effect) removeMember(ctx context.Context, r *Run, rec *mutation.Record, holderID string) error {
	if id, err := r.sender.ID(ctx, rec.Ref); err != nil || holderID != "" && !secret.Fits(holderID, id) {
		return err
	}
	if err := e.checkEntry(nil, rec.Entry); err != nil {
		return err
	}
	return e.sendMember(ctx, r, rec, e.Remove, false)
}

// cameWithInsert returns the record of an entry that the source's insert may
// have brought, in a run that ended before the relationship was established.
func (e *Effect) cameWithInsert(r *Run) *mutation.Record {
	source := r.recordOf(r.Self())
	holder, entry := e.Bind(r.Spec)
	if r.Err() != nil || entry == nil || !source.Made() || holder != source.Ref {
		return nil
	}
	rec := r.entryRecord(e.key(), holder, entry)
	rec.ID, rec.Added = source.ID, true
	return rec
}

// releasesBothEnds reports whether a kept object is released together with the
// other end, which is kept too or was never ours. The two are left working.
func (s *Spec) releasesBothEnds() bool {
	released := func(end Peer) bool {
		return end.Action == plugin.ActionDelete && strings.EqualFold(end.Property("deletion_policy"), policyKeep)
	}
	notOurs := func(end Peer) bool { return end.Is("ExternalIP") || s.recordOf(end).State == mutation.External }
	source, target := s.Self(), s.Target()
	return released(source) && (released(target) || notOurs(target)) || released(target) && notOurs(source) && source.Action == plugin.ActionDelete
}

func (e *Effect) remove(ctx context.Context, r *Run, rec *mutation.Record) error {
	release, err := e.hold(ctx, r, rec)
	if err != nil {
		return err
	}
	defer release()
	live, err := r.sender.Read(ctx, rec)
	if err != nil || !rec.Is(live) {
		return err
	}
	if err := e.checkEntry(live, rec.Entry); err != nil {
		return err
	}
	end, held := r.end(rec.Ref)
	wanted := held.Applied.Body
	if end.Node == &r.Node {
		wanted = rec.Of.Rules.Merge(wanted, r.shared())
	}
	restore := rec.Displaced
	if held.Made() && e.Displaces != nil {
		restore = e.Displaces(held.Applied.Body)
	}
	// An interrupted unlink may have taken the entry out and put nothing back.
	undo := func(live Object) ([]gcp.Request, mutation.Intent) {
		unfinished := restore != nil && e.Displaces(live) == nil
		if !e.Holds(live, rec.Entry) && !unfinished || e.Holds(held.Applied.Body, rec.Entry) {
			return nil, mutation.Intent{}
		}
		return e.Remove(Binding{Ref: rec.Ref, Live: live, Entry: rec.Entry, Restore: restore, Wanted: wanted}), mutation.Intent{Purpose: r.purposeFor(rec, mutation.Removing)}
	}
	live, err = r.sender.Edit(ctx, rec, live, undo)
	if errors.Is(err, gcp.ErrRejected) && restore != nil && e.Substitute != nil {
		restore = e.Substitute(restore)
		if live, err = r.sender.Read(ctx, rec); err != nil || !rec.Is(live) {
			return err
		}
		live, err = r.sender.Edit(ctx, rec, live, undo)
	}
	for pauses := new(pause.Backoff); e.Fallback != nil && errors.Is(err, gcp.ErrInUse) && pauses.Pause(ctx, releasePatience); {
		r.Host.Progress("waiting for the " + e.Field + " to be released")
		live, err = r.sender.Edit(ctx, rec, live, undo)
	}
	if e.Fallback != nil && errors.Is(err, gcp.ErrInUse) {
		requests, advice := e.Fallback(r.Spec, Binding{Ref: rec.Ref, Live: live, Entry: rec.Entry})
		if len(requests) == 0 {
			return fmt.Errorf("%w. %s", err, advice)
		}
		live, err = r.sender.Edit(ctx, rec, live, func(Object) ([]gcp.Request, mutation.Intent) { return requests, mutation.Intent{} })
	}
	if errors.Is(err, gcp.ErrNotFound) && rec.Intent == nil { // the holder went meanwhile
		return nil
	}
	if err == nil && (e.Establish != "" || rec.Ref == r.Ref()) {
		e.publish(r, rec, live, nil)
	}
	return err
}

// releasePatience is how long a user of an entry that has just gone is given to let go of it.
const releasePatience = 20 * time.Second
