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
		Body: func(s *lifecycle.Spec, ref gcp.Ref) any {
			body := &compute.Address{}
			if s.Choice("ip_version", "ipv4", "ipv6") == "ipv6" {
				body.IpVersion = "IPV6"
			}
			return lifecycle.Overlay{Struct: body, Finish: func(body object) {
				if body["addressType"] != "INTERNAL" && (isGlobal(ref) || body["ipVersion"] == "IPV6") {
					needPremium(s, body)
				}
				if body["ipVersion"] == "IPV6" && !isGlobal(ref) && body["ipCollection"] == nil && s.Known("additional_settings") {
					checkRegionalIPv6(s, body)
				}
			}}
		},
		Attributes: func(s *lifecycle.Spec, _ object) object {
			if users := lifecycle.Mapping(s.Incoming, gce.AddExternalIP); len(users) > 1 && users[0].Peer.ID != users[1].Peer.ID {
				s.Errorf("", "an address serves one VM, and %d are connected to it; give each its own, "+
					"by putting the VM and the address in a scaling group", len(users))
			}
			return nil
		},
		Kind: lifecycle.Kind{
			Conventions: gce.Resources, Serves: true, Updates: []lifecycle.Update{gce.Labels()},
			Immutable: `name description address addressType ipCollection ipVersion ipv6EndpointType network networkAttachment
				networkTier prefixLength purpose serviceClassId subnetwork`,
		},
		Import: []importer.Kind{addressKind("GlobalAddress", false), addressKind("Address", true)},
	}
}

func checkRegionalIPv6(s *lifecycle.Spec, body object) {
	if body["subnetwork"] == nil {
		s.Errorf("ip_version", "a regional IPv6 address needs subnetwork in additional_settings: the selfLink of a SubNetwork with ipv6")
	}
	if body["addressType"] != "INTERNAL" && body["ipv6EndpointType"] == nil {
		s.Errorf("ip_version", "a public IPv6 address in a region needs ipv6_endpoint_type in additional_settings: VM or NETLB")
	}
}

func addressKind(nodeType string, regional bool) importer.Kind {
	return importer.Kind{
		NodeType: nodeType, List: "aggregated/addresses", Regional: &regional, Model: compute.Address{}, Describe: importAddress,
	}
}

func importAddress(d *importer.Describer) {
	if d.Region(); d.Live["addressType"] != "INTERNAL" || d.Live["ipVersion"] == "IPV6" { // GCP chooses it
		d.Omit("address")
	}
}
