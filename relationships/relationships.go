// Package relationships holds what the GCP relationships do. Those that only
// order nodes, or that a node reads when it is made, need no code here.
package relationships

import (
	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

// Effects returns every relationship's effect, for the root package to serve.
// To others the values are opaque.
func Effects() []*lifecycle.Effect {
	return []*lifecycle.Effect{
		securityGroup(), externalIP(), accessRemoval(), disk(), groupMember(), endpoint(),
		backend(gce.AddBackend, "compute.backend_service.remove_backend"),
		backend(gce.AddRegionBackend, "compute.region_backend_service.remove_backend"),
		sshKey(), containedInCompute(), bootDisk(), instanceInNetwork(), recordInZone(),
	}
}

type object = lifecycle.Object

// vm returns the VM that an operation's inputs name.
func vm(s *lifecycle.Spec) gcp.Ref {
	return gce.Locate(s, "instance_name", "instances", func() gcp.Ref { return gce.Zone(s, s.Text("zone")) })
}
