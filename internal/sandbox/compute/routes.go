package compute

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

const defaultGateway = "global/gateways/default-internet-gateway"

func routeKind() *kind {
	return &kind{
		name: "route", quota: "ROUTES",
		refs: []ref{
			{field: "network", to: "networks"},
			{field: "nextHopInstance", to: "instances", weak: true},
			{field: "nextHopVpnTunnel", to: "vpnTunnels"},
		},
		required: []string{"destRange"},
		defaults: object{"description": "", "priority": 1000},
		prepare:  prepareRoute,
		index: func(p *pendingResource) {
			if p.stored.Maker != "" {
				p.stored.Uses = nil // It goes with its maker, which is the one to name as the network's user.
			}
		},
		onDelete: func(p *pendingResource) error {
			if p.body.Has("nextHopNetwork") && p.Lookup(p.stored.Maker) != nil {
				return core.BadRequest("invalid", "The local route cannot be deleted.")
			}
			return nil
		},
	}
}

func prepareRoute(p *pendingResource) error {
	b := p.body
	if b.Str("nextHopGateway") != "" {
		path, _ := referencePath(p.project, b.Str("nextHopGateway"))
		if path != "projects/"+p.project+"/"+defaultGateway {
			return core.Invalid("nextHopGateway", b["nextHopGateway"], "Must be the URL of default-internet-gateway.")
		}
		b["nextHopGateway"] = link(path)
	}
	if p.stored.Maker != "" {
		return nil
	}
	_, networkErr := p.networkOf(b)
	_, hopErr := netip.ParseAddr(b.Str("nextHopIp"))
	destination, ok := parseRange(b.Str("destRange"))
	if err := cmp.Or(networkErr,
		b.Check(ok && destination.Masked() == destination, "destRange", "Must be a CIDR range whose host bits are zero."),
		b.Check(b.Count("nextHopGateway", "nextHopIp", "nextHopInstance", "nextHopIlb") == 1, "nextHopGateway", "Exactly one next hop must be given."),
		b.Check(b.Str("nextHopIp") == "" || hopErr == nil, "nextHopIp", "Must be an IP address."),
		b.Within("priority", 0, 65535), checkTags(b, "tags"),
	); err != nil {
		return err
	}
	for _, path := range p.Paths(keySubnet + unlink(b.Str("network"))) {
		if r, _ := parseRange(p.read(path).Str("ipCidrRange")); r.Bits() <= destination.Bits() && r.Contains(destination.Addr()) {
			return core.Invalid("destRange", b["destRange"], fmt.Sprintf("It hides the address space of the network (%s).", r))
		}
	}
	inNetwork := func(nic object) bool { return nic["network"] == b["network"] }
	return b.Check(!b.Has("nextHopInstance") || slices.ContainsFunc(p.read(b.Str("nextHopInstance")).Objects("networkInterfaces"), inNetwork),
		"nextHopInstance", "The instance is not in the route's network.")
}
