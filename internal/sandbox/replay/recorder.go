package replay

import (
	"bytes"
	"cmp"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/conform"
)

// A Recorder takes requests at the sandbox's paths, passes them on to Google's APIs, and keeps the exchanges.
// It keeps no header, no object's content, and no list, which would show what else the project holds.
type Recorder struct {
	// Project is the id to hide.
	Project string
	// Upstream, if set, is a root that has the sandbox's paths, to use in place of Google's hosts.
	Upstream string

	mu        sync.Mutex
	exchanges []Exchange
	tokens    []string
}

// Endpoints gives the variables that send a client's calls to a recorder at a URL. Signing in is not among them.
func Endpoints(root string) []string {
	return slices.DeleteFunc(sandbox.Environment(root), func(variable string) bool {
		return !strings.Contains(variable, "_ENDPOINT") || strings.Contains(variable, "/iamcredentials/") || strings.Contains(variable, "/sts/")
	})
}

// googleURL gives where Google serves a method that was called at the sandbox's path.
func googleURL(m *apispec.Method, u *url.URL) *url.URL {
	served := *u
	served.Scheme, served.Host = "https", m.Document.Host()
	if prefix := "/" + m.API(); !strings.HasPrefix("/"+m.Path, prefix+"/") {
		served.Path, served.RawPath = strings.TrimPrefix(u.Path, prefix), strings.TrimPrefix(u.RawPath, prefix)
	}
	return &served
}

func (r *Recorder) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	m, _ := conform.Match(request.Method, request.URL)
	sent, err := io.ReadAll(request.Body)
	if m == nil || err != nil {
		http.Error(w, "the recorder passes on only whole calls of Google's APIs", http.StatusBadRequest)
		return
	}
	request.Body = io.NopCloser(bytes.NewReader(sent))
	var e Exchange
	target := googleURL(m, request.URL)
	e.Request.Method, e.Request.URL, e.Request.Body = request.Method, target.String(), describedPart(request.Header, sent)
	if r.Upstream != "" {
		if target, err = url.Parse(r.Upstream + request.URL.RequestURI()); err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
	}
	(&httputil.ReverseProxy{
		Rewrite: func(p *httputil.ProxyRequest) {
			p.Out.URL, p.Out.Host = target, ""
			p.Out.Header.Del("Accept-Encoding") // so that the transport unpacks the answer
		},
		ModifyResponse: func(response *http.Response) error {
			defer response.Body.Close()
			answer, err := io.ReadAll(response.Body)
			response.Body = io.NopCloser(bytes.NewReader(answer))
			e.Response.Code, e.Response.Body = response.StatusCode, string(answer)
			if err == nil && m.Verb() != "list" && m.Verb() != "aggregatedList" && request.URL.Query().Get("alt") != "media" {
				r.keep(e, strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer "))
			}
			return err
		},
	}).ServeHTTP(w, request)
}

// describedPart gives a request's body, or of an upload only the part that describes the object.
func describedPart(header http.Header, body []byte) string {
	mediaType, params, _ := mime.ParseMediaType(header.Get("Content-Type"))
	if cmp.Or(mediaType, "application/json") == "application/json" {
		return string(body)
	}
	first, err := multipart.NewReader(bytes.NewReader(body), params["boundary"]).NextPart()
	if err != nil {
		return ""
	}
	described, _ := io.ReadAll(first) // what is cut short is not JSON, and is dropped
	return string(described)
}

func (r *Recorder) keep(e Exchange, token string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.exchanges = append(r.exchanges, e); token != "" && !slices.Contains(r.tokens, token) {
		r.tokens = append(r.tokens, token)
	}
}

// Save writes the exchanges so far, without their secrets, as a cassette for [Read]. With none, it writes nothing.
func (r *Recorder) Save(path string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.exchanges) == 0 {
		return nil
	}
	text, err := yaml.Marshal(struct{ Interactions []Exchange }{scrub(r.exchanges, r.Project, r.tokens)})
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}
