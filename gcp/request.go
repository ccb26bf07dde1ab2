package gcp

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const operationDeadline = time.Hour

// Request is a mutation. It is plain data, so that it can be stored before it
// is sent, and sent again after a crash.
type Request struct {
	Method string `json:"method"`
	// Path starts at "projects/".
	Path  string            `json:"path"`
	Query map[string]string `json:"query,omitempty"`
	Body  map[string]any    `json:"body,omitzero"`
	// ID is a UUID by which Compute Engine knows a repeated request. It must be
	// new after a failure, which GCP would otherwise only repeat.
	ID string `json:"id,omitempty"`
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
	api, err := c.protocolFor(request.Path)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, operationDeadline,
		fmt.Errorf("the operation has not finished in %s; run again to go on waiting", operationDeadline))
	defer cancel()
	reply, err := api.send(ctx, request)
	if err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return reply, err
}

// Await waits for a request that an earlier process may have sent, and sends
// nothing that changes anything. If the request arrived, err is what [Client.Do]
// would have returned. Only Compute Engine can tell, and only to an account that
// may list operations, so false does not prove that it never arrived.
func (c *Client) Await(ctx context.Context, request Request) (arrived bool, err error) {
	api, err := c.protocolFor(request.Path)
	if err != nil {
		return false, err
	}
	return api.find(ctx, request)
}

// unanswered reports a failed poll. It does not wrap the failure, which says
// nothing of the change that was asked about.
func unanswered(change string, err error) error {
	return errors.New("wait for " + change + ": " + Explain(err).Error())
}
