// Package gce holds the conventions of Compute Engine: its scopes, names, labels,
// lists and defaults, and what its node types and relationships must agree on.
package gce

import (
	"context"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/inputs"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// Object is an API object, or part of one, as plain JSON.
type Object = fields.Object

// DefaultDescription is that of an object whose blueprint gives none.
const DefaultDescription = "Cloudify generated"

// ByDescription is how Compute Engine's objects are marked as ours.
var ByDescription = mutation.ByDescription{TextField: "description", IDField: "id", Default: DefaultDescription}

// Resources are the conventions of an object with a URL of its own.
var Resources = mutation.Conventions{
	Name: "compute", API: API{}, Ownership: ByDescription, Rules: Rules, Vanishing: vanishing, Guard: "deletionProtection",
	Children: disksOf, Properties: properties, Origins: []string{"sourceImage", "sourceSnapshot", "sourceDisk"},
}

// properties are those whose names differ from their fields', in the types that have them.
var properties = map[string][]string{
	"size": {"targetSize", "sizeGb"}, "instance_type": {"machineType", "properties.machineType"},
	"image": {"sourceImage"}, "image_id": {"disks[boot].initializeParams.sourceImage", "properties.disks[boot].initializeParams.sourceImage"},
	"boot_disk_size": {"disks[boot].initializeParams.diskSizeGb"}, "external_ip": {"networkInterfaces[0].accessConfigs"},
	"startup_script": {"metadata[startup-script]", "properties.metadata[startup-script]"},
	"user_data":      {"metadata[user-data]", "properties.metadata[user-data]"},
	"sources":        {"sourceRanges"}, "ssl_certificate": {"sslCertificates"}, "nat": {"nats"},
}

// disksOf names a VM's disks, by their keys.
func disksOf(live Object) Object {
	names := Object{}
	for position, disk := range fields.Objects(live, "disks") {
		if source := fields.String(disk, "source"); source != "" {
			names[DiskKey(disk, position)] = path.Base(source)
		}
	}
	return names
}

// vanishing are the fields that an update can remove from an object outright.
// Any other runtime property that the object lacks may be a script's.
var vanishing = []string{
	"labels", "description", "backends", "namedPorts", "users", "nats", "peerings", "subnetworks", "serviceAccounts",
	"sourceRanges", "sourceTags", "targetTags", "destinationRanges", "allowed", "denied", "secondaryIpRanges",
	"hostRules", "pathMatchers", "autoHealingPolicies",
}

// API is a plain REST collection. A type embeds it to change a method.
type API struct{}

// Get implements [mutation.API].
func (API) Get(ctx context.Context, get mutation.Getter, ref gcp.Ref) (Object, error) {
	return get(ctx, ref)
}

// Insert implements [mutation.API].
func (API) Insert(ref gcp.Ref, body Object) gcp.Request {
	return gcp.Request{Method: http.MethodPost, Path: ref.Siblings(), Body: fields.Merge(body, Object{"name": ref.Name()})}
}

// Delete implements [mutation.API].
func (API) Delete(ref gcp.Ref, _ Object) gcp.Request {
	return gcp.Request{Method: http.MethodDelete, Path: string(ref)}
}

// Complete implements [mutation.API]. Addresses, forwarding rules and security policies accept labels in an insert, and drop them.
func (API) Complete(ref gcp.Ref, body, live Object) ([]string, []gcp.Request) {
	if live["labels"] != nil || fields.IsZero(body["labels"]) {
		return nil, nil
	}
	return []string{"labels"}, []gcp.Request{Post(ref, "setLabels", Object{"labels": body["labels"], "labelFingerprint": live["labelFingerprint"]})}
}

// Check implements [mutation.API]. The name is the ref's, so that a generation's suffix is no difference.
func (API) Check(report inputs.Reader, body Object) {
	delete(body, "name")
	CheckLabels(report, body)
}

// Suffixed implements [mutation.API].
func (API) Suffixed(ref gcp.Ref, suffix string) gcp.Ref {
	parent, collection, name := ref.Split()
	return parent.Child(collection, Suffixed(name, suffix))
}

// Predict implements [mutation.API].
func (API) Predict(ref gcp.Ref, body Object) Object {
	object := fields.Pick(body, "autoCreateSubnetworks", "ipCidrRange", "address", "ipv6AccessType", "networkEndpointType", "defaultPort", "replicaZones", "role")
	parent, collection, name := ref.Split()
	object["name"], object["kind"], object["selfLink"] = name, kindOf(collection), ref.URL()
	if network := gcp.ParseRef(fields.String(body, "network")); network != "" {
		object["network"] = network.URL()
	}
	if collection == "instanceGroupManagers" {
		object["instanceGroup"] = GroupOf(string(ref)).URL()
	}
	if ref.Zone() != "" {
		object["zone"] = parent.URL()
	} else if ref.Region() != "" {
		object["region"] = parent.URL()
	}
	return object
}

// Uses implements [mutation.API].
func (API) Uses(body, live Object) []gcp.Ref {
	// A group takes these from its members.
	used := []gcp.Ref{gcp.ParseRef(fields.String(live, "network")), gcp.ParseRef(fields.String(live, "subnetwork"))}
	jsontree.Rewrite(body, func(value any, path []string) (any, bool) {
		if ref := gcp.ParseRef(fields.As[string](value)); ref != "" && !slices.ContainsFunc(path, isOnlyCopied) {
			used = append(used, ref)
		}
		return nil, false
	})
	return used
}

func isOnlyCopied(field string) bool {
	return strings.HasPrefix(field, "sourceImage") || strings.HasPrefix(field, "sourceSnapshot")
}

// Exists implements [mutation.API].
func (API) Exists(live Object) bool { return live != nil }

// Name implements [mutation.API].
func (API) Name(live Object) string { return fields.String(live, "name") }

// Ref implements [mutation.API].
func (API) Ref(live Object) gcp.Ref { return gcp.ParseRef(fields.String(live, "selfLink")) }

// Contrast implements [mutation.API].
func (API) Contrast(_, _ Object) string { return "" }

// With returns the conventions with another API, for a type that changes a method.
func With(conventions mutation.Conventions, api mutation.API) mutation.Conventions {
	conventions.API = api
	return conventions
}
