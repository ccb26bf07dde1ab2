// Package sandbox emulates Compute Engine v1, Cloud DNS v1 and part of Cloud Storage v1 over HTTP, and serves the
// resources of Google Cloud's other APIs by their shape, the common ones with their services' conduct.
//
// This package is the server, its faults and its controls. A request is matched to its method by package conform,
// passes faults and limits (api.go), and then runs as one transaction of package core, in the service of its API.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/compute"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/conform"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/dns"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/generic"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/storage"
)

// apis are those that the sandbox serves. Register a new one here.
var apis = []core.API{
	compute.API(),
	dns.API(),
	storage.API(),
	generic.API(), // last, since it serves all others
}

func findAPI(name string) *core.API {
	if i := slices.IndexFunc(apis, func(api core.API) bool { return api.Name == name }); i >= 0 {
		return &apis[i]
	}
	return &apis[len(apis)-1]
}

// Token is the access token that /token issues.
const Token = "sandbox-token"

// A Server is a running sandbox.
type Server struct {
	url      string
	http     *http.Server
	controls *http.ServeMux
	opts     Options
	cloud    *core.Cloud
	faults   faults
	traffic  traffic
	granted  atomic.Pointer[[]string]
	close    func() error
}

// Start serves a sandbox at addr until Close. With no host in addr it binds loopback, and with no port a free one.
// The context bounds only the wait for Options.Dir.
func Start(ctx context.Context, addr string, opts Options) (*Server, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	opts.RateWindow = cmp.Or(opts.RateWindow, time.Minute)
	s := &Server{opts: opts, faults: faults{seed: opts.Seed}, traffic: traffic{started: time.Now(), logging: opts.Dir == ""}}
	s.SetPermissions(opts.Permissions)
	for _, f := range opts.Faults {
		if _, err := s.Inject(f); err != nil {
			return nil, err
		}
	}
	host, port, err := net.SplitHostPort(cmp.Or(addr, ":0"))
	if err != nil {
		return nil, fmt.Errorf("listen on %q: write HOST:PORT or :PORT", addr)
	}
	if s.cloud, err = core.Open(ctx, opts.cloudConfig(), apis); err != nil {
		return nil, fmt.Errorf("open the sandbox in %s: %w", opts.Dir, err)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if err != nil {
		return nil, errors.Join(err, s.cloud.Close())
	}
	s.url = "http://" + listener.Addr().String()
	s.controls = s.controlRoutes()
	var handler http.Handler = http.HandlerFunc(s.route)
	if opts.Wrap != nil {
		handler = opts.Wrap(handler)
	}
	s.http = &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	s.close = sync.OnceValue(func() error {
		err := errors.Join(s.http.Close(), s.cloud.Close())
		for _, in := range s.faults.list() {
			in.Drop()
		}
		return err
	})
	go s.http.Serve(listener) //nolint:errcheck // It always fails, with ErrServerClosed after Close.
	return s, nil
}

// URL is the server's root, such as http://127.0.0.1:4000.
func (s *Server) URL() string { return s.url }

// Close stops the server and unlocks Options.Dir. Unfinished operations go on when that is next opened.
func (s *Server) Close() error { return s.close() }

func (s *Server) route(w http.ResponseWriter, r *http.Request) {
	switch first, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/"); {
	case r.Method == http.MethodConnect || r.URL.IsAbs() && "http://"+r.URL.Host != s.url:
		// Clients are told to use the sandbox as their proxy, so that nothing they send leaves the machine.
		writeError(w, core.Errorf(http.StatusForbidden, "forbidden", "The sandbox forwards nothing."))
	case conform.API(r.URL.Path) != "" && !strings.HasSuffix(r.URL.Path, ":generateAccessToken"), first == "upload", first == "download":
		s.makeStandIns(r)
		s.serveAPI(w, r)
	default:
		s.controls.ServeHTTP(w, r)
	}
}
