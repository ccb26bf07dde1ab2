package compute

import (
	"cmp"
	"net/netip"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func addressKind() *kind {
	return &kind{
		name: "address", quota: "STATIC_ADDRESSES", labels: labelsLater, creatingStatus: "RESERVING",
		refs:     []ref{{field: "network", to: "networks"}, {field: "subnetwork", to: "subnetworks"}},
		defaults: object{"description": "", "addressType": "EXTERNAL", "networkTier": "PREMIUM", "status": "RESERVED"},
		prepare:  prepareAddress,
		index:    func(p *pendingResource) { p.addKey(p.addressKey(keyReserved, p.body)) },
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
	delete(b, "users")
	switch {
	case p.old != nil:
		return nil
	case b["ipVersion"] == "IPV6":
		return core.Unimplemented("IPv6 addresses")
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

func (p *pendingResource) reserveExternal(wanted string) (err error) {
	b := p.body
	if err := cmp.Or(
		b.Check(b.Count("network", "subnetwork") == 0, "addressType", "An external address has no network or subnetwork."),
		b.Check(!p.global() || b["networkTier"] == "PREMIUM", "networkTier", "A global address must be PREMIUM."),
	); err != nil {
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
