package state

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"syscall"
)

var errClosed = errors.New("the state is closed")

// Store is a deployment's state under its lock. It is safe for concurrent use.
type Store struct {
	opened *State
	// logMu is held by the goroutine in run and by WriteRun. Close comes after both.
	logMu sync.Mutex
	log   *log

	wake    chan struct{}
	stopped chan struct{}
	broken  chan struct{}
	close   func() error

	mu    sync.Mutex
	queue []Batch
	// These count batches: those given to Write, those that somebody waits
	// for, and those that are safe.
	written, wanted, durable int
	// advanced is closed and replaced whenever durable grows.
	advanced chan struct{}
	closing  bool
	err      error
}

// Open locks and reads a deployment's state, or fails with a *LockedError. The
// store outlives ctx, so that an interrupted run can still record what it did.
func Open(ctx context.Context, at Location, options Options) (*Store, error) {
	s := &Store{
		wake: make(chan struct{}, 1), stopped: make(chan struct{}),
		broken: make(chan struct{}), advanced: make(chan struct{}),
	}
	l, err := lockLog(ctx, at, options, s.fail)
	if err != nil {
		return nil, err
	}
	uncanceled := context.WithoutCancel(ctx)
	if err := l.load(ctx, ""); err != nil {
		return nil, errors.Join(err, l.files.release(uncanceled))
	}
	s.log, s.opened = l, l.opened
	s.close = sync.OnceValue(func() error { return s.shutDown(uncanceled) })
	go s.run(uncanceled)
	return s, nil
}

// Unlock frees a lock whose holder cannot, and names that holder. It returns
// an empty name if there was no lock.
func Unlock(ctx context.Context, at Location) (holder string, err error) {
	if err := at.check(); err != nil {
		return "", err
	}
	return at.unlock(ctx)
}

// State returns a clone of the state as Open found it.
func (s *Store) State() *State { return s.opened.Clone() }

// Write queues a batch and returns at once. Batches are stored promptly and in
// order; wait returns when this one and all before it are durable. After one
// failure every wait fails.
func (s *Store) Write(batch Batch) (wait func(context.Context) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closing {
		return func(context.Context) error { return errClosed }
	}
	if s.err == nil {
		s.queue = append(s.queue, batch)
		s.written++
		s.nudge()
	}
	count := s.written
	return func(ctx context.Context) error { return s.await(ctx, count) }
}

// Written returns the wait for all the batches so far.
func (s *Store) Written() (wait func(context.Context) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	count := s.written
	return func(ctx context.Context) error { return s.await(ctx, count) }
}

func (s *Store) nudge() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *Store) await(ctx context.Context, count int) error {
	for {
		s.mu.Lock()
		err, done, advanced := s.err, s.durable >= count, s.advanced
		if !done && count > s.wanted {
			s.wanted = count
			s.nudge()
		}
		s.mu.Unlock()
		if err != nil || done {
			return err
		}
		select {
		case <-advanced:
		case <-s.broken:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// Broken is closed when a write has failed or the lock is lost.
func (s *Store) Broken() <-chan struct{} { return s.broken }

// Err says why the store is broken, or is nil.
func (s *Store) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

func (s *Store) fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.err, s.queue = err, nil
		close(s.broken)
		s.nudge()
	}
}

func (s *Store) failWrite(err error) {
	advice := "fix that"
	switch {
	case errors.Is(err, errLockLost):
		s.fail(err)
		return
	case errors.Is(err, errConflict):
		advice = "see that no other run is using it"
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		advice = "free some space"
	}
	s.fail(fmt.Errorf("write the state in %s: %w; %s, then repeat the command to go on", s.log.at, err, advice))
}

// run stores whatever was queued during the last write as one group, which is
// how many waiters come to share an fsync.
func (s *Store) run(ctx context.Context) {
	defer close(s.stopped)
	for range s.wake {
		s.mu.Lock()
		group, count, closing, failed := s.queue, s.written, s.closing, s.err != nil
		awaited := s.wanted > s.durable || closing
		s.queue = nil
		s.mu.Unlock()
		if failed {
			return
		}
		s.logMu.Lock()
		err := s.log.write(ctx, group)
		if err == nil && awaited {
			err = s.log.files.sync()
		}
		s.logMu.Unlock()
		if err != nil {
			s.failWrite(err)
			return
		}
		if awaited {
			s.mu.Lock()
			s.durable = count
			close(s.advanced)
			s.advanced = make(chan struct{})
			s.mu.Unlock()
		}
		if closing {
			return
		}
	}
}

// Close stores what is queued, folds the journal into a snapshot if anything
// was written, and unlocks. It returns the error that broke the store, if any.
func (s *Store) Close() error { return s.close() }

func (s *Store) shutDown(ctx context.Context) error {
	s.mu.Lock()
	s.closing = true
	s.nudge()
	s.mu.Unlock()
	<-s.stopped
	if s.Err() == nil && s.written > 0 {
		if err := s.log.finish(ctx); err != nil {
			s.failWrite(err)
		}
	}
	err := s.log.files.release(ctx)
	if broken := s.Err(); broken != nil {
		return broken
	}
	if err != nil {
		return fmt.Errorf("the state in %s is saved, but was not unlocked: %w", s.log.at, err)
	}
	return nil
}
