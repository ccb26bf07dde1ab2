package gcp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
)

const operationDeadline = time.Hour

// Request is a mutation. It is plain data, so that it can be stored before it
// is sent, and sent again after a crash.
type Request struct {
	Method string `json:"method"`
	// Path starts at "projects/" for Compute Engine and Cloud DNS. For any other
	// API it is a URL without its scheme, such as //pubsub.googleapis.com/v1/projects/p/topics/t.
	Path  string            `json:"path"`
	Query map[string]string `json:"query,omitempty"`
	Body  map[string]any    `json:"body,omitzero"`
	// ID is a UUID by which Compute Engine knows a repeated request. It must be
	// new after a failure, which GCP would otherwise only repeat.
	ID string `json:"id,omitempty"`

	// The rest is for the other APIs.

	// SendsID says that the method takes ID as its requestId.
	SendsID bool `json:"sends_id,omitempty"`
	// Once says that a repeat would make a second object, so a fault is reported and not retried.
	Once bool `json:"once,omitempty"`
	// Poll is set if the reply is an operation. That is read at Poll, followed by its name.
	Poll string `json:"poll,omitempty"`
	// Operation is that name, once it is known.
	Operation string `json:"operation,omitempty"`
}

// Do sends a mutation and waits until it has taken effect. Changes to one DNS
// zone that come at about the same time are sent together.
func (c *Client) Do(ctx context.Context, request Request) error {
	_, err := c.Send(ctx, request)
	return err
}

// Send is [Client.Do], and returns the API's last reply, which may hold a name
// that the server chose. Changes that were sent together share one.
func (c *Client) Send(ctx context.Context, request Request) (map[string]any, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, operationDeadline,
		fmt.Errorf("the operation has not finished in %s; run again to go on waiting", operationDeadline))
	defer cancel()
	reply, err := c.protocolFor(request.Path).send(ctx, request)
	if err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if failure := Answered(err); failure != nil && saysUnknownAccount.MatchString(failure.Message) && !strings.HasSuffix(Ref(request.Path).Siblings(), "/serviceAccounts") {
		refined := *failure // a batch's callers share one failure
		refined.Cause = ErrUnknownAccount
		return nil, &refined
	}
	return reply, err
}

// saysUnknownAccount is needed since each API has another status for it.
var saysUnknownAccount = lazy.Compile(`(?i)service account \S+@\S+ (does not exist|was not found|\(or it may not exist)|does not have access to service account`)

// Outcome waits for a request that an earlier process may have sent, and sends
// nothing that changes anything. If the request arrived, reply and err are what [Client.Send]
// would have returned. That can be told only from [Request.Operation] or, in Compute Engine,
// by an account that may list operations, so false does not prove that it never arrived.
func (c *Client) Outcome(ctx context.Context, request Request) (reply map[string]any, arrived bool, err error) {
	return c.protocolFor(request.Path).find(ctx, request)
}

// unanswered reports a failed poll. It does not wrap the failure, which says
// nothing of the change that was asked about.
func unanswered(change string, err error) error {
	return errors.New("wait for " + change + ": " + Explain(err).Error())
}
