package lifecycle

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// snapshot returns a node's runtime properties, given its object.
func (s *Spec) snapshot(t *Type, ref gcp.Ref, live Object) Object {
	attributes := Object{}
	if !t.Keyed {
		maps.Copy(attributes, live)
	}
	if ref != "" && (live != nil || !t.Indirect) {
		attributes["resource_id"] = cmp.Or(fields.String(live, "name"), ref.Name())
	}
	if t.Attributes != nil {
		maps.Copy(attributes, t.Attributes(s, live))
	}
	maps.Copy(attributes, s.attributes)
	return attributes
}

// foretell returns what is sure about an object before it is made. Dependents
// are planned from that, so it holds nothing that the server might respell.
func foretell(want *resource, ref gcp.Ref) Object {
	object := fields.Pick(want.body, "dnsName", "visibility", "autoCreateSubnetworks", "ipCidrRange", "address")
	parent, collection, name := ref.Split()
	object["name"], object["kind"] = name, kindOf(collection)
	if collection != "managedZones" {
		object["selfLink"] = ref.URL()
	}
	if network := gcp.ParseRef(fields.String(want.body, "network")); network != "" {
		object["network"] = network.URL()
	}
	if ref.Zone() != "" {
		object["zone"] = parent.URL()
	} else if ref.Region() != "" {
		object["region"] = parent.URL()
	}
	return object
}

// vanishing are the fields that an update can remove from an object outright.
// Any other runtime property that the object lacks may be a script's.
var vanishing = []string{
	"labels", "description", "backends", "namedPorts", "users", "nats", "peerings", "subnetworks", "serviceAccounts",
	"sourceRanges", "sourceTags", "targetTags", "destinationRanges", "allowed", "denied", "secondaryIpRanges",
	"hostRules", "pathMatchers", "autoHealingPolicies",
}

// news returns the edits that turn a node's runtime properties into the wanted ones.
func news(node *plugin.Node, wanted Object) plugin.Values {
	edits := plugin.Values{}
	for name, value := range wanted {
		if !fields.Known(value) || !sameJSON(node.Attributes[name], value) {
			edits[name] = fields.ToContract(value)
		}
	}
	for _, name := range vanishing {
		if wanted["id"] != nil && wanted[name] == nil && node.Attributes[name] != nil {
			edits[name] = nil
		}
	}
	return edits
}

// sameJSON overlooks only the Go type of a number, which the wire changes.
func sameJSON(a, b any) bool {
	switch a := a.(type) {
	case Object:
		other, isObject := b.(Object)
		return isObject && maps.EqualFunc(a, other, sameJSON)
	case []any:
		other, isList := b.([]any)
		return isList && slices.EqualFunc(a, other, sameJSON)
	case int64:
		return b == a || b == float64(a)
	case float64:
		whole, isWhole := b.(int64)
		return b == a || isWhole && float64(whole) == a
	}
	return reflect.DeepEqual(a, b)
}
