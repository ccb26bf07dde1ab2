package gcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"cloud.google.com/go/compute/metadata"
	"golang.org/x/oauth2"
	"google.golang.org/api/googleapi"
)

const (
	// Rate quotas refill on the minute, and many callers compete for each refill.
	throttlePatience = 10 * time.Minute
	faultPatience    = 90 * time.Second
	// A dead network is not worth as long a wait as a struggling server.
	dialPatience = 10 * time.Second
	// An operation's wait method may itself take two minutes.
	attemptTimeout = 3 * time.Minute
)

// Observer is told what the calls under a context are doing. Either function may be nil.
type Observer struct {
	// Trace gets a line for each HTTP request. It holds no header and no body.
	Trace func(line string)
	// Waiting gets the reason for each pause.
	Waiting func(reason string)
}

type (
	observerKey struct{}
	repeatedKey struct{} // holds a *bool; see Error.Repeated
)

// WithObserver returns a context whose calls report to the observer.
func WithObserver(ctx context.Context, observer Observer) context.Context {
	return context.WithValue(ctx, observerKey{}, observer)
}

func observerOf(ctx context.Context) Observer {
	observer, _ := ctx.Value(observerKey{}).(Observer)
	return observer
}

// connections are shared by all clients, and kept for as many calls as may be
// waiting on operations.
var connections = sync.OnceValue(func() http.RoundTripper {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 30 * time.Second}).DialContext,
		ForceAttemptHTTP2:   true,
		HTTP2:               &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
		MaxIdleConnsPerHost: mostOperations + mostRequests,
		IdleConnTimeout:     90 * time.Second,
		TLSHandshakeTimeout: 15 * time.Second,
	}
})

// signer authenticates and traces single requests.
type signer struct{ signIn func() (identity, error) }

func (s *signer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	if err := s.sign(request); err != nil {
		if request.Body != nil {
			request.Body.Close()
		}
		return nil, err
	}
	start := time.Now()
	response, err := connections().RoundTrip(request)
	if trace := observerOf(request.Context()).Trace; trace != nil {
		outcome := "no answer"
		if err == nil {
			outcome = response.Status
		}
		trace(fmt.Sprintf("%s %s: %s in %s", request.Method, request.URL.Path, outcome, time.Since(start).Round(time.Millisecond)))
	}
	return response, err
}

func (s *signer) sign(request *http.Request) error {
	request.Header.Set("User-Agent", "gcp-provision")
	who, err := s.signIn()
	if err != nil {
		return &signInError{err}
	}
	if who.tokens == nil {
		return nil
	}
	token, err := who.tokens.Token()
	if err != nil {
		return tokenError(err)
	}
	token.SetAuthHeader(request)
	if project := who.key.field("quota_project_id"); project != "" {
		request.Header.Set("X-Goog-User-Project", project)
	}
	return nil
}

// signInError is a failure to sign in that no retry can mend.
type signInError struct{ error }

func tokenError(err error) error {
	status := 0
	if refusal, found := errors.AsType[*oauth2.RetrieveError](err); found {
		status = refusal.Response.StatusCode
	} else if refusal, found := errors.AsType[*googleapi.Error](err); found {
		status = refusal.Code
	} else if _, found := errors.AsType[metadata.NotDefinedError](err); found { // a VM with no service account
		return &signInError{errNoCredentials}
	}
	message := strings.Join(strings.Fields(err.Error()), " ")
	if status == 0 || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError {
		return &net.OpError{Op: "dial", Net: "to sign in", Err: errors.New(message)} // the request itself never left
	}
	return &signInError{fmt.Errorf("the credentials were refused: %s; %s", message, mends[errSignIn])}
}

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
	var throttlePauses, faultPauses Backoff
	for {
		response, failure, err := r.attempt(request)
		pauses, patience := &faultPauses, faultPatience
		dial, _ := errors.AsType[*net.OpError](err)
		_, refused := errors.AsType[*signInError](err)
		switch {
		case refused:
			return nil, err
		case dial != nil && dial.Op == "dial":
			patience = dialPatience
		case err != nil, failure != nil && failure.Cause == errUnavailable:
			if repeated, found := ctx.Value(repeatedKey{}).(*bool); found {
				*repeated = true
			}
		case failure != nil && failure.Cause == errThrottled:
			pauses, patience, throttled = &throttlePauses, throttlePatience, true
			r.limiter.shrink()
		default:
			return response, nil
		}
		if waiting := observerOf(ctx).Waiting; waiting != nil && ctx.Err() == nil {
			waiting(retryReason(failure))
		}
		switch {
		case pauses.Pause(ctx, patience):
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			return nil, fmt.Errorf("no answer from %s: %w; check the network, then run again", request.URL.Host, err)
		default:
			return response, nil
		}
	}
}

func retryReason(failure *Error) string {
	switch {
	case failure == nil:
		return "retrying a call that got no answer"
	case failure.Cause == errThrottled:
		return "waiting for the API's rate limit"
	}
	return "retrying after a server error"
}

// attempt reads the whole reply, so that one cut short counts as a fault.
func (r *retrier) attempt(request *http.Request) (*http.Response, *Error, error) {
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
		failure, _ = errors.AsType[*Error](Explain(googleapi.CheckResponse(&checked)))
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, failure, nil
}
