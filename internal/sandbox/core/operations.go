package core

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"
)

const longestWait = 2 * time.Minute

// Work is what an unfinished operation does when its time comes. The service that owns the operation carries it out.
type Work struct {
	Verb   string
	Target string
	Input
	Applied bool   `json:",omitempty"`
	Failure *Error `json:",omitempty"`
}

// An Input is the body and query of a request, kept until its operation ends.
type Input struct {
	Body  Object     `json:",omitempty"`
	Query url.Values `json:",omitempty"`
}

func (c *Cloud) finish(path string) {
	if r := c.items[path]; r != nil && r.Work != nil {
		c.owner(path).Finish(path)
	}
}

// track starts the clock for a newly committed operation, and wakes those who wait for one that has ended.
func (c *Cloud) track(path string) {
	r, done := c.items[path], c.running[path]
	switch unfinished := r != nil && r.Work != nil; {
	case unfinished && done == nil:
		c.running[path] = make(chan struct{})
		time.AfterFunc(time.Until(r.Time), func() { c.finishLater(path) })
	case !unfinished && done != nil:
		close(done)
		delete(c.running, path)
	}
}

func (c *Cloud) finishLater(path string) {
	stopping := true
	err := c.Transact(func() error {
		stopping = false
		c.finish(path)
		return nil
	})
	if err != nil && !stopping { // The disk may be full.
		time.AfterFunc(time.Second, func() { c.finishLater(path) })
	}
}

// FinishNow ends the operation of that name now, however long it had to go.
func (c *Cloud) FinishNow(operation string) error {
	return c.Transact(func() error {
		for path := range c.running {
			if path[strings.LastIndex(path, "/")+1:] == operation {
				c.Update(path, func(r *Resource) { r.Time = time.Now() })
				c.finish(path)
			}
		}
		return nil
	})
}

// resume continues the operations that were unfinished when the cloud was last open.
func (c *Cloud) resume() error {
	var unfinished []*Resource
	for _, r := range c.items {
		if r.Work != nil {
			unfinished = append(unfinished, r)
		}
	}
	slices.SortFunc(unfinished, func(a, b *Resource) int { return a.Time.Compare(b.Time) })
	for _, r := range unfinished {
		if time.Until(r.Time) <= 0 {
			c.finish(r.Path)
		} else {
			c.track(r.Path)
		}
	}
	return nil
}

// Expired tells whether r is an operation that ended too long ago to be kept.
func (r *Resource) Expired(ttl time.Duration) bool {
	return r.Work == nil && r.Maker == BySandbox && !r.Time.IsZero() && time.Since(r.Time) > ttl
}

// sweep drops expired operations now and then, so that a sandbox that serves for weeks does not grow without end.
func (c *Cloud) sweep() {
	retention := c.Config.retention()
	if time.Since(c.swept) < retention {
		return
	}
	c.swept = time.Now()
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(c.items))) { // From the end, an index has least to move.
		if c.items[path].Expired(retention) {
			c.Remove(path)
		}
	}
}

// await blocks until the operation at that path ends.
func (c *Cloud) await(ctx context.Context, path string) {
	c.mu.Lock()
	done, early := c.running[path], c.behaviors[EarlyWait]
	c.mu.Unlock()
	if done == nil || early {
		return
	}
	select {
	case <-done:
	case <-ctx.Done():
	case <-time.After(longestWait):
	}
}
