package mutation

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/google/uuid"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/observe"
	"github.com/gcp-provision/gcp-provision/internal/pause"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const (
	busyPatience = 10 * time.Minute
	// A user that was just deleted may hold on for a moment; any other will not let go.
	inUsePatience = 3 * time.Second
	// A new service account takes a while to reach the other APIs.
	accountPatience = 2 * time.Minute
	idlePatience    = 30 * time.Minute
	// A new object may take a while to show.
	visiblePatience = 30 * time.Second
)

// Client is what a [Sender] needs of a [gcp.Client].
type Client interface {
	Get(ctx context.Context, ref gcp.Ref) (Object, error)
	List(ctx context.Context, path string) ([]Object, error)
	Send(ctx context.Context, request gcp.Request) (Object, error)
	Outcome(ctx context.Context, request gcp.Request) (reply Object, arrived bool, err error)
}

// Sender makes the changes of one operation.
type Sender struct {
	*Memo
	Host    plugin.Host
	Connect func() (Client, error)
	Parents Parents
	// IDs is shared by all the operations of a process.
	IDs *IDCache
	// Hold takes one of the process's locks. It is needed only for conventions that have a Lock.
	Hold func(ctx context.Context, names ...string) (release func(), err error)
	// Secrets returns the texts that a checkpoint must name as secret and as public.
	Secrets func() (secret, public []string)
}

// Send makes every mutation of the plugin. The intent is durable before the
// request leaves, and stays open unless the outcome is certain. After an
// insert, Send returns the new object.
func (s *Sender) Send(ctx context.Context, rec *Record, next Intent) (Object, error) {
	if !fields.Known(next.Request.Body) || !fields.Known(next.Request.Path) {
		return nil, errors.New("one of its values is still unknown; give the state's key, or the missing secret")
	}
	next.Request.ID = uuid.NewString()
	repeats := rec.Unanswered != nil && SameRequest(rec.Unanswered.Request, next.Request)
	if repeats {
		next.Request.ID = rec.Unanswered.Request.ID
	}
	rec.Intent, rec.Unanswered = &next, nil
	if err := s.Checkpoint(ctx, rec); err != nil {
		return nil, err
	}
	return s.sendUntilAnswered(ctx, rec, repeats)
}

// Resend sends an insert in doubt again, under its own id, and returns its object.
func (s *Sender) Resend(ctx context.Context, rec *Record) (Object, error) {
	return s.sendUntilAnswered(ctx, rec, true)
}

// SameRequest reports whether two requests differ in no more than their ids.
func SameRequest(a, b gcp.Request) bool {
	return a.Method == b.Method && a.Path == b.Path && maps.Equal(a.Query, b.Query) && jsontree.Equal(a.Body, b.Body)
}

// Checkpoint makes a record durable.
func (s *Sender) Checkpoint(ctx context.Context, rec *Record) error {
	s.Keep(rec)
	encoded, err := rec.encode()
	if err != nil {
		return err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	changes := plugin.Changes{Memo: plugin.Values{rec.Key: encoded}, Pending: new(true), Claim: s.claim}
	changes.Secrets, changes.Public = s.Secrets()
	return s.Host.Checkpoint(ctx, changes)
}

// sendUntilAnswered sends an intent's request until GCP has answered for good.
func (s *Sender) sendUntilAnswered(ctx context.Context, rec *Record, maybeSent bool) (Object, error) {
	client, err := s.Connect()
	if err != nil {
		return nil, err
	}
	busyPatience := busyPatience
	if rec.Of.Lock != nil && rec.Of.Lock(rec.Ref) != "" {
		release, err := s.Hold(ctx, "change:"+rec.Of.Lock(rec.Ref))
		if err != nil {
			return nil, err
		}
		defer release()
		busyPatience = idlePatience // Google's own upgrades hold it too
	}
	observer := observe.From(ctx)
	observer.Started = func(operation string) error {
		rec.Intent.Request.Operation = operation
		return s.Checkpoint(ctx, rec)
	}
	for pauses, again := new(pause.Backoff), maybeSent; ; again = true {
		if again && rec.InDoubt() && rec.Of.ServerNamed {
			if live, err := s.lookBeforeRepeat(ctx, rec); live != nil || err != nil {
				return live, err
			}
		}
		reply, err := client.Send(observe.With(ctx, observer), rec.Intent.Request)
		rec.noteReply(reply)
		failure := gcp.Answered(err)
		if err != nil && failure == nil {
			return nil, err
		}
		var patience time.Duration
		if failure != nil {
			switch maybeSent = maybeSent || failure.Repeated; {
			case failure.Repeated && rec.Intent.Request.Once && !rec.InDoubt(): // its sender reads before it repeats
			case failure.Cause == gcp.ErrBusy:
				patience = busyPatience
			case failure.Cause == gcp.ErrUnknownAccount:
				patience = accountPatience
			case failure.Cause == gcp.ErrInUse && rec.Intent.Purpose == Deleting:
				patience = inUsePatience
			}
		}
		if patience > 0 && maybeSent && rec.Intent.Request.Once && !rec.Of.Ownership.Marks() {
			return nil, fmt.Errorf("%s; %s", failure.Message, mayBeOrphaned(rec))
		}
		if patience > 0 {
			s.Host.Progress("waiting: " + failure.Message)
		}
		if !pauses.Pause(ctx, patience) {
			return s.closeIntent(ctx, rec, failure, maybeSent)
		}
		// Under the same id, GCP would only repeat its failure.
		rec.Intent.Request.ID, rec.Intent.Request.Operation = uuid.NewString(), ""
		if err := s.Checkpoint(ctx, rec); err != nil {
			return nil, err
		}
	}
}

// closeIntent closes an intent that has been answered; failure is nil for success.
func (s *Sender) closeIntent(ctx context.Context, rec *Record, failure *gcp.Error, maybeSent bool) (Object, error) {
	s.IDs.drop(rec.Ref)
	if rec.Intent.Purpose == Inserting {
		return s.closeInsert(ctx, rec, failure, maybeSent)
	}
	if rec.Intent.Purpose == Deleting && (failure == nil || failure.Cause == gcp.ErrNotFound) {
		rec.State, failure = Deleted, nil
	}
	if rec.Intent = nil; !maybeSent {
		rec.BeforeDelete = nil
	}
	s.Keep(rec)
	if failure == nil {
		return nil, nil
	}
	noted := *failure // a batch's callers share one failure
	noted.Repeated = maybeSent
	return nil, &noted
}
