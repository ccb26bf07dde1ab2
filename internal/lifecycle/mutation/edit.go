package mutation

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/pause"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const stalePatience = 2 * time.Minute

// Edit is read, merge and write. It sends what plan makes of the live object,
// starts over if another writer came between, and returns the object afterwards.
// The last request carries the intent that plan returns.
func (s *Sender) Edit(ctx context.Context, rec *Record, live Object, plan func(live Object) ([]gcp.Request, Intent)) (Object, error) {
	var pauses pause.Backoff
	for {
		interrupted := rec.Unanswered != nil // it may land in the midst of these, and not every method takes a request's id
		requests, last := plan(live)
		failed := s.sendEach(ctx, rec, requests, last)
		if failed != nil && !worthRereading(failed) && (!interrupted || gcp.Answered(failed) == nil) {
			if last.Body != nil && gcp.Answered(failed) != nil {
				s.keepLanded(ctx, rec, last)
			}
			return live, failed
		}
		if len(requests) > 0 {
			fresh, err := s.Read(ctx, rec)
			if err != nil {
				return live, err
			}
			if !rec.Is(fresh) {
				return live, Missing(fmt.Sprintf("%s was deleted meanwhile; run again", rec.Ref))
			}
			live = fresh
		}
		if failed == nil && last.Body != nil {
			rec.advance(last, live)
			s.Keep(rec)
		}
		if failed == nil || !pauses.Pause(ctx, stalePatience) {
			return live, failed
		}
	}
}

// keepLanded records what a failed update has left in place, since no later plan would take back what is not ours.
func (s *Sender) keepLanded(ctx context.Context, rec *Record, update Intent) {
	live, err := s.Read(ctx, rec)
	if err != nil || !rec.Is(live) {
		return
	}
	var landed []fields.Change
	var paths []string
	pending := rec.Diff(update.Body, live)
	for _, change := range rec.Of.Rules.Diff(update.Body, fields.Applied{Body: rec.Applied.Body}, rec.Applied.Body) {
		path := change.Path.String()
		if !slices.ContainsFunc(pending, func(c fields.Change) bool {
			return !c.Met && (fields.Under(path, c.Path.String()) || fields.Under(c.Path.String(), path))
		}) {
			landed, paths = append(landed, change), append(paths, path)
		}
	}
	rec.advance(Intent{Body: fields.Apply(rec.Applied.Body, landed), Paths: paths}, live)
	s.Keep(rec)
}

// worthRereading reports whether a failure may come from the object having
// changed since it was read, by someone else or by our own lost request.
func worthRereading(err error) bool {
	failure := gcp.Answered(err)
	return failure != nil && (failure.Cause == gcp.ErrStale || failure.Repeated)
}

// NoLongerOurs is said of what has the name of a recorded object, and is not known to be that one.
const NoLongerOurs = "it was made again outside this deployment, or has lost the mark that made it ours"

// Delete removes an object if it is still the one that we made, and forgets it.
// plan is given the object as just read, and its last request deletes it.
func (s *Sender) Delete(ctx context.Context, rec *Record, plan func(live Object) ([]gcp.Request, error)) error {
	if err := s.FinishInsert(ctx, rec); err != nil {
		return err
	}
	if err := s.DeleteDuplicates(ctx, rec); err != nil {
		return err
	}
	for pauses, first := new(pause.Backoff), true; rec.State == Owned; first = false {
		live, err := s.Read(ctx, rec)
		if err != nil {
			return err
		}
		if !rec.Is(live) {
			if live != nil && first {
				s.Host.Log(plugin.LevelWarning, fmt.Sprintf("%s is left as it is, since %s", rec.Ref, NoLongerOurs))
			}
			break
		}
		requests, err := plan(live)
		if err != nil {
			return err
		}
		s.Host.Progress("deleting " + rec.Ref.Name())
		if rec.ID == "" {
			rec.BeforeDelete = fields.Pick(live, fields.Keys(rec.Applied.Body)...)
		}
		if err = s.sendEach(ctx, rec, requests, Intent{Purpose: Deleting}); err != nil && (!worthRereading(err) || !pauses.Pause(ctx, stalePatience)) {
			return err
		}
	}
	s.Forget(rec)
	return nil
}

// sendEach sends requests in turn, until one fails. The last carries the given intent.
func (s *Sender) sendEach(ctx context.Context, rec *Record, requests []gcp.Request, last Intent) error {
	for i, request := range requests {
		next := Intent{}
		if i == len(requests)-1 {
			next = last
		} else if last.Purpose == Adding {
			next.Purpose = Adding
		}
		next.Request = request
		if _, err := s.Send(ctx, rec, next); err != nil {
			return err
		}
	}
	return nil
}
