package sandbox

import (
	"bytes"
	"io"
	"net/http"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/rehearsal"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/compute"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/dns"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/generic"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/storage"
)

// makeStandIns makes up what a request needs, if it asks for that. What cannot be made up, the request reports as missing.
func (s *Server) makeStandIns(r *http.Request) {
	header := r.Header.Get(rehearsal.StandInHeader)
	if header == "" {
		return
	}
	hint, path := rehearsal.ParseHint(header), r.URL.RequestURI()
	if r.Method == http.MethodGet {
		if m, _ := Match(r.Method, path); m != nil && m.Verb() == "list" && hint.Ref != "" { // It is looked for among its siblings.
			path = r.URL.EscapedPath() + "/" + hint.Ref[strings.LastIndex(hint.Ref, "/")+1:]
		}
		_ = s.StandIn(path, hint)
		return
	}
	references := References(path, PeekBody(r))
	for _, reference := range references {
		hint.Related = append(hint.Related, strings.TrimPrefix(reference, "/compute/v1/"))
	}
	for _, reference := range references {
		_ = s.StandIn(reference, hint)
	}
}

// PeekBody gives a request's JSON, or nil, and leaves the body to be read again.
func PeekBody(r *http.Request) map[string]any {
	start, _ := io.ReadAll(io.LimitReader(r.Body, core.MaxBody)) // Whoever reads on meets the same error.
	r.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(start), r.Body), r.Body}
	body, _ := core.ParseObject(start)
	return body
}

// StandIn makes up the object at a path, and those that hold it, where they are missing.
func (s *Server) StandIn(path string, hint rehearsal.Hint) error {
	_, query, _ := strings.Cut(path, "?")
	for _, object := range ObjectsAlong(path) {
		err := s.within(http.MethodGet, object+"?"+query, func(get *core.Call) error {
			switch get.Method.API() {
			case "compute":
				return compute.StandIn(s.cloud, get, hint)
			case "dns":
				return dns.StandIn(s.cloud, get, hint)
			case "storage":
				return storage.StandIn(s.cloud, get, hint)
			}
			return generic.StandIn(s.cloud, get, hint)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// StandIns names the resources that were made up and still exist.
func (s *Server) StandIns() []string { return s.cloud.StandIns() }

// within runs f in a transaction, with the call that a request for the path would be.
func (s *Server) within(httpMethod, path string, f func(*core.Call) error) error {
	r, err := http.NewRequest(httpMethod, path, nil)
	if err != nil {
		return err
	}
	method, params := Match(httpMethod, path)
	if method == nil {
		return unknownPath(r)
	}
	c := s.cloud.NewCall(r, method, params)
	return s.cloud.Transact(func() error {
		_ = generic.API().Admit(s.cloud, c) // This puts a project's id for its number. Its refusals are for clients.
		return f(c)
	})
}
