package engine

import (
	"maps"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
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

// changedAttributes returns the edits that are known and would change values.
func changedAttributes(values, edits plugin.Values) plugin.Values {
	changed := jsontree.Changed(values, edits)
	maps.DeleteFunc(changed, func(_ string, value any) bool { return !plugin.Known(value) })
	return changed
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
