package pause

import (
	"context"
	"time"
)

// Retry is the one loop that repeats a call to Google's APIs. Each attempt says
// for how long a failure such as its own is worth waiting out, or 0 to stop.
// Failures of one patience share a backoff that starts from pace.
func Retry(ctx context.Context, pace Backoff, attempt func() (patience time.Duration)) {
	backoffs := map[time.Duration]*Backoff{}
	for {
		patience := attempt()
		if backoffs[patience] == nil {
			backoffs[patience] = new(pace)
		}
		if !backoffs[patience].Pause(ctx, patience) {
			return
		}
	}
}
