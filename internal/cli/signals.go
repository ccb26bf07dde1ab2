package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/engine"
)

// gracePeriod is how long running operations get to end after a Ctrl-C. Longer
// ones are cut short, which is safe since their intents are recorded.
const gracePeriod = 5 * time.Second

// watchSignals closes a.stop at the first interrupt, ends the context a little
// later, and exits at the second.
func (a *app) watchSignals(ctx context.Context) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	signals, stop := make(chan os.Signal, 2), make(chan struct{})
	a.stop = stop
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A reader that goes away, as `| head` does, must not kill a run half way.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		<-signals
		close(stop)
		time.AfterFunc(gracePeriod, func() { cancel(engine.ErrInterrupted) })
		<-signals
		os.Exit(int(exitFailure))
	}()
	return ctx, func() { cancel(nil) }
}
