package gcp

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	// mostWaits is how many operations of a scope are awaited each by itself. Polling takes about as many requests.
	mostWaits = 32
	// A poll comes after a tenth of an operation's age, within these bounds.
	shortestPoll = 100 * time.Millisecond
	longestPoll  = 5 * time.Second
)

// bulkWaits joins the waits for the operations of one scope, while there are many.
type bulkWaits struct {
	gatherer
	awaited atomic.Int32
}

// watch polls the list of unfinished operations while it shows this one among many.
// It returns the operation if that has ended, and otherwise nil, which leaves the rest to wait.
func (p *computeProtocol) watch(ctx context.Context, waits *bulkWaits, operation Ref) object {
	list := func(ctx context.Context, _ map[string]int) (map[string]object, error) {
		return p.listUnfinished(ctx, operation.Siblings())
	}
	for began := time.Now(); waits.awaited.Load() > mostWaits; {
		unfinished, listed := waits.ask(ctx, operation.Name(), min(max(time.Since(began)/10, shortestPoll), longestPoll), list)
		if !listed {
			break
		}
		if unfinished == nil { // that proves nothing, and tells no outcome
			if read, err := p.client.Get(ctx, operation); err == nil && read["status"] == "DONE" {
				return read
			}
			break
		}
	}
	return nil
}

func (p *computeProtocol) listUnfinished(ctx context.Context, collection string) (map[string]object, error) {
	found := map[string]object{}
	query := map[string]string{"filter": `status != "DONE"`, "fields": "items/name,nextPageToken"}
	return found, p.client.eachPage(ctx, collection, query, func(items []object) bool {
		for _, item := range items {
			found[textIn(item, "name")] = item
		}
		return true
	})
}
