package gcp

import (
	"context"
	"errors"
	"net/url"
	"os"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Backoff makes pauses that grow, with jitter. Its zero value is ready to use.
type Backoff struct {
	pauses *backoff.ExponentialBackOff
	waited time.Duration
}

// Pause waits before another attempt. It returns false if the context has
// ended, or the pauses so far add up to patience.
func (b *Backoff) Pause(ctx context.Context, patience time.Duration) bool {
	if b.waited >= patience {
		return false
	}
	if b.pauses == nil {
		b.pauses = &backoff.ExponentialBackOff{
			InitialInterval: 250 * time.Millisecond, MaxInterval: 15 * time.Second, Multiplier: 2, RandomizationFactor: 0.5,
		}
	}
	pause := b.pauses.NextBackOff()
	b.waited += pause
	return sleep(ctx, pause) == nil
}

// Retry repeats a call of a client that does not retry by itself, through
// throttling and passing faults. It returns the last error, explained.
func Retry(ctx context.Context, call func() error) error {
	for pauses := new(Backoff); ; {
		raw := call()
		err := Explain(raw)
		_, lost := errors.AsType[*url.Error](raw)
		_, refused := errors.AsType[*signInError](raw)
		passing := lost && !refused || errors.Is(err, errThrottled) || errors.Is(err, errUnavailable)
		if !passing || !pauses.Pause(ctx, faultPatience) {
			return err
		}
	}
}

// sleep is the one place that pauses, so that tests can shorten every pause.
func sleep(ctx context.Context, pause time.Duration) error {
	if scale, err := strconv.ParseFloat(os.Getenv("PROVISION_BACKOFF_SCALE"), 64); err == nil && scale >= 0 {
		pause = time.Duration(float64(pause) * scale)
	}
	select {
	case <-time.After(pause):
		return ctx.Err()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// poller paces the checks on something unfinished: promptly while it is young,
// since most changes take seconds, and ever more rarely after that.
type poller struct{ waited time.Duration }

func (p *poller) pause(ctx context.Context) error {
	pause := max(min(100*time.Millisecond+p.waited/2, 300*time.Millisecond), min(p.waited/10, 5*time.Second))
	p.waited += pause
	return sleep(ctx, pause)
}
