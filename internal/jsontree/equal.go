package jsontree

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
)

// Equal reports whether two trees are the same JSON. It overlooks the Go type of
// a number, which storing and the wire change. What is no plain tree, such as a
// struct or a []string, is compared by its encoding.
func Equal(a, b any) bool {
	if a == nil || b == nil {
		return isNull(a) && isNull(b)
	}
	switch a := a.(type) {
	case map[string]any:
		if b, same := b.(map[string]any); same {
			return maps.EqualFunc(a, b, Equal)
		}
	case []any:
		if b, same := b.([]any); same {
			return slices.EqualFunc(a, b, Equal)
		}
	case string, bool, int64, float64:
		if reflect.TypeOf(a) == reflect.TypeOf(b) {
			return a == b
		}
	}
	first, firstErr := json.Marshal(a)
	second, secondErr := json.Marshal(b)
	return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
}

// Identical reports whether two maps are one and the same, and not merely equal.
func Identical(a, b map[string]any) bool {
	return reflect.ValueOf(a).UnsafePointer() == reflect.ValueOf(b).UnsafePointer()
}

func isNull(value any) bool {
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.Map, reflect.Slice, reflect.Pointer:
		return v.IsNil()
	default:
		return value == nil
	}
}

// Changed returns the entries of wanted that old lacks or has otherwise. A nil
// entry stands for an absent one.
func Changed(old, wanted map[string]any) map[string]any {
	changed := map[string]any{}
	for key, value := range wanted {
		if !Equal(old[key], value) {
			changed[key] = value
		}
	}
	return changed
}
