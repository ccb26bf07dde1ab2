// Package generic serves any collection that has create, get and delete, from its shape in the discovery documents and
// the conventions that Google's APIs share. It knows nothing of what a service does with its resources.
package generic

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/conform"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// API describes every API that has no service of its own.
func API() core.API {
	return core.API{Name: core.OtherAPIs, Prefixes: []string{keyPrefix}, New: func(c *core.Cloud) core.Service { return service{Cloud: c} }}
}

// KeepFailedCreates leaves the object behind when the operation of its create fails.
const KeepFailedCreates core.Behavior = "keep-failed-creates"

// The prefixes of paths and index keys. Journals hold them, so they cannot change.
const (
	keyPrefix   = "api/"
	keyBelow    = "below:"
	keyChanging = "changing:"
)

type object = core.Object

type service struct {
	core.Defaults
	*core.Cloud
}

// A call is a request to a collection.
type call struct {
	service
	*core.Call
	*collection
}

func (s service) Serve(c *core.Call) (any, error) { return Serve(s.Cloud, c) }

// Serve answers a call. A service with code of its own can pass on those for its other collections.
func Serve(cloud *core.Cloud, request *core.Call) (any, error) {
	s, m := service{Cloud: cloud}, request.Method
	if readsOperation(m) {
		return s.getOperation(request)
	}
	c := &call{s, request, collectionOf(m)}
	switch {
	case c.collection == nil:
		return nil, core.Unimplemented(m.ID)
	case m.Verb() == "list":
		return c.list()
	case m.Verb() == "get":
		r := c.find(c.target())
		if r == nil || c.Hidden(r) {
			return nil, notFound(c.target())
		}
		return c.show(r, c.schema), nil
	}
	return c.mutate()
}

// View gives an object a kind, by which those who list the whole cloud tell objects apart.
func (s service) View(r *core.Resource) any {
	origin := core.Decode(r.Data)
	body := s.show(r, origin.Str("schema"))
	if !strings.Contains(body.Str("kind"), "#") {
		body["kind"] = origin["kind"]
	}
	return body
}

// show gives an object as one version of its API sees it now.
func (s service) show(r *core.Resource, schema string) object {
	body := r.Object()
	conform.Body(schema, body, func(p conform.Problem) bool {
		return p.Kind == conform.Unknown || p.Kind == conform.BadType || p.Kind == conform.BadEnum
	})
	if op := s.running(r.Path); op != nil {
		setState(schema, body, op.Work.Verb)
		if apispec.Fields(schema)["reconciling"].Type == "boolean" {
			body["reconciling"] = true
		}
	}
	return body
}

// readingVerbs start the names of methods that change nothing, though some are sent by POST.
var readingVerbs = []string{"get", "list", "search", "lookup", "fetch", "query", "test", "wait", "batchGet"}

func (service) Mutates(m *apispec.Method) bool {
	return !slices.ContainsFunc(readingVerbs, func(verb string) bool { return strings.HasPrefix(m.Verb(), verb) })
}

func (service) OperationFailure(c *core.Call, fault string) *core.Error {
	switch k := collectionOf(c.Method); {
	case k == nil || c.Method != k.create:
		return nil
	case fault == core.QuotaFault:
		return core.Errorf(http.StatusTooManyRequests, "quotaExceeded", "Quota exceeded for %s in project '%s'.", c.Method.Resource(), c.Project())
	case isOperation(c.Method.Response):
		return core.Errorf(http.StatusTooManyRequests, "resourceExhausted", "The location does not have enough resources available to fulfill the request.")
	}
	return nil
}

func notFound(key string) error { return core.NotFound(nameOf(key)) }

func invalid(format string, args ...any) error { return core.BadRequest("invalid", format, args...) }

func failedPrecondition(format string, args ...any) *core.Error {
	return core.BadRequest("failedPrecondition", format, args...)
}

// Busy is the refusal of a change to a resource that an operation is changing.
func Busy(api, name string) *core.Error {
	return core.Errorf(cmp.Or(quirks[api].busyStatus, http.StatusConflict), cmp.Or(quirks[api].busyReason, "aborted"),
		"Another operation is in progress on '%s'.", name)
}
