package state

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"time"

	"github.com/go-json-experiment/json"
	"google.golang.org/api/storage/v1"
)

const (
	leaseVariable = "PROVISION_LOCK_LEASE"
	defaultLease  = time.Minute
	// leaseKey is the lock object's metadata key for its terms.
	leaseKey     = "provision-lease"
	lockAttempts = 5
)

// terms say who holds a leased lock, and for how long after each renewal.
type terms struct {
	Holder  holder  `json:"holder"`
	Seconds float64 `json:"seconds"`
}

func leaseLength() (time.Duration, error) {
	text := os.Getenv(leaseVariable)
	if text == "" {
		return defaultLease, nil
	}
	length, err := time.ParseDuration(text)
	if err != nil || length <= 0 {
		return 0, fmt.Errorf("%s is %q; give a length of time such as 30s", leaseVariable, text)
	}
	return length, nil
}

// termsOf gives a lock that cannot be understood the default lease.
func termsOf(lock *storage.Object) terms {
	var t terms
	if json.Unmarshal([]byte(lock.Metadata[leaseKey]), &t) != nil || t.Seconds <= 0 {
		t.Seconds = defaultLease.Seconds()
	}
	return t
}

// remaining goes by the server's clock, as those of two machines may differ.
func remaining(lock *storage.Object) time.Duration {
	now, err := http.ParseTime(lock.Header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	renewed, err := time.Parse(time.RFC3339, lock.Updated)
	if err != nil {
		renewed = now
	}
	return renewed.Add(time.Duration(termsOf(lock).Seconds * float64(time.Second))).Sub(now)
}

// lease is a held lock in a bucket.
type lease struct {
	objects
	as     holder
	length time.Duration
	// generation and renewed belong to keep while it runs.
	generation int64
	renewed    time.Time
	stop, done chan struct{}
	// alive ends, with its cause, when the lock is lost.
	alive context.Context
	lose  context.CancelCauseFunc
}

func (o objects) acquire(ctx context.Context, as holder, lost func(error)) (*lease, error) {
	length, err := leaseLength()
	if err != nil {
		return nil, err
	}
	l := &lease{objects: o, as: as, length: max(length, 2*o.writeInterval), stop: make(chan struct{}), done: make(chan struct{})}
	for range lockAttempts {
		if err = l.take(ctx); !errors.Is(err, errConflict) {
			break
		}
	}
	if _, locked := errors.AsType[*LockedError](err); locked {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("lock the state in %s: %w", o, err)
	}
	l.patient = true
	l.alive, l.lose = context.WithCancelCause(context.WithoutCancel(ctx))
	context.AfterFunc(l.alive, func() {
		if err := context.Cause(l.alive); errors.Is(err, errLockLost) {
			lost(err)
		}
	})
	go l.keep()
	return l, nil
}

// take creates the lock, or replaces one whose holder is gone.
func (l *lease) take(ctx context.Context) error {
	l.generation = 0
	lock, err := l.stat(ctx, lockFile)
	if err == nil {
		other := termsOf(lock).Holder
		if left := remaining(lock); left > 0 && !other.diedBeside(l.as) {
			return &LockedError{Location: l.String(), Holder: other.String(), Remaining: left}
		}
		l.generation = lock.Generation
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return l.renew(ctx)
}

func (l *lease) renew(ctx context.Context) error {
	data, err := json.Marshal(terms{l.as, l.length.Seconds()})
	if err != nil {
		return err
	}
	started := time.Now()
	// A request that hangs must leave time for another before the lease ends.
	hurried := l.objects
	hurried.timeout = max(l.length/4, time.Second)
	generation, err := hurried.upload(ctx, lockFile, l.generation, data, map[string]string{leaseKey: string(data)})
	if err == nil {
		l.generation, l.renewed = generation, started
	}
	return err
}

// keep renews the lease until it is released or lost.
func (l *lease) keep() {
	defer close(l.done)
	interval := max(l.length/3, l.writeInterval)
	for {
		select {
		case <-l.stop:
			return
		case <-l.alive.Done():
			return
		case <-time.After(interval):
		}
		// After a suspension the lease may be over with nobody having taken it.
		// The precondition makes it safe to try.
		ctx, cancel := context.WithTimeout(l.alive, max(l.length-time.Since(l.renewed), interval))
		err := l.renew(ctx)
		cancel()
		if errors.Is(err, errConflict) {
			_ = l.forfeit("another run took it, or it was unlocked")
		} else if err != nil {
			_ = l.forfeit(fmt.Sprintf("it could not be renewed (%v)", err))
		}
	}
}

func (l *lease) forfeit(why string) error {
	l.lose(fmt.Errorf("%w in %s: %s. This run has stopped; repeat the command to go on", errLockLost, l, why))
	return context.Cause(l.alive)
}

// confirm proves that whatever was written before it is seen by the next holder.
func (l *lease) confirm() error {
	lock, err := l.stat(l.alive, lockFile)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return l.forfeit("it was unlocked")
	case err == nil && termsOf(lock).Holder.ID != l.as.ID:
		return l.forfeit("it is now held by " + termsOf(lock).Holder.String())
	}
	return err
}

func (l *lease) release(ctx context.Context) error {
	close(l.stop)
	<-l.done
	lost := l.alive.Err() != nil
	l.lose(errClosed)
	if lost {
		return nil
	}
	// The lease frees itself, so waiting any longer than that is no use.
	ctx, cancel := context.WithTimeout(ctx, l.length)
	defer cancel()
	if err := l.delete(ctx, lockFile, l.generation); !errors.Is(err, errConflict) {
		return err
	}
	return nil
}

func (o objects) unlock(ctx context.Context) (name string, err error) {
	for range lockAttempts {
		var lock *storage.Object
		if lock, err = o.stat(ctx, lockFile); errors.Is(err, fs.ErrNotExist) {
			_, err = o.generations(ctx) // a mistyped bucket has no lock either
			break
		} else if err == nil {
			name, err = termsOf(lock).Holder.String(), o.delete(ctx, lockFile, lock.Generation)
		}
		if !errors.Is(err, errConflict) {
			break
		}
	}
	if err != nil {
		return "", fmt.Errorf("unlock the state in %s: %w", o, err)
	}
	return name, nil
}
