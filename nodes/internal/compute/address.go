package compute

import (
	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

// address serves Address, and GlobalAddress with its alias StaticIP.
func address() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.address",
		Locate: func(s *lifecycle.Spec) gcp.Ref {
			if s.Self().Is("Address") {
				return gce.Region(s).Child("addresses", gce.Name(s))
			}
			return gce.Global(s).Child("addresses", gce.Name(s))
		},
		Body: func(*lifecycle.Spec, gcp.Ref) any { return &compute.Address{} },
		Attributes: func(s *lifecycle.Spec, _ object) object {
			if users := lifecycle.Mapping(s.Incoming, gce.AddExternalIP); len(users) > 1 && users[0].Peer.ID != users[1].Peer.ID {
				s.Errorf("", "an address serves one VM, and %d are connected to it; give each its own, "+
					"by putting the VM and the address in a scaling group", len(users))
			}
			return nil
		},
		Kind:   lifecycle.Kind{Conventions: gce.Resources, Serves: true, Updates: []lifecycle.Update{gce.Labels()}},
		Import: []importer.Kind{addressKind("GlobalAddress", false), addressKind("Address", true)},
	}
}

func addressKind(nodeType string, regional bool) importer.Kind {
	return importer.Kind{
		NodeType: nodeType, List: "aggregated/addresses", Regional: &regional, Describe: importAddress,
		Settings: []string{"address", "addressType", "subnetwork", "network", "purpose", "prefixLength", "ipVersion", "networkTier", "labels"},
	}
}

func importAddress(d *importer.Describer) {
	d.Region()
	if d.Settings["addressType"] == nil { // GCP chooses a public address
		delete(d.Settings, "address")
	}
}
