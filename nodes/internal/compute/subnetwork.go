package compute

import (
	"net/netip"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

func subnetwork() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.subnetwork",
		Locate: gce.InRegion("subnetworks"),
		Body:   subnetworkBody,
		Kind: lifecycle.Kind{
			Conventions: gce.Resources,
			Updates: []lifecycle.Update{
				{Fields: "ipCidrRange", Judge: judgeRange, Send: gce.Setter("expandIpCidrRange", "ipCidrRange").Send},
				gce.Setter("setPrivateIpGoogleAccess", "privateIpGoogleAccess"),
				// GCP takes only one of these in a patch.
				{Fields: "secondaryIpRanges", First: dropSecondaryRanges, Send: gce.Patch},
				{Fields: "logConfig enableFlowLogs", Send: patchFlowLogs},
				{Fields: "stackType ipv6AccessType ipCollection", Judge: judgeStack, Send: patchStack},
				{Fields: "privateIpv6GoogleAccess allowSubnetCidrRoutesOverlap", Others: true, Send: gce.Patch},
				{Fields: "role", Send: gce.Patch},
				{Fields: "purpose", Judge: judgePurpose, Send: gce.Patch},
			},
			Immutable: "name description network region params reservedInternalRange resolveSubnetMask externalIpv6Prefix internalIpv6Prefix",
		},
		Import: []importer.Kind{{NodeType: "SubNetwork", List: "aggregated/subnetworks", Model: compute.Subnetwork{}, Describe: importSubnetwork}},
	}
}

func subnetworkBody(s *lifecycle.Spec, _ gcp.Ref) any {
	if s.Setting("stackType") != "IPV6_ONLY" && s.Setting("reservedInternalRange") == nil {
		s.RequireUnlessSet("subnet", "ipCidrRange")
	}
	body := &compute.Subnetwork{IpCidrRange: s.Text("subnet")}
	if access := s.Choice("ipv6", "none", "internal", "external"); access != "none" {
		body.StackType, body.Ipv6AccessType = "IPV4_IPV6", strings.ToUpper(access)
	}
	if prefix, err := netip.ParsePrefix(body.IpCidrRange); body.IpCidrRange != "" && (err != nil || prefix != prefix.Masked()) {
		s.Errorf("subnet", "%q is not a range in CIDR form that starts at its first address, such as 10.8.0.0/20", body.IpCidrRange)
	}
	networks := s.Linked("contained_in_network")
	if len(networks) == 0 {
		networks = gce.Related(s, "networks")
	}
	switch {
	case len(s.Linked("contained_in_network")) == 0 && s.Setting("network") != nil:
	case len(networks) != 1 || networks[0].String("kind") == "compute#subnetwork":
		s.Errorf("", "a SubNetwork needs exactly one contained_in_network relationship, to its Network")
	case networks[0].Value("autoCreateSubnetworks") == true && !networks[0].Enabled("use_external_resource"):
		s.Errorf("", "its network %s makes its own subnets; set auto_subnets: false there", networks[0].Name)
	default:
		body.Network = networks[0].String("selfLink")
	}
	return body
}

func importSubnetwork(d *importer.Describer) {
	d.Region()
	d.Copy("subnet", "ipCidrRange")
	if d.Omit("externalIpv6Prefix", "internalIpv6Prefix"); d.Live["logConfig"] != nil {
		d.Omit("enableFlowLogs") // it is logConfig.enable by its older name
	}
	if network := d.Find(d.Live["network"]); network != nil && (network.Live["autoCreateSubnetworks"] != true || !network.Selected) {
		d.DependOn("contained_in_network", network)
	} else {
		d.Carry("network")
	}
}
