package fields

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
)

// Merge is [Rules.Merge] for objects whose lists are each one value.
func Merge(body, settings Object) Object { return Rules{}.Merge(body, settings) }

// Merge lays settings over a body at every depth, changing neither. A null
// removes its field. Lists with keys merge by key; any other list, and an empty
// one, replaces the body's.
func (r Rules) Merge(body, settings Object) Object {
	return r.merge(nil, Clone(body), settings).(Object)
}

func (r Rules) merge(path Path, base, over any) any {
	switch over := over.(type) {
	case Object:
		merged, _ := base.(Object)
		if merged == nil {
			merged = Object{}
		}
		for name, value := range over {
			if value == nil {
				delete(merged, name)
			} else {
				merged[name] = r.merge(path.field(name), merged[name], value)
			}
		}
		return merged
	case []any:
		return r.mergeList(path, base, over)
	}
	return over
}

func (r Rules) mergeList(path Path, base any, over []any) []any {
	key := r.ListKeys[path.Pattern()]
	merged, _ := base.([]any)
	if key == nil || len(over) == 0 {
		merged = []any{}
	}
	if key == nil || slices.Contains(r.MergedByPosition, path.Pattern()) {
		key = ByPosition
	}
	for position, entry := range over {
		name := key(entry, position)
		if at := indexOf(merged, key, name); at >= 0 && Known(name) {
			merged[at] = r.merge(path.entry(name, key), merged[at], entry)
		} else {
			merged = append(merged, r.merge(path.entry(name, key), nil, entry))
		}
	}
	return merged
}

// Apply returns a copy of the object with the changes made.
func Apply(object Object, changes []Change) Object {
	changed := Clone(object)
	for _, change := range changes {
		if change.New != nil {
			change.Path.put(changed, 0, jsontree.Clone(change.New))
		}
	}
	// Backwards, so that a removal does not shift the entries still to go.
	for _, change := range slices.Backward(changes) {
		if change.New == nil {
			change.Path.put(changed, 0, nil)
		}
	}
	return changed
}

// MergePatch returns the body of a PATCH that turns the named fields of live
// into those of next.
func MergePatch(live, next Object, names ...string) Object {
	patch := Object{}
	for _, name := range names {
		before, wasObject := live[name].(Object)
		after, isObject := next[name].(Object)
		_, wasList := live[name].([]any)
		switch {
		case wasObject && isObject && len(after) > 0:
			patch[name] = MergePatch(before, after, Keys(before, after)...)
		case wasObject && len(after) == 0: // in a patch, {} would change nothing
			patch[name] = nil
		case wasList && next[name] == nil:
			patch[name] = []any{}
		default:
			patch[name] = next[name]
		}
	}
	return patch
}

// Without returns a copy of a body that lacks the fields with those patterns.
func Without(body Object, patterns ...string) Object {
	body = Clone(body)
	for _, pattern := range patterns {
		drop(body, strings.Split(pattern, "."))
	}
	return body
}

func drop(holder any, names []string) {
	for _, item := range List(holder) {
		if object := As[Object](item); len(names) == 1 {
			delete(object, names[0])
		} else {
			drop(object[names[0]], names[1:])
		}
	}
}
