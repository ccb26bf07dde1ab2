package gcp

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"google.golang.org/api/googleapi"
)

// Cause is the kind of a failure that GCP reported. It is an error, so that
// errors.Is(err, gcp.ErrNotFound) works.
type Cause string

func (c Cause) Error() string { return string(c) }

// The causes that a caller can act on.
const (
	ErrNotFound Cause = "not found"
	ErrExists   Cause = "already exists"
	ErrInUse    Cause = "in use"
	// ErrStale means that the object changed since it was read.
	ErrStale Cause = "stale"
	// ErrBusy means that the same request, under a new id, may succeed later.
	ErrBusy      Cause = "busy"
	ErrForbidden Cause = "forbidden"
	// ErrRejected means that GCP finds fault with the request itself.
	ErrRejected Cause = "rejected"
	ErrDisabled Cause = "API disabled"
	// ErrUnknownAccount means that a service account in the request is missing, or too new for the API to know.
	ErrUnknownAccount Cause = "unknown service account"
)

const (
	errThrottled   Cause = "throttled"
	errUnavailable Cause = "unavailable"
	errSignIn      Cause = "not signed in"
	errQuota       Cause = "quota exhausted"
	errStockOut    Cause = "out of stock"
)

var fixes = map[Cause]string{
	ErrInUse:          "remove what uses it, then run again",
	ErrBusy:           "it stayed busy, so run again later",
	ErrForbidden:      "grant the account a role with that permission, or check the project's id",
	errThrottled:      "run again later, or raise the project's rate quota",
	errUnavailable:    "GCP kept failing, so run again later",
	errSignIn:         "check gcp_config.auth, or the credentials in the environment",
	ErrDisabled:       "enable the API in the project (`gcloud services enable`), then run again",
	ErrUnknownAccount: "check the account's address, and that you may act as it",
	errQuota:          "ask for more quota in the console under IAM & Admin > Quotas, or use less",
	errStockOut:       "choose another zone or machine type, or run again later",
}

// Error is a failure that GCP reported, at once or in an operation.
type Error struct {
	Cause   Cause
	Code    string // GCP's own reason or code
	Message string
	// Repeated says that an earlier attempt got no clear answer, so the request
	// may have taken effect despite this failure.
	Repeated bool
	// Started says that the request became an operation, which may have left
	// something behind.
	Started bool
	// Service is the host of the API that refused a call, such as pubsub.googleapis.com. It may be "".
	Service string
}

// Error gives the cause and the fix on one line.
func (e *Error) Error() string {
	text := strings.TrimRight(strings.Join(strings.Fields(e.Message), " "), ".")
	if e.Code != "" {
		text += " (" + e.Code + ")"
	}
	if fix := fixes[e.Cause]; fix != "" {
		text += "; " + fix
	}
	return text
}

func (e *Error) Unwrap() error { return e.Cause }

// Answered returns the failure if it is GCP's last word on a request. It
// returns nil if the request may still be on its way.
func Answered(err error) *Error {
	if failure, found := errors.AsType[*Error](err); found && failure.Cause != errUnavailable {
		return failure
	}
	return nil
}

// Explain turns a typed client's error into an [Error], where it is GCP's.
func Explain(err error) error { return explain(err, classifyReply) }

// classifier finds the cause of an API's refusal.
type classifier func(*googleapi.Error) Cause

func explain(err error, classify classifier) error {
	if reply, found := errors.AsType[*googleapi.Error](err); found {
		return fromReply(reply, classify(reply))
	}
	if transport, found := errors.AsType[*url.Error](err); found {
		return transport.Err
	}
	return err
}

func reasonOf(reply *googleapi.Error) string {
	if len(reply.Errors) == 0 {
		return ""
	}
	return reply.Errors[0].Reason
}

// classifyReply suits Compute Engine, Cloud DNS and Cloud Storage.
func classifyReply(reply *googleapi.Error) Cause {
	return classify(reply.Code, reasonOf(reply), reply.Body)
}

func fromReply(reply *googleapi.Error, cause Cause) *Error {
	failure := &Error{Cause: cause, Code: reasonOf(reply), Message: reply.Message}
	if failure.Message == "" {
		failure.Message = "GCP answered " + http.StatusText(reply.Code)
	}
	return failure
}

// classify reads reasons (camelCase) and operation codes (UPPER_SNAKE) alike,
// since one cause can arrive either way.
func classify(status int, code, text string) Cause {
	code = strings.ToLower(strings.ReplaceAll(code, "_", ""))
	is := func(codes ...string) bool { return slices.Contains(codes, code) }
	switch {
	case status == http.StatusTooManyRequests, is("ratelimitexceeded", "userratelimitexceeded", "resourceoperationrateexceeded"):
		return errThrottled
	case strings.HasPrefix(code, "zoneresourcepoolexhausted"):
		return errStockOut
	case is("quotaexceeded"):
		return errQuota
	case is("accessnotconfigured"), status == http.StatusForbidden && strings.Contains(text, "SERVICE_DISABLED"):
		return ErrDisabled
	case is("resourceinusebyanotherresource", "containernotempty"):
		return ErrInUse
	// Routes and peerings exclude each other with a plain 400, so only the text tells.
	case is("resourcenotready"), strings.Contains(text, "operation in progress on the local or peer network"):
		return ErrBusy
	case status == http.StatusPreconditionFailed, is("conditionnotmet"):
		return ErrStale
	case status == http.StatusConflict, is("alreadyexists", "resourcealreadyexists", "memberalreadyexists"):
		return ErrExists
	case status == http.StatusNotFound, is("resourcenotfound"):
		return ErrNotFound
	case status == http.StatusUnauthorized:
		return errSignIn
	case status == http.StatusForbidden:
		return ErrForbidden
	case status == http.StatusRequestTimeout, status >= http.StatusInternalServerError && status != http.StatusNotImplemented:
		return errUnavailable
	}
	return ErrRejected
}
