package fields

import (
	"slices"
	"strings"
)

// Path leads to a field, as in metadata.items[user-data].value.
type Path []Step

// Step is the name of a field, or the key of an entry in a list.
type Step struct {
	Name  string
	Entry bool
	// key finds an entry in its list.
	key KeyFunc
}

func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		switch {
		case step.Entry:
			text.WriteString("[" + step.Name + "]")
		case i > 0:
			text.WriteString("." + step.Name)
		default:
			text.WriteString(step.Name)
		}
	}
	return text.String()
}

// Pattern returns the path without its keys, as in metadata.items.value.
func (p Path) Pattern() string {
	var text strings.Builder
	for _, step := range p {
		if step.Entry {
			continue
		}
		if text.Len() > 0 {
			text.WriteByte('.')
		}
		text.WriteString(step.Name)
	}
	return text.String()
}

func (p Path) field(name string) Path { return append(slices.Clip(p), Step{Name: name}) }

func (p Path) entry(name string, key KeyFunc) Path {
	return append(slices.Clip(p), Step{Name: name, Entry: true, key: key})
}

// Under reports whether a path, as text, is one of the parents or lies within one.
func Under(path string, parents ...string) bool {
	return slices.ContainsFunc(parents, func(parent string) bool {
		rest, found := strings.CutPrefix(path, parent)
		return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
	})
}

func indexOf(list []any, key KeyFunc, wanted string) int {
	for position, entry := range list {
		if key(entry, position) == wanted {
			return position
		}
	}
	return -1
}

// At returns the value at the path, or nil.
func (p Path) At(object Object) any {
	var value any = object
	for _, step := range p {
		if !step.Entry {
			holder, _ := value.(Object)
			value = holder[step.Name]
			continue
		}
		value = Path{step}.entryOf(value)
	}
	return value
}

// entryOf returns the entry of a list that the path's last step names, or nil.
func (p Path) entryOf(list any) any {
	step := p[len(p)-1]
	if at := indexOf(As[[]any](list), step.key, step.Name); at >= 0 {
		return As[[]any](list)[at]
	}
	return nil
}

// put sets the value at the rest of the path, from depth on; nil removes it.
func (p Path) put(holder any, depth int, value any) any {
	if depth == len(p) {
		return value
	}
	step := p[depth]
	if !step.Entry {
		object, _ := holder.(Object)
		if object == nil && value == nil {
			return holder
		}
		if object == nil {
			object = Object{}
		}
		if object[step.Name] = p.put(object[step.Name], depth+1, value); object[step.Name] == nil {
			delete(object, step.Name)
		}
		return object
	}
	list, _ := holder.([]any)
	at := indexOf(list, step.key, step.Name)
	switch {
	case at < 0 && value == nil:
		return holder
	case at < 0:
		return append(list, p.put(nil, depth+1, value))
	case value == nil && depth == len(p)-1:
		return slices.Delete(list, at, at+1)
	}
	list[at] = p.put(list[at], depth+1, value)
	return list
}
