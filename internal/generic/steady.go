package generic

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/internal/pause"
)

// steady is the ownership of a kind whose new objects flicker between there, missing and forbidden. The insert
// stays open until one reads back steadily, since a later read that missed it would take it for deleted.
type steady struct{ mutation.Ownership }

func (o steady) Find(ctx context.Context, read mutation.Reader, open *mutation.Record) (gcp.Ref, Object, bool, error) {
	const enough, patience = 3, 2 * time.Minute
	pauses := pause.Backoff{First: 200 * time.Millisecond, Longest: 2 * time.Second}
	for running, seen := 0, false; ; {
		ref, live, ours, err := o.Ownership.Find(ctx, read, open)
		if running++; live == nil {
			running = 0
		}
		seen = seen || live != nil
		if running == enough || !errors.Is(err, gcp.ErrForbidden) && (err != nil || !seen) {
			return ref, live, ours, err
		}
		if !pauses.Pause(ctx, patience) {
			return ref, live, ours, cmp.Or(err, ctx.Err())
		}
	}
}
