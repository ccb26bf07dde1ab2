package compute

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func routerKind() *kind {
	return &kind{
		name: "router", quota: "ROUTERS",
		refs: []ref{
			{field: "network", to: "networks"},
			{field: "nats.subnetworks.name", to: "subnetworks", local: true, asSent: true},
			{field: "interfaces.linkedVpnTunnel", to: "vpnTunnels", local: true, weak: true},
			{field: "interfaces.linkedInterconnectAttachment", to: "interconnectAttachments"},
			{field: "interfaces.subnetwork", to: "subnetworks", local: true},
			{field: "nats.drainNatIps", to: "addresses", local: true},
			{field: "nats.rules.action.sourceNatActiveIps", to: "addresses", local: true},
			{field: "nats.natIps", to: "addresses", local: true},
		},
		required:  []string{"network"},
		defaults:  object{"encryptedInterconnectRouter": false},
		immutable: []string{"network"},
		prepare:   prepareRouter,
		index: func(p *pendingResource) {
			for _, nat := range p.body.Objects("nats") {
				for _, address := range nat.Strings("natIps") {
					p.addKey(p.addressKey(keyIP, p.read(address)))
				}
			}
		},
	}
}

func prepareRouter(p *pendingResource) error {
	if p.body.Has("bgp") {
		p.body.Obj("bgp").Fill(object{"advertiseMode": "DEFAULT", "keepaliveInterval": 20})
	}
	nats := p.body.Objects("nats")
	for i, nat := range nats {
		private := nat["type"] == "PRIVATE"
		nat.Fill(object{"type": "PUBLIC", "endpointTypes": []any{"ENDPOINT_TYPE_VM"}, "enableEndpointIndependentMapping": false})
		nat["effectiveTcpTimeWaitTimeoutSec"] = cmp.Or(nat.Int("tcpTimeWaitTimeoutSec"), 120)
		if private {
			nat.Fill(object{"enableDynamicPortAllocation": true})
		}
		if ports := nat.Int("minPortsPerVm"); ports > 0 {
			nat["minPortsPerVm"] = 1 << bits.Len(uint(ports-1))
		}
		before := indexOfName(p.old.Objects("nats"), nat.Str("name"))
		listed := nat["sourceSubnetworkIpRangesToNat"] == "LIST_OF_SUBNETWORKS"
		if err := cmp.Or(
			checkName(fmt.Sprintf("nats[%d].name", i), nat.Str("name")), nat.Require("sourceSubnetworkIpRangesToNat"),
			nat.Check(indexOfName(nats, nat.Str("name")) == i, "name", "NAT names must be unique."),
			nat.Check(private || nat.Has("natIpAllocateOption"), "natIpAllocateOption", "Must be AUTO_ONLY or MANUAL_ONLY."),
			nat.Check(nat.Has("natIps") == (nat["natIpAllocateOption"] == "MANUAL_ONLY"), "natIps", "They go with MANUAL_ONLY, which needs them."),
			nat.Check(nat.Has("subnetworks") == listed, "subnetworks", "They go with LIST_OF_SUBNETWORKS, which needs them."),
			nat.Check(before < 0 || p.old.Objects("nats")[before]["type"] == nat["type"], "type", "The field cannot be changed."),
			p.checkNATSubnetworks(nat),
		); err != nil {
			return err
		}
	}
	return cmp.Or(p.checkNATCoverage(), prepareBGPPeers(p.body))
}

func prepareBGPPeers(router object) error {
	interfaces := router.Objects("interfaces")
	for _, peer := range router.Objects("bgpPeers") {
		i := indexOfName(interfaces, peer.Str("interfaceName"))
		if i < 0 {
			return core.Invalid("bgpPeers.interfaceName", peer["interfaceName"], "The router has no such interface.")
		}
		peer.Fill(object{"enable": "TRUE", "enableIpv4": !strings.Contains(peer.Str("peerIpAddress"), ":"), "enableIpv6": strings.Contains(peer.Str("peerIpAddress"), ":")})
		if r, ok := parseRange(interfaces[i].Str("ipRange")); ok && peer.Str("ipAddress") == "" {
			peer["ipAddress"] = r.Addr().String()
		}
	}
	return nil
}

func (p *pendingResource) checkNATSubnetworks(nat object) error {
	for _, s := range nat.Objects("subnetworks") {
		s.Fill(object{"sourceIpRangesToNat": []any{"ALL_IP_RANGES"}})
		if p.read(p.pathOf(s.Str("name")))["network"] != p.body["network"] {
			return core.Invalid("nats.subnetworks", s["name"], "The subnetwork is not in the router's network.")
		}
	}
	return nil
}

// checkNATCoverage allows a NAT that takes all ranges of all subnetworks no other in its network and region.
func (p *pendingResource) checkNATCoverage() error {
	nats := p.body.Objects("nats")
	for _, path := range p.Paths(p.parent()) {
		if other := p.read(path); path != p.path() && other["network"] == p.body["network"] {
			nats = append(nats, other.Objects("nats")...)
		}
	}
	nats = slices.DeleteFunc(nats, func(nat object) bool { return nat["type"] == "PRIVATE" })
	takesAll := func(nat object) bool { return nat["sourceSubnetworkIpRangesToNat"] == "ALL_SUBNETWORKS_ALL_IP_RANGES" }
	if len(nats) > 1 && slices.ContainsFunc(nats, takesAll) {
		return core.Invalid("nats", nats[0]["name"], "A NAT with ALL_SUBNETWORKS_ALL_IP_RANGES must be the only one in its network and region.")
	}
	return nil
}
