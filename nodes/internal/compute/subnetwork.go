package compute

import (
	"net/netip"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func subnetwork() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.subnetwork",
		Locate: gce.InRegion("subnetworks"),
		Body:   subnetworkBody,
		Kind: lifecycle.Kind{Conventions: gce.Resources, Updates: []lifecycle.Update{
			{Fields: []string{"ipCidrRange"}, Judge: judgeRange, Send: gce.Setter("expandIpCidrRange", "ipCidrRange").Send},
			gce.Setter("setPrivateIpGoogleAccess", "privateIpGoogleAccess"),
			// GCP takes only one of these in a patch.
			{Fields: []string{"secondaryIpRanges"}, Send: gce.Patch},
			{Fields: []string{"logConfig", "enableFlowLogs"}, Send: gce.Patch},
			{Fields: []string{"stackType", "ipv6AccessType"}, Send: gce.Patch},
			{Fields: []string{"privateIpv6GoogleAccess"}, Send: gce.Patch},
			{Fields: []string{"role"}, Send: gce.Patch},
		}},
		Import: []importer.Kind{{
			NodeType: "SubNetwork", List: "aggregated/subnetworks", Describe: importSubnetwork,
			Settings: []string{"privateIpGoogleAccess", "secondaryIpRanges", "purpose", "role", "stackType", "ipv6AccessType"},
		}},
	}
}

func subnetworkBody(s *lifecycle.Spec, _ gcp.Ref) any {
	s.RequireUnlessSet("subnet", "ipCidrRange")
	body := &compute.Subnetwork{IpCidrRange: s.Text("subnet")}
	if prefix, err := netip.ParsePrefix(body.IpCidrRange); body.IpCidrRange != "" && (err != nil || prefix != prefix.Masked()) {
		s.Errorf("subnet", "%q is not a range in CIDR form that starts at its first address, such as 10.8.0.0/20", body.IpCidrRange)
	}
	networks := s.Linked("contained_in_network")
	if len(networks) == 0 {
		networks = gce.Related(s, "networks")
	}
	switch {
	case len(networks) == 0 && s.Setting("network") != nil:
	case len(networks) != 1 || networks[0].String("kind") == "compute#subnetwork":
		s.Errorf("", "a SubNetwork needs exactly one contained_in_network relationship, to its Network")
	case networks[0].Value("autoCreateSubnetworks") == true && !networks[0].Enabled("use_external_resource"):
		s.Errorf("", "its network %s makes its own subnets; set auto_subnets: false there", networks[0].Name)
	default:
		body.Network = networks[0].String("selfLink")
	}
	return body
}

// judgeRange lets a range widen in place. One that was widened by hand cannot be narrowed again.
func judgeRange(change fields.Change, _ object) lifecycle.Verdict {
	old, _ := cidr(fields.Text(change.Old))
	wanted, known := cidr(fields.Text(change.New))
	return lifecycle.Verdict{Replace: !known || wanted.Bits() > old.Bits() || !wanted.Contains(old.Addr())}
}

func importSubnetwork(d *importer.Describer) {
	d.Region()
	d.Copy("subnet", "ipCidrRange")
	if network := d.Find(d.Live["network"]); network != nil && (network.Live["autoCreateSubnetworks"] != true || !network.Selected) {
		d.DependOn("contained_in_network", network)
	} else {
		d.Settings["network"] = d.Live["network"]
		d.Order(network)
	}
}
