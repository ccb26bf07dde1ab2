package lifecycle

import (
	"context"
	"slices"
	"sync"
)

// locks keeps our own operations from getting in each other's way. Against
// other writers there are only fingerprints and retries.
type locks struct{ byName sync.Map }

// hold takes the locks in one order, so that no two holders wait for each other.
func (l *locks) hold(ctx context.Context, names ...string) (release func(), err error) {
	var held []chan struct{}
	release = func() {
		for _, lock := range held {
			<-lock
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		stored, _ := l.byName.LoadOrStore(name, make(chan struct{}, 1))
		lock := stored.(chan struct{})
		select {
		case lock <- struct{}{}:
			held = append(held, lock)
		case <-ctx.Done():
			release()
			return nil, ctx.Err()
		}
	}
	return release, nil
}
