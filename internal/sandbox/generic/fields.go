package generic

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// normalize removes what the API would not return.
func (k *collection) normalize(body object) {
	body.CopyFrom(nil, k.inputOnly...)
	k.strip(k.schema, body)
}

// strip removes input-only fields, empty lists and maps, and a protocol buffer's zero values. An empty message stays.
func (k *collection) strip(typ string, value any) {
	items, _ := value.([]any)
	for _, item := range items {
		k.strip(strings.TrimPrefix(typ, "[]"), item)
	}
	members := core.AsObject(value)
	element, isMap := strings.CutPrefix(typ, "{}")
	for name, member := range members {
		f := apispec.Field{Type: element}
		if !isMap {
			f = apispec.Fields(typ)[name]
		}
		if f.Type == "any" || f.Type == "" {
			continue
		}
		k.strip(f.Type, member)
		if member == nil || f.InputOnly || !isMap && (isEmpty(f, member) || k.proto && isZero(f, member) && !slices.Contains(k.keepsZero, name)) {
			delete(members, name)
		}
	}
}

func isEmpty(f apispec.Field, value any) bool {
	items, isList := value.([]any)
	return isList && len(items) == 0 || strings.HasPrefix(f.Type, "{}") && len(core.AsObject(value)) == 0
}

func isZero(f apispec.Field, value any) bool {
	switch f.Type {
	case "boolean":
		return value == false
	case "string":
		return value == "" || f.Enum != nil && value == f.Enum[0]
	case "integer", "int64", "number":
		n, err := strconv.ParseFloat(fmt.Sprint(value), 64)
		return n == 0 && err == nil
	}
	return false
}

// These are the server's to set, whether or not the documents say so.
var (
	createTimes = []string{"createTime", "creationTime", "createdAt", "insertTime"}
	updateTimes = []string{"updateTime", "lastModifiedTime", "lastModifiedAt"}
	serverOnly  = slices.Concat(createTimes, updateTimes, []string{"uid", "uniqueId", "selfLink"})
)

func (k *collection) isEtag(name string) bool {
	return fieldAt(k.schema, name).Type == "string" && (name == "etag" || name == "fingerprint" && !k.proto)
}

func (k *collection) setByServer(name string) bool {
	state, _ := stateField(k.schema)
	return fieldAt(k.schema, name).OutputOnly || slices.Contains(serverOnly, name) || name == state ||
		!k.proto && slices.Contains([]string{"id", "kind", "project", "instance", "bucket"}, name)
}

// stampNew adds the output fields of a new object.
func (c *call) stampNew(body object, key string) {
	values := object{
		"uid": core.NewUUID(), "uuid": core.NewUUID(), "id": core.NewID(), "uniqueId": core.NewID(), "resourceName": nameOf(key),
		"kind": c.kind(cmp.Or(c.kindPrefix, c.api)), "selfLink": link(c.Method, key),
		"project": c.Project(), "projectId": c.Project(), "projectNumber": core.ProjectNumber(cmp.Or(c.Project(), body.Str("projectId"))),
		"instance": c.Params["instance"], "bucket": c.Params["bucket"], "location": cmp.Or(c.Params["locationsId"], c.Params["zone"]),
	}
	if c.proto {
		delete(values, "kind") // There it means something else.
	}
	for name, value := range values {
		f := fieldAt(c.schema, name)
		fits := f.Type == "string" && f.Enum == nil || f.Type == "int64" && strings.Trim(fmt.Sprint(value), "0123456789") == ""
		if fits && value != "" && name != c.idField && c.setByServer(name) {
			body[name] = value
		}
	}
	if parent := c.Query.Get("parent"); parent != "" && fieldAt(c.schema, "parent").Type == "string" {
		body["parent"] = parent
	}
	c.setTimes(body, createTimes)
	setState(c.schema, body, stateReady)
	c.stampChange(body)
}

// stampChange renews the fields that tell one state of an object from the next.
func (k *collection) stampChange(body object) {
	k.setTimes(body, updateTimes)
	for _, name := range etagFields {
		if k.isEtag(name) {
			body[name] = newEtag()
		}
	}
	next := strconv.Itoa(body.Int("generation") + 1)
	for _, name := range []string{"generation", "observedGeneration"} {
		if f := fieldAt(k.schema, name); f.OutputOnly && f.Type == "int64" {
			body[name] = next
		} else if f.OutputOnly && f.Type == "integer" {
			body[name] = json.Number(next)
		}
	}
}

func (k *collection) setTimes(body object, fields []string) {
	now := time.Now()
	for _, name := range fields {
		switch fieldAt(k.schema, name).Type {
		case "string":
			body[name] = timestamp(now)
		case "int64":
			body[name] = strconv.FormatInt(now.UnixMilli(), 10)
		}
	}
}

// timestamp has microseconds, since clients tell two objects of one name apart by it.
func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000000Z") }

func link(m *apispec.Method, key string) string {
	return "https://" + m.Document.Host() + "/" + upToVersion.FindString(m.Path) + nameOf(key)
}
