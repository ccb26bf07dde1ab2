package gcp

import (
	"context"
	"sync"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/pause"
)

const (
	// fewestListed is how many callers make a list worth its cost.
	fewestListed = 3
	// Lists have a permission and a quota of their own, and are slow in a large project.
	// So one that fails is soon given up, and no other is tried for a while.
	listPatience = 20 * time.Second
	listRest     = time.Minute
)

// A gatherer answers, with one list, the callers that ask about one collection at
// about the same time. The list is sent after the last of them has asked, so nobody
// gets an answer that is older than the question.
type gatherer struct {
	// turn lets one list run at a time, so that more callers share a slow one.
	turn sync.Mutex

	mutex  sync.Mutex
	open   *gathering
	failed time.Time
}

type gathering struct {
	callers int
	names   map[string]int // how many ask for each
	// found is set before done is closed, and stays nil if nothing was listed.
	found map[string]object
	done  chan struct{}
}

// A lister returns objects by name. It may leave out some that were asked for, and add others.
type lister func(ctx context.Context, names map[string]int) (map[string]object, error)

// ask returns what the next list has under a name. If listed is false there was
// no list, and the caller must make its own request.
func (g *gatherer) ask(ctx context.Context, name string, linger time.Duration, list lister) (found object, listed bool) {
	g.mutex.Lock()
	if time.Since(g.failed) < listRest {
		g.mutex.Unlock()
		return nil, false
	}
	if g.open == nil {
		g.open = &gathering{names: map[string]int{}, done: make(chan struct{})}
		// The list serves others too, so it outlives the caller that began it.
		go g.gather(context.WithoutCancel(ctx), g.open, linger, list)
	}
	joined := g.open
	joined.callers++
	joined.names[name]++
	g.mutex.Unlock()

	select {
	case <-joined.done:
	case <-ctx.Done():
		return nil, false
	}
	if found = joined.found[name]; found != nil && joined.names[name] > 1 {
		found = jsontree.Clone(found) // a caller may change it
	}
	return found, joined.found != nil
}

func (g *gatherer) gather(ctx context.Context, gathered *gathering, linger time.Duration, list lister) {
	defer close(gathered.done)
	_ = pause.For(ctx, linger) // the context never ends
	g.turn.Lock()
	defer g.turn.Unlock()
	g.mutex.Lock()
	g.open = nil
	worthwhile := gathered.callers >= fewestListed && time.Since(g.failed) >= listRest
	g.mutex.Unlock()
	if !worthwhile {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, listPatience)
	defer cancel()
	found, err := list(ctx, gathered.names)
	if err == nil {
		gathered.found = found
		return
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.failed = time.Now()
}

// byPath holds a value for each path, which starts as its type's zero value.
type byPath[T any] struct{ values sync.Map }

func (b *byPath[T]) at(path string) *T {
	value, found := b.values.Load(path)
	if !found {
		value, _ = b.values.LoadOrStore(path, new(T))
	}
	return value.(*T)
}
