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
	// Maps are the fields whose keys are the user's own, such as labels.
	Maps []string
	// Sets name the lists of objects whose order means nothing, by their last word.
	Sets []string
	// Alternatives are groups of sibling fields of which an object has only one.
	Alternatives [][]string
	// Chosen are the fields whose value the server picks if none is given, and
	// then keeps. Dropping one from a blueprint changes nothing.
	Chosen []string
	// WriteOnly are the fields that the server takes and never shows, or shows only as they first were.
	WriteOnly []string
	// Schema, if set, says which fields are maps or write-only, and that an empty object counts as a value.
	Schema Schema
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

// isKept reports whether leaving a field out of a request asks for no other value than it has.
func (r Rules) isKept(pattern string, value any) bool {
	return r.IsDefault(pattern, value) || Under(pattern, r.Chosen...)
}

// excludes reports whether an object has another of the alternatives that a field is one of.
func (r Rules) excludes(object Object, name string) bool {
	return object[name] == nil && slices.ContainsFunc(r.Alternatives, func(group []string) bool {
		return slices.Contains(group, name) && slices.ContainsFunc(group, func(other string) bool { return object[other] != nil && !isEmptyList(object[other]) })
	})
}

func isEmptyList(value any) bool {
	list, isList := value.([]any)
	return isList && len(list) == 0
}

// IsDefault reports whether the server gives a field this value when a request leaves it out.
func (r Rules) IsDefault(pattern string, value any) bool {
	return slices.ContainsFunc(r.Defaults[pattern], func(usual string) bool {
		return usual == Text(value) || r.Equal != nil && r.Equal(Path{{Name: pattern}}, usual, Text(value))
	})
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

// field returns what the rules' schema says of a path, which may be nothing.
func (r Rules) field(path Path) (field Field) {
	if r.Schema != nil {
		field, _ = Lookup(r.Schema, path.Pattern())
	}
	return field
}
