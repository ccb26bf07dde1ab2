package state

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"golang.org/x/sync/errgroup"
)

// bucketWriter fences off stale writers. Each change names the generation that
// it replaces, and counts as made only if the lock is still held after it.
type bucketWriter struct {
	*lease
	known     map[string]int64
	lastWrite map[string]time.Time
}

func (o objects) lock(ctx context.Context, as holder, lost func(error)) (writer, error) {
	l, err := o.acquire(ctx, as, lost)
	if err != nil {
		return nil, err
	}
	known, err := o.generations(ctx)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("read the state in %s: %w", o, err), l.release(context.WithoutCancel(ctx)))
	}
	return &bucketWriter{l, known, map[string]time.Time{}}, nil
}

// held returns a context that also ends with the lock.
func (w *bucketWriter) held(ctx context.Context) (context.Context, func()) {
	held, cancel := context.WithCancelCause(w.alive)
	stop := context.AfterFunc(ctx, func() { cancel(context.Cause(ctx)) })
	return held, func() { stop(); cancel(nil) }
}

func (w *bucketWriter) write(ctx context.Context, name string, replaces int64, data []byte) error {
	ctx, done := w.held(ctx)
	defer done()
	generation, err := w.upload(ctx, name, replaces, data, nil)
	if err == nil {
		w.known[name] = generation
	} else if !errors.Is(err, errConflict) {
		return err
	}
	if lost := w.confirm(); lost != nil {
		return lost
	}
	return err
}

func (w *bucketWriter) put(ctx context.Context, name string, content func(io.Writer) error) error {
	var data bytes.Buffer
	if err := content(&data); err != nil {
		return err
	}
	select {
	case <-time.After(time.Until(w.lastWrite[name].Add(w.writeInterval))):
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if err := w.confirm(); err != nil {
		return err
	}
	defer func() { w.lastWrite[name] = time.Now() }()
	return w.write(ctx, name, w.known[name], data.Bytes())
}

func (w *bucketWriter) appendable() bool { return false }
func (w *bucketWriter) leased() bool     { return true }
func (w *bucketWriter) sync() error      { return nil }

func (w *bucketWriter) append(ctx context.Context, name string, data []byte) error {
	err := w.write(ctx, name, 0, data)
	if generation, made := w.known[name]; made && errors.Is(err, errLockLost) {
		// Nobody was told that the segment is durable, and it would pass for
		// damage if the new holder has uninstalled everything.
		ctx, cancel := context.WithTimeout(ctx, w.length)
		defer cancel()
		_ = w.delete(ctx, name, generation)
	}
	return err
}

func (w *bucketWriter) remove(ctx context.Context, names ...string) error {
	ctx, done := w.held(ctx)
	defer done()
	var group errgroup.Group
	group.SetLimit(transfers)
	for _, name := range names {
		if generation, ok := w.known[name]; ok {
			delete(w.known, name)
			group.Go(func() error { return w.delete(ctx, name, generation) })
		}
	}
	return group.Wait()
}
