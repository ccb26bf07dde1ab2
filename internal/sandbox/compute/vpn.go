package compute

import (
	"cmp"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// vpnGatewayKind serves HA VPN. Classic VPN is not emulated.
func vpnGatewayKind() *kind {
	return &kind{
		name: "vpnGateway", quota: "VPN_GATEWAYS", labels: labelsLater,
		refs:     []ref{{field: "network", to: "networks"}, {field: "vpnInterfaces.interconnectAttachment", to: "interconnectAttachments"}},
		required: []string{"network"},
		defaults: object{"stackType": "IPV4_ONLY", "gatewayIpVersion": "IPV4"},
		prepare:  prepareVPNGateway,
	}
}

func prepareVPNGateway(p *pendingResource) error {
	switch {
	case p.old != nil:
		return nil
	case p.body["gatewayIpVersion"] == "IPV6":
		return core.Unimplemented("a VPN gateway with IPv6 interfaces")
	}
	var interfaces []any
	for id := range 2 {
		ip, err := p.allocate(external, externalRange)
		if err != nil {
			return err
		}
		interfaces = append(interfaces, object{"id": id, "ipAddress": ip})
	}
	p.body["vpnInterfaces"] = interfaces
	return nil
}

func externalGatewayKind() *kind {
	counts := map[string]int{"SINGLE_IP_INTERNALLY_REDUNDANT": 1, "TWO_IPS_REDUNDANCY": 2, "FOUR_IPS_REDUNDANCY": 4}
	return &kind{
		name: "externalVpnGateway", quota: "EXTERNAL_VPN_GATEWAYS", labels: labelsLater,
		required: []string{"redundancyType", "interfaces"},
		prepare: func(p *pendingResource) error {
			return p.body.Check(len(p.body.List("interfaces")) == counts[p.body.Str("redundancyType")], "interfaces", "Their number must fit the redundancy type.")
		},
	}
}

// vpnTunnelKind never stores a tunnel's secret. A tunnel is never established, since no packet flows.
func vpnTunnelKind() *kind {
	anywhere := []any{"0.0.0.0/0"}
	return &kind{
		name: "vpnTunnel", quota: "VPN_TUNNELS", labels: labelsLater,
		refs: []ref{
			{field: "vpnGateway", to: "vpnGateways", local: true},
			{field: "targetVpnGateway", to: "targetVpnGateways"},
			{field: "peerGcpGateway", to: "vpnGateways"},
			{field: "peerExternalGateway", to: "externalVpnGateways"},
			{field: "router", to: "routers", local: true},
		},
		required:   []string{"vpnGateway", "router", "sharedSecret"},
		outputOnly: []string{"status", "detailedStatus", "sharedSecretHash"},
		defaults: object{
			"description": "", "ikeVersion": 2, "vpnGatewayInterface": 0, "localTrafficSelector": anywhere, "remoteTrafficSelector": anywhere,
			"status": "FIRST_HANDSHAKE", "detailedStatus": "Handshake with peer is in progress.",
		},
		prepare: prepareVPNTunnel,
	}
}

func prepareVPNTunnel(p *pendingResource) error {
	b := p.body
	b.Merge(object{"sharedSecret": "*************", "sharedSecretHash": fingerprint(b["id"])})
	peers, side := p.read(b.Str("peerGcpGateway")).Objects("vpnInterfaces"), b.Int("vpnGatewayInterface")
	if b.Has("peerExternalGateway") {
		peers, side = p.read(b.Str("peerExternalGateway")).Objects("interfaces"), b.Int("peerExternalGatewayInterface")
	}
	i := slices.IndexFunc(peers, func(peer object) bool { return peer.Int("id") == side })
	if i >= 0 {
		b["peerIp"] = peers[i]["ipAddress"]
	}
	return cmp.Or(
		b.Check(b.Count("peerGcpGateway", "peerExternalGateway") == 1, "peerGcpGateway", "Exactly one peer gateway must be given."),
		b.Within("vpnGatewayInterface", 0, 1), b.Within("ikeVersion", 1, 2),
		b.Check(i >= 0, "peerExternalGatewayInterface", "The peer gateway has no such interface."),
		b.Check(p.read(b.Str("router"))["network"] == p.read(b.Str("vpnGateway"))["network"], "router", "It must be in the gateway's network."),
	)
}
