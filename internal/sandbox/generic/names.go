package generic

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// An object's key is the path at which it is stored: the prefix, its API and its name. It holds no version.

var (
	upToVersion = regexp.MustCompile(`^(.*?/)??v\d+/`)
	parameter   = regexp.MustCompile(`\{([^}]+)\}`)
)

func patternOf(m *apispec.Method) []string {
	path := parameter.ReplaceAllString(upToVersion.ReplaceAllString(m.Path, ""), "*")
	if m.API() == "container" { // It has an older path to the same objects.
		path = strings.Replace(path, "/zones/", "/locations/", 1)
	}
	return strings.Split(path, "/")
}

// keyOf fills a pattern with the call's parameters, in order. It stops at the first for which the call has none.
func keyOf(c *core.Call, pattern []string) string {
	key, params := keyPrefix+c.Method.API(), parameter.FindAllStringSubmatch(c.Method.Path, -1)
	for _, segment := range pattern {
		if segment == "*" {
			if len(params) == 0 {
				break
			}
			segment, params = escape(c.Params[params[0][1]]), params[1:]
		}
		key += "/" + segment
	}
	return key
}

// escape keeps an id that has slashes, such as a log metric's, to one segment.
func escape(id string) string { return strings.ReplaceAll(id, "/", "%2F") }

func segmentsOf(key string) []string { return strings.Split(key, "/")[2:] }
func nameOf(key string) string       { return strings.Join(segmentsOf(key), "/") }

func idOf(key string) string      { return key[strings.LastIndex(key, "/")+1:] }
func projectOf(key string) string { return segmentsOf(key)[1] }

// parentOf gives the key of the object above.
func parentOf(key string) string { return ancestor(key, len(segmentsOf(key))-2) }

// numbered is an object's name with its project's number for the id.
func numbered(key string) string {
	segments := segmentsOf(key)
	segments[1] = core.ProjectNumber(segments[1])
	return strings.Join(segments, "/")
}

// ancestor cuts a key to so many segments of its name.
func ancestor(key string, segments int) string {
	return strings.Join(strings.Split(key, "/")[:2+segments], "/")
}

// container is the key of the collection that the call names.
func (c *call) container() string { return keyOf(c.Call, c.pattern[:len(c.pattern)-1]) }

// target is the key of the object that the call names. Cloud SQL names a user in the query.
func (c *call) target() string {
	key := cmp.Or(c.named, keyOf(c.Call, c.pattern))
	if key == c.container() {
		key += "/" + escape(cmp.Or(c.Query.Get("name"), c.Body.Str("name")))
	}
	if locate := c.conduct().locate; locate != nil {
		return locate(c, key)
	}
	return key
}

// aliasFields hold further ids by which an object can be named.
var aliasFields = []string{"id", "uniqueId", "projectNumber"}

func (c *call) aliases(key string, body object) (keys []string) {
	for _, field := range aliasFields {
		if id := body.Str(field); id != "" && (field != "projectNumber" || c.plural == "projects") {
			keys = append(keys, strings.TrimSuffix(key, idOf(key))+escape(id))
		}
	}
	return keys
}

func (s service) find(key string) *core.Resource {
	return cmp.Or(s.Lookup(key), s.Lookup(s.First(core.KeyID+key)))
}

// hasShortNames tells whether the id field holds the id alone.
func (k *collection) hasShortNames() bool {
	name := fieldAt(k.schema, "name")
	return k.idField != "name" || !k.proto || slices.Contains(k.shortNames, "*") || slices.Contains(k.shortNames, k.plural) ||
		name.ByClient && !name.IsPath && (k.idParam == "" || k.api == "container")
}

// newID gives the id that a create asks for, or else one of the server's choice.
func (c *call) newID(body object) (string, error) {
	if c.Method.HTTPMethod == http.MethodPut {
		return strings.TrimPrefix(c.target(), c.container()+"/"), nil
	}
	id, param := c.Query.Get(c.idParam), c.Method.Query()[c.idParam]
	if c.Method.Request != c.schema && param.Type == "" {
		id, param = cmp.Or(c.Body.Str(c.idParam), id), fieldAt(c.Method.Request, c.idParam)
	}
	field, given := fieldAt(c.schema, c.idField), ""
	if value := body.Get(c.idField); value != nil && (!field.ByServer || c.idParam != "") {
		given = fmt.Sprint(value)
	}
	switch {
	case strings.Contains(id, "/") && !c.hasShortNames():
		return "", invalid("The %s '%s' cannot hold a slash.", c.idParam, id)
	case id != "":
		return id, nil
	case param.Required:
		return "", invalid("The %s is required.", c.idParam)
	case given == "" && c.hasShortNames() && (field.Required || field.ByClient || field.Type == "integer"):
		return "", invalid("The field '%s' is required.", c.idField)
	case given == "":
		return core.NewID(), nil
	case c.hasShortNames() || !strings.Contains(given, "/"):
		return given, nil
	}
	id, below := strings.CutPrefix(given, nameOf(c.container())+"/")
	if !below || id == "" {
		return "", invalid("The name '%s' must have the form '%s/ID'.", given, nameOf(c.container()))
	}
	return id, nil
}

// setName writes a new object's identity into it.
func (c *call) setName(body object, key, id string) {
	if fieldAt(c.schema, "name").Type == "string" && (c.idField == "name" || fieldAt(c.schema, "name").OutputOnly) {
		body["name"] = nameOf(key)
	}
	if c.hasShortNames() && (fieldAt(c.schema, c.idField).Type != "integer" || !body.Has(c.idField)) {
		setPath(body, strings.Split(c.idField, "."), id)
	}
}

// setPath sets or, given nil, removes a nested field.
func setPath(o object, path []string, value any) {
	switch {
	case len(path) > 1 && (value != nil || o[path[0]] != nil):
		if core.AsObject(o[path[0]]) == nil {
			o[path[0]] = object{}
		}
		setPath(core.AsObject(o[path[0]]), path[1:], value)
	case value == nil:
		delete(o, path[0])
	default:
		o[path[0]] = value
	}
}

func getPath(value any, path []string) any {
	for _, name := range path {
		value = core.AsObject(value)[name]
	}
	return value
}
