package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/pause"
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
	next.Request.ID = uuid.NewString()
	repeats := rec.Unanswered != nil && sameRequest(rec.Unanswered.Request, next.Request)
	if repeats {
		next.Request.ID = rec.Unanswered.Request.ID
	}
	rec.Intent, rec.Unanswered = &next, nil
	if err := r.checkpoint(ctx, rec); err != nil {
		return nil, err
	}
	return r.pursue(ctx, rec, repeats)
}

func sameRequest(a, b gcp.Request) bool {
	return a.Method == b.Method && a.Path == b.Path && maps.Equal(a.Query, b.Query) && sameJSON(a.Body, b.Body)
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
	var pauses pause.Backoff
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
	r.plugin.ids.drop(rec.Ref)
	if rec.Intent.Purpose == inserting {
		return r.concludeInsert(ctx, rec, failure, doubt)
	}
	if rec.Intent.Purpose == deleting && (failure == nil || failure.Cause == gcp.ErrNotFound) {
		rec.Standing, failure = deleted, nil
	}
	if rec.Intent = nil; !doubt {
		rec.BeforeDelete = nil
	}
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
	if live != nil && (certain || (nonce != "" || doubt) && rec.inserted(live)) {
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

// inserted reports whether an object is the one that the open insert makes.
func (r *record) inserted(live Object) bool {
	if nonce := r.Intent.Nonce; nonce != "" {
		return strings.Contains(fields.String(live, "description"), nonce)
	}
	return fields.Satisfies(live, r.Applied.Body)
}

func (r *Run) awaitVisible(ctx context.Context, rec *record) (Object, error) {
	var pauses pause.Backoff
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
		"set use_external_resource: true to use it as it is, or take it into a new deployment with `provision import --own`", ref, detail)
}
