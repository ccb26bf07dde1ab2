// Package compute holds the node types of Compute Engine. Each file says only what
// is peculiar to its type; the rest is the shared lifecycle.
package compute

import (
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

// Types returns them, each after those that it can depend on.
//
// Each lists how its fields change. Unless a comment says otherwise, the methods
// are those of the discovery document, and a field is immutable where that has no
// method for it and the Terraform provider replaces the resource.
func Types() []*lifecycle.Type {
	return []*lifecycle.Type{
		network(), peering(), subnetwork(), firewall(), securityGroup(), address(), externalIP(), router(),
		resourcePolicy(), securityPolicy(), sslPolicy(), image(), volume(), snapshot(), existingSnapshot(), instanceGroup(), instance(), access(), route(),
		healthCheck(), instanceTemplate(), managedInstanceGroup(), networkEndpointGroup(),
		backendService(), regionBackendService(), backendBucket(), urlMap(), sslCertificate(), targetProxy(),
		forwardingRule("compute.global_forwarding_rule"), forwardingRule("compute.forwarding_rule"),
	}
}

type object = lifecycle.Object

const (
	mostPort     = 65535
	mostPriority = 65535
	mostDiskSize = 1 << 20 // in GB
)

func isGlobal(ref gcp.Ref) bool { return ref.Region() == "" && ref.Zone() == "" }

// one is the usual result of an update: a single request.
func one(request gcp.Request) []gcp.Request { return []gcp.Request{request} }

// words splits the items of a list further, so that "80, 443" is two.
func words(texts []string) []string {
	return strings.FieldsFunc(strings.Join(texts, ","), func(r rune) bool { return r == ',' || r == ' ' })
}
