package core

import "net/http"

// A Code is one of google.rpc.Code, by which the newer APIs tell errors apart.
type Code struct {
	Name   string
	Number int
}

var (
	codesByStatus = map[int]Code{
		400: {"INVALID_ARGUMENT", 3}, 401: {"UNAUTHENTICATED", 16}, 403: {"PERMISSION_DENIED", 7}, 404: {"NOT_FOUND", 5},
		409: {"ABORTED", 10}, 429: {"RESOURCE_EXHAUSTED", 8}, 500: {"INTERNAL", 13}, 501: {"UNIMPLEMENTED", 12},
		502: {"UNAVAILABLE", 14}, 503: {"UNAVAILABLE", 14},
	}
	codesByReason = map[string]Code{
		"alreadyExists": {"ALREADY_EXISTS", 6}, "failedPrecondition": {"FAILED_PRECONDITION", 9},
		"resourceNotReady": {"FAILED_PRECONDITION", 9}, "rateLimitExceeded": {"RESOURCE_EXHAUSTED", 8},
	}
)

// Code classifies the error.
func (e *Error) Code() Code {
	if code, ok := codesByReason[e.Reason]; ok {
		return code
	}
	return codesByStatus[e.Status]
}

// ProtoReply is the error as the newer APIs answer it: with a status, and no list of reasons.
func (e *Error) ProtoReply() RawReply {
	status, body := e.Status, e.Body()
	if e.Reason == "rateLimitExceeded" {
		status = http.StatusTooManyRequests
	}
	body.Obj("error").Merge(Object{"code": status, "status": e.Code().Name, "errors": nil})
	return JSONReply(status, body)
}
