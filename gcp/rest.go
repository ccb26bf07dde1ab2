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

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/observe"
	"github.com/gcp-provision/gcp-provision/internal/pause"
)

// restProtocol is that of all other APIs. A request itself says whether it becomes an operation, and may be repeated.
type restProtocol struct{ client *Client }

func (restProtocol) repeatable(r Request) bool               { return !r.Once }
func (restProtocol) items(list string, page object) []object { return itemsOf(list, page) }

// itemsOf finds the objects in a page, whose field is mostly named as their collection.
func itemsOf(list string, page object) []object {
	list, _, _ = strings.Cut(list, "?")
	for _, name := range append([]string{path.Base(list), "items"}, slices.Sorted(maps.Keys(page))...) {
		if items := objectsIn(page[name]); len(items) > 0 && name != "warnings" {
			return items
		}
	}
	return nil
}

// regionalHosts are those of the APIs that serve a location only there, as the Terraform provider has them.
var regionalHosts = map[string]string{
	"aiplatform": "%s-aiplatform", "assuredworkloads": "%s-assuredworkloads", "dialogflow": "%s-dialogflow",
	"discoveryengine": "%s-discoveryengine", "documentai": "%s-documentai",
	"parametermanager": "parametermanager.%s.rep", "secretmanager": "secretmanager.%s.rep",
}

var locationInPath = lazy.Compile(`/locations/([a-z0-9-]+)/`)

func (p restProtocol) url(path string) (*url.URL, error) {
	host, rest := Ref(path).cutHost()
	service := strings.TrimSuffix(host, ".googleapis.com")
	api := strings.Replace(service, "translation", "translate", 1)
	if len(apispec.Versions(api)) == 0 {
		return nil, fmt.Errorf("%s is not an API that this release speaks", host)
	}
	root, err := p.client.access.override(api)
	switch match := locationInPath.FindStringSubmatch(rest); {
	case p.client.access.Rehearsal:
		root = strings.TrimRight(p.client.access.SandboxURL, "/") + "/" + api
	case err != nil:
		return nil, err
	case root != "" && api == "sqladmin": // Terraform's ends in sql/v1beta4, and only that version's paths start so
		root = strings.TrimSuffix(root, "/sql")
	case root != "":
	case match != nil && match[1] != "global" && regionalHosts[api] != "":
		root = "https://" + fmt.Sprintf(regionalHosts[api], match[1]) + ".googleapis.com"
	default:
		root = "https://" + service + ".googleapis.com"
	}
	if strings.HasPrefix(strings.TrimPrefix(rest, "upload/"), api+"/") { // as in storage/v1/b
		root = strings.TrimSuffix(root, "/"+api)
	}
	return url.Parse(root + "/" + rest)
}

func (p restProtocol) send(ctx context.Context, request Request) (object, error) {
	if request.SendsID {
		query := map[string]string{"requestId": request.ID}
		maps.Copy(query, request.Query)
		request.Query = query
	}
	reply, repeated, err := p.client.call(ctx, p, request)
	if request.Once && repeated && Answered(err) == nil && err != nil && ctx.Err() == nil {
		return nil, &Error{Cause: ErrBusy, Message: "the request got no clear answer: " + err.Error(), Repeated: true}
	}
	if err != nil || request.Poll == "" {
		return reply, err
	}
	request.Operation = textIn(reply, "name")
	if started := observe.From(ctx).Started; started != nil && !isDone(reply) {
		if err := started(request.Operation); err != nil {
			return nil, err
		}
	}
	reply, err = p.await(ctx, request, reply)
	if failure := Answered(err); failure != nil && repeated {
		failure.Repeated = true
	}
	return reply, err
}

func (p restProtocol) find(ctx context.Context, request Request) (object, bool, error) {
	if request.Operation == "" {
		return nil, false, nil
	}
	operation, _, err := p.client.call(ctx, p, Request{Method: http.MethodGet, Path: request.Poll + request.Operation})
	if errors.Is(err, ErrNotFound) {
		return nil, false, nil
	} else if err != nil {
		return nil, false, unanswered("operation "+request.Operation, err)
	}
	operation, err = p.await(ctx, request, operation)
	return operation, true, err
}

// isDone reads a google.longrunning operation, or one of GKE, Cloud SQL or Deployment Manager.
func isDone(operation object) bool { return operation["done"] == true || operation["status"] == "DONE" }

func (p restProtocol) await(ctx context.Context, request Request, operation object) (_ object, err error) {
	for polls := new(pause.Poller); !isDone(operation); {
		if err := polls.Pause(ctx); err != nil {
			return nil, err
		}
		if operation, _, err = p.client.call(ctx, p, Request{Method: http.MethodGet, Path: request.Poll + request.Operation}); errors.Is(err, ErrNotFound) {
			return nil, &Error{Cause: ErrBusy, Message: "GCP has forgotten operation " + request.Operation, Started: true, Repeated: true}
		} else if err != nil {
			return nil, unanswered("operation "+request.Operation, err)
		}
	}
	switch failure, _ := operation["error"].(object); {
	case failure["errors"] != nil:
		return nil, fromOperation(operation, objectsIn(failure["errors"]))
	case len(failure) > 0:
		return nil, fromStatus(failure)
	}
	return operation, nil
}
