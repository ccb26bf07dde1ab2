package compute

import (
	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func network() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.network",
		Locate: gce.InGlobal("networks"),
		Body: func(s *lifecycle.Spec, _ gcp.Ref) any {
			// Left out, the field would ask for a legacy network.
			return &compute.Network{AutoCreateSubnetworks: s.Bool("auto_subnets", true), ForceSendFields: []string{"AutoCreateSubnetworks"}}
		},
		Kind: lifecycle.Kind{Conventions: gce.Resources, Updates: []lifecycle.Update{
			{Fields: []string{"routingConfig"}, Send: gce.Patch},
			{Fields: []string{"mtu", "networkFirewallPolicyEnforcementOrder"}, Send: gce.Patch},
			{
				Fields: []string{"autoCreateSubnetworks"},
				Judge: func(change fields.Change, _ object) lifecycle.Verdict {
					return lifecycle.Verdict{Replace: change.New != false}
				},
				Send: func(e lifecycle.Edit) []gcp.Request { return one(gce.Post(e.Ref, "switchToCustomMode", nil)) },
			},
		}},
		Import: []importer.Kind{{
			NodeType: "Network", List: "global/networks", Describe: importNetwork, Settings: []string{"mtu", "routingConfig"},
			Defaults: object{"routingConfig.bgpBestPathSelectionMode": "LEGACY"},
		}},
	}
}

func importNetwork(d *importer.Describer) {
	if d.Live["autoCreateSubnetworks"] != true {
		d.Properties["auto_subnets"] = false
	}
}
