package gcp

import (
	"context"
	"sync"
	"time"
)

const (
	mostRequests   = 256
	fewestRequests = 2
)

// limiter bounds the requests under way. The bound halves when GCP throttles,
// and creeps back up with each success.
type limiter struct {
	slots chan struct{}

	mutex    sync.Mutex
	withheld int // slots that are kept filled
	owed     int // slots to withhold as they come back
	shrunk   time.Time
}

func newLimiter() *limiter { return &limiter{slots: make(chan struct{}, mostRequests)} }

func (l *limiter) acquire(ctx context.Context) error {
	select {
	case l.slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// release ends a request. One that was never throttled earns a slot back.
func (l *limiter) release(throttled bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	switch {
	case throttled:
	case l.owed > 0:
		l.owed--
	case l.withheld > 0:
		l.withheld--
		<-l.slots
	}
	if l.owed > 0 {
		l.owed--
		l.withheld++
		return
	}
	<-l.slots
}

// shrink halves the bound, once for each burst of refusals.
func (l *limiter) shrink() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if time.Since(l.shrunk) < time.Second {
		return
	}
	l.shrunk = time.Now()
	bound := mostRequests - l.withheld - l.owed
	l.owed += bound - max(bound/2, fewestRequests)
	for l.owed > 0 {
		select {
		case l.slots <- struct{}{}:
			l.owed--
			l.withheld++
		default:
			return
		}
	}
}
