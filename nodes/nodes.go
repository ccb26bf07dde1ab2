// Package nodes holds the GCP node types, in a package for each API.
package nodes

import (
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/nodes/internal/compute"
	"github.com/gcp-provision/gcp-provision/nodes/internal/dns"
	"github.com/gcp-provision/gcp-provision/nodes/internal/keypair"
	"github.com/gcp-provision/gcp-provision/nodes/internal/resource"
)

// Types returns every node type, for the root package to serve. To others the
// values are opaque.
func Types() []*lifecycle.Type {
	return slices.Concat(compute.Types(), dns.Types(), []*lifecycle.Type{keypair.Type(), resource.Type()})
}
