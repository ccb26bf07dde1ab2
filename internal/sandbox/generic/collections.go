package generic

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/conform"
)

// A collection is what the documents say of one kind of resource under one kind of parent.
type collection struct {
	quirk
	api     string
	plural  string   // the last part of its methods' resource, such as instances
	pattern []string // an object's path after the version, with * for each parameter
	schema  string
	idField string // the field that holds the id, or the whole name
	idParam string // the parameter or wrapper's field that gives create the id, if any
	parent  *collection
	proto   bool
	create  *apispec.Method
	methods []*apispec.Method // all that are served
}

var collectionCache sync.Map // by document

// collections gives a document's served collections, by resource.
func collections(d *apispec.Document) map[string]*collection {
	read, _ := collectionCache.LoadOrStore(d, sync.OnceValue(func() map[string]*collection { return readCollections(d) }))
	return read.(func() map[string]*collection)()
}

// collectionOf is nil for a method that is not served.
func collectionOf(m *apispec.Method) *collection {
	if k := collections(m.Document)[m.Resource()]; k != nil && slices.Contains(k.methods, m) {
		return k
	}
	return nil
}

// collectionAt also describes what has custom methods only, as far as its get tells.
func collectionAt(d *apispec.Document, resource string) *collection {
	if k := collections(d)[resource]; k != nil {
		return k
	}
	dot := strings.LastIndex(resource, ".")
	k := &collection{
		quirk: quirks[d.API], api: d.API, plural: resource[dot+1:], proto: conform.IsProto(d.API), idField: "name",
		parent: collections(d)[resource[:max(0, dot)]],
	}
	for _, m := range d.Methods() {
		if m.Resource() == resource && m.Verb() == "get" {
			k.pattern, k.schema = patternOf(m), m.Response
		}
	}
	return k
}

// Serves tells whether a method is served by shape.
func Serves(m *apispec.Method) bool {
	return m.API() != "compute" && (readsOperation(m) || collectionOf(m) != nil)
}

func readCollections(d *apispec.Document) map[string]*collection {
	byResource := map[string]map[string]*apispec.Method{}
	for _, m := range d.Methods() {
		if byResource[m.Resource()] == nil {
			byResource[m.Resource()] = map[string]*apispec.Method{}
		}
		if !strings.HasPrefix(m.Path, "upload/") {
			byResource[m.Resource()][m.Verb()] = m
		}
	}
	byPattern := map[string]*collection{}
	all, served := map[string]*collection{}, map[string]*collection{}
	for resource, methods := range byResource {
		if k := newCollection(methods); k != nil {
			all[resource], byPattern[strings.Join(k.pattern, "/")] = k, k
		}
	}
	for _, k := range all {
		for n := len(k.pattern) - 1; n > 0 && k.parent == nil; n-- {
			// Projects and folders exist from their first use.
			if parent := strings.Join(k.pattern[:n], "/"); parent != "projects/*" && parent != "folders/*" {
				k.parent = byPattern[parent]
			}
		}
	}
	for resource, k := range all {
		// What cannot be deleted is served only so that its children can be.
		for ; k != nil && byResource[resource]["delete"] != nil; k = k.parent {
			served[k.create.Resource()] = k
		}
	}
	return served
}

// newCollection is nil if the methods do not have a shape that can be served.
func newCollection(methods map[string]*apispec.Method) *collection {
	create, get := cmp.Or(methods["create"], methods["insert"]), methods["get"]
	if create == nil || get == nil || strings.HasSuffix(create.Request, "HttpBody") {
		return nil
	}
	k := &collection{
		quirk: quirks[get.API()], api: get.API(), plural: get.Resource()[strings.LastIndex(get.Resource(), ".")+1:],
		pattern: patternOf(get), schema: get.Response, proto: conform.IsProto(get.API()), create: create,
	}
	createsAt := k.pattern[:len(k.pattern)-1]
	if create.HTTPMethod == http.MethodPut {
		createsAt = k.pattern
	}
	k.idField, k.idParam = k.findIDField(), k.findIDParam()
	if k.idField == "" || !slices.Equal(patternOf(create), createsAt) || !k.canAnswer(create) || slices.Contains(k.ownCode, k.plural) {
		return nil
	}
	k.methods = []*apispec.Method{create, get}
	for verb, m := range methods {
		updates := (verb == "patch" || verb == "update") && (m.Request == k.schema || fieldOfType(m.Request, k.schema) != "") && k.canAnswer(m)
		if updates || verb == "delete" || verb == "list" && k.itemsField(m) != "" {
			k.methods = append(k.methods, m)
		}
	}
	return k
}

func (k *collection) canAnswer(m *apispec.Method) bool {
	return m.Response == k.schema || isOperation(m.Response) || fieldOfType(m.Response, k.schema) != ""
}

func (k *collection) findIDField() string {
	if field := k.idFields[k.plural]; field != "" && k.schema != "cloudresourcemanager/v3.Project" { // v3 names a project by its number.
		return field
	}
	one, noun := singular(k.plural), lastWord(singular(k.plural))
	for _, field := range []string{"name", "metadata.name", one + "Reference." + noun + "Id", one + "Name", noun + "Name", noun + "Id", "id"} {
		if t := fieldAt(k.schema, field).Type; t == "string" || t == "int64" {
			return field
		}
	}
	return ""
}

// findIDParam prefers the parameter that is named after the collection.
func (k *collection) findIDParam() string {
	params := maps.Clone(k.create.Query())
	if k.create.Request != k.schema {
		maps.Copy(params, apispec.Fields(k.create.Request))
	}
	noun := lastWord(singular(strings.TrimSuffix(k.plural, "V2")))
	var others []string
	for _, name := range slices.Sorted(maps.Keys(params)) {
		stem, isID := strings.CutSuffix(name, "Id")
		switch {
		case params[name].Type != "string":
		case isID && stem != "request" && lastWord(stem) == noun, name == noun+"Name", k.api == "fcm" && name == "topicName":
			return name
		case name == "name", isID && !slices.Contains([]string{"request", "project", "location", "external", "clientOperation"}, stem):
			others = append(others, name)
		}
	}
	return cmp.Or(others...)
}

// itemsField names the field of a list's answer that holds the objects, or summaries of them.
func (k *collection) itemsField(list *apispec.Method) string {
	if field := fieldOfType(list.Response, "[]"+k.schema); field != "" {
		return field
	}
	if t := fieldAt(list.Response, k.plural).Type; strings.HasPrefix(t, "[]") && fieldAt(t[2:], k.idField).Type != "" {
		return k.plural
	}
	return ""
}

// kind is such as redis#instance.
func (k *collection) kind(prefix string) string { return prefix + "#" + singular(k.plural) }

// fieldOfType names a schema's first field of that type, if it has one.
func fieldOfType(schema, typ string) string {
	fields := apispec.Fields(schema)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if fields[name].Type == typ {
			return name
		}
	}
	return ""
}

// fieldAt follows a dotted path. The result has no type if there is no such field.
func fieldAt(schema, path string) apispec.Field {
	f := apispec.Field{Type: schema}
	for name := range strings.SplitSeq(path, ".") {
		f = apispec.Fields(f.Type)[name]
	}
	return f
}

var pluralEnding = lazy.Compile(`(ss|x|ch|sh|alias|status)es$|s$`)

func singular(plural string) string {
	if stem, ok := strings.CutSuffix(plural, "ies"); ok {
		return stem + "y"
	}
	return pluralEnding.ReplaceAllString(plural, "$1")
}

func lastWord(camel string) string {
	return strings.ToLower(camel[max(0, strings.LastIndexAny(camel, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")):])
}
