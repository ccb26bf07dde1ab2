package blueprint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/digraph"
)

// installAfter is the key of a node type that maps a property to the types, as patterns, whose
// nodes it may name in place of a relationship.
const installAfter = "install_after"

// naming is one entry of [installAfter].
type naming struct {
	property string
	patterns []string
}

// orderByName adds the needs that [installAfter] asks for, where they make no cycle.
func (m *Model) orderByName() {
	if !slices.ContainsFunc(m.Nodes, func(n *Node) bool { return len(n.namings) > 0 }) {
		return
	}
	named := map[string][]*Node{}
	for _, n := range m.Nodes {
		name := n.Properties["name"]
		if name == nil || name == "" {
			name = n.Name
		}
		for _, key := range []string{nameKey(name), propertyOf + n.Name} {
			named[key] = append(named[key], n)
		}
	}
	for _, n := range m.Nodes {
		for _, by := range n.namings {
			for _, key := range namesIn(n.Properties[by.property]) {
				for _, first := range named[key] {
					if first.matches(by.patterns) && !slices.Contains(m.dependencies(n), first) &&
						!slices.Contains(digraph.Reachable([]*Node{first}, m.dependencies), n) {
						n.need(first)
					}
				}
			}
		}
	}
}

// propertyOf starts the key of any get_property that reads a node.
const propertyOf = "/"

// nameKey is the same for two spellings of a name, and for two uses of one function, whose value is not yet known.
func nameKey(name any) string {
	if isCall(name) {
		return fmt.Sprint(name)
	}
	return strings.ToLower(strings.NewReplacer("_", "-", " ", "-").Replace(pythonText(name)))
}

// namesIn returns the keys of all that may be a name in a value, such as each step of a path.
func namesIn(value any) (keys []string) {
	if function, argument, is := asCall(value); is {
		if arguments, _ := argument.([]any); function == "get_property" && len(arguments) > 0 {
			keys = []string{propertyOf + pythonText(arguments[0])}
		} else if function == "concat" {
			keys = namesIn(arguments)
		}
		return append(keys, nameKey(value))
	}
	switch value := value.(type) {
	case map[string]any:
		for _, key := range sortedKeys(value) {
			keys = append(keys, namesIn(value[key])...)
		}
	case []any:
		for _, item := range value {
			keys = append(keys, namesIn(item)...)
		}
	case string:
		for step := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == '/' || r == ':' || r == '@' }) {
			keys = append(keys, nameKey(step))
		}
	}
	return keys
}
