package importer

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// serverFields are output only by their descriptions in the discovery documents, which do not flag them so.
var serverFields = strings.Fields(`kind id selfLink creationTimestamp fingerprint labelFingerprint signedUrlKeyNames
	Network.gatewayIPv4 Network.subnetworks Address.users NetworkInterface.name Route.routeStatus Autoscaler.status Autoscaler.statusDetails
	ForwardingRule.pscConnectionId ForwardingRule.serviceName CustomerEncryptionKey.sha256 ManagedZone.creationTime ManagedZone.nameServers
	ManagedZonePeeringConfigTargetNetwork.deactivateTime ManagedZoneServiceDirectoryConfigNamespace.deletionTime`)

// Writable returns a copy of the object without secrets, what only the server sets, and what its ref says.
func (n *Node) Writable() fields.Object {
	if n.Table() != nil {
		return generic.API{Kind: n.Table()}.Described(n.Live)
	}
	kept := n.eachField(func(schema string, field fields.Field, value any) any {
		named := func(list []string) bool {
			return slices.Contains(list, field.Name) || slices.Contains(list, schema+"."+field.Name)
		}
		if field.OutputOnly || named(serverFields) || named(secretFields) {
			return nil
		}
		if field.Name == "kmsKeyName" { // GCP adds the version that it used, and takes none
			value, _, _ = strings.Cut(fields.Text(value), "/cryptoKeyVersions/")
		}
		return value
	})
	for name, value := range n.Live { // some output-only fields are set by a method of their own
		if field, _ := fields.SchemaOf(n.kind.Model).Field(name); field.OutputOnly && n.kind.of.ClassOf(name).Update != nil {
			kept[name] = jsontree.Clone(value)
		}
	}
	// Cloudify goes on to name the kind.
	if kept["description"] = mutation.Unmarked(fields.String(kept, "description")); strings.HasPrefix(fields.String(kept, "description"), gce.DefaultDescription) {
		kept["description"] = ""
	}
	return fields.Without(kept, "name", "region")
}

// fieldEditor returns what is to stand for a field of the named schema, or nil.
type fieldEditor func(schema string, field fields.Field, value any) any

// eachField copies the object through an editor. That does not see the keys of the
// user's own maps, nor fields that are newer than the schema, which are kept.
func (n *Node) eachField(edit fieldEditor) object {
	return edit.apply(n.Live, fields.Field{Type: fields.TypeObject, Schema: fields.SchemaOf(n.kind.Model)}).(object)
}

func (edit fieldEditor) apply(value any, model fields.Field) any {
	switch value := value.(type) {
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = edit.apply(item, model.Inner())
		}
		return items
	case object:
		kept := object{}
		for name, item := range value {
			var field fields.Field
			if model.Type == fields.TypeObject {
				if field, _ = model.Schema.Field(name); field.Name != "" {
					item = edit(model.Schema.Name(), field, item)
				}
			} else if model.Item != nil {
				field = *model.Item
			}
			// An object with only the server's fields goes too, but not one that says something by being there.
			edited := edit.apply(item, field)
			if emptied := fields.IsZero(edited) && len(fields.Without(fields.As[object](item), "kind")) > 0; item != nil && (!emptied || model.Type != fields.TypeObject) {
				kept[name] = edited
			}
		}
		return kept
	}
	return value
}
