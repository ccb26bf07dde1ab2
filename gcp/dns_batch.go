package gcp

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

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
	api  *dnsProtocol
	zone Ref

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
	// reply is set before done is sent to.
	reply object
	done  chan error
}

func (p *dnsProtocol) batcherOf(zone Ref) *batcher {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.batchers[zone] == nil {
		p.batchers[zone] = &batcher{api: p, zone: zone}
	}
	return p.batchers[zone]
}

func (b *batcher) submit(ctx context.Context, change object) (object, error) {
	text, err := json.Marshal(change)
	if err != nil {
		return nil, fmt.Errorf("encode the change: %w", err)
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
		return mine.reply, err
	case <-ctx.Done():
		return nil, ctx.Err()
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
	reply, err := b.apply(ctx, entries)
	if failure := Answered(err); failure != nil {
		failure.Repeated = failure.Repeated || repeated
		concernsAll := failure.Cause == ErrForbidden || failure.Cause == errSignIn || failure.Cause == ErrDisabled || failure.Cause == errThrottled
		if half := len(entries) / 2; half > 0 && !concernsAll {
			var halves sync.WaitGroup
			halves.Go(func() { b.send(ctx, entries[:half], failure.Repeated) })
			halves.Go(func() { b.send(ctx, entries[half:], failure.Repeated) })
			halves.Wait()
			return
		}
	}
	for _, each := range entries {
		each.reply = reply
		each.done <- err
	}
}

func (b *batcher) apply(ctx context.Context, entries []*entry) (object, error) {
	body := map[string]any{}
	for _, each := range entries {
		for side, sets := range each.change {
			joined, _ := body[side].([]any)
			added, _ := sets.([]any)
			body[side] = append(joined, added...)
		}
	}
	changes := string(b.zone) + "/changes"
	change, _, err := b.api.client.call(ctx, b.api, Request{Method: http.MethodPost, Path: changes, Body: body})
	if err != nil {
		return nil, err
	}
	return change, b.api.await(ctx, "DNS change", Request{Path: changes + "/", Query: map[string]string{"fields": "status"}}, change)
}
