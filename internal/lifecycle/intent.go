package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const (
	busyPatience = 10 * time.Minute
	// A user that was just deleted may hold on for a moment; any other will not let go.
	inUsePatience = 3 * time.Second
	// A new object may take a while to show.
	visiblePatience = 30 * time.Second
	stalePatience   = 2 * time.Minute
)

// send makes every mutation of the plugin. The intent is durable before the
// request leaves, and stays open unless the outcome is certain. After an
// insert, send returns the new object.
func (r *Run) send(ctx context.Context, rec *record, next intent) (Object, error) {
	if !fields.Known(next.Request.Body) || !fields.Known(next.Request.Path) {
		return nil, errors.New("one of its values is still unknown; give the state's key, or the missing secret")
	}
	rec.Intent = &next
	if err := r.renew(ctx, rec); err != nil {
		return nil, err
	}
	return r.pursue(ctx, rec, false)
}

// renew gives the intent a new id, under which nothing has been sent.
func (r *Run) renew(ctx context.Context, rec *record) error {
	rec.Intent.Request.ID = uuid.NewString()
	return r.checkpoint(ctx, rec)
}

// pursue sends an intent's request until GCP has given its last word. doubt
// says that the request may have been sent before.
func (r *Run) pursue(ctx context.Context, rec *record, doubt bool) (Object, error) {
	client, err := r.Client()
	if err != nil {
		return nil, err
	}
	var pauses gcp.Backoff
	for {
		err := client.Do(ctx, rec.Intent.Request)
		failure := gcp.Answered(err)
		if err != nil && failure == nil {
			return nil, err
		}
		var patience time.Duration
		if failure != nil {
			if doubt = doubt || failure.Repeated; failure.Cause == gcp.ErrBusy {
				patience = busyPatience
			} else if failure.Cause == gcp.ErrInUse && rec.Intent.Purpose == deleting {
				patience = inUsePatience
			}
		}
		if patience > 0 {
			r.Host.Progress("waiting: " + failure.Message)
		}
		if !pauses.Pause(ctx, patience) {
			return r.conclude(ctx, rec, failure, doubt)
		}
		if err := r.renew(ctx, rec); err != nil {
			return nil, err
		}
	}
}

// conclude closes an intent that has been answered; failure is nil for success.
func (r *Run) conclude(ctx context.Context, rec *record, failure *gcp.Error, doubt bool) (Object, error) {
	if rec.Intent.Purpose == inserting {
		return r.concludeInsert(ctx, rec, failure, doubt)
	}
	if rec.Intent.Purpose == deleting && (failure == nil || failure.Cause == gcp.ErrNotFound) {
		rec.Standing, failure = deleted, nil
	}
	rec.Intent = nil
	r.keep(rec)
	if failure == nil {
		return nil, nil
	}
	noted := *failure // a batch's callers share one failure
	noted.Repeated = doubt
	return nil, &noted
}

// concludeInsert finds out whether an insert left an object, and whether that is ours.
func (r *Run) concludeInsert(ctx context.Context, rec *record, failure *gcp.Error, doubt bool) (live Object, err error) {
	nonce := rec.Intent.Nonce
	certain := failure == nil && !doubt
	taken := failure != nil && failure.Cause == gcp.ErrExists
	switch {
	case certain && nonce == "" && !rec.Nested: // a record set is stored as sent
		live = rec.Applied.Body
	case failure == nil || doubt && taken:
		live, err = r.awaitVisible(ctx, rec)
	case doubt || taken || failure.Started:
		live, err = r.read(ctx, rec)
	}
	if err != nil {
		return nil, err
	}
	ours := certain || nonce != "" && strings.Contains(fields.String(live, "description"), nonce) ||
		nonce == "" && doubt && fields.Satisfies(live, rec.Applied.Body)
	if live != nil && ours {
		rec.Intent = nil
		r.own(rec, live)
		if failure != nil && failure.Started && !taken && !doubt { // half made, and now on record
			return live, failure
		}
		return live, nil
	}
	ref, body := rec.Ref, rec.Applied.Body
	r.forget(rec)
	switch {
	case live != nil:
		return nil, errors.New(clash(ref, live, body))
	case failure != nil:
		return nil, failure
	}
	return nil, fmt.Errorf("%s was made, and is already gone; run again", ref)
}

