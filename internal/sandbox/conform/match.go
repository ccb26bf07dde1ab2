package conform

import (
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
)

type route struct {
	next    map[string]*route // by path segment; the wildcard stands for a parameter
	methods map[string]*apispec.Method
}

const wildcard = "{}"

// routes reads an API's documents only when it is first called.
var routes = sync.OnceValue(func() map[string]func() *route {
	byAPI := map[string]func() *route{}
	for _, d := range apispec.Documents() {
		byAPI[d.API] = sync.OnceValue(func() *route {
			root := &route{}
			for _, version := range apispec.Versions(d.API) {
				for _, m := range version.Methods() {
					root.add(m)
				}
			}
			return root
		})
	}
	return byAPI
})

func (r *route) add(m *apispec.Method) {
	for _, segment := range splitPath(Path(m)) {
		if strings.HasPrefix(segment, "{") && strings.HasSuffix(segment, "}") {
			segment = wildcard
		}
		if r.next == nil {
			r.next = map[string]*route{}
		}
		if r.next[segment] == nil {
			r.next[segment] = &route{}
		}
		r = r.next[segment]
	}
	if r.methods == nil {
		r.methods = map[string]*apispec.Method{}
	}
	r.methods[m.HTTPMethod] = m
}

func (r *route) find(httpMethod string, segments []string) *apispec.Method {
	switch {
	case r == nil:
		return nil
	case len(segments) == 0:
		return r.methods[httpMethod]
	case segments[0] == "":
		return nil
	}
	if m := r.next[segments[0]].find(httpMethod, segments[1:]); m != nil || segments[0][0] == ':' {
		return m
	}
	return r.next[wildcard].find(httpMethod, segments[1:])
}

// Match finds the method that a request calls, and the values of its path parameters. The method is nil if there is none.
func Match(httpMethod string, u *url.URL) (*apispec.Method, map[string]string) {
	path := strings.TrimPrefix(strings.TrimPrefix(u.EscapedPath(), "/"), "download/")
	api := API(u.Path)
	if api == "" {
		return nil, nil
	}
	if strings.HasPrefix(path, api+"/"+api+"/") && !slices.Contains(sharedRoot, api) { // Its documented path starts with its name too.
		path = path[len(api)+1:]
	}
	segments := splitPath(path)
	m := routes()[api]().find(httpMethod, segments)
	if m == nil { // The colon may be part of a name.
		segments = strings.Split(path, "/")
		m = routes()[api]().find(httpMethod, segments)
	}
	if m == nil {
		return nil, nil
	}
	params := map[string]string{}
	for i, segment := range splitPath(Path(m)) {
		if name, ok := strings.CutPrefix(segment, "{"); ok {
			params[strings.TrimSuffix(name, "}")], _ = url.PathUnescape(segments[i]) // EscapedPath is always valid.
		}
	}
	return m, params
}

// API gives the API that a URL's path belongs to, if any.
func API(path string) string {
	path = strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(path, "/"), "upload/"), "download/")
	api, rest, _ := strings.Cut(path, "/")
	if batched, _, _ := strings.Cut(rest, "/"); api == "batch" && routes()[batched] != nil {
		return "" // It is a batch of that API's calls, not a call of the Batch API.
	}
	if routes()[api] != nil {
		return api
	}
	return ""
}

// sharedRoot are the APIs that are served at their documented paths alone.
var sharedRoot = []string{"compute", "dns", "storage"}

// Path gives the pattern at which a method is served: its API's name, and its documented path.
func Path(m *apispec.Method) string {
	if slices.Contains(sharedRoot, m.API()) {
		return m.Path
	}
	return m.API() + "/" + strings.TrimPrefix(m.Path, m.API()+"/")
}

// splitPath makes a custom verb a segment of its own, which starts with its colon.
func splitPath(path string) []string {
	if i := strings.LastIndex(path, ":"); i > strings.LastIndex(path, "/")+1 {
		return append(strings.Split(path[:i], "/"), path[i:])
	}
	return strings.Split(path, "/")
}
