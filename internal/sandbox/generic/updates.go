package generic

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/conform"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// updated gives the object as a patch or update would leave it.
func (c *call) updated(key string, old object) (object, error) {
	sent, body := c.sentObject(c.Body), old.Clone()
	mask, param := c.mask()
	mask = cmp.Or(mask, c.conduct().defaultMask)
	var masked []string
	switch patches := c.Method.HTTPMethod == http.MethodPatch; {
	case mask != "" && mask != "*":
		for term := range strings.SplitSeq(mask, ",") {
			path, err := resolveMask(c.schema, strings.TrimSpace(term))
			if err != nil {
				return nil, err
			}
			setPath(body, path, getPath(sent, path))
			masked = append(masked, strings.Join(path, "."))
		}
	case mask == "" && param.Required:
		return nil, invalid("The update mask is required.")
	case mask == "" && patches && !c.proto:
		body.Merge(sent)
	case mask == "" && patches && param.Type != "" && !c.patchReplaces: // The mask is taken to name each field that is set.
		c.normalize(sent)
		maps.Copy(body, sent)
	default:
		body = sent
	}
	c.normalize(body)
	for name := range old {
		if c.setByServer(name) || fieldAt(c.schema, name).Type == "" { // The latter belongs to another version.
			body.CopyFrom(old, name)
		}
	}
	id := strings.Split(c.idField, ".")
	setPath(body, id, getPath(old, id))
	if err := keepImmutable(c.schema, "", body, old, masked); err != nil {
		return nil, err
	}
	for _, field := range c.conduct().fixed {
		path := strings.Split(field, ".")
		if body.Get(field) == nil && !slices.Contains(masked, field) {
			setPath(body, path, getPath(old, path))
		}
	}
	c.stampChange(body)
	return body, c.complete(key, body, old)
}

// mask gives the request's update mask, and the parameter or wrapper's field that is meant for it.
func (c *call) mask() (string, apispec.Field) {
	inQuery := strings.Join(c.Query["updateMask"], ",")
	if c.Method.Request != c.schema {
		for name, f := range apispec.Fields(c.Method.Request) {
			if strings.HasSuffix(name, "Mask") {
				return cmp.Or(c.Body.Str(name), inQuery), f
			}
		}
	}
	return inQuery, c.Method.Query()["updateMask"]
}

// resolveMask gives the JSON names along one path of a mask. A path can end in a map's key, but cannot enter a list.
func resolveMask(schema, term string) (path []string, err error) {
	for rest, more := term, true; more; {
		element, isMap := strings.CutPrefix(schema, "{}")
		if isMap && (!strings.Contains(element, ".") || strings.HasPrefix(rest, "`")) || schema == "any" {
			return append(path, strings.Trim(rest, "`")), nil
		}
		var name string
		name, rest, more = strings.Cut(rest, ".")
		if fields := apispec.Fields(schema); !isMap {
			if fields[name].Type == "" {
				name = conform.CamelCase(name)
			}
			element = fields[name].Type
		}
		if path, schema = append(path, name), element; schema == "" {
			return nil, invalid("The update mask has the unknown path '%s'.", term)
		}
	}
	return path, nil
}

// keepImmutable refuses a change to a field that is marked immutable. One that is merely left out keeps its value.
func keepImmutable(schema, prefix string, body, old object, masked []string) error {
	fields := apispec.Fields(schema)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		f, path := fields[name], prefix+name
		switch {
		case f.Immutable && body[name] == nil && !slices.Contains(masked, path):
			body.CopyFrom(old, name)
		case f.Immutable && !core.Equal(body[name], old[name]):
			return invalid("The field '%s' is immutable.", path)
		case body.Obj(name) != nil && old.Obj(name) != nil:
			if err := keepImmutable(f.Type, path+".", body.Obj(name), old.Obj(name), masked); err != nil {
				return err
			}
		}
	}
	return nil
}
