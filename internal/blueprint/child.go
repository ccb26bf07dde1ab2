package blueprint

import (
	"maps"
	"slices"
)

// WithChild returns, for a picture, the model with another's nodes inside one of its own. Their names start with that one's and a slash.
func (m *Model) WithChild(component string, child *Model) *Model {
	joined := *m
	joined.Nodes, joined.byName = slices.Clip(m.Nodes), maps.Clone(m.byName)
	inside := func(name string) string { return component + "/" + name }
	for _, n := range child.Nodes {
		added := &Node{Name: inside(n.Name), Types: n.Types, Properties: n.Properties, Container: component, Scale: singleScale(n.Pos, n.Name)}
		if !holdsCall(n.Scale.Default) {
			added.Scale.Default = n.Scale.Default
		}
		if n.Container != "" {
			added.Container = inside(n.Container)
		}
		for _, r := range n.Relationships {
			added.Relationships = append(added.Relationships, &Relationship{Types: r.Types, Target: inside(r.Target)})
		}
		for _, name := range n.Needs {
			added.Needs = append(added.Needs, inside(name))
		}
		joined.Nodes, joined.byName[added.Name] = append(joined.Nodes, added), added
	}
	return &joined
}
