// Package twin is a sandbox that copies another cloud, its original, as it is used.
//
// Before it serves a request it reads what that could touch: the objects along its
// path, those that its body refers to, and those that use them. It reads with the
// credentials of whoever asks, through a client that can send nothing else. The copy
// is only in memory.
package twin

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/rehearsal"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// Options configure a twin.
type Options struct {
	// Original is the URL of the sandbox to copy. If it is empty, GCP is copied.
	Original string
	// Faults hit the twin's clients, and never its reads of the original. Seed drives those that have a probability.
	Faults []sandbox.Fault
	Seed   uint64
}

// Twin is a running twin.
type Twin struct {
	server   *sandbox.Server
	copy     *sandbox.Copy
	original string
	settings rehearsal.Settings
	// ctx bounds the reads, which outlast the request that first needed them.
	ctx    context.Context
	cancel func()

	readers  once[*reader]
	projects once[struct{}]
	notes    notes
}

// Start serves an empty twin on loopback until Close.
func Start(ctx context.Context, options Options) (_ *Twin, err error) {
	t := &Twin{original: options.Original, settings: rehearsal.Settings{TwinKey: make([]byte, rehearsal.KeySize)}}
	_, _ = rand.Read(t.settings.TwinKey) // it never fails
	if t.server, err = sandbox.Start(ctx, "", sandbox.Options{Faults: options.Faults, Seed: options.Seed, Wrap: t.wrap}); err != nil {
		return nil, fmt.Errorf("start the twin: %w", err)
	}
	t.copy = t.server.NewCopy()
	t.ctx, t.cancel = context.WithCancel(context.WithoutCancel(ctx))
	return t, nil
}

// URL is the twin's root.
func (t *Twin) URL() string { return t.server.URL() }

// Key is the [rehearsal.Settings.TwinKey] of its clients.
func (t *Twin) Key() []byte { return t.settings.TwinKey }

// Copied counts the objects and policies that have been copied.
func (t *Twin) Copied() int { return t.copy.Count() }

// StandIns names what was made up, on request or because it could not be read.
func (t *Twin) StandIns() []string { return t.server.StandIns() }

// Close stops the twin, and with it the copy is gone.
func (t *Twin) Close() error {
	t.cancel()
	return t.server.Close()
}

// wrap refuses whoever lacks the key, since the copy may hold secrets.
func (t *Twin) wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		var answer object
		r, err := t.readerFor(request.Header.Get(rehearsal.AccessHeader))
		if err == nil {
			answer, err = r.prepare(request)
		}
		switch {
		case err != nil:
			failure := refusal(err)
			core.JSONReply(failure.Status, failure.Body()).Write(w)
		case answer != nil:
			core.JSONReply(http.StatusOK, answer).Write(w)
		default:
			next.ServeHTTP(w, request)
		}
	})
}

func (t *Twin) readerFor(header string) (*reader, error) {
	var access gcp.Access
	if t.settings.Open(header, &access) != nil {
		return nil, &gcp.Error{Cause: gcp.ErrForbidden, Code: "forbidden", Message: "A twin serves only the built-in GCP plugin of its own rehearsal."}
	}
	return t.readers.do(header, func() (*reader, error) {
		access.Rehearsal, access.SandboxURL, access.ReadOnly = t.original != "", t.original, true
		client, err := gcp.NewClient(t.ctx, access)
		return &reader{Twin: t, client: client}, err
	})
}

// refusal gives the client the failure that it would have met in the original. None is one to retry, as that has been done.
func refusal(err error) *core.Error {
	failure, answered := errors.AsType[*gcp.Error](err)
	switch {
	case answered && failure.Cause == gcp.ErrDisabled:
		return core.Errorf(http.StatusForbidden, "accessNotConfigured", "%s", failure.Message).WithDetail("usageLimits", "SERVICE_DISABLED")
	case answered && failure.Cause == gcp.ErrForbidden:
		return core.Errorf(http.StatusForbidden, "forbidden", "%s", failure.Message)
	case answered && failure.Cause == gcp.ErrNotFound:
		return core.Errorf(http.StatusNotFound, "notFound", "%s", failure.Message)
	case answered && failure.Cause == gcp.ErrRejected:
		return core.BadRequest(failure.Code, "%s", failure.Message)
	}
	return core.BadRequest("", "%v", err)
}

// once keeps the result of each piece of work, for which later callers wait.
type once[T any] struct{ results sync.Map }

func (o *once[T]) do(key string, work func() (T, error)) (T, error) {
	result, _ := o.results.LoadOrStore(key, sync.OnceValues(work))
	return result.(func() (T, error))()
}