func (r *Run) awaitVisible(ctx context.Context, rec *record) (Object, error) {
	var pauses gcp.Backoff
	for {
		live, err := r.read(ctx, rec)
		if live != nil || err != nil {
			return live, err
		}
		if !pauses.Pause(ctx, visiblePatience) {
			return nil, ctx.Err()
		}
	}
}

func clash(ref gcp.Ref, live, want Object) string {
	detail := ""
	if have := live["rrdatas"]; have != nil {
		detail = fmt.Sprintf(": it holds %v, and the blueprint wants %v", have, fields.ToContract(want["rrdatas"]))
	}
	return fmt.Sprintf("%s already exists and is not this deployment's%s; choose another name, "+
		"set use_external_resource: true to use it as it is, or take it over with `provision import --own`", ref, detail)
}

// settle finishes whatever an interrupted run left in flight. Only an intent
// that stays open is an error: one that failed has changed nothing.
func (r *Run) settle(ctx context.Context) error {
	for _, key := range fields.Keys(r.OwnMemo()) {
		rec := r.records[key]
		if rec == nil || rec.Intent == nil {
			continue
		}
		if err := r.resume(ctx, rec); rec.Intent != nil {
			return err
		} else if err != nil {
			r.Host.Log(plugin.LevelInfo, "an interrupted change did not take effect: "+err.Error())
		}
	}
	return nil
}

func (r *Run) resume(ctx context.Context, rec *record) error {
	open := *rec.Intent
	r.Host.Progress("finishing an interrupted change to " + rec.Ref.Name())
	r.keep(rec)
	if open.Purpose != inserting {
		// The name may since have passed to another's object, which must not get the request.
		live, err := r.read(ctx, rec)
		if err != nil {
			return err
		}
		if !rec.is(live) {
			if rec.Intent = nil; rec.made() {
				rec.Standing = deleted
			}
			return nil
		}
	}
	_, failure := r.pursue(ctx, rec, true)
	if open.Body == nil || rec.Intent != nil {
		return failure
	}
	live, err := r.read(ctx, rec)
	if err != nil {
		rec.Intent = &open
		return err
	}
	// A repeat may be refused just because the first attempt landed.
	if failure == nil || !stillDiffers(open, rec, live) {
		rec.Applied = rec.Applied.Advance(open.Body, open.Paths, withoutMark(live))
		return nil
	}
	return failure
}

func stillDiffers(open intent, rec *record, live Object) bool {
	for _, change := range fields.Diff(open.Body, rec.Applied, withoutMark(live)) {
		if !change.Met && fields.Under(change.Path.String(), open.Paths...) {
			return true
		}
	}
	return false
}

// edit is read, merge and write. It sends what plan makes of the live object,
// starts over if another writer came between, and returns the object afterwards.
// The last request carries the intent that plan returns.
func (r *Run) edit(ctx context.Context, rec *record, live Object, plan func(live Object) ([]gcp.Request, intent)) (Object, error) {
	var pauses gcp.Backoff
	for {
		requests, last := plan(live)
		var failed error
		for i, request := range requests {
			next := intent{}
			if i == len(requests)-1 {
				next = last
			}
			next.Request = request
			if _, failed = r.send(ctx, rec, next); failed != nil {
				break
			}
		}
		if failed != nil && !worthRereading(failed) {
			return live, failed
		}
		if len(requests) > 0 {
			fresh, err := r.read(ctx, rec)
			if err != nil {
				return live, err
			}
			if !rec.is(fresh) {
				return live, missing(fmt.Sprintf("%s was deleted meanwhile; run again", rec.Ref))
			}
			live = fresh
		}
		if failed == nil && last.Body != nil {
			rec.Applied = rec.Applied.Advance(last.Body, last.Paths, withoutMark(live))
			r.keep(rec)
		}
		if failed == nil || !pauses.Pause(ctx, stalePatience) {
			return live, failed
		}
	}
}

// worthRereading reports whether a failure may come from the object having
// changed since it was read, by another's hand or by our own lost request.
func worthRereading(err error) bool {
	failure := gcp.Answered(err)
	return failure != nil && (failure.Cause == gcp.ErrStale || failure.Repeated)
}
