package gcp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"time"

	"google.golang.org/api/compute/v1"
	"google.golang.org/api/dns/v1"

	"github.com/gcp-provision/gcp-provision/internal/pause"
)

const (
	// mostOperations is GCP's default cap on operations in flight, for each type.
	mostOperations    = 500
	operationDeadline = time.Hour
)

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
	ctx, cancel := context.WithTimeoutCause(ctx, operationDeadline,
		fmt.Errorf("the operation has not finished in %s; run again to go on waiting", operationDeadline))
	defer cancel()
	var err error
	if zone, method := cutLast(request.Path, "/"); Ref(zone).isDNS() && method == "changes" {
		err = c.batcherOf(Ref(zone)).submit(ctx, request.Body)
	} else if Ref(request.Path).isDNS() {
		err = notingRepeats(ctx, func(ctx context.Context) error { return c.doDNS(ctx, request) })
	} else {
		err = notingRepeats(ctx, func(ctx context.Context) error { return c.doCompute(ctx, request) })
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// Await waits for a request that an earlier process may have sent, and sends
// nothing that changes anything. If the request arrived, err is what [Client.Do]
// would have returned. Only Compute Engine can tell, and only to an account that
// may list operations, so false does not prove that it never arrived.
func (c *Client) Await(ctx context.Context, request Request) (arrived bool, err error) {
	target := Ref(request.Path)
	if target.isDNS() || request.ID == "" || !takesRequestID(request.Path) {
		return false, nil
	}
	scope := "global"
	if target.Zone()+target.Region() != "" {
		scope = target.part(2) + "/" + target.part(3)
	}
	var found compute.OperationList
	query := url.Values{"filter": {fmt.Sprintf("clientOperationId = %q", request.ID)}}
	err = c.call(ctx, http.MethodGet, "projects/"+target.Project()+"/"+scope+"/operations", query, nil, &found)
	if errors.Is(err, ErrForbidden) || errors.Is(err, ErrNotFound) {
		return false, nil
	} else if err != nil {
		return false, unanswered("request "+request.ID, err)
	}
	for _, operation := range found.Items { // a repeat may have failed only because the first succeeded
		if err = c.await(ctx, target.Project(), operation); Answered(err) == nil {
			break
		}
	}
	return len(found.Items) > 0, err
}

func (c *Client) doCompute(ctx context.Context, request Request) error {
	slots := c.slotsFor(request)
	select {
	case slots <- struct{}{}:
		defer func() { <-slots }()
	case <-ctx.Done():
		return ctx.Err()
	}
	query := url.Values{}
	for name, value := range request.Query {
		query.Set(name, value)
	}
	if request.ID != "" && takesRequestID(request.Path) {
		query.Set("requestId", request.ID)
	}
	var operation compute.Operation
	if err := c.call(ctx, request.Method, request.Path, query, request.Body, &operation); err != nil {
		return err
	}
	return c.await(ctx, Ref(request.Path).Project(), &operation)
}

func takesRequestID(requestPath string) bool {
	return Ref(requestPath).part(2) != "global" || path.Base(requestPath) != "setLabels"
}

func (c *Client) slotsFor(request Request) chan struct{} {
	collection := Ref(request.Path).part(4)
	if Ref(request.Path).part(2) == "global" {
		collection = Ref(request.Path).part(3)
	}
	kind := request.Method + " " + collection
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.inFlight[kind] == nil {
		c.inFlight[kind] = make(chan struct{}, mostOperations)
	}
	return c.inFlight[kind]
}

func (c *Client) await(ctx context.Context, project string, operation *compute.Operation) error {
	var polls pause.Poller
	for first := true; operation.Status != "DONE"; first = false {
		if !first { // wait may return early, even at once
			if err := polls.Pause(ctx); err != nil {
				return err
			}
		}
		next, err := c.wait(ctx, project, operation)
		if err = Explain(err); errors.Is(err, ErrNotFound) {
			return &Error{Cause: ErrBusy, Message: "GCP has forgotten operation " + operation.Name, Started: true, Repeated: true}
		}
		if err != nil {
			return unanswered("operation "+operation.Name, err)
		}
		operation = next
	}
	if operation.Error != nil {
		return fromOperation(operation)
	}
	return nil
}

func (c *Client) wait(ctx context.Context, project string, operation *compute.Operation) (*compute.Operation, error) {
	switch {
	case operation.Zone != "":
		return c.compute.ZoneOperations.Wait(project, path.Base(operation.Zone), operation.Name).Context(ctx).Do()
	case operation.Region != "":
		return c.compute.RegionOperations.Wait(project, path.Base(operation.Region), operation.Name).Context(ctx).Do()
	}
	return c.compute.GlobalOperations.Wait(project, operation.Name).Context(ctx).Do()
}

// doDNS changes a zone itself. Only a patch has an operation.
func (c *Client) doDNS(ctx context.Context, request Request) error {
	operation := &dns.Operation{}
	if request.Method != http.MethodPatch {
		return c.call(ctx, request.Method, request.Path, nil, request.Body, new(any))
	}
	if err := c.call(ctx, request.Method, request.Path, nil, request.Body, operation); err != nil {
		return err
	}
	var polls pause.Poller
	for zone, id := Ref(request.Path), operation.Id; operation.Status == "pending"; {
		err := polls.Pause(ctx)
		if err == nil {
			operation, err = c.dns.ManagedZoneOperations.Get(zone.Project(), zone.Name(), id).Context(ctx).Do()
		}
		if err != nil {
			return unanswered("DNS operation "+id, err)
		}
	}
	return nil
}

// unanswered reports a failed poll. It does not wrap the failure, which says
// nothing of the change that was asked about.
func unanswered(change string, err error) error {
	return errors.New("wait for " + change + ": " + Explain(err).Error())
}
