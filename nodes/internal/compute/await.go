package compute

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/pause"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const healthPatience = 15 * time.Minute

// notYet is an error that waiting may end.
func notYet(format string, args ...any) error {
	return &plugin.RetryableError{Err: fmt.Errorf(format, args...)}
}

// await repeats a check for as long as it fails with [notYet].
func await(ctx context.Context, r *lifecycle.Run, check func() error) error {
	deadline := time.Now().Add(healthPatience)
	for polls := new(pause.Poller); ; {
		err := check()
		waiting, may := errors.AsType[*plugin.RetryableError](err)
		if !may {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("after %s, %s; fix that, then run again", healthPatience, waiting.Error())
		}
		r.Host.Progress("waiting: " + waiting.Error())
		if err := polls.Pause(ctx); err != nil {
			return err
		}
	}
}
