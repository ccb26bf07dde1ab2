// Package compute holds the node types of Compute Engine. Each file says only what
// is peculiar to its type; the rest is the shared lifecycle.
package compute

import (
	"net/netip"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

// Types returns them, each after those that it can depend on.
func Types() []*lifecycle.Type {
	return []*lifecycle.Type{
		network(), peering(), subnetwork(), firewall(), securityGroup(), address(), externalIP(), router(),
		image(), volume(), snapshot(), existingSnapshot(), instanceGroup(), instance(), access(), route(),
		healthCheck(), instanceTemplate(), managedInstanceGroup(),
		backendService(), regionBackendService(), urlMap(), sslCertificate(), targetProxy(),
		forwardingRule("compute.global_forwarding_rule"), forwardingRule("compute.forwarding_rule"),
	}
}

type object = lifecycle.Object

const (
	mostPort     = 65535
	mostPriority = 65535
	mostDiskSize = 1 << 20 // in GB
)

// one is the usual result of an update: a single request.
func one(request gcp.Request) []gcp.Request { return []gcp.Request{request} }

// cidr reads a range, of which a bare address is the smallest.
func cidr(text string) (netip.Prefix, bool) {
	if address, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(address, address.BitLen()), true
	}
	prefix, err := netip.ParsePrefix(text)
	return prefix, err == nil
}

// words splits the items of a list further, so that "80, 443" is two.
func words(texts []string) []string {
	return strings.FieldsFunc(strings.Join(texts, ","), func(r rune) bool { return r == ',' || r == ' ' })
}
