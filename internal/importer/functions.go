package importer

import (
	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// Attribute stands, among properties, for a runtime property of another node.
type Attribute struct {
	Of   *Node
	Name string
}

// ownProject stands for the id of the node's project, and inOwnProject for the URL of a path within that.
type (
	ownProject   struct{}
	inOwnProject string
)

// written returns the node's properties with a function for each of those.
func (n *Node) written() object {
	project := object{"get_property": []any{"SELF", "gcp_config", "project"}}
	return n.replace(func(value any) any {
		switch value := value.(type) {
		case Attribute:
			return object{"get_attribute": []any{value.Of.name, value.Name}}
		case ownProject:
			return project
		case inOwnProject:
			return object{"concat": []any{computeRoot, project, "/" + string(value)}}
		}
		return nil
	})
}

// evaluated returns them with what the functions would give.
func (n *Node) evaluated(project string) object {
	return n.replace(func(value any) any {
		switch value := value.(type) {
		case Attribute:
			if value.Name == generic.ResourceName {
				return value.Of.Ref.Relative()
			}
			return value.Of.Live[value.Name]
		case ownProject:
			return project
		case inOwnProject:
			return computeRoot + project + "/" + string(value)
		}
		return nil
	})
}

var computeRoot = gcp.Ref("projects/").URL()

func (n *Node) replace(with func(value any) any) object {
	return jsontree.Rewrite(fields.Clone(n.Properties), func(value any, _ []string) (any, bool) {
		replacement := with(value)
		return replacement, replacement != nil
	}).(object)
}
