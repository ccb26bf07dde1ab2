package gcp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"google.golang.org/api/compute/v1"
	"google.golang.org/api/googleapi"

	"github.com/gcp-provision/gcp-provision/internal/pause"
)

// mostOperations is GCP's default cap on operations in flight, for each type.
const mostOperations = 500

// computeProtocol is Compute Engine's: each change is an operation, and a repeat is known by its requestId.
type computeProtocol struct {
	client *Client
	typed  *compute.Service
	reads  byPath[bulkReads]
	waits  byPath[bulkWaits]

	mutex    sync.Mutex
	inFlight map[string]chan struct{} // a semaphore for each type of operation
}

func (p *computeProtocol) url(path string) (*url.URL, error)   { return under(p.typed.BasePath, path) }
func (*computeProtocol) classify(reply *googleapi.Error) Cause { return classifyReply(reply) }
func (*computeProtocol) repeatable(Request) bool               { return true }

func (*computeProtocol) items(path string, page object) (items []object) {
	scopes, aggregated := page["items"].(object)
	if !aggregated {
		return objectsIn(page["items"])
	}
	for _, name := range slices.Sorted(maps.Keys(scopes)) {
		scope, _ := scopes[name].(object)
		items = append(items, objectsIn(scope[Ref(path).part(3)])...)
	}
	return items
}

func (p *computeProtocol) send(ctx context.Context, request Request) (object, error) {
	slots := p.slotsFor(request)
	select {
	case slots <- struct{}{}:
		defer func() { <-slots }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if request.ID != "" && takesRequestID(request.Path) {
		query := map[string]string{"requestId": request.ID}
		maps.Copy(query, request.Query)
		request.Query = query
	}
	operation, repeated, err := p.client.call(ctx, p, request)
	if err != nil {
		return nil, err
	}
	operation, err = p.await(ctx, Ref(request.Path), operation)
	if failure := Answered(err); failure != nil && repeated {
		failure.Repeated = true
	}
	return operation, err
}

func (p *computeProtocol) find(ctx context.Context, request Request) (_ object, arrived bool, err error) {
	if request.ID == "" || !takesRequestID(request.Path) {
		return nil, false, nil
	}
	target := Ref(request.Path)
	filter := map[string]string{"filter": fmt.Sprintf("clientOperationId = %q", request.ID)}
	page, _, err := p.client.call(ctx, p, Request{Method: http.MethodGet, Path: operationsIn(target.Project(), target.Zone(), target.Region()), Query: filter})
	if errors.Is(err, ErrForbidden) || errors.Is(err, ErrNotFound) {
		return nil, false, nil
	} else if err != nil {
		return nil, false, unanswered("request "+request.ID, err)
	}
	operations := objectsIn(page["items"])
	for _, operation := range operations { // a repeat may have failed only because the first succeeded
		if _, err = p.await(ctx, target, operation); Answered(err) == nil {
			break
		}
	}
	return nil, len(operations) > 0, err
}

func operationsIn(project, zone, region string) string {
	return scopePath(project, zone, region) + "/operations"
}

func scopePath(project, zone, region string) string {
	scope := "global"
	if zone != "" {
		scope = "zones/" + path.Base(zone)
	} else if region != "" {
		scope = "regions/" + path.Base(region)
	}
	return "projects/" + project + "/" + scope
}

func takesRequestID(requestPath string) bool {
	switch path.Base(requestPath) {
	case "addRule", "patchRule", "removeRule":
		return false
	case "setLabels":
		return Ref(requestPath).part(2) != "global"
	}
	return true
}

func (p *computeProtocol) slotsFor(request Request) chan struct{} {
	collection := Ref(request.Path).part(4)
	if Ref(request.Path).part(2) == "global" {
		collection = Ref(request.Path).part(3)
	}
	kind := request.Method + " " + collection
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.inFlight[kind] == nil {
		p.inFlight[kind] = make(chan struct{}, mostOperations)
	}
	return p.inFlight[kind]
}

func (p *computeProtocol) await(ctx context.Context, target Ref, operation object) (object, error) {
	name := textIn(operation, "name")
	collection := operationsIn(target.Project(), textIn(operation, "zone"), textIn(operation, "region"))
	if operation["status"] != "DONE" {
		waits := p.waits.at(collection)
		waits.awaited.Add(1)
		defer waits.awaited.Add(-1)
		operation = p.watch(ctx, waits, Ref(collection+"/"+name))
	}
	wait := Request{Method: http.MethodPost, Path: collection + "/" + name + "/wait"}
	var polls pause.Poller
	for first := true; operation["status"] != "DONE"; first = false {
		if !first { // wait may return early, even at once
			if err := polls.Pause(ctx); err != nil {
				return nil, err
			}
		}
		var err error
		if operation, _, err = p.client.call(ctx, p, wait); errors.Is(err, ErrNotFound) {
			return nil, &Error{Cause: ErrBusy, Message: "GCP has forgotten operation " + name, Started: true, Repeated: true}
		} else if err != nil {
			return nil, unanswered("operation "+name, err)
		}
	}
	if details, failed := operation["error"].(object); failed {
		return nil, fromOperation(operation, objectsIn(details["errors"]))
	}
	return operation, nil
}

func fromOperation(operation object, details []object) *Error {
	failure := &Error{Started: true, Message: textIn(operation, "httpErrorMessage")}
	var messages []string
	for _, detail := range details {
		messages = append(messages, textIn(detail, "message"))
	}
	if len(details) > 0 {
		failure.Code, failure.Message = textIn(details[0], "code"), strings.Join(messages, " ")
	}
	status, _ := operation["httpErrorStatusCode"].(float64)
	failure.Cause = classify(int(status), failure.Code, failure.Message)
	if failure.Cause == errThrottled || failure.Cause == errUnavailable {
		failure.Cause = ErrBusy // the operation is over, so only a new one can succeed
	}
	return failure
}
