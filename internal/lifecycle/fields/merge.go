package fields

import "slices"

// Merge lays settings over a body at every depth, changing neither. A null
// removes its field. Lists with keys merge by key, and a VM's interfaces and
// disks by position; any other list, and an empty one, replaces the body's.
func Merge(body, settings Object) Object {
	return merge(nil, Clone(body), settings).(Object)
}

func merge(path Path, base, over any) any {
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
				merged[name] = merge(path.field(name), merged[name], value)
			}
		}
		return merged
	case []any:
		return mergeList(path, base, over)
	}
	return over
}

func mergeList(path Path, base any, over []any) []any {
	key := keyOf(path)
	merged, _ := base.([]any)
	if key == nil || len(over) == 0 {
		merged = []any{}
	}
	if key == nil || path[len(path)-1].Name == "disks" {
		key = byPosition
	}
	for position, entry := range over {
		name := key(entry, position)
		if at := indexOf(merged, key, name); at >= 0 && Known(name) {
			merged[at] = merge(path.entry(name), merged[at], entry)
		} else {
			merged = append(merged, merge(path.entry(name), nil, entry))
		}
	}
	return merged
}

// Apply returns a copy of the object with the changes made.
func Apply(object Object, changes []Change) Object {
	changed := Clone(object)
	for _, change := range changes {
		if change.New != nil {
			change.Path.put(changed, 0, Rewrite(change.New, func(scalar any) any { return scalar }))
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
