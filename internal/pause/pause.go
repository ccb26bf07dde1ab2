// Package pause is all waiting for Google's APIs: between attempts, and
// between checks on something unfinished.
package pause

import (
	"cmp"
	"context"
	"os"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// For is the one place that pauses, so that tests can shorten every pause.
func For(ctx context.Context, period time.Duration) error {
	if scale, err := strconv.ParseFloat(os.Getenv("PROVISION_BACKOFF_SCALE"), 64); err == nil && scale >= 0 {
		period = time.Duration(float64(period) * scale)
	}
	select {
	case <-time.After(period):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// Backoff makes pauses that grow, with jitter. Its zero value is ready to use.
type Backoff struct {
	// First and Longest bound the pauses, if they are set.
	First, Longest time.Duration

	periods *backoff.ExponentialBackOff
	waited  time.Duration
}

// Pause waits before another attempt. It returns false if the context has
// ended, or the pauses so far add up to patience.
func (b *Backoff) Pause(ctx context.Context, patience time.Duration) bool {
	if b.waited >= patience {
		return false
	}
	if b.periods == nil {
		b.periods = &backoff.ExponentialBackOff{
			InitialInterval: cmp.Or(b.First, 250*time.Millisecond), MaxInterval: cmp.Or(b.Longest, 15*time.Second),
			Multiplier: 2, RandomizationFactor: 0.5,
		}
	}
	period := b.periods.NextBackOff()
	b.waited += period
	return For(ctx, period) == nil
}

// Poller paces the checks on something unfinished: promptly while it is young,
// since most changes take seconds, and ever more rarely after that.
type Poller struct{ waited time.Duration }

// Pause waits before the next check.
func (p *Poller) Pause(ctx context.Context) error {
	period := max(min(100*time.Millisecond+p.waited/2, 300*time.Millisecond), min(p.waited/10, 5*time.Second))
	p.waited += period
	return For(ctx, period)
}
