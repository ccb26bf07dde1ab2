package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/conform"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func (s *Server) serveAPI(w http.ResponseWriter, r *http.Request) {
	entry := Request{Method: r.Method, Path: r.URL.Path, Query: r.URL.Query()}
	lookup := r.Method
	if entry.Query.Has("upload_id") {
		lookup = http.MethodPost // The chunks of an upload may be PUT.
	}
	method, params := conform.Match(lookup, asV1(r.URL))
	refuse := func(logged *Request, err error, fault FaultKind) {
		reply := errorReply(conform.API(r.URL.Path), core.AsError(err))
		s.traffic.answered(logged, reply.Status, fault)
		reply.Write(w)
	}
	if method == nil {
		refuse(s.traffic.arrived(entry), unknownPath(r), "")
		return
	}
	c, service := s.cloud.NewCall(r, method, params), s.cloud.Service(method.API())
	err := c.Receive(w, r)
	if granted := s.granted.Load(); granted != nil {
		c.Granted = *granted
	}
	entry.Call, entry.Mutation = method.ID, c.Mutation
	if s.opts.Dir == "" && json.Valid(c.Raw) {
		entry.Body = service.Redact(c)
	}
	logged := s.traffic.arrived(entry)
	if err == nil {
		err = s.checkAccess(c)
	}
	if err != nil {
		refuse(logged, err, "")
		return
	}

	fault := s.faults.choose(entry, func(k FaultKind) *core.Error { return service.OperationFailure(c, string(k)) })
	result, err := fault.apply(c, entry, func() (any, error) { return c.Run(r.Context()) })
	if c.Synchronous && err == nil {
		sleep(r.Context(), c.Latency)
	}
	switch {
	case errors.Is(err, errNoAnswer):
		s.traffic.answered(logged, 0, fault.kind)
		panic(http.ErrAbortHandler)
	case err != nil:
		refuse(logged, err, fault.kind)
	default:
		reply, isRaw := result.(core.RawReply)
		if !isRaw {
			reply = core.JSONReply(http.StatusOK, result)
		}
		s.traffic.answered(logged, reply.Status, fault.kind)
		reply.Write(w)
	}
}

// asV1 has compute/beta served as v1, which is all that most of its clients need. Answers hold v1's links.
// Likewise Cloud SQL's v1beta4, which gcloud and Terraform call.
func asV1(u *url.URL) *url.URL {
	if rest, ok := strings.CutPrefix(u.Path, "/compute/beta/"); ok {
		return &url.URL{Path: "/compute/v1/" + rest}
	}
	if rest, ok := strings.CutPrefix(u.Path, "/sqladmin/sql/v1beta4/"); ok {
		return &url.URL{Path: "/sqladmin/v1/" + rest}
	}
	return u
}

func unknownPath(r *http.Request) error {
	if parts := strings.Split(r.URL.Path, "/"); len(parts) > 2 && (strings.Contains(parts[2], "beta") || strings.Contains(parts[2], "alpha")) {
		return core.Unimplemented(parts[1] + "/" + parts[2] + " beyond what v1 has")
	}
	return core.Errorf(http.StatusNotFound, "notFound", "The API has no method at %s %s.", r.Method, r.URL.Path)
}

func (s *Server) checkAccess(c *core.Call) error {
	if s.opts.RequireToken && c.Header.Get("Authorization") != "Bearer "+Token {
		return unauthenticated()
	}
	if s.opts.RateLimit == 0 || findAPI(c.Method.API()).NoRateLimit {
		return nil
	}
	group := "Read"
	if c.Mutation {
		group = "Write"
	}
	if s.traffic.countInWindow(c.Method.API()+group+c.Project(), s.opts.RateWindow) <= s.opts.RateLimit {
		return nil
	}
	return core.RateLimited("RATE_LIMIT_EXCEEDED", "Quota exceeded for quota metric '%s requests' and limit '%[1]s requests per minute' of service '%s.googleapis.com' for consumer 'project:%s'.",
		group, c.Method.API(), c.Project())
}

func unauthenticated() *core.Error {
	return core.Errorf(http.StatusUnauthorized, "authError", "Request had invalid authentication credentials.")
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}

func errorReply(api string, e *core.Error) core.RawReply {
	if api != "" && conform.IsProto(api) {
		return e.ProtoReply()
	}
	return core.JSONReply(e.Status, e.Body())
}

func writeError(w http.ResponseWriter, err error) { errorReply("", core.AsError(err)).Write(w) }
