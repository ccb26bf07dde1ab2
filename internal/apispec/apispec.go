// Package apispec is Google's discovery documents as data: the methods, parameters and fields of each API.
// It reads a table condensed from them, and parses a line's fields only when they are asked for.
package apispec

//go:generate go run ./gen

import (
	_ "embed"
	"strings"
	"sync"
)

//go:embed table.txt
var tableText string

// A Method is one call of an API.
type Method struct {
	ID         string // such as compute.instances.insert
	Request    string // the body's schema; empty if there is no body
	Response   string
	HTTPMethod string
	Path       string // such as dns/v1/projects/{project}
}

// API is the first part of the ID, such as compute.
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

type table struct {
	apis    []string
	methods []*Method
	fields  map[string]func() map[string]Field // by schema, method or API
}

var load = sync.OnceValue(func() *table {
	t := &table{fields: map[string]func() map[string]Field{}}
	for line := range strings.Lines(tableText) {
		record, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		name, rest, _ := strings.Cut(rest, " ")
		switch record {
		case "method":
			words := append(strings.SplitN(rest, " ", 5), "")
			t.methods = append(t.methods, &Method{ID: name, HTTPMethod: words[0], Path: words[1], Request: strings.Trim(words[2], "-"), Response: strings.Trim(words[3], "-")})
			rest = words[4]
		case "parameters":
			t.apis = append(t.apis, name)
		}
		t.fields[name] = sync.OnceValue(func() map[string]Field { return parseFields(rest) })
	}
	return t
})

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

// Fields gives a schema's properties, or the query parameters of a method or a whole API. Do not change the result.
func Fields(name string) map[string]Field {
	if parse := load().fields[name]; parse != nil {
		return parse()
	}
	return nil
}

// APIs lists the short names of the APIs in the table. Do not change the result.
func APIs() []string { return load().apis }

// Methods lists every method. One that takes uploads is listed again with its upload path. Do not change the result.
func Methods() []*Method { return load().methods }
