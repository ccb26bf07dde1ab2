package compute

import (
	"fmt"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// forwardingRule serves both types under either module, because release 1.0
// mapped its global type to the module that is now the regional one's.
func forwardingRule(module string) *lifecycle.Type {
	return &lifecycle.Type{
		Module: module,
		Locate: func(s *lifecycle.Spec) gcp.Ref {
			if s.Self().Is("GlobalForwardingRule") || strings.Contains(module, "global") {
				return gce.Global(s).Child("forwardingRules", gce.Name(s))
			}
			return gce.Region(s).Child("forwardingRules", gce.Name(s))
		},
		Body: forwardingRuleBody,
		Kind: lifecycle.Kind{
			Conventions: gce.Resources, Serves: true, Adjust: keepAddress, Resolve: resolveRule,
			Updates: []lifecycle.Update{
				{Fields: "target", Judge: judgeTarget, Send: gce.Setter("setTarget", "target").Send},
				gce.Labels(),
				{Fields: "allowGlobalAccess allowPscGlobalAccess sourceIpRanges", Others: true, Judge: judgeAccess, Send: gce.Patch},
				{
					Fields: "loadBalancingScheme externalManagedBackendBucketMigrationState externalManagedBackendBucketMigrationTestingPercentage",
					Judge:  judgeScheme("externalManagedBackendBucketMigrationState"), Send: gce.Patch,
				},
			},
			Immutable: `name description IPAddress IPAddresses IPProtocol allPorts backendService ipCollection ipVersion isMirroringCollector
				metadataFilters network networkTier noAutomateDnsZone portRange ports serviceDirectoryRegistrations serviceLabel subnetwork`,
		},
		Import: ruleKind(strings.Contains(module, "global")),
	}
}

func forwardingRuleBody(s *lifecycle.Spec, ref gcp.Ref) any {
	scope, _, _ := ref.Split()
	body := &compute.ForwardingRule{
		LoadBalancingScheme: strings.ToUpper(s.Text("scheme")),
		Target:              gce.Reference(s, s.Text("target_proxy"), scope, "targetHttpProxies"),
		BackendService:      gce.Reference(s, s.Text("backend_service"), scope, "backendServices"),
		Network:             gce.Reference(s, s.Text("network"), gce.Global(s), "networks"),
		Subnetwork:          gce.Reference(s, s.Text("subnet"), scope, "subnetworks"),
		Ports:               words(s.Strings("ports")),
		IPAddress:           s.Text("ip_address"),
		PortRange:           s.Text("port_range"),
	}
	if _, isAddress := gce.CIDR(body.IPAddress); !isAddress {
		body.IPAddress = gce.Reference(s, body.IPAddress, scope, "addresses")
	}
	checkAddressScope(s, ref, body.IPAddress)
	if first, last, valid := portRange(body.PortRange); valid {
		body.PortRange = fmt.Sprintf("%d-%d", first, last) // as the server writes it
	} else if body.PortRange != "" {
		s.Errorf("port_range", "%q is not a port or a range of ports, such as 80 or 8000-8080", body.PortRange)
	}
	if proxies := s.Linked("forwarding_rule_connected_to_target_proxy"); body.Target == "" && len(proxies) > 0 {
		body.Target = proxies[0].String("selfLink")
	}
	switch {
	case s.Setting("target") != nil, s.Setting("backendService") != nil, body.BackendService != "":
	case body.LoadBalancingScheme == "INTERNAL":
		s.Errorf("backend_service", "an internal rule needs backend_service; give it the selfLink of a RegionBackendService")
	case body.Target == "":
		s.Errorf("target_proxy", "a forwarding rule needs target_proxy, or a forwarding_rule_connected_to_target_proxy relationship")
	}
	return lifecycle.Overlay{Struct: body, Finish: func(body object) {
		if isGlobal(ref) || strings.HasPrefix(fields.String(body, "loadBalancingScheme"), "INTERNAL") || body["ipVersion"] == "IPV6" {
			needPremium(s, body)
		}
		for _, subnetwork := range gce.Related(s, "subnetworks") {
			if gce.IsManaged(body) && subnetwork.String("role") == "ACTIVE" { // its proxies run there
				s.Need(subnetwork)
			}
		}
	}}
}

// judgeTarget lets a rule move only between targets of one type.
func judgeTarget(change fields.Change, _, _ object) lifecycle.Verdict {
	old, wanted := gcp.ParseRef(fields.Text(change.Old)), gcp.ParseRef(fields.Text(change.New))
	return lifecycle.Verdict{Replace: change.New != fields.Unknown && old.Collection() != wanted.Collection()}
}

// judgeAccess is the provider's rule: an internal application balancer's access is fixed.
func judgeAccess(change fields.Change, live, _ object) lifecycle.Verdict {
	return lifecycle.Verdict{Replace: change.Path.String() == "allowGlobalAccess" && live["loadBalancingScheme"] == "INTERNAL_MANAGED"}
}
