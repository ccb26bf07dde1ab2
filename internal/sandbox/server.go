// Package sandbox emulates Compute Engine v1, Cloud DNS v1 and part of Cloud Storage v1 over HTTP.
//
// A request is matched to its method by package discovery, passes faults and limits (api.go), and then runs as one
// transaction on the store (cloud.go). Compute's resources share one lifecycle (lifecycle.go, operations.go) that a
// table of kinds drives (kinds.go).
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
	"strings"
	"sync"
	"time"
)

// Token is the access token that /token issues.
const Token = "sandbox-token"

// A Server is a running sandbox.
type Server struct {
	url      string
	http     *http.Server
	controls *http.ServeMux
	cloud    *cloud
	faults   faults
	traffic  traffic
	uploads  uploads
	close    func() error
}

// Start serves a sandbox at addr until Close. With no host in addr it binds loopback, and with no port a free one.
// The context bounds only the wait for Options.Dir.
func Start(ctx context.Context, addr string, opts Options) (*Server, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	opts.MaxOperations = cmp.Or(opts.MaxOperations, defaultMaxOperations)
	opts.OperationTTL = cmp.Or(opts.OperationTTL, defaultOperationTTL)
	opts.RateWindow = cmp.Or(opts.RateWindow, time.Minute)
	s := &Server{uploads: uploads{}, faults: faults{seed: opts.Seed}, traffic: traffic{started: time.Now(), logging: opts.Dir == ""}}
	for _, f := range opts.Faults {
		if _, err := s.Inject(f); err != nil {
			return nil, err
		}
	}
	host, port, err := net.SplitHostPort(cmp.Or(addr, ":0"))
	if err != nil {
		return nil, fmt.Errorf("listen on %q: write HOST:PORT or :PORT", addr)
	}
	if s.cloud, err = openCloud(ctx, opts); err != nil {
		return nil, fmt.Errorf("open the sandbox in %s: %w", opts.Dir, err)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if err != nil {
		return nil, errors.Join(err, s.cloud.close())
	}
	s.url = "http://" + listener.Addr().String()
	s.controls = s.controlRoutes()
	var handler http.Handler = http.HandlerFunc(s.route)
	if opts.Wrap != nil {
		handler = opts.Wrap(handler)
	}
	s.http = &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	s.close = sync.OnceValue(func() error {
		err := errors.Join(s.http.Close(), s.cloud.close())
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
		writeError(w, refusal(http.StatusForbidden, "forbidden", "The sandbox forwards nothing."))
	case first == "compute", first == "dns", first == "storage", first == "upload", first == "download":
		s.serveAPI(w, r)
	default:
		s.controls.ServeHTTP(w, r)
	}
}

// Environment gives the variables, as KEY=VALUE, that point gcloud and Terraform's Google provider at a sandbox.
func Environment(url string) []string {
	url = strings.TrimSuffix(url, "/")
	_, host, _ := strings.Cut(url, "://")
	env := []string{
		"CLOUDSDK_AUTH_ACCESS_TOKEN=" + Token,
		"CLOUDSDK_CORE_CHECK_GCE_METADATA=false",
		"CLOUDSDK_CORE_DISABLE_USAGE_REPORTING=true",
		"CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK=true",
		"GOOGLE_OAUTH_ACCESS_TOKEN=" + Token,
		"GCE_METADATA_HOST=" + host,
		"GCE_METADATA_ROOT=" + host,
		"GCE_METADATA_IP=" + host,
	}
	for _, api := range []string{"COMPUTE", "DNS", "STORAGE"} {
		endpoint := url + "/" + strings.ToLower(api) + "/v1/"
		env = append(env, "CLOUDSDK_API_ENDPOINT_OVERRIDES_"+api+"="+endpoint, "GOOGLE_"+api+"_CUSTOM_ENDPOINT="+endpoint)
	}
	return env
}
