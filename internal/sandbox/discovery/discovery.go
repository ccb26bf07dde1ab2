// Package discovery knows which paths, parameters and fields Compute Engine v1, Cloud DNS v1 and Cloud Storage v1 have.
// It reads a table condensed from Google's discovery documents, and parses only the lines that are asked for.
package discovery

//go:generate go run ./gen

import (
	_ "embed"
	"net/url"
	"strings"
	"sync"
)

//go:embed table.txt
var tableText string

// A Method is one call of an API.
type Method struct {
	ID       string // such as compute.instances.insert
	Request  string // the body's schema; empty if there is no body
	Response string
	path     string
}

// API is compute, dns or storage.
func (m *Method) API() string { return m.ID[:strings.Index(m.ID, ".")] }

// Verb is the last part of the ID, such as insert.
func (m *Method) Verb() string { return m.ID[strings.LastIndex(m.ID, ".")+1:] }

// Resource is the middle of the ID, such as instances.
func (m *Method) Resource() string { return m.ID[len(m.API())+1 : strings.LastIndex(m.ID, ".")] }

// A Field is a property of a schema or a query parameter.
type Field struct {
	Type       string // string, int64, integer, number, boolean, any, []T, {}T or a schema's name
	OutputOnly bool
	Required   bool
	Enum       []string
}

type route struct {
	next    map[string]*route // by path segment; the wildcard stands for a parameter
	methods map[string]*Method
}

const wildcard = "{}"

type table struct {
	root   route
	fields map[string]func() map[string]Field // by schema, method or API
}

var load = sync.OnceValue(func() *table {
	t := &table{fields: map[string]func() map[string]Field{}}
	for line := range strings.Lines(tableText) {
		record, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		name, rest, _ := strings.Cut(rest, " ")
		if record == "method" {
			words := append(strings.SplitN(rest, " ", 5), "")
			t.root.add(words[0], &Method{ID: name, path: words[1], Request: strings.Trim(words[2], "-"), Response: strings.Trim(words[3], "-")})
			rest = words[4]
		}
		t.fields[name] = sync.OnceValue(func() map[string]Field { return parseFields(rest) })
	}
	return t
})

func (r *route) add(httpMethod string, m *Method) {
	for segment := range strings.SplitSeq(m.path, "/") {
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
		r.methods = map[string]*Method{}
	}
	r.methods[httpMethod] = m
}

func (r *route) find(httpMethod string, segments []string) *Method {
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

func parseFields(line string) map[string]Field {
	fields := map[string]Field{}
	for word := range strings.FieldsSeq(line) {
		parts := append(strings.SplitN(word, ":", 4), "", "")
		f := Field{Type: parts[1], OutputOnly: strings.Contains(parts[2], "o"), Required: strings.Contains(parts[2], "r")}
		if parts[3] != "" {
			f.Enum = strings.Split(parts[3], "|")
		}
		fields[parts[0]] = f
	}
	return fields
}

// Match finds the method that a request calls, and the values of its path parameters. The method is nil if there is none.
func Match(httpMethod string, u *url.URL) (*Method, map[string]string) {
	path := strings.TrimPrefix(u.EscapedPath(), "/")
	segments := strings.Split(strings.TrimPrefix(path, "download/"), "/")
	m := load().root.find(httpMethod, segments)
	if m == nil {
		return nil, nil
	}
	params := map[string]string{}
	for i, segment := range strings.Split(m.path, "/") {
		if name, ok := strings.CutPrefix(segment, "{"); ok {
			params[strings.TrimSuffix(name, "}")], _ = url.PathUnescape(segments[i]) // EscapedPath is always valid.
		}
	}
	return m, params
}

// Fields gives a schema's properties, or the query parameters of a method or a whole API. Do not change the result.
func Fields(name string) map[string]Field {
	if parse := load().fields[name]; parse != nil {
		return parse()
	}
	return nil
}
