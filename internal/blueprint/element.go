package blueprint

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// file is one reading of a YAML file.
type file struct {
	name string // as shown in positions
	// location is the absolute path or the URL, and empty for a packaged file.
	location string
	// namespace is the prefix of the file's names, with its final "--".
	namespace string
	// resources is the folder of the imported blueprint that the file is a part of, if any.
	resources string
	// packaged files come with this program or with an installed plugin.
	packaged bool
	// exempt files are packaged, or copies of those; no version gate holds for them.
	exempt bool
	// holds says what a file of values is for.
	holds contents
	root  *element
	// calls finds the element that a function in a plain value was written as.
	calls map[uintptr]*element
}

// qualify gives a name that the file uses the file's namespace.
func (f *file) qualify(name string) string {
	if f.namespace == "" || strings.HasPrefix(name, "cloudify.") {
		return name
	}
	return f.namespace + name
}

// identity tells apart maps that may be equal, for as long as they are alive.
func identity[M ~map[string]V, V any](m M) uintptr { return reflect.ValueOf(m).Pointer() }

type elementKind uint8

const (
	scalarElement elementKind = iota
	listElement
	mapElement
)

// element is a YAML value with its merges and aliases resolved. Its methods
// take a nil element as an absent one.
type element struct {
	file         *file
	line, column int32
	size         int32 // the number of values in it, with aliases expanded
	depth        int16
	kind         elementKind
	text         string  // a scalar as typed
	value        any     // set at once for a scalar, else by plain
	fields       []field // of a map, or with no keys of a list
}

// field is an entry of a map or list.
type field struct {
	key          string
	line, column int32
	value        *element
}

func (f field) pos() Position { return Position{f.value.file.name, int(f.line), int(f.column)} }

func (e *element) pos() Position {
	if e == nil {
		return Position{}
	}
	return Position{e.file.name, int(e.line), int(e.column)}
}

func (e *element) isNull() bool { return e == nil || e.kind == scalarElement && e.value == nil }
func (e *element) isMap() bool  { return e != nil && e.kind == mapElement }

// entries returns the fields of a map, and nothing for anything else.
func (e *element) entries() []field {
	if !e.isMap() {
		return nil
	}
	return e.fields
}

func (e *element) field(key string) (field, bool) {
	if e != nil && e.kind == listElement {
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(e.fields) {
			return e.fields[i], true
		}
	}
	for _, f := range e.entries() {
		if f.key == key {
			return f, true
		}
	}
	return field{}, false
}

func (e *element) get(key string) *element {
	f, _ := e.field(key)
	return f.value
}

// String returns a scalar as typed, and "" for null and anything else.
func (e *element) String() string {
	if e.isNull() {
		return ""
	}
	return e.text
}

// locate follows a path as far as it leads, and reports whether it led anywhere.
func (e *element) locate(path []string) (pos Position, found bool) {
	for _, step := range path {
		f, ok := e.field(step)
		if !ok {
			break
		}
		e, pos, found = f.value, f.pos(), true
	}
	return pos, found
}

// plain returns the element as a plain value, which all its aliases share.
func (e *element) plain() any {
	switch {
	case e == nil:
		return nil
	case e.kind == scalarElement || e.value != nil:
	case e.kind == listElement:
		items := make([]any, len(e.fields))
		for i, f := range e.fields {
			items[i] = f.value.plain()
		}
		e.value = items
	default:
		entries := make(map[string]any, len(e.fields))
		for _, f := range e.fields {
			entries[f.key] = f.value.plain()
		}
		if name, argument, ok := asCall(entries); ok {
			if e.file.namespace != "" && functions[name].reads != readsNothing {
				entries[name] = e.file.qualifyArgument(argument)
			}
			if e.file.calls != nil {
				e.file.calls[identity(entries)] = e
			}
		}
		e.value = entries
	}
	return e.value
}

// qualifyArgument namespaces the input or node that a function names.
func (f *file) qualifyArgument(argument any) any {
	switch argument := argument.(type) {
	case string:
		if !isRelative(argument) {
			return f.qualify(argument)
		}
	case []any:
		if len(argument) > 0 {
			qualified := slices.Clone(argument)
			qualified[0] = f.qualifyArgument(argument[0])
			return qualified
		}
	case map[string]any:
		return map[string]any{"concat": []any{f.namespace, argument}}
	}
	return argument
}
