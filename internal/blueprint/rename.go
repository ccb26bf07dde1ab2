package blueprint

import (
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
)

// Renamed returns a frozen model, or its inputs, in which a node has another name.
func Renamed(frozen map[string]any, from, to string) map[string]any {
	renamed := jsontree.Clone(frozen)
	rename := func(holder any, keys ...string) {
		entries, _ := holder.(map[string]any)
		for _, key := range keys {
			if names, isList := entries[key].([]any); isList {
				for i, name := range names {
					if name == from {
						names[i] = to
					}
				}
			} else if entries[key] == from {
				entries[key] = to
			}
		}
	}
	jsontree.Rewrite(renamed, func(value any, path []string) (any, bool) {
		if function, argument, ok := asCall(value); ok && functions[function].reads >= readsProperty {
			if arguments, _ := argument.([]any); len(arguments) > 0 && arguments[0] == from {
				arguments[0] = to
			}
		}
		switch {
		case frozen["version"] == nil:
		case len(path) == 2 && path[0] == "nodes":
			rename(value, "name", "container", "host", "needs")
		case len(path) == 4 && path[0] == "nodes" && path[2] == "relationships":
			rename(value, "target")
		case len(path) == 2 && path[0] == "groups":
			rename(value, "members", "container")
		}
		return nil, false
	})
	return renamed
}

// Resembles reports whether two nodes have one type and the same properties, but for the nodes that those read.
func (n *Node) Resembles(other *Node) bool {
	outline := func(n *Node) any {
		return jsontree.Rewrite(n.Properties, func(value any, _ []string) (any, bool) {
			function, _, ok := asCall(value)
			return function, ok && functions[function].reads >= readsProperty
		})
	}
	return n.Types[0] == other.Types[0] && jsontree.Equal(outline(n), outline(other))
}
