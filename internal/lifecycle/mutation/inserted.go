package mutation

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/pause"
)

// closeInsert finds out whether an insert left an object, and whether that is ours.
func (s *Sender) closeInsert(ctx context.Context, rec *Record, failure *gcp.Error, maybeSent bool) (live Object, err error) {
	certain := failure == nil && !maybeSent
	taken := failure != nil && failure.Cause == gcp.ErrExists
	var ours bool
	switch {
	case certain && rec.Of.StoresAsSent:
		live = rec.Applied.Body
	case failure == nil || maybeSent && taken:
		live, ours, err = s.findInserted(ctx, rec, visiblePatience)
	case maybeSent || taken || failure.Started:
		live, ours, err = s.findInserted(ctx, rec, 0)
	}
	if err == nil && maybeSent && taken && ours {
		live, err = s.AwaitIdle(ctx, rec, live)
	}
	if err != nil {
		return nil, err
	}
	if live == nil && maybeSent && taken && rec.Intent.Request.Poll != "" {
		return nil, fmt.Errorf("%s has its name, and cannot be read yet; an earlier request may still be creating it, so run again later", rec.Ref)
	}
	// With no mark, our data in it proves nothing if the request was surely refused.
	if live != nil && (certain || ours && (rec.Of.Ownership.Marks() || maybeSent)) {
		s.Own(rec, live)
		if failure != nil && failure.Started && !taken && !maybeSent { // half made, and now on record
			return live, failure
		}
		return live, nil
	}
	ref, body := rec.Ref, rec.Applied.Body
	s.Forget(rec)
	switch {
	case live != nil:
		return nil, errors.New(rec.Of.Clash(ref, live, body))
	case failure != nil:
		return nil, failure
	}
	return nil, fmt.Errorf("%s was made, and is already gone; run again", ref)
}

// findInserted waits for the object of an open insert to show, for up to patience.
func (s *Sender) findInserted(ctx context.Context, rec *Record, patience time.Duration) (Object, bool, error) {
	client, err := s.Connect()
	if err != nil {
		return nil, false, err
	}
	read := Reader{List: client.List, Get: func(ctx context.Context, ref gcp.Ref) (Object, error) {
		at := *rec
		at.Ref = ref
		return s.Read(ctx, &at)
	}}
	for pauses := new(pause.Backoff); ; {
		ref, live, ours, err := rec.Of.Ownership.Find(ctx, read, rec)
		if rec.Of.Hidden && patience == 0 && errors.Is(err, gcp.ErrForbidden) { // it is missing, or a stranger's
			return nil, false, nil
		}
		if live != nil && ours && ref != rec.Ref {
			rec.Ref, rec.Wanted = ref, rec.WantedRef()
		}
		if live != nil || err != nil {
			return live, ours, err
		}
		if !pauses.Pause(ctx, patience) {
			return nil, false, ctx.Err()
		}
	}
}

// noteReply keeps the name that the reply to an insert gives.
func (r *Record) noteReply(reply Object) {
	if reply != nil && r.InDoubt() && r.Of.Named != nil {
		r.Intent.Named = r.Of.Named(r.Ref, reply)
	}
}

// AwaitIdle waits for a change whose operation is not known, as far as the object shows it.
func (s *Sender) AwaitIdle(ctx context.Context, rec *Record, live Object) (_ Object, err error) {
	for pauses := new(pause.Backoff); err == nil && rec.Of.Busy != nil && rec.Of.Busy(live); live, err = s.Read(ctx, rec) {
		s.Host.Progress("waiting for a change to " + rec.Ref.Name())
		if !pauses.Pause(ctx, idlePatience) {
			return live, ctx.Err()
		}
	}
	return live, err
}
