package lifecycle

import (
	"cmp"
	"maps"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// snapshot returns a node's runtime properties, given its object.
func (s *Spec) snapshot(t *Type, ref gcp.Ref, live Object) Object {
	attributes := Object{}
	if !t.NoURL {
		maps.Copy(attributes, live)
	}
	if ref != "" && (live != nil || !t.Indirect) {
		attributes["resource_id"] = ref.Name()
		if live != nil {
			attributes["resource_id"] = cmp.Or(t.API.Name(live), ref.Name())
		}
	}
	if ref != "" && t.Identity != nil {
		maps.Copy(attributes, t.Identity(ref))
	}
	if t.Attributes != nil {
		maps.Copy(attributes, t.Attributes(s, live))
	}
	maps.Copy(attributes, s.attributes)
	return attributes
}

// changedAttributes returns the edits that turn a node's runtime properties into
// the wanted ones. Any that the object lacks may be a script's, and stays, unless
// the conventions say that it can vanish.
func changedAttributes(node *plugin.Node, wanted Object, of *mutation.Conventions) plugin.Values {
	edits := jsontree.Changed(node.Attributes, fields.ToContract(wanted).(Object))
	for name, value := range wanted {
		if !fields.Known(value) {
			edits[name] = fields.ToContract(value)
		}
	}
	for _, name := range of.Vanishing {
		if of.Ownership.ID(wanted) != "" && wanted[name] == nil && node.Attributes[name] != nil {
			edits[name] = nil
		}
	}
	return edits
}
