package mutation

import (
	"context"
	"slices"
	"time"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Recover finds out, by reading alone, what became of a record's open intent. It
// closes that, unless it is an insert that has yet to show. If that has landed,
// Recover returns the object.
func (s *Sender) Recover(ctx context.Context, rec *Record) (inserted Object, err error) {
	s.Keep(rec)
	client, err := s.Connect()
	if err != nil {
		return nil, err
	}
	s.Host.Progress("checking an interrupted change to " + rec.Ref.Name())
	reply, arrived, err := client.Outcome(ctx, rec.Intent.Request)
	rec.noteReply(reply)
	failure := gcp.Answered(err)
	if failure != nil {
		s.Host.Log(plugin.LevelInfo, "an interrupted change failed: "+failure.Error())
	} else if err != nil {
		return nil, err
	}
	succeeded := arrived && failure == nil
	if rec.InDoubt() {
		return s.recoverInsert(ctx, rec, arrived, succeeded)
	}
	live, err := s.Read(ctx, rec)
	if err == nil && !arrived && rec.Is(live) {
		live, err = s.AwaitIdle(ctx, rec, live)
	}
	if err == nil {
		rec.closeChange(live, arrived, succeeded)
	}
	return nil, err
}

func (s *Sender) recoverInsert(ctx context.Context, rec *Record, arrived, succeeded bool) (Object, error) {
	var patience time.Duration
	if succeeded {
		patience = visiblePatience
	}
	live, ours, err := s.findInserted(ctx, rec, patience)
	if ours && !arrived {
		live, err = s.AwaitIdle(ctx, rec, live)
	}
	if err != nil {
		return nil, err
	}
	orphaned, err := s.Parents.lost(ctx, s.ID, rec)
	switch {
	case err != nil:
		return nil, err
	case live != nil && ours:
		s.Own(rec, live)
		return live, nil
	case arrived, orphaned, live != nil && (rec.Displaced == nil || !fields.Satisfies(live, rec.Displaced)):
		s.Forget(rec) // it failed, or it now would
	case rec.Key == MainKey:
		s.Claim(rec.Ref)
	}
	if rec.InDoubt() && rec.Intent.Request.Once && !rec.Of.Ownership.Marks() {
		s.Host.Log(plugin.LevelWarning, "a request to create it was interrupted; "+mayBeOrphaned(rec))
	}
	return nil, nil
}

// closeChange closes the intent of an update or a delete, given the object as it is now.
func (r *Record) closeChange(live Object, arrived, succeeded bool) {
	open := *r.Intent
	if r.Intent = nil; open.Purpose == Deleting && r.ID == "" && r.BeforeDelete == nil {
		r.BeforeDelete = r.Applied.Body // the first release recorded no better
	}
	stillDiffers := func(change fields.Change) bool {
		return !change.Met && fields.Under(change.Path.String(), open.Paths...)
	}
	switch {
	case open.Purpose == Reviving && live == nil: // it may yet come back, and then be known by its id
	case !r.Is(live), succeeded && open.Purpose == Deleting:
		if r.Made() {
			r.State = Deleted
		}
	case open.Body != nil && (succeeded || !slices.ContainsFunc(r.Diff(open.Body, live), stillDiffers)):
		r.advance(open, live)
	case open.Purpose == Removing && succeeded, open.Purpose == Adding && arrived && !succeeded && r.Displaced == nil:
		r.Added, r.Displaced = false, nil // an entry that is there now is someone else's
	case arrived:
		r.BeforeDelete = nil
	default:
		r.Unanswered = &Intent{Request: open.Request, Purpose: open.Purpose}
		for _, path := range open.Paths {
			if rules := r.Of.Rules; slices.Contains(rules.WriteOnly, path) && slices.Contains(rules.Chosen, path) && !slices.Contains(r.Unsure, path) {
				r.Unsure = append(r.Unsure, path)
			}
		}
	}
}

// FinishAdd sends an interrupted addition again, so that it cannot land after it is
// undone. If GCP refuses it, an entry that is there now is someone else's.
func (s *Sender) FinishAdd(ctx context.Context, rec *Record) error {
	if rec.Unanswered == nil || rec.Unanswered.Purpose != Adding {
		return nil
	}
	_, err := s.Send(ctx, rec, *rec.Unanswered)
	if gcp.Answered(err) == nil {
		return err
	}
	rec.Added = rec.Displaced != nil
	return nil
}

// FinishInsert sends an insert in doubt again, which is the only way to be sure
// that it will not land later. Only one that stays in doubt is an error.
func (s *Sender) FinishInsert(ctx context.Context, rec *Record) error {
	if !rec.InDoubt() {
		return nil
	}
	if rec.Intent.Request.Once {
		return s.abandonInsert(ctx, rec)
	}
	s.Host.Progress("finishing the interrupted creation of " + rec.Ref.Name())
	if _, err := s.Resend(ctx, rec); rec.InDoubt() {
		return err
	}
	return nil
}
