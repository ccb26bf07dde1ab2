package compute

import (
	"cmp"
	"fmt"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func networkKind() *kind {
	return &kind{
		name: "network", quota: "NETWORKS", lateInUse: true,
		refs: []ref{{field: "peerings.network", to: "networks", weak: true, foreign: producerNetwork}},
		defaults: object{
			"routingConfig":                         object{"routingMode": "REGIONAL", "bgpBestPathSelectionMode": "LEGACY"},
			"networkFirewallPolicyEnforcementOrder": "AFTER_CLASSIC_FIREWALL",
		},
		// The discovery document names only routingConfig. The Terraform provider patches the others.
		patchable:  []string{"routingConfig", "networkFirewallPolicyEnforcementOrder", "mtu", "enableUlaInternalIpv6", "internalIpv6Range"},
		outputOnly: []string{"subnetworks", "gatewayIPv4"},
		index: func(p *pendingResource) {
			if p.body.Has("internalIpv6Range") {
				p.addKey(ulaKey(p.body))
			}
		},
		prepare: prepareNetwork,
		saved:   populateNetwork,
		view:    viewNetwork,
		actions: map[string]action{
			"addPeering": addPeering, "updatePeering": updatePeering, "removePeering": removePeering,
			"switchToCustomMode": func(p *pendingResource, _ input) error {
				p.body["autoCreateSubnetworks"] = false
				return p.old.Check(p.old.Bool("autoCreateSubnetworks"), "autoCreateSubnetworks", "The network is already in custom subnet mode.")
			},
		},
	}
}

func prepareNetwork(p *pendingResource) error {
	b := p.body
	b["selfLinkWithId"] = link(p.sibling("networks", b.Str("id")).path())
	if p.old != nil && p.Enabled(FixedMTU) {
		if err := p.unchanged("mtu"); err != nil {
			return err
		}
	}
	return cmp.Or(
		b.Check(b.Has("autoCreateSubnetworks") && !b.Has("IPv4Range"), "autoCreateSubnetworks", "Creation of legacy mode networks is deprecated. Please create a subnet mode network."),
		b.Within("mtu", 1300, 8896), p.prepareULA(),
	)
}

// populateNetwork gives a new network its default route and, in auto mode, a subnetwork in each region.
func populateNetwork(p *pendingResource) error {
	if p.old != nil {
		return nil
	}
	if err := p.addDefaultRoute(object{
		"network": p.body["selfLink"], "description": "Default route to the Internet.", "destRange": "0.0.0.0/0", "nextHopGateway": defaultGateway,
	}); err != nil || !p.body.Bool("autoCreateSubnetworks") {
		return err
	}
	for name, r := range regions {
		subnet := object{"name": p.name, "network": p.body["selfLink"], "ipCidrRange": fmt.Sprintf("10.%d.0.0/20", r.octet)}
		if _, err := p.create(target{p.project, "regions/" + name, "subnetworks", ""}, subnet, p.path()); err != nil {
			return err
		}
	}
	return nil
}

func (p *pendingResource) addDefaultRoute(route object) error {
	route["name"] = "default-route-" + core.NewID()[3:]
	_, err := p.create(target{p.project, "global", "routes", ""}, route, p.path())
	return err
}

func viewNetwork(c *cloud, r *resource, body object) {
	if subnets := c.Paths(keySubnet + r.Path); len(subnets) > 0 {
		body["subnetworks"] = links(subnets)
	}
	for _, peering := range body.Objects("peerings") {
		state, details := "INACTIVE", "Waiting for peer network to connect."
		if c.peersWith(peering.Str("network"), link(r.Path)) || producerNetwork.MatchString(peering.Str("network")) {
			state, details = "ACTIVE", "Connected."
		}
		peering["state"], peering["stateDetails"] = state, peering.Str("stateDetails")+details
	}
}
