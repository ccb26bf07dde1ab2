package sandbox

import (
	"cmp"
	"net/netip"
)

func addressKind() *kind {
	return &kind{
		name: "address", quota: "STATIC_ADDRESSES", labels: labelsLater, unfinished: "RESERVING",
		refs:     []ref{{field: "network", to: "networks"}, {field: "subnetwork", to: "subnetworks"}},
		defaults: object{"description": "", "addressType": "EXTERNAL", "networkTier": "PREMIUM", "status": "RESERVED"},
		prepare:  prepareAddress,
		index:    func(d *draft) { d.claim(d.addressKey(keyReserved, d.body)) },
		view: func(c *cloud, _ *resource, body object) {
			if users := c.index[c.addressKey(keyIP, body)]; len(users) > 0 {
				body["status"], body["users"] = "IN_USE", links(users)
			}
		},
		release: func(d *draft) error {
			if user := d.first(d.addressKey(keyIP, d.body)); user != "" {
				return inUse(d.path(), user)
			}
			return nil
		},
	}
}

func (c *cloud) addressKey(prefix string, address object) string {
	network := address.str("network")
	if address.has("subnetwork") {
		network = c.read(address.str("subnetwork")).str("network")
	}
	return ipKey(prefix, network, address.str("address"))
}

func prepareAddress(d *draft) (err error) {
	b, wanted := d.body, d.body.str("address")
	delete(b, "users")
	switch {
	case d.old != nil:
		return nil
	case b["ipVersion"] == "IPV6":
		return unimplemented("IPv6 addresses")
	case b["addressType"] == "EXTERNAL":
		err = d.reserveExternal(wanted)
	case d.global():
		err = d.reserveRange(wanted)
	default:
		var subnet object
		if subnet, err = d.subnetFor(b, ""); err != nil {
			return err
		}
		delete(b, "network")
		b.fill(object{"purpose": "GCE_ENDPOINT"})
		b["address"], err = d.internalIP("address", wanted, subnet)
	}
	return cmp.Or(err, b.demand(d.first(d.addressKey(keyReserved, b)) == "", "address", "Specified IP address is already reserved."))
}

func (d *draft) reserveExternal(wanted string) (err error) {
	b := d.body
	if err := cmp.Or(
		b.demand(b.count("network", "subnetwork") == 0, "addressType", "An external address has no network or subnetwork."),
		b.demand(!d.global() || b["networkTier"] == "PREMIUM", "networkTier", "A global address must be PREMIUM."),
	); err != nil {
		return err
	}
	if wanted == "" {
		b["address"], err = d.allocate(external, externalRange)
		return err
	}
	// Only an ephemeral address that is in use can be asked for.
	user := parseTarget(d.first(ipKey(keyIP, external, wanted)))
	return b.demand(user.project == d.project && user.region() == d.region(), "address", "Specified IP address is not allocated to the project or does not belong to the specified scope.")
}

// reserveRange makes a global internal address, which sets a range aside for a peered service.
func (d *draft) reserveRange(wanted string) error {
	b := d.body
	if err := cmp.Or(b.require("network", "purpose"), b.within("prefixLength", 8, 32)); err != nil {
		return err
	}
	if wanted != "" {
		_, err := netip.ParseAddr(wanted)
		return b.demand(err == nil, "address", "Must be an IP address.")
	}
	b["address"] = offset(netip.MustParseAddr("10.64.0.0"), (d.next("range:"+b.str("network"))-1)%64<<16).String()
	return b.require("prefixLength")
}
