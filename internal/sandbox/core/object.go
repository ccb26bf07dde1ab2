package core

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// An Object is a JSON object. The sandbox serves every field of the APIs, so it keeps bodies untyped;
// package conform has checked their types by the time that a handler sees them.
// The getters take dotted paths and give the zero value for what is absent.
type Object map[string]any

// ParseObject reads one JSON object, and keeps numbers as written.
func ParseObject(data []byte) (Object, error) {
	var o Object
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&o); err != nil {
		return nil, err
	}
	if o == nil || decoder.More() {
		return nil, errors.New("expected one JSON object")
	}
	return o, nil
}

// Decode reads JSON that the sandbox wrote itself.
func Decode(data []byte) Object {
	o, err := ParseObject(data)
	if err != nil {
		panic(fmt.Sprintf("sandbox: decode own JSON: %v", err))
	}
	return o
}

// Encode writes a value that is known to have a JSON form.
func Encode(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(fmt.Sprintf("sandbox: encode own JSON: %v", err))
	}
	return data
}

// Equal compares two values as JSON.
func Equal(a, b any) bool { return bytes.Equal(Encode(a), Encode(b)) }

// AsObject gives nil for what is not an object.
func AsObject(v any) Object {
	if o, ok := v.(Object); ok {
		return o
	}
	o, _ := v.(map[string]any)
	return o
}

// AsList converts a slice to a JSON list.
func AsList[T any](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}

// Get gives the value at a path.
func (o Object) Get(path string) any {
	if head, rest, nested := strings.Cut(path, "."); nested {
		return AsObject(o[head]).Get(rest)
	}
	return o[path]
}

// Has tells whether a field is set.
func (o Object) Has(path string) bool { return o.Get(path) != nil }

// Obj gives an object field.
func (o Object) Obj(path string) Object { return AsObject(o.Get(path)) }

// Str gives a string field.
func (o Object) Str(path string) string {
	s, _ := o.Get(path).(string)
	return s
}

// Bool gives a boolean field.
func (o Object) Bool(path string) bool { return o.Get(path) == true }

// Int gives an integer field, written as a number or a string.
func (o Object) Int(path string) int {
	n, _ := strconv.Atoi(fmt.Sprint(o.Get(path)))
	return n
}

// List gives a list field.
func (o Object) List(path string) []any {
	list, _ := o.Get(path).([]any)
	return list
}

// Objects gives a list of objects.
func (o Object) Objects(path string) []Object {
	var objects []Object
	for _, item := range o.List(path) {
		objects = append(objects, AsObject(item))
	}
	return objects
}

// Strings gives a list of strings.
func (o Object) Strings(path string) []string {
	var texts []string
	for _, item := range o.List(path) {
		texts = append(texts, fmt.Sprint(item))
	}
	return texts
}

// Ensure gives the object under a key, making it if need be.
func (o Object) Ensure(key string) Object {
	if o.Obj(key) == nil {
		o[key] = Object{}
	}
	return o.Obj(key)
}

// Clone gives a deep copy.
func (o Object) Clone() Object { return deepCopy(o).(Object) }

func deepCopy(v any) any {
	switch v := v.(type) {
	case Object, map[string]any:
		clone := Object{}
		for key, member := range AsObject(v) {
			clone[key] = deepCopy(member)
		}
		return clone
	case []any:
		clone := make([]any, len(v))
		for i, item := range v {
			clone[i] = deepCopy(item)
		}
		return clone
	}
	return v
}

// Fill sets what is absent from the defaults, at any depth.
func (o Object) Fill(defaults Object) {
	for key, value := range defaults {
		if o[key] == nil {
			o[key] = deepCopy(value)
		} else if nested := AsObject(o[key]); nested != nil {
			nested.Fill(AsObject(value))
		}
	}
}

// CopyFrom copies the named fields, and removes those that the source lacks.
func (o Object) CopyFrom(from Object, keys ...string) {
	for _, key := range keys {
		if delete(o, key); from[key] != nil {
			o[key] = deepCopy(from[key])
		}
	}
}

// Merge applies a JSON merge patch.
func (o Object) Merge(patch Object) {
	for key, value := range patch {
		switch nested := AsObject(value); {
		case value == nil:
			delete(o, key)
		case nested != nil:
			o.Ensure(key).Merge(nested)
		default:
			o[key] = deepCopy(value)
		}
	}
}

// Prune removes what the APIs never echo: nulls, empty lists and empty labels.
func (o Object) Prune() {
	for key, value := range o {
		list, isList := value.([]any)
		for _, item := range list {
			AsObject(item).Prune()
		}
		AsObject(value).Prune()
		if value == nil || isList && len(list) == 0 || key == "labels" && len(AsObject(value)) == 0 {
			delete(o, key)
		}
	}
}

// Rewrite replaces each string at a dotted path, looking inside any list on the way. It removes empty ones.
func (o Object) Rewrite(path string, change func(string) string) {
	head, rest, nested := strings.Cut(path, ".")
	switch v := o[head].(type) {
	case string:
		if delete(o, head); v != "" {
			o[head] = change(v)
		}
	case []any:
		for i, item := range v {
			if nested {
				AsObject(item).Rewrite(rest, change)
			} else if text, ok := item.(string); ok {
				v[i] = change(text)
			}
		}
	case Object, map[string]any:
		AsObject(v).Rewrite(rest, change)
	}
}
