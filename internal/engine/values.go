package engine

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/gcp-provision/gcp-provision/plugin"
)

// patched returns values with the edits applied by key; nil removes a key.
func patched(values, edits plugin.Values) plugin.Values {
	if len(edits) == 0 {
		return values
	}
	result := make(plugin.Values, len(values)+len(edits))
	maps.Copy(result, values)
	for key, value := range edits {
		if value == nil {
			delete(result, key)
		} else {
			result[key] = value
		}
	}
	return result
}

// news returns the edits that are known and would change values.
func news(values, edits plugin.Values) plugin.Values {
	result := plugin.Values{}
	for key, value := range edits {
		if plugin.Known(value) && !reflect.DeepEqual(values[key], value) {
			result[key] = value
		}
	}
	return result
}

// with and without edit a list that a stored record may share.

func with(list []string, items ...string) []string {
	list = slices.Clip(list)
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func without(list []string, items ...string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return slices.Contains(items, item) })
}

// sameJSON overlooks the Go types of numbers and of empty collections, which storing changes.
func sameJSON(a, b any) bool {
	first, firstErr := json.Marshal(a)
	second, secondErr := json.Marshal(b)
	return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
}
