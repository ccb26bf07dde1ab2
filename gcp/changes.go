package gcp

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

	"google.golang.org/api/dns/v1"

	"github.com/gcp-provision/gcp-provision/internal/pause"
)

const (
	// Cloud DNS takes 1,000 additions, 1,000 deletions and 100,000 bytes of data in a change.
	mostBatchEntries = 1000
	mostBatchBytes   = 100_000
	// A batch gathers for longer while others are pending, so that a steady
	// stream of records makes few requests and a lone one is not held up.
	linger           = 40 * time.Millisecond
	lingerPerPending = 60 * time.Millisecond
	longestLinger    = 300 * time.Millisecond
)

// batcher joins the changes to one zone. Batches overlap in flight.
type batcher struct {
	client *Client
	zone   Ref

	mutex   sync.Mutex
	open    *batch
	pending int
}

type batch struct {
	entries []*entry
	bytes   int
}

// entry is one caller's change to one record set.
type entry struct {
	change map[string]any
	done   chan error
}

func (c *Client) batcherOf(zone Ref) *batcher {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.batchers[zone] == nil {
		c.batchers[zone] = &batcher{client: c, zone: zone}
	}
	return c.batchers[zone]
}

func (b *batcher) submit(ctx context.Context, change map[string]any) error {
	text, err := json.Marshal(change)
	if err != nil {
		return fmt.Errorf("encode the change: %w", err)
	}
	mine := &entry{change: change, done: make(chan error, 1)}
	b.mutex.Lock()
	if b.open == nil || len(b.open.entries) == mostBatchEntries || b.open.bytes+len(text) > mostBatchBytes {
		b.open = &batch{}
		// The batch serves others too, so it outlives the caller that opened it.
		go b.gather(context.WithoutCancel(ctx), b.open, min(linger+time.Duration(b.pending)*lingerPerPending, longestLinger))
		b.pending++
	}
	b.open.entries = append(b.open.entries, mine)
	b.open.bytes += len(text)
	b.mutex.Unlock()
	select {
	case err := <-mine.done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (b *batcher) gather(ctx context.Context, gathered *batch, period time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, operationDeadline)
	defer cancel()
	_ = pause.For(ctx, period) // a context that has ended fails the send as well
	b.mutex.Lock()
	if b.open == gathered {
		b.open = nil
	}
	b.mutex.Unlock()
	b.send(ctx, gathered.entries, false)
	b.mutex.Lock()
	b.pending--
	b.mutex.Unlock()
}

// send makes one change of the entries. A change is atomic, so a refused one
// is halved until each bad entry fails alone.
func (b *batcher) send(ctx context.Context, entries []*entry, repeated bool) {
	err := notingRepeats(ctx, func(ctx context.Context) error { return b.apply(ctx, entries) })
	if failure := Answered(err); failure != nil {
		failure.Repeated = failure.Repeated || repeated
		concernsAll := failure.Cause == ErrForbidden || failure.Cause == errSignIn || failure.Cause == errDisabled || failure.Cause == errThrottled
		if half := len(entries) / 2; half > 0 && !concernsAll {
			var halves sync.WaitGroup
			halves.Go(func() { b.send(ctx, entries[:half], failure.Repeated) })
			halves.Go(func() { b.send(ctx, entries[half:], failure.Repeated) })
			halves.Wait()
			return
		}
	}
	for _, each := range entries {
		each.done <- err
	}
}

func (b *batcher) apply(ctx context.Context, entries []*entry) error {
	body := map[string]any{}
	for _, each := range entries {
		for side, sets := range each.change {
			joined, _ := body[side].([]any)
			added, _ := sets.([]any)
			body[side] = append(joined, added...)
		}
	}
	change := &dns.Change{}
	if err := b.client.call(ctx, http.MethodPost, string(b.zone)+"/changes", nil, body, change); err != nil {
		return err
	}
	var polls pause.Poller
	for id := change.Id; change.Status != "done"; {
		err := polls.Pause(ctx)
		if err == nil {
			change, err = b.client.dns.Changes.Get(b.zone.Project(), b.zone.Name(), id).Fields("status").Context(ctx).Do()
		}
		if err != nil {
			return unanswered("DNS change "+id, err)
		}
	}
	return nil
}
