package gcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"google.golang.org/api/googleapi"

	"github.com/gcp-provision/gcp-provision/internal/observe"
	"github.com/gcp-provision/gcp-provision/internal/pause"
)

// Retry repeats a call of a client that does not retry by itself, through
// throttling and passing faults. It returns the last error, explained.
func Retry(ctx context.Context, call func() error) (err error) {
	pause.Retry(ctx, pause.Backoff{}, func() time.Duration {
		raw := call()
		err = Explain(raw)
		_, lost := errors.AsType[*url.Error](raw)
		_, refused := errors.AsType[*signInError](raw)
		if lost && !refused || errors.Is(err, errThrottled) || errors.Is(err, errUnavailable) {
			return faultPatience
		}
		return 0
	})
	return err
}

const (
	// Rate quotas refill on the minute, and many callers compete for each refill.
	throttlePatience = 10 * time.Minute
	faultPatience    = 90 * time.Second
	// An API that was just enabled goes on refusing calls for minutes.
	enablingPatience = 8 * time.Minute
	// A dead network is not worth as long a wait as a struggling server.
	dialPatience = 10 * time.Second
	// An operation's wait method may itself take two minutes.
	attemptTimeout = 3 * time.Minute
)

// retrier repeats a request, unchanged, through throttling and passing faults.
type retrier struct {
	next    http.RoundTripper
	limiter *limiter
}

func (r *retrier) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	throttled := false
	// A wait is idle nearly all of its time, and the cap on operations bounds it.
	if !strings.HasSuffix(request.URL.Path, "/wait") {
		if err := r.limiter.acquire(ctx); err != nil {
			return nil, err
		}
		defer func() { r.limiter.release(throttled) }()
	}
	var (
		response *http.Response
		err      error
		patience time.Duration
	)
	notes := notesOf(ctx)
	pause.Retry(ctx, pause.Backoff{}, func() time.Duration {
		var failure *Error
		response, failure, err = r.attempt(request, notes.classify) //nolint:bodyclose // it is in memory
		if patience = patienceFor(failure, err); patience == faultPatience {
			if notes.repeated = true; !notes.repeatable {
				patience = 0
			}
		} else if expected := observe.From(ctx).Expected; failure != nil && failure.Cause == ErrDisabled && expected != nil && expected(notes.service) {
			patience = enablingPatience
		} else if patience == throttlePatience {
			throttled = true
			r.limiter.shrink()
		}
		if waiting := observe.From(ctx).Waiting; patience > 0 && waiting != nil && ctx.Err() == nil {
			waiting(retryReason(failure))
		}
		return patience
	})
	switch {
	case patience > 0 && ctx.Err() != nil:
		return nil, ctx.Err()
	case patience > 0 && err != nil:
		return nil, fmt.Errorf("no answer from %s: %w; check the network, then run again", request.URL.Host, err)
	}
	return response, err
}

// patienceFor says how long to go on trying. Only after a fault may the request have taken effect.
func patienceFor(failure *Error, err error) time.Duration {
	dial, _ := errors.AsType[*net.OpError](err)
	switch _, refused := errors.AsType[*signInError](err); {
	case refused:
	case dial != nil && dial.Op == "dial":
		return dialPatience
	case err != nil, failure != nil && failure.Cause == errUnavailable:
		return faultPatience
	case failure != nil && failure.Cause == errThrottled:
		return throttlePatience
	}
	return 0
}

func retryReason(failure *Error) string {
	switch {
	case failure == nil:
		return "retrying a call that got no answer"
	case failure.Cause == ErrDisabled:
		return "waiting for the API to be enabled"
	case failure.Cause == errThrottled:
		return "waiting for the API's rate limit"
	}
	return "retrying after a server error"
}

// attempt reads the whole reply, so that one cut short counts as a fault.
func (r *retrier) attempt(request *http.Request, classify classifier) (*http.Response, *Error, error) {
	ctx, cancel := context.WithTimeout(request.Context(), attemptTimeout)
	defer cancel()
	request = request.WithContext(ctx)
	if request.GetBody != nil {
		var err error
		if request.Body, err = request.GetBody(); err != nil {
			return nil, nil, err
		}
	}
	response, err := r.next.RoundTrip(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, nil, err
	}
	var failure *Error
	if response.StatusCode >= http.StatusBadRequest {
		checked := *response
		checked.Body = io.NopCloser(bytes.NewReader(body))
		failure, _ = errors.AsType[*Error](explain(googleapi.CheckResponse(&checked), classify))
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, failure, nil
}

// callNotes pass between a call and the transport, in the context.
type callNotes struct {
	service    string
	classify   classifier
	repeatable bool
	// repeated is [Error.Repeated].
	repeated bool
}

type notesKey struct{}

// notesOf returns those of a call. A typed client's calls have none, and only read.
func notesOf(ctx context.Context) *callNotes {
	if notes, found := ctx.Value(notesKey{}).(*callNotes); found {
		return notes
	}
	return &callNotes{classify: classifyReply, repeatable: true}
}
