package fields

import "slices"

// Foreign returns, as removals, what only the live object has: fields, keys of
// maps and entries of keyed lists. Zeros and defaults are left out.
func (r Rules) Foreign(want, applied, live Object) []Change {
	return r.foreign(nil, want, applied, live)
}

func (r Rules) foreign(path Path, want, applied, live any) (found []Change) {
	if object, isObject := live.(Object); isObject {
		for _, name := range Keys(object) {
			found = append(found, r.foreign(path.field(name), As[Object](want)[name], As[Object](applied)[name], object[name])...)
		}
		return found
	}
	list, isList := live.([]any)
	if !isList || r.ListKeys[path.Pattern()] == nil {
		if want == nil && applied == nil && (r.isFree(path) || !IsZero(live) && !r.IsDefault(path.Pattern(), live)) {
			found = append(found, Change{Path: path, Old: live, Drift: true})
		}
		return found
	}
	key := r.ListKeys[path.Pattern()]
	for position, entry := range list {
		at := path.entry(key(entry, position), key)
		if wanted, had := at.entryOf(want), at.entryOf(applied); wanted == nil && had == nil {
			found = append(found, Change{Path: at, Old: entry, Drift: true})
		} else {
			found = append(found, r.foreign(at, wanted, had, entry)...)
		}
	}
	return found
}

// isFree reports whether a path ends in a key of the user's own.
func (r Rules) isFree(path Path) bool {
	return len(path) > 1 && (slices.Contains(r.Maps, path[len(path)-2].Name) || r.field(path[:len(path)-1]).Type == TypeMap)
}

// Container returns the path of the keyed list or the map that holds what a path
// leads to, or nil if that is an ordinary field.
func (r Rules) Container(path Path) Path {
	if path[len(path)-1].Entry || r.isFree(path) {
		return path[:len(path)-1]
	}
	return nil
}
