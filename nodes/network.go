package nodes

import (
	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func network() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.network",
		Locate: lifecycle.Global("networks"),
		Body: func(s *lifecycle.Spec, _ gcp.Ref) any {
			// Left out, the field would ask for a legacy network.
			return &compute.Network{AutoCreateSubnetworks: s.Bool("auto_subnets", true), ForceSendFields: []string{"AutoCreateSubnetworks"}}
		},
		Kind: lifecycle.Kind{Updates: []lifecycle.Update{
			{Fields: []string{"routingConfig"}, Send: lifecycle.Patch},
			{Fields: []string{"mtu", "networkFirewallPolicyEnforcementOrder"}, Send: lifecycle.Patch},
			{
				Fields: []string{"autoCreateSubnetworks"},
				Judge: func(change fields.Change, _ object) lifecycle.Verdict {
					return lifecycle.Verdict{Replace: change.New != false}
				},
				Send: func(e lifecycle.Edit) []gcp.Request { return one(lifecycle.Post(e.Ref, "switchToCustomMode", nil)) },
			},
		}},
	}
}
