// Package apispec is Google's discovery documents as data: the methods, parameters and fields of each API.
// It reads a table condensed from them, one document at a time, and parses a line only when it is asked for.
package apispec

//go:generate go run ./gen

import (
	"archive/zip"
	_ "embed"
	"io/fs"
	"slices"
	"strings"
	"sync"
)

//go:embed table.zip
var table string

// A Document describes one version of an API.
type Document struct {
	API, Version string

	content func() *content
}

type content struct {
	host    string
	methods []*Method
	query   func() map[string]Field
	schemas map[string]func() map[string]Field
}

// String gives API/VERSION.
func (d *Document) String() string { return d.API + "/" + d.Version }

// Host is such as redis.googleapis.com.
func (d *Document) Host() string { return d.content().host }

// Methods lists every method. One that takes uploads is listed again with its upload path. Do not change the result.
func (d *Document) Methods() []*Method { return d.content().methods }

// Query gives the query parameters that every method takes. Do not change the result.
func (d *Document) Query() map[string]Field { return d.content().query() }

// Documents lists them by API, and then by version. It reads none of them. Do not change the result.
var Documents = sync.OnceValue(func() (documents []*Document) {
	archive := must(zip.NewReader(strings.NewReader(table), int64(len(table))))
	for _, file := range archive.File {
		d := &Document{}
		d.API, d.Version, _ = strings.Cut(file.Name, ".")
		d.content = sync.OnceValue(func() *content { return d.parse(string(must(fs.ReadFile(archive, file.Name)))) })
		documents = append(documents, d)
	}
	return documents
})

// must is for reading the table, which a test holds to what the generator writes.
func must[T any](value T, err error) T {
	if err != nil {
		panic("the embedded API table is damaged: " + err.Error())
	}
	return value
}

// APIs lists their short names, in order.
func APIs() (names []string) {
	for _, d := range Documents() {
		names = append(names, d.API)
	}
	return slices.Compact(names)
}

// Versions returns the documents of an API, if there are any.
func Versions(api string) []*Document {
	return slices.DeleteFunc(slices.Clone(Documents()), func(d *Document) bool { return d.API != api })
}

// Find returns a document, or nil.
func Find(api, version string) *Document {
	for _, d := range Documents() {
		if d.API == api && d.Version == version {
			return d
		}
	}
	return nil
}

// Fields gives the properties of a schema, which is named API/VERSION.NAME, or API.NAME in v1. Do not change the result.
func Fields(schema string) map[string]Field {
	document, _, _ := strings.Cut(schema, ".")
	api, version, versioned := strings.Cut(document, "/")
	if !versioned {
		version = "v1"
	}
	if d := Find(api, version); d != nil && d.content().schemas[schema] != nil {
		return d.content().schemas[schema]()
	}
	return nil
}

func (d *Document) parse(text string) *content {
	c := &content{schemas: map[string]func() map[string]Field{}}
	for line := range strings.Lines(text) {
		record, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		name, rest, _ := strings.Cut(rest, " ")
		switch record {
		case "host":
			c.host, c.query = name, lazyFields(rest)
		case "schema":
			c.schemas[name] = lazyFields(rest)
		case "method":
			words := append(strings.SplitN(rest, " ", 5), "")
			c.methods = append(c.methods, &Method{
				Document: d, ID: d.API + "." + name, HTTPMethod: words[0], Path: words[1],
				Request: strings.Trim(words[2], "-"), Response: strings.Trim(words[3], "-"), query: lazyFields(words[4]),
			})
		}
	}
	return c
}
