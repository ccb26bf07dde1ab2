package compute

import (
	"cmp"
	"net/netip"
)

func addressKind() *kind {
	return &kind{
		name: "address", quota: "STATIC_ADDRESSES", labels: labelsLater, creatingStatus: "RESERVING",
		refs:       []ref{{field: "network", to: "networks"}, {field: "subnetwork", to: "subnetworks"}},
		defaults:   object{"description": "", "addressType": "EXTERNAL", "status": "RESERVED"},
		outputOnly: []string{"users"},
		prepare:    prepareAddress,
		index:      func(p *pendingResource) { p.addKey(p.addressKey(keyReserved, p.body)) },
		view: func(c *cloud, _ *resource, body object) {
			if users := c.Paths(c.addressKey(keyIP, body)); len(users) > 0 {
				body["status"], body["users"] = "IN_USE", links(users)
			}
		},
		onDelete: func(p *pendingResource) error {
			if user := p.First(p.addressKey(keyIP, p.body)); user != "" {
				return inUse(p.path(), user)
			}
			return nil
		},
	}
}

func (c *cloud) addressKey(prefix string, address object) string {
	network := address.Str("network")
	if address.Has("subnetwork") {
		network = c.read(address.Str("subnetwork")).Str("network")
	}
	return ipKey(prefix, network, address.Str("address"))
}

func prepareAddress(p *pendingResource) (err error) {
	b, wanted := p.body, p.body.Str("address")
	if p.old != nil {
		return nil
	}
	if err := p.prepareAddressTier(); err != nil {
		return err
	}
	switch {
	case b["ipVersion"] == "IPV6":
		err = p.reserveIPv6(wanted)
	case b["addressType"] == "EXTERNAL":
		err = p.reserveExternal(wanted)
	case p.global():
		err = p.reserveRange(wanted)
	default:
		var subnet object
		if subnet, err = p.subnetFor(b, ""); err != nil {
			return err
		}
		delete(b, "network")
		b.Fill(object{"purpose": "GCE_ENDPOINT"})
		b["address"], err = p.internalIP("address", wanted, subnet)
	}
	return cmp.Or(err, b.Check(p.First(p.addressKey(keyReserved, b)) == "", "address", "Specified IP address is already reserved."))
}

func (p *pendingResource) prepareAddressTier() error {
	b := p.body
	if b["addressType"] == "INTERNAL" {
		b.Fill(object{"networkTier": "PREMIUM"})
		return needsPremium(b, "internal addresses")
	}
	if p.fillTier(b); p.global() {
		return needsPremium(b, "global addresses")
	}
	return nil
}

func (p *pendingResource) reserveIPv6(wanted string) error {
	b, access := p.body, p.body.Str("addressType")
	if p.global() {
		b["address"] = p.allocateGlobalIPv6()
		return b.Check(access == "EXTERNAL" && wanted == "" && b.Count("subnetwork", "ipv6EndpointType") == 0, "ipVersion",
			"A global IPv6 address is external, is chosen by the server, and has no subnetwork or endpoint type.")
	}
	if err := cmp.Or(
		b.Require("subnetwork"), needsPremium(b, "IPv6 addresses"),
		b.Check(b.Has("ipv6EndpointType") == (access == "EXTERNAL"), "ipv6EndpointType", "It must be given for an external address, and for no other."),
	); err != nil {
		return err
	}
	subnet, err := p.subnetFor(b, "")
	if err != nil {
		return err
	}
	if delete(b, "network"); access == "INTERNAL" {
		b.Fill(object{"purpose": "GCE_ENDPOINT"})
	}
	b["prefixLength"] = 96
	b["address"], err = p.subnetIPv6("address", wanted, subnet, access)
	return err
}

func (p *pendingResource) reserveExternal(wanted string) (err error) {
	b := p.body
	if err := b.Check(b.Count("network", "subnetwork") == 0, "addressType", "An external address has no network or subnetwork."); err != nil {
		return err
	}
	if wanted == "" {
		b["address"], err = p.allocate(external, externalRange)
		return err
	}
	// Only an ephemeral address that is in use can be asked for.
	user := parseTarget(p.First(ipKey(keyIP, external, wanted)))
	return b.Check(user.project == p.project && user.region() == p.region(), "address", "Specified IP address is not allocated to the project or does not belong to the specified scope.")
}

// reserveRange makes a global internal address, which sets a range aside for a peered service.
func (p *pendingResource) reserveRange(wanted string) error {
	b := p.body
	if err := cmp.Or(b.Require("network", "purpose"), b.Within("prefixLength", 8, 32)); err != nil {
		return err
	}
	if wanted != "" {
		_, err := netip.ParseAddr(wanted)
		return b.Check(err == nil, "address", "Must be an IP address.")
	}
	b["address"] = offset(netip.MustParseAddr("10.64.0.0"), (p.Next("range:"+b.Str("network"))-1)%64<<16).String()
	return b.Require("prefixLength")
}
