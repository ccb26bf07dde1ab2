// Package fields works on API objects as plain JSON: it fits users' settings to
// the API's spelling, merges them, and finds what differs from a live object.
package fields

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
)

// Object is a JSON object.
type Object = map[string]any

// Get follows a dotted path of keys and list indexes. It returns nil if the
// path leads nowhere, and [Unknown] if it leads into an unknown value.
func Get(value any, path string) any {
	for step := range strings.SplitSeq(path, ".") {
		switch holder := value.(type) {
		case Object:
			value = holder[step]
		case []any:
			index, err := strconv.Atoi(step)
			if err != nil || index < 0 || index >= len(holder) {
				return nil
			}
			value = holder[index]
		default:
			if value == Unknown {
				return Unknown
			}
			return nil
		}
	}
	return value
}

// String returns the scalar at a path, as text.
func String(value any, path string) string { return Text(Get(value, path)) }

// Objects returns the objects in the list at a path.
func Objects(value any, path string) []Object {
	var objects []Object
	for _, item := range List(Get(value, path)) {
		if object, isObject := item.(Object); isObject {
			objects = append(objects, object)
		}
	}
	return objects
}

// Find is [Rules.Find] for a key that is plain text.
func Find(value any, path, key, wanted string) Object { return Rules{}.Find(value, path, key, wanted) }

// As returns a value as a T, or the zero T if it is something else.
func As[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

// Text writes a scalar as text, and gives "" for anything else.
func Text(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case bool, int, int64:
		return fmt.Sprint(value)
	}
	return ""
}

// List reads a value generously: one item is a list of one, nested lists are
// flattened, and nulls and empty texts are left out.
func List(value any) []any {
	items, isList := value.([]any)
	if !isList {
		if value == nil || value == "" {
			return nil
		}
		return []any{value}
	}
	var flat []any
	for _, item := range items {
		flat = append(flat, List(item)...)
	}
	return flat
}

// Texts is [List] with each item as text.
func Texts(value any) []string {
	var texts []string
	for _, item := range List(value) {
		texts = append(texts, Text(item))
	}
	return texts
}

// FromTexts makes a JSON list, which is never null.
func FromTexts(texts []string) []any {
	items := make([]any, len(texts))
	for i, text := range texts {
		items[i] = text
	}
	return items
}

// IsZero reports whether the API treats the value as not set.
func IsZero(value any) bool {
	switch value := value.(type) {
	case Object:
		return len(value) == 0
	case []any:
		return len(value) == 0
	case bool:
		return !value
	case string:
		return value == ""
	}
	return value == nil || Text(value) == "0"
}

// Pick returns those of the named fields that the object has.
func Pick(object Object, names ...string) Object {
	picked := Object{}
	for _, name := range names {
		if value := object[name]; value != nil {
			picked[name] = value
		}
	}
	return picked
}

// Keys returns the keys of the objects, sorted and each once.
func Keys(objects ...Object) []string {
	var keys []string
	for _, object := range objects {
		keys = slices.AppendSeq(keys, maps.Keys(object))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Clone copies an object at every depth. The copy is never nil.
func Clone(object Object) Object { return jsontree.Clone(object) }

// Convert turns one JSON form of a value into another, such as a struct into an [Object].
func Convert[T any](value any) (converted T, err error) {
	text, err := json.Marshal(value)
	if err == nil {
		err = jsonv2.Unmarshal(text, &converted) // several times as fast for plain maps
	}
	return converted, err
}
