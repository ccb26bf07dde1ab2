package main

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

type writer struct {
	out *bytes.Buffer
	doc *document
}

// condense writes a document as lines of words.
func condense(d *document) []byte {
	w := writer{&bytes.Buffer{}, d}
	fmt.Fprintf(w.out, "host %s%s\n", path.Base(d.RootURL), w.fields("", d.Parameters))
	for _, name := range slices.Sorted(maps.Keys(d.Resources)) { // a method outside any resource is of no use here
		w.methods(name+".", d.Resources[name])
	}
	for _, name := range slices.Sorted(maps.Keys(d.Schemas)) {
		w.schema(w.qualified(name), d.Schemas[name])
	}
	return w.out.Bytes()
}

func (w writer) qualified(schema string) string {
	return strings.TrimSuffix(w.doc.Name+"/"+w.doc.Version, "/v1") + "." + schema
}

func (w writer) methods(prefix string, r resource) {
	for _, name := range slices.Sorted(maps.Keys(r.Methods)) {
		m := r.Methods[name]
		maps.DeleteFunc(m.Parameters, func(_ string, p *schema) bool { return p.Location != "query" })
		paths := []string{w.doc.ServicePath + cmp.Or(m.FlatPath, m.Path)}
		if m.SupportsMediaUpload {
			paths = append(paths, "upload/"+paths[0])
		}
		for _, each := range paths {
			fmt.Fprintf(w.out, "method %s %s %s %s %s%s\n", prefix+name, m.HTTPMethod, each,
				w.typeOf("", m.Request), w.typeOf("", m.Response), w.fields("", m.Parameters))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Resources)) {
		w.methods(prefix+name+".", r.Resources[name])
	}
}

func (w writer) schema(name string, s *schema) {
	fields := w.fields(name, s.Properties)
	fmt.Fprintf(w.out, "schema %s%s\n", name, fields)
}

// fields renders each field as NAME:TYPE[:MARKS[:ENUM|ENUM]].
func (w writer) fields(parent string, fields map[string]*schema) string {
	var line strings.Builder
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		f := fields[name]
		enum := cmp.Or(f.Items, f).Enum
		line.WriteString(strings.TrimRight(fmt.Sprintf(" %s:%s:%s:%s", name, w.typeOf(parent+"."+name, f), w.marks(parent, name, f), strings.Join(enum, "|")), ":"))
	}
	return line.String()
}

// typeOf names a type, first writing an inline object out as a schema of its own.
func (w writer) typeOf(name string, s *schema) string {
	switch {
	case s == nil:
		return "-"
	case s.Ref != "":
		return w.qualified(s.Ref)
	case s.Items != nil:
		return "[]" + w.typeOf(name, s.Items)
	case s.AdditionalProperties != nil:
		return "{}" + w.typeOf(name, s.AdditionalProperties)
	case strings.HasSuffix(name, ".warning"):
		return "any" // Every list repeats this long, output-only schema.
	case s.Type == "object":
		w.schema(name, s)
		return name
	case s.Type == "string" && strings.HasSuffix(s.Format, "int64"):
		return "int64"
	}
	return s.Type
}
