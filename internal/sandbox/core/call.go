package core

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/conform"
)

// MaxBody is the largest JSON body that a request may have.
const MaxBody = 8 << 20

// A Call is one API request on its way through the sandbox.
type Call struct {
	Method          *apispec.Method
	Params          map[string]string // from the path
	Query           url.Values
	Header          http.Header
	Host            string // set for a request that opens a resumable upload
	Beta            bool   // it came by the API's beta path
	Mutation        bool
	Raw             []byte
	Body            Object        // Raw, once Run has checked it
	Content         *Content      // an upload's data
	Latency         time.Duration // how long the change takes
	InjectedFailure *Error        // what a fault makes the operation fail with
	Synchronous     bool          // set by a service if there is no operation, so that the answer itself takes the latency
	Granted         []string      // the caller's permissions; nil stands for all

	cloud   *Cloud
	service Service
}

// NewCall starts a call for a request that matches the method. Receive and Run follow.
func (c *Cloud) NewCall(r *http.Request, method *apispec.Method, params map[string]string) *Call {
	service, query := c.Service(method.API()), r.URL.Query()
	if conform.IsProto(method.API()) {
		query = conform.ProtoQuery(query)
	}
	return &Call{
		Method: method, Params: params, Query: query, Header: r.Header, Latency: c.Config.Latency,
		Beta:     strings.HasPrefix(r.URL.Path, "/"+method.API()+"/beta/"),
		Mutation: r.Method != http.MethodGet && service.Mutates(method), cloud: c, service: service,
	}
}

// Project gives the project that the call's path names, if any.
func (c *Call) Project() string {
	return cmp.Or(c.Params["project"], c.Params["projectsId"], c.Params["projectId"])
}

// Receive reads the whole request, so that a held one can be applied after its client has gone.
func (c *Call) Receive(w http.ResponseWriter, r *http.Request) (err error) {
	if strings.HasPrefix(r.URL.Path, "/upload/") {
		return c.readUpload(r)
	}
	if c.Raw, err = io.ReadAll(http.MaxBytesReader(w, r.Body, MaxBody)); err != nil {
		return BadRequest("badRequest", "The request's body is cut short or too large: %v", err)
	}
	return nil
}

// Run checks the call and has its service answer it, in one transaction.
func (c *Call) Run(ctx context.Context) (result any, err error) {
	if err := c.parse(); err != nil {
		return nil, err
	}
	denial := c.authorize()
	if operation := c.service.WaitsFor(c); operation != "" && denial == nil {
		c.cloud.await(ctx, operation)
	}
	// A project is created even if the request that names it fails.
	var refusal error
	err = c.cloud.Transact(func() error {
		c.cloud.sweep()
		for _, api := range c.cloud.apis {
			if api.Admit == nil {
				continue
			}
			if refusal = api.Admit(c.cloud, c); refusal != nil {
				return nil
			}
		}
		return c.cloud.EnsureProject(cmp.Or(c.Params["project"], c.Query.Get("project")))
	})
	if err := cmp.Or(err, refusal, denial); err != nil {
		return nil, err
	}
	if c.Method.Verb() == "testIamPermissions" {
		return c.testPermissions()
	}
	err = c.cloud.Transact(func() (err error) {
		result, err = c.service.Serve(c)
		return err
	})
	if _, isRaw := result.(RawReply); err != nil || isRaw || c.Query.Get("fields") == "" {
		return result, err
	}
	return selectFields(Decode(Encode(result)), c.Query.Get("fields")), nil
}

// parse checks the query and the body against the discovery documents.
func (c *Call) parse() (err error) {
	c.Body = Object{}
	if len(c.Raw) > 0 && c.Method.Request != "" {
		if c.Body, err = ParseObject(c.Raw); err != nil {
			return BadRequest("parseError", "Invalid JSON payload received. %v", err)
		}
	}
	c.cloud.mu.Lock()
	dropUnknown, refuseUnknown := c.cloud.behaviors[DropUnknownFields], c.cloud.behaviors[RefuseUnknownFields]
	c.cloud.mu.Unlock()
	proto := conform.IsProto(c.Method.API())
	if proto {
		dropUnknown, refuseUnknown = false, true
	}
	for _, p := range conform.Query(c.Method, c.Query) {
		// The documents of such APIs call parameters required that the path has made needless.
		if p.Kind != conform.Unknown && (p.Kind != conform.Missing || !proto) {
			return BadRequest("invalid", "Invalid value for parameter '%s': '%v'. It %s.", p.Path, p.Value, p.Kind)
		}
	}
	if c.Method.Request == "" {
		return nil
	}
	problems := conform.Body(c.Method.Request, c.Body, func(p conform.Problem) bool {
		ignored := p.Kind == conform.BadEnum && (p.Value == "" || c.service.IgnoresBadEnum(p.Path))
		return ignored || p.Kind == conform.OutputOnly || p.Kind == conform.Unknown && dropUnknown
	})
	for _, p := range problems {
		switch {
		case p.Kind == conform.BadEnum:
			return Invalid(p.Path, p.Value, "It "+string(p.Kind)+".")
		case p.Kind == conform.BadType, p.Kind == conform.Unknown && refuseUnknown:
			return BadRequest("invalid", "Invalid JSON payload received. The field 'resource.%s' %s.", p.Path, p.Kind)
		}
	}
	return nil
}
