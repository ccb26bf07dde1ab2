package sandbox

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

var (
	autoModeRange   = netip.MustParsePrefix("10.128.0.0/9")
	forbiddenRanges = []string{"0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/4"}
)

func subnetworkKind() *kind {
	return &kind{
		name: "subnetwork", quota: "SUBNETWORKS", locking: fingerprintRequired,
		refs:     []ref{{field: "network", to: "networks"}},
		required: []string{"network", "ipCidrRange"},
		defaults: object{
			"purpose": "PRIVATE", "privateIpGoogleAccess": false, "privateIpv6GoogleAccess": "DISABLE_GOOGLE_ACCESS",
			"allowSubnetCidrRoutesOverlap": false,
		},
		fixed:   []string{"network", "ipCidrRange", "description"},
		prepare: prepareSubnetwork,
		index:   func(d *draft) { d.claim(keySubnet + unlink(d.body.str("network"))) },
		saved:   routeSubnetwork,
		release: func(d *draft) error {
			if d.stored.Maker != "" && d.read(d.body.str("network")).flag("autoCreateSubnetworks") {
				return badRequest("invalid", "Cannot delete auto subnetwork from an auto subnet mode network.")
			}
			return nil
		},
		actions: map[string]action{"setPrivateIpGoogleAccess": sets("privateIpGoogleAccess"), "expandIpCidrRange": expandSubnetwork},
	}
}

func prepareSubnetwork(d *draft) error {
	b := d.body
	if err := d.checkSubnetRange("ipCidrRange", b.str("ipCidrRange")); err != nil {
		return err
	}
	secondary := b.objects("secondaryIpRanges")
	for i, s := range secondary {
		field := fmt.Sprintf("secondaryIpRanges[%d].", i)
		if err := cmp.Or(checkName(field+"rangeName", s.str("rangeName")), d.checkSubnetRange(field+"ipCidrRange", s.str("ipCidrRange"))); err != nil {
			return err
		}
	}
	ranges := subnetRanges(b)
	for i, r := range ranges {
		if slices.ContainsFunc(ranges[:i], r.Overlaps) {
			return invalid("secondaryIpRanges", r, "The subnetwork's own ranges overlap.")
		}
	}
	b["gatewayAddress"] = offset(ranges[0].Addr(), 1).String()
	if b.has("logConfig") {
		b["enableFlowLogs"] = b.flag("logConfig.enable")
	}
	if b.flag("logConfig.enable") {
		b.obj("logConfig").fill(object{"aggregationInterval": "INTERVAL_5_SEC", "flowSampling": 0.5, "metadata": "INCLUDE_ALL_METADATA"})
	}
	if strings.Contains(b.str("purpose"), "PROXY") {
		b["state"] = "READY"
		return b.require("role")
	}
	if b["purpose"] == "PRIVATE" {
		b.fill(object{"stackType": "IPV4_ONLY"})
	}
	return nil
}

func (d *draft) checkSubnetRange(field, text string) error {
	r, err := netip.ParsePrefix(text)
	switch {
	case err != nil || !r.Addr().Is4() || r.Masked() != r:
		return invalid(field, text, "Must be an IPv4 CIDR range whose host bits are zero.")
	case r.Bits() < 4 || r.Bits() > 29:
		return invalid(field, text, "The prefix length must be between 4 and 29.")
	case slices.ContainsFunc(forbiddenRanges, func(f string) bool { return netip.MustParsePrefix(f).Overlaps(r) }):
		return invalid(field, text, "It overlaps a reserved range.")
	case d.old == nil && d.stored.Maker != "":
		return nil // Auto-mode ranges are apart by design.
	}
	network := d.body.str("network")
	if d.stored.Maker == "" && r.Overlaps(autoModeRange) && d.read(network).flag("autoCreateSubnetworks") {
		return invalid(field, text, "An auto subnet mode network keeps 10.128.0.0/9 for itself.")
	}
	for _, n := range append(d.peersOf(network), network) {
		if other := d.overlapping(n, r, d.path()); other != "" && (n == network || d.peersWith(n, network)) {
			return badRequest("invalid", "Invalid IPCidrRange: %s conflicts with existing subnetwork '%s'.", r, other)
		}
	}
	return nil
}

// subnetRanges gives the primary range first. They must have been checked.
func subnetRanges(subnet object) (ranges []netip.Prefix) {
	for _, holder := range append([]object{subnet}, subnet.objects("secondaryIpRanges")...) {
		ranges = append(ranges, netip.MustParsePrefix(holder.str("ipCidrRange")))
	}
	return ranges
}

// overlapping finds a subnetwork of the network, other than self, that overlaps the range.
func (c *cloud) overlapping(network string, r netip.Prefix, self string) string {
	for _, path := range c.index[keySubnet+unlink(network)] {
		if path != self && slices.ContainsFunc(subnetRanges(c.read(path)), r.Overlaps) {
			return path
		}
	}
	return ""
}

// routeSubnetwork keeps the route that every subnetwork has.
func routeSubnetwork(d *draft) error {
	if d.old["ipCidrRange"] == d.body["ipCidrRange"] {
		return nil
	}
	for _, route := range d.all(keyMade + d.path()) {
		d.remove(route)
	}
	return d.addDefaultRoute(object{
		"network": d.body["network"], "nextHopNetwork": d.body["network"], "destRange": d.body["ipCidrRange"], "priority": 0,
		"description": "Default local route to the subnetwork " + d.body.str("ipCidrRange") + ".",
	})
}

func expandSubnetwork(d *draft, request input) error {
	before := subnetRanges(d.body)[0]
	after, err := netip.ParsePrefix(request.Body.str("ipCidrRange"))
	d.body.take(request.Body, "ipCidrRange")
	return d.body.demand(err == nil && after.Bits() < before.Bits() && after.Contains(before.Addr()), "ipCidrRange", "The new range must be a superset of the old one.")
}
