package generic

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// Writable returns a copy of an object without its output-only fields, at any depth.
func (a API) Writable(live Object) Object {
	return filter(live, a.Kind.Schema(), func(f fields.Field) bool { return !f.OutputOnly || f.Name == "etag" })
}

// filter returns a copy of an object with the fields that are to be kept, and those that the schema lacks.
func filter(given Object, schema fields.Schema, keep func(fields.Field) bool) Object {
	kept := Object{}
	for name, value := range given {
		if field, _ := schema.Field(name); keep(field) {
			kept[name] = filterWithin(value, field, keep)
		}
	}
	return kept
}

func filterWithin(value any, field fields.Field, keep func(fields.Field) bool) any {
	switch value := jsontree.Clone(value).(type) {
	case []any:
		for i, item := range value {
			value[i] = filterWithin(item, field.Inner(), keep)
		}
		return value
	case Object:
		if field.Type == fields.TypeObject {
			return filter(value, field.Schema, keep)
		}
		for key, item := range value {
			value[key] = filterWithin(item, *cmp.Or(field.Item, &fields.Field{}), keep)
		}
		return value
	default:
		return value
	}
}

var projectInName = lazy.Compile(`^(?:https?://[^/]+/(?:\w+/)*?v\d\w*/|//[^/]+/)?projects/([^/]+)(/.+)$`)

// sameSpelt reports whether two texts are spellings of one duration, or of one resource's name.
func sameSpelt(_ fields.Path, a, b string) bool {
	if first, err := time.ParseDuration(a); err == nil && strings.HasSuffix(a, "s") {
		second, err := time.ParseDuration(b)
		return err == nil && first == second
	}
	first, second := projectInName.FindStringSubmatch(a), projectInName.FindStringSubmatch(b)
	if first == nil || second == nil || first[2] != second[2] {
		return false
	}
	isNumber := func(project string) bool { return strings.Trim(project, "0123456789") == "" }
	return first[1] == second[1] || isNumber(first[1]) != isNumber(second[1])
}

// bookkeeping is the server's in every API, though not every document says so.
var bookkeeping = strings.Fields("etag fingerprint labelFingerprint selfLink updateTime updated metageneration")

// Described returns an object as a blueprint would give it: without our mark, its name, and what only the server sets.
func (a API) Described(live Object) Object {
	body := a.Writable(ownership{a}.Unmark(live))
	if body["description"] == byDescription.Default {
		delete(body, "description")
	}
	if strings.Contains(fields.String(body, "kind"), "#") { // one of the older APIs, whose documents mark little
		body = fields.Without(body, "kind", "id", "project", "projectNumber", "instance", "bucket", "state")
	}
	return fields.Without(body, slices.Concat(bookkeeping, a.Kind.Incarnations, []string{NameField(a.Kind)})...)
}
