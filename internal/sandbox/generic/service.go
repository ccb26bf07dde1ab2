// Package generic serves any collection that has create, get and delete, from its shape in the discovery documents and
// the conventions that Google's APIs share. What a service does beyond that is its conduct (conduct.go), in a file of its own.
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
	return core.API{
		Name: core.OtherAPIs, Prefixes: []string{keyPrefix}, Admit: admit,
		New: func(c *core.Cloud) core.Service { return service{Cloud: c} },
	}
}

// The behaviors of these APIs. docs/sandbox.md describes each.
const (
	KeepFailedCreates  core.Behavior = "keep-failed-creates"
	SlowAccounts       core.Behavior = "slow-accounts"
	DisabledAPIs       core.Behavior = "disabled-apis"
	LingeringProducers core.Behavior = "lingering-producers"
)

// The prefixes of paths and index keys. Journals hold them, so they cannot change.
const (
	keyPrefix   = "api/"
	keyBelow    = "below:"
	keyChanging = "changing:"
	keyLocked   = "locked:"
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
	uses          []string // Compute's resources that a new object keeps from being deleted
	named         string   // the target's key, if the path does not tell it
	operationType string   // if the verb does not tell it
}

func (s service) Serve(c *core.Call) (any, error) { return Serve(s.Cloud, c) }

// Serve answers a call. A service with code of its own can pass on those for its other collections.
func Serve(cloud *core.Cloud, request *core.Call) (any, error) {
	s, m := service{Cloud: cloud}, request.Method
	if readsOperation(m) {
		return s.getOperation(request)
	}
	c, serve := &call{service: s, Call: request, collection: collectionOf(m)}, customMethod(m)
	if serve != nil {
		c.collection = collectionAt(m.Document, m.Resource())
	}
	if c.collection == nil {
		return nil, core.Unimplemented(m.ID)
	}
	if check := c.conduct().admit; check != nil {
		if err := check(c); err != nil {
			return nil, err
		}
	}
	switch {
	case serve != nil:
		return serve(c)
	case m.Verb() == "list":
		return c.list()
	case m.Verb() == "get":
		return c.get()
	}
	return c.mutate()
}

func (c *call) get() (any, error) {
	r, err := c.existing()
	if err != nil {
		return nil, err
	} else if c.Hidden(r) {
		return nil, c.missing(r.Path)
	}
	return c.show(r, c.schema), nil
}

// existing gives the object that the call names.
func (c *call) existing() (*core.Resource, error) {
	if r := c.find(c.target()); r != nil {
		return r, nil
	}
	return nil, c.missing(c.target())
}

// Redact hides passwords and secret payloads.
func (service) Redact(c *core.Call) []byte {
	fields := quirks[c.Method.API()].secrets
	body, err := core.ParseObject(c.Raw)
	if fields == nil || err != nil {
		return c.Raw
	}
	for _, field := range fields {
		body.Rewrite(field, func(string) string { return "REDACTED" })
	}
	return core.Encode(body)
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
	if view := conducts[schema].view; view != nil {
		view(s, r.Path, body)
		body = core.Decode(core.Encode(body)) // Package conform knows only JSON's own types.
	}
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
