package plain

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Attributes are an instance's runtime properties while an operation edits them.
type Attributes struct {
	// Now holds the present values, and Changed the edits by top-level key.
	Now, Changed plugin.Values
}

// Edit starts from a copy of a node's runtime properties.
func Edit(node *plugin.Node) *Attributes {
	return &Attributes{Now: jsontree.Clone(node.Attributes), Changed: plugin.Values{}}
}

// Put sets a top-level key; nil removes it.
func (a *Attributes) Put(key string, value any) {
	a.Changed[key], a.Now[key] = value, value
	if value == nil {
		delete(a.Now, key)
	}
}

// Set writes at a path such as a.b[0].c, making the maps that lead there.
func (a *Attributes) Set(path string, value any) error {
	steps := splitPath(path)
	key, isKey := steps[0].(string)
	if !isKey || key == "" {
		return fmt.Errorf("%q does not start with the name of a runtime property", path)
	}
	tree, err := setAt(a.Now[key], steps[1:], value)
	if err != nil {
		return fmt.Errorf("cannot set %s: %w", path, err)
	}
	a.Put(key, tree)
	return nil
}

func setAt(tree any, steps []any, value any) (any, error) {
	if len(steps) == 0 {
		return value, nil
	}
	if index, isIndex := steps[0].(int); isIndex {
		list, _ := tree.([]any)
		if index >= len(list) {
			return nil, fmt.Errorf("there is no item [%d]", index)
		}
		item, err := setAt(list[index], steps[1:], value)
		if err == nil {
			list[index] = item
		}
		return list, err
	}
	key := steps[0].(string)
	values, isMap := tree.(map[string]any)
	if tree == nil {
		values = map[string]any{}
	} else if !isMap {
		return nil, fmt.Errorf("what should hold %q is not a map", key)
	}
	item, err := setAt(values[key], steps[1:], value)
	if err == nil {
		values[key] = item
	}
	return values, err
}

// Lookup reads at a path such as a.b[0].c.
func Lookup(values plugin.Values, path string) (any, bool) {
	if value, found := values[path]; found {
		return value, true
	}
	var tree any = values
	for _, step := range splitPath(path) {
		found := false
		switch step := step.(type) {
		case string:
			parent, _ := tree.(map[string]any)
			tree, found = parent[step]
		case int:
			if list, _ := tree.([]any); step < len(list) {
				tree, found = list[step], true
			}
		}
		if !found {
			return nil, false
		}
	}
	return tree, true
}

var lastIndex = lazy.Compile(`^(.+)\[(\d{1,9})\]$`)

// splitPath returns a path's keys as strings and its indexes as ints.
func splitPath(path string) []any {
	var steps []any
	for part := range strings.SplitSeq(path, ".") {
		var indexes []any
		for match := lastIndex.FindStringSubmatch(part); match != nil; match = lastIndex.FindStringSubmatch(part) {
			index, _ := strconv.Atoi(match[2])
			part, indexes = match[1], append([]any{index}, indexes...)
		}
		steps = append(append(steps, part), indexes...)
	}
	return steps
}

// Removal returns the edits that remove every key of values.
func Removal(values plugin.Values) plugin.Values {
	edits := plugin.Values{}
	for key := range values {
		edits[key] = nil
	}
	return edits
}
