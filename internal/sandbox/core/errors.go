package core

import (
	"errors"
	"fmt"
	"net/http"
)

// An Error is a refused request. It is reported as an HTTP error or inside an operation.
type Error struct {
	Status  int
	Reason  string
	Message string
	Domain  string `json:",omitempty"`
	Detail  string `json:",omitempty"` // the reason in a google.rpc.ErrorInfo
	About   Object `json:",omitempty"` // the metadata in it
	Late    bool   `json:",omitempty"` // GCP accepts the request and fails the operation
}

func (e *Error) Error() string { return e.Message }

// Errorf makes an Error.
func Errorf(status int, reason, format string, args ...any) *Error {
	return &Error{Status: status, Reason: reason, Message: fmt.Sprintf(format, args...), Domain: "global"}
}

// AsError turns any other error into a 500.
func AsError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return Errorf(http.StatusInternalServerError, "internalError", "The sandbox failed: %v", err)
}

// InOperation marks the error as one that fails the operation, not the request.
func (e *Error) InOperation() *Error {
	e.Late = true
	return e
}

// WithDetail adds a google.rpc.ErrorInfo.
func (e *Error) WithDetail(domain, detail string) *Error {
	e.Domain, e.Detail = domain, detail
	return e
}

// Body is the error as an HTTP answer.
func (e *Error) Body() Object {
	body := Object{"code": e.Status, "message": e.Message,
		"errors": []any{Object{"domain": e.Domain, "reason": e.Reason, "message": e.Message}}}
	if e.Detail != "" {
		body["details"] = []any{Object{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "domain": "googleapis.com", "reason": e.Detail}}
		if e.About != nil {
			body.Objects("details")[0]["metadata"] = e.About
		}
	}
	return Object{"error": body}
}

// BadRequest is a 400.
func BadRequest(reason, format string, args ...any) *Error {
	return Errorf(http.StatusBadRequest, reason, format, args...)
}

// Invalid is a 400 for a field of the body.
func Invalid(field string, value any, why string) error {
	if value == nil {
		value = ""
	}
	return BadRequest("invalid", "Invalid value for field 'resource.%s': '%v'. %s", field, value, why)
}

// NotFound is a 404.
func NotFound(path string) error {
	return Errorf(http.StatusNotFound, "notFound", "The resource '%s' was not found", path)
}

// AlreadyExists is a 409.
func AlreadyExists(path string) *Error {
	return Errorf(http.StatusConflict, "alreadyExists", "The resource '%s' already exists", path)
}

// NotReady is a 400 for a resource that another operation is changing.
func NotReady(path string) *Error {
	return BadRequest("resourceNotReady", "The resource '%s' is not ready", path)
}

// ConditionNotMet is a 412.
func ConditionNotMet(format string, args ...any) error {
	return Errorf(http.StatusPreconditionFailed, "conditionNotMet", format, args...)
}

// RateLimited is a 403 that a client should retry.
func RateLimited(detail, format string, args ...any) *Error {
	return Errorf(http.StatusForbidden, "rateLimitExceeded", format, args...).WithDetail("usageLimits", detail)
}

// Unimplemented is a 501, for what the sandbox lacks.
func Unimplemented(what string) error {
	return Errorf(http.StatusNotImplemented, "notImplemented", "The sandbox does not implement %s.", what)
}
