package workspace

import (
	"context"
	"sync/atomic"

	"github.com/gcp-provision/gcp-provision/internal/engine"
)

// heldRun is a child's run that pauses before its cleanup, so that an old object serves until
// the component's users have moved to its successor.
type heldRun struct {
	// paused is closed once all is installed, and ended when the run is over, with err set.
	paused, ended chan struct{}
	err           error
	// verdict takes nil for the run to go on.
	verdict chan error
	begun   atomic.Bool
}

// hold returns nil if the plan has no cleanup.
func hold(plan *Plan) *heldRun {
	h := &heldRun{paused: make(chan struct{}), ended: make(chan struct{}), verdict: make(chan error, 1)}
	if !plan.own.HoldCleanup(func(context.Context) error {
		close(h.paused)
		return <-h.verdict
	}) {
		h.verdict <- nil
		return nil
	}
	return h
}

// start returns once the run has paused or ended.
func (h *heldRun) start(ctx context.Context, run func(context.Context) error) error {
	h.begun.Store(true)
	lasting, cancel := context.WithCancelCause(context.WithoutCancel(ctx)) // it outlasts the operation that starts it
	defer context.AfterFunc(ctx, func() { cancel(context.Cause(ctx)) })()
	go func() {
		defer close(h.ended)
		defer cancel(nil)
		h.err = run(lasting)
	}()
	select {
	case <-h.paused:
		return nil
	case <-h.ended:
		return h.err
	}
}

// end waits for the run, which cleans up unless a reason is given. Only the first call decides that.
func (h *heldRun) end(reason error) error {
	if h == nil || !h.begun.Swap(false) {
		return nil
	}
	h.verdict <- reason
	<-h.ended
	return h.err
}

func (f *family) cleanupOf(instance string) func(context.Context) error {
	if held := f.child(instance).held; held != nil {
		return func(context.Context) error { return held.end(nil) }
	}
	return nil
}

// endHeldRuns ends those whose turn to clean up never came.
func (f *family) endHeldRuns() {
	for _, ch := range f.all() {
		_ = ch.held.end(engine.ErrInterrupted) // its report says what was not started
	}
}
