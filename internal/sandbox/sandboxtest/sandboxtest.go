// Package sandboxtest starts sandboxes for tests, and fails a test on traffic that Google's discovery documents forbid.
package sandboxtest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/conform"
)

// A Reporter is told of each violation. A *testing.T is one.
type Reporter interface {
	Errorf(format string, args ...any)
}

// Start runs a sandbox behind Judge until the test ends. Fields named in tolerate are not checked.
func Start(t testing.TB, opts sandbox.Options, tolerate ...string) *sandbox.Server {
	t.Helper()
	wrap := opts.Wrap
	opts.Wrap = func(next http.Handler) http.Handler {
		if wrap != nil {
			next = wrap(next)
		}
		return Judge(t, next, tolerate...)
	}
	server, err := sandbox.Start(t.Context(), "", opts)
	if err != nil {
		t.Fatalf("start the sandbox: %v", err)
	}
	t.Cleanup(func() {
		if err := server.Close(); err != nil {
			t.Errorf("close the sandbox: %v", err)
		}
	})
	return server
}

// Judge reports each API request with an unknown path, parameter, field or enum value, or a value of the wrong type,
// and each insert or create that sets an output-only field. An update may carry those, since it sends back what was read.
func Judge(report Reporter, next http.Handler, tolerate ...string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		api, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		if (conform.API(r.URL.Path) != "" || api == "upload" || api == "download") && !r.URL.Query().Has("upload_id") {
			for _, violation := range judge(r, api != "upload", tolerate) {
				report.Errorf("%s %s breaks the discovery documents: %s", r.Method, r.URL.Path, violation)
			}
		}
		next.ServeHTTP(w, r)
	})
}

func judge(r *http.Request, hasJSONBody bool, tolerate []string) (violations []string) {
	method, _ := conform.Match(r.Method, r.URL)
	if method == nil {
		return []string{"there is no such method"}
	}
	problems := conform.Query(method, r.URL.Query())
	if hasJSONBody {
		data, err := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(data))
		if err == nil && len(bytes.TrimSpace(data)) > 0 { // A client that was killed may have sent half.
			var body map[string]any
			decoder := json.NewDecoder(bytes.NewReader(data))
			decoder.UseNumber()
			switch {
			case decoder.Decode(&body) != nil:
				return []string{"the body is not a JSON object"}
			case method.Request != "":
				problems = append(problems, conform.Body(method.Request, body, nil)...)
			case len(body) > 0:
				return []string{"the method takes no body"}
			}
		}
	}
	for _, p := range problems {
		field := p.Path[strings.LastIndex(p.Path, ".")+1:]
		creates := method.Verb() == "insert" || method.Verb() == "create" && conform.IsProto(method.API())
		echoed := p.Kind == conform.OutputOnly && (!creates || field == "kind")
		// The methods' descriptions recommend returnPartialSuccess, though the document no longer lists it.
		if !echoed && field != "returnPartialSuccess" && !slices.Contains(tolerate, field) {
			violations = append(violations, p.String())
		}
	}
	return violations
}
