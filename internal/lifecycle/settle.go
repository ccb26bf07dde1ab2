package lifecycle

import (
	"context"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// settle finds out what became of the requests that an interrupted run left in
// flight. It only reads, unless an engine asks it to finish them.
func (r *Run) settle(ctx context.Context) error {
	for _, key := range fields.Keys(r.OwnMemo()) {
		rec := r.records[key]
		if rec == nil || rec.Intent == nil {
			continue
		}
		r.keep(rec)
		if err := r.inspect(ctx, rec); err != nil {
			return err
		}
		if r.call.Settle && !r.call.ReadOnly {
			if err := r.finishInsert(ctx, rec); err != nil {
				return err
			}
		}
	}
	return nil
}

// inspect closes an intent, unless it is an insert that has yet to show.
func (r *Run) inspect(ctx context.Context, rec *record) error {
	client, err := r.Client()
	if err != nil {
		return err
	}
	r.Host.Progress("checking an interrupted change to " + rec.Ref.Name())
	arrived, err := client.Await(ctx, rec.Intent.Request)
	failure := gcp.Answered(err)
	if failure != nil {
		r.Host.Log(plugin.LevelInfo, "an interrupted change failed: "+failure.Error())
	} else if err != nil {
		return err
	}
	succeeded := arrived && failure == nil
	read := r.read
	if succeeded && rec.inDoubt() {
		read = r.awaitVisible
	}
	live, err := read(ctx, rec)
	if err != nil {
		return err
	}
	if rec.inDoubt() {
		return r.inspectInsert(ctx, rec, live, arrived)
	}
	rec.closeChange(live, arrived, succeeded)
	return nil
}

func (r *Run) inspectInsert(ctx context.Context, rec *record, live Object, arrived bool) error {
	orphaned, err := r.lostParent(ctx, r.parentID, rec)
	switch {
	case err != nil:
		return err
	case live != nil && rec.inserted(live):
		if r.own(rec, live); rec.key == mainKey && r.nodeType != nil {
			r.refresh(live) // relationships that rode on the insert find the object by these
		}
	case arrived, orphaned, live != nil && (rec.Displaced == nil || !fields.Satisfies(live, rec.Displaced)):
		r.forget(rec) // it failed, or it now would
	case rec.key == mainKey:
		r.claim(rec.Ref)
	}
	return nil
}

// closeChange closes the intent of an update or a delete, given the object as it is now.
func (r *record) closeChange(live Object, arrived, succeeded bool) {
	open := *r.Intent
	if r.Intent = nil; open.Purpose == deleting && r.ID == "" && r.BeforeDelete == nil {
		r.BeforeDelete = r.Applied.Body // the first release recorded no better
	}
	switch {
	case !r.is(live), succeeded && open.Purpose == deleting:
		if r.made() {
			r.Standing = deleted
		}
	case open.Body != nil && (succeeded || !stillDiffers(open, r, live)):
		r.Applied = r.Applied.Advance(open.Body, open.Paths, withoutMark(live))
	case arrived:
		r.BeforeDelete = nil
	default:
		r.Unanswered = &intent{Request: open.Request, Purpose: open.Purpose}
	}
}

func stillDiffers(open intent, rec *record, live Object) bool {
	for _, change := range fields.Diff(open.Body, rec.Applied, withoutMark(live)) {
		if !change.Met && fields.Under(change.Path.String(), open.Paths...) {
			return true
		}
	}
	return false
}

// finishInsert sends an insert in doubt again, which is the only way to be sure
// that it will not land later. Only one that stays in doubt is an error.
func (r *Run) finishInsert(ctx context.Context, rec *record) error {
	if !rec.inDoubt() {
		return nil
	}
	r.Host.Progress("finishing the interrupted creation of " + rec.Ref.Name())
	if _, err := r.pursue(ctx, rec, true); rec.inDoubt() {
		return err
	}
	return nil
}
