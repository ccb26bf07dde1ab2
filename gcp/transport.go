package gcp

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"cloud.google.com/go/compute/metadata"
	"golang.org/x/oauth2"
	"google.golang.org/api/googleapi"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/observe"
)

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
	if trace := observe.From(request.Context()).Trace; trace != nil {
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
	if who.quotaProject != "" {
		request.Header.Set("X-Goog-User-Project", who.quotaProject)
	}
	return nil
}

// signInError is a failure to sign in that no retry can fix.
type signInError struct{ error }

// exchangeStatus finds the status in the errors of a token exchange, which the library gives only as text.
var exchangeStatus = lazy.Compile(`oauth2/google[^ ]*: status code (\d{3})`)

var sessionExpired = regexp.MustCompile(`invalid_rapt|expired or revoked`)

func tokenError(err error) error {
	status, expired := 0, false
	if refusal, found := errors.AsType[*oauth2.RetrieveError](err); found {
		status, expired = refusal.Response.StatusCode, sessionExpired.Match(refusal.Body)
	} else if refusal, found := errors.AsType[*googleapi.Error](err); found {
		status = refusal.Code
	} else if _, found := errors.AsType[metadata.NotDefinedError](err); found { // a VM with no service account
		return &signInError{errNoCredentials}
	} else if match := exchangeStatus.FindStringSubmatch(err.Error()); match != nil {
		status, _ = strconv.Atoi(match[1])
	} else if strings.Contains(err.Error(), "credential file") { // a workload's own token cannot be read
		status = http.StatusUnauthorized
	}
	message := strings.Join(strings.Fields(err.Error()), " ")
	if status == 0 || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError {
		return &net.OpError{Op: "dial", Net: "to sign in", Err: errors.New(message)} // the request itself never left
	}
	fix := fixes[errSignIn]
	switch {
	case expired, sessionExpired.MatchString(message):
		fix = "sign in again with `gcloud auth application-default login`"
	case strings.Contains(message, "oauth2/google"):
		fix = "check the workload identity provider, its audience and attribute condition, and the account that it may act as"
	}
	return &signInError{fmt.Errorf("the credentials were refused: %s; %s", message, fix)}
}
