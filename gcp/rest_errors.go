package gcp

import (
	"cmp"
	"encoding/json"
	"net/http"

	"google.golang.org/api/googleapi"
	"google.golang.org/genproto/googleapis/rpc/code"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
)

// These APIs give one status for several causes, so only the text tells them apart.
var (
	saysStale = lazy.Compile(`(?i)etag|fingerprint`)
	saysBusy  = lazy.Compile(`(?i)(another|other|concurrent|incompatible|pending) operation|operation.* (in progress|is running)|` +
		`being (created|updated|deleted)|unable to queue|another activation`)
	saysInUse = lazy.Compile(`(?i)(nested|child) resources|is (already )?(being used|in use)|still using|not empty`)
)

func (restProtocol) classify(reply *googleapi.Error) Cause {
	var body struct{ Error *struct{ Status string } }
	if json.Unmarshal([]byte(reply.Body), &body) != nil || body.Error == nil {
		if reply.Code == http.StatusNotFound { // a front end knows no such path, which says nothing of the object
			return ErrRejected
		}
		return classifyReply(reply)
	}
	return cmp.Or(refine(cmp.Or(reasonOf(reply), body.Error.Status), reply.Message), refine(body.Error.Status, reply.Message), classifyReply(reply))
}

// refine returns the cause that a status or a reason stands for, if the HTTP code would mislead.
func refine(status, message string) Cause {
	switch {
	case status == "operationInProgress":
		return ErrBusy
	case status != "ABORTED" && status != "FAILED_PRECONDITION":
		return ""
	case saysStale.MatchString(message):
		return ErrStale
	case status == "ABORTED", saysBusy.MatchString(message):
		return ErrBusy
	case saysInUse.MatchString(message):
		return ErrInUse
	}
	return ""
}

// causesByCode are for the failure of an operation. It is over, so only a new one can succeed.
var causesByCode = map[code.Code]Cause{
	code.Code_NOT_FOUND: ErrNotFound, code.Code_ALREADY_EXISTS: ErrExists, code.Code_PERMISSION_DENIED: ErrForbidden,
	code.Code_RESOURCE_EXHAUSTED: errQuota, code.Code_UNAVAILABLE: ErrBusy,
}

// fromStatus reads a google.rpc.Status.
func fromStatus(status object) *Error {
	number, _ := status["code"].(float64)
	failure := &Error{Started: true, Code: code.Code(number).String(), Message: textIn(status, "message")}
	failure.Cause = cmp.Or(refine(failure.Code, failure.Message), causesByCode[code.Code(number)], ErrRejected)
	return failure
}
