package importer

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// serverFields are set by the server, though not every discovery document says so.
var serverFields = strings.Fields("kind id fingerprint labelFingerprint")

// Writable returns a copy of the object without what only the server sets, and what its ref says.
func (n *Node) Writable() object {
	kept := writable(n.Live, fields.Field{Type: fields.TypeObject, Schema: fields.SchemaOf(n.kind.Model)}).(object)
	for name, value := range n.Live { // some output-only fields are set by a method of their own
		if kept[name] == nil && n.kind.of.ClassOf(name).Update != nil {
			kept[name] = jsontree.Clone(value)
		}
	}
	// Cloudify goes on to name the kind.
	if kept["description"] = mutation.Unmarked(fields.String(kept, "description")); strings.HasPrefix(fields.String(kept, "description"), gce.DefaultDescription) {
		kept["description"] = ""
	}
	return fields.Without(kept, "name", "region")
}

func writable(value any, model fields.Field) any {
	switch value := value.(type) {
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = writable(item, model.Inner())
		}
		return items
	case object:
		kept := object{}
		for name, item := range value {
			var field fields.Field // one that is newer than the schema is kept
			if model.Type == fields.TypeObject {
				if field, _ = model.Schema.Field(name); field.OutputOnly || slices.Contains(serverFields, name) {
					continue
				}
			} else if model.Item != nil {
				field = *model.Item
			}
			kept[name] = writable(item, field)
		}
		return kept
	}
	return value
}
