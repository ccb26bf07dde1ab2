package fields

import (
	"slices"
	"strconv"
)

// Rules say how the fields of one API merge and compare. They go by a path's
// pattern. With the zero value, each list is one value and texts compare as they are.
type Rules struct {
	// ListKeys tell apart the entries of the lists that several writers share.
	ListKeys map[string]KeyFunc
	// MergedByPosition are those of them to which settings apply by position.
	MergedByPosition []string
	// Exact are the lists whose entries mean less for each field that they gain.
	Exact []string
	// Defaults are the values that the server gives a field that a request leaves out.
	Defaults map[string][]string
	// Equal reports whether two texts that differ are spellings of one value.
	Equal func(at Path, a, b string) bool
}

// KeyFunc tells an entry of a list from the others.
type KeyFunc func(entry any, position int) string

// ByPosition is the key of a list whose entries have no name.
func ByPosition(_ any, position int) string { return strconv.Itoa(position) }

// ByField returns the key of a list whose entries are named in a field.
func ByField(name string) KeyFunc {
	return func(entry any, _ int) string { return String(entry, name) }
}

// IsDefault reports whether the server gives a field this value when a request leaves it out.
func (r Rules) IsDefault(pattern string, value any) bool {
	return slices.Contains(r.Defaults[pattern], Text(value))
}

// Find returns the object in the list at a path whose key has that value, or nil.
func (r Rules) Find(value any, path, key, wanted string) Object {
	for _, object := range Objects(value, path) {
		if r.sameScalar(Path{{Name: key}}, object[key], wanted) {
			return object
		}
	}
	return nil
}
