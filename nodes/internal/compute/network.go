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
		Kind: lifecycle.Kind{Conventions: gce.Resources, Immutable: "name description IPv4Range networkProfile params", Updates: []lifecycle.Update{
			{Fields: "routingConfig", Send: gce.Patch},
			{Fields: "mtu networkFirewallPolicyEnforcementOrder", Others: true, Send: gce.Patch},
			{Fields: "enableUlaInternalIpv6 internalIpv6Range", Judge: judgeInternalIPv6, Send: gce.Patch},
			{
				Fields: "autoCreateSubnetworks",
				Judge: func(change fields.Change, _, _ object) lifecycle.Verdict {
					return lifecycle.Verdict{Replace: change.New != false}
				},
				Send: func(e lifecycle.Edit) []gcp.Request { return one(gce.Post(e.Ref, "switchToCustomMode", nil)) },
			},
		}},
		Import: []importer.Kind{{
			NodeType: "Network", List: "global/networks", Model: compute.Network{}, Describe: importNetwork,
		}},
	}
}

// judgeInternalIPv6 lets it be turned on, with a range or without. GCP cannot take that back.
func judgeInternalIPv6(change fields.Change, live, _ object) lifecycle.Verdict {
	enabled := live["enableUlaInternalIpv6"] == true
	return lifecycle.Verdict{Replace: enabled && change.New != nil, Ignore: change.New == nil}
}

func importNetwork(d *importer.Describer) {
	d.Omit("internalIpv6Range") // it is unique among all of GCP's customers
	if d.Live["autoCreateSubnetworks"] != true {
		d.Properties["auto_subnets"] = false
	}
}
