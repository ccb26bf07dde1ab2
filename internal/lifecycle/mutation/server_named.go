package mutation

import (
	"context"
	"errors"

	"github.com/gcp-provision/gcp-provision/gcp"
)

// An insert whose object the server names makes another one each time that it is sent.

// lookBeforeRepeat returns the object if an earlier attempt made it.
func (s *Sender) lookBeforeRepeat(ctx context.Context, rec *Record) (Object, error) {
	live, ours, err := s.findInserted(ctx, rec, 0)
	if ours {
		live, err = s.AwaitIdle(ctx, rec, live)
	}
	switch {
	case err != nil:
		return nil, err
	case live != nil && ours:
		s.Own(rec, live)
		return live, nil
	}
	rec.Intent.Repeated = true
	return nil, s.Checkpoint(ctx, rec)
}

func mayBeOrphaned(rec *Record) string {
	return "it may have made an object that cannot be told from others; look for one in " + rec.Ref.Siblings() + ", and delete it"
}

// abandonInsert closes an insert in doubt that is no longer wanted, and that a repeat would not settle.
func (s *Sender) abandonInsert(ctx context.Context, rec *Record) error {
	live, err := s.lookBeforeRepeat(ctx, rec)
	if live == nil && err == nil {
		s.Forget(rec)
	}
	return err
}

// DeleteDuplicates deletes the further objects that a repeated insert made.
func (s *Sender) DeleteDuplicates(ctx context.Context, rec *Record) error {
	for rec != nil && len(rec.Duplicates) > 0 {
		_, err := s.Send(ctx, rec, Intent{Request: rec.Of.API.Delete(rec.Duplicates[0], nil)})
		if err != nil && !errors.Is(err, gcp.ErrNotFound) {
			return err
		}
		rec.Duplicates = rec.Duplicates[1:]
	}
	return nil
}
