package conform

import (
	"net/url"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
)

type route struct {
	next    map[string]*route // by path segment; the wildcard stands for a parameter
	methods map[string]*apispec.Method
}

const wildcard = "{}"

var routes = sync.OnceValue(func() *route {
	root := &route{}
	for _, m := range methods() {
		root.add(m)
	}
	return root
})

func (r *route) add(m *apispec.Method) {
	for segment := range strings.SplitSeq(m.Path, "/") {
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
	if m := r.next[segments[0]].find(httpMethod, segments[1:]); m != nil {
		return m
	}
	return r.next[wildcard].find(httpMethod, segments[1:])
}

// Match finds the method that a request calls, and the values of its path parameters. The method is nil if there is none.
func Match(httpMethod string, u *url.URL) (*apispec.Method, map[string]string) {
	path := strings.TrimPrefix(u.EscapedPath(), "/")
	segments := strings.Split(strings.TrimPrefix(path, "download/"), "/")
	m := routes().find(httpMethod, segments)
	if m == nil {
		return nil, nil
	}
	params := map[string]string{}
	for i, segment := range strings.Split(m.Path, "/") {
		if name, ok := strings.CutPrefix(segment, "{"); ok {
			params[strings.TrimSuffix(name, "}")], _ = url.PathUnescape(segments[i]) // EscapedPath is always valid.
		}
	}
	return m, params
}

// APIs are those that are served.
var APIs = []string{"compute", "dns", "storage"}

func methods() (all []*apispec.Method) {
	for _, api := range APIs {
		all = append(all, apispec.Find(api, "v1").Methods()...)
	}
	return all
}
