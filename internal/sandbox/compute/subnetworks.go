package compute

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

var (
	autoModeRange   = netip.MustParsePrefix("10.128.0.0/9")
	forbiddenRanges = []string{"0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/4"}
)

func subnetworkKind() *kind {
	return &kind{
		name: "subnetwork", quota: "SUBNETWORKS", locking: fingerprintRequired,
		refs:     []ref{{field: "network", to: "networks"}},
		required: []string{"network"},
		defaults: object{
			"purpose": "PRIVATE", "privateIpGoogleAccess": false, "privateIpv6GoogleAccess": "DISABLE_GOOGLE_ACCESS",
			"allowSubnetCidrRoutesOverlap": false,
		},
		// These are the fields that the Terraform provider patches.
		patchable: []string{
			"secondaryIpRanges", "logConfig", "enableFlowLogs", "role", "purpose", "stackType", "ipv6AccessType", "ipCollection",
			"privateIpv6GoogleAccess", "allowSubnetCidrRoutesOverlap",
		},
		ownMethod: []string{"privateIpGoogleAccess"},
		prepare:   prepareSubnetwork,
		index:     func(p *pendingResource) { p.addKey(keySubnet + unlink(p.body.Str("network"))) },
		saved:     routeSubnetwork,
		onDelete: func(p *pendingResource) error {
			if p.stored.Maker != "" && p.read(p.body.Str("network")).Bool("autoCreateSubnetworks") {
				return core.BadRequest("invalid", "Cannot delete auto subnetwork from an auto subnet mode network.")
			}
			return p.checkProxySubnetUnused()
		},
		actions: map[string]action{"setPrivateIpGoogleAccess": sets("privateIpGoogleAccess"), "expandIpCidrRange": expandSubnetwork},
	}
}

func prepareSubnetwork(p *pendingResource) error {
	b := p.body
	if err := cmp.Or(p.prepareSubnetIPv6(), p.prepareSubnetIPv4(), p.checkPurposeChange()); err != nil {
		return err
	}
	switch {
	case p.old != nil && p.changed("enableFlowLogs") && !p.changed("logConfig"):
		b.Ensure("logConfig")["enable"] = b.Bool("enableFlowLogs")
	case b.Has("logConfig"):
		b["enableFlowLogs"] = b.Bool("logConfig.enable")
	}
	if b.Bool("logConfig.enable") {
		b.Obj("logConfig").Fill(object{"aggregationInterval": "INTERVAL_5_SEC", "flowSampling": 0.5, "metadata": "INCLUDE_ALL_METADATA"})
	}
	if isProxyOnly(b) {
		return p.prepareProxySubnet()
	}
	if b["purpose"] == "PRIVATE" {
		b.Fill(object{"stackType": "IPV4_ONLY"})
	}
	return nil
}

// checkPurposeChange allows the two changes that gcloud offers.
func (p *pendingResource) checkPurposeChange() error {
	from, to := p.old["purpose"], p.body["purpose"]
	if p.old == nil || from == "PEER_MIGRATION" && to == "PRIVATE" || from == "INTERNAL_HTTPS_LOAD_BALANCER" && to == "REGIONAL_MANAGED_PROXY" {
		return nil
	}
	return p.unchanged("purpose")
}

func (p *pendingResource) prepareSubnetIPv4() error {
	b := p.body
	if b["stackType"] == "IPV6_ONLY" && (p.old == nil || !p.old.Has("ipCidrRange")) {
		return b.Check(b.Count("ipCidrRange", "secondaryIpRanges") == 0, "ipCidrRange", "An IPV6_ONLY subnetwork has no IPv4 range.")
	}
	if err := cmp.Or(b.Require("ipCidrRange"), p.checkSubnetRange("ipCidrRange", b.Str("ipCidrRange")), p.checkSecondaryChange()); err != nil {
		return err
	}
	for i, s := range b.Objects("secondaryIpRanges") {
		field := fmt.Sprintf("secondaryIpRanges[%d].", i)
		if err := cmp.Or(checkName(field+"rangeName", s.Str("rangeName")), p.checkSubnetRange(field+"ipCidrRange", s.Str("ipCidrRange"))); err != nil {
			return err
		}
	}
	ranges := subnetRanges(b)
	for i, r := range ranges {
		if slices.ContainsFunc(ranges[:i], r.Overlaps) {
			return core.Invalid("secondaryIpRanges", r, "The subnetwork's own ranges overlap.")
		}
	}
	b["gatewayAddress"] = offset(ranges[0].Addr(), 1).String()
	return nil
}

// checkSecondaryChange refuses to swap ranges in one request (terraform-provider-google#2570), or to remove one in use.
func (p *pendingResource) checkSecondaryChange() error {
	before, after := p.old.Objects("secondaryIpRanges"), p.body.Objects("secondaryIpRanges")
	if addsAndRemoves(before, after, "rangeName", "ipCidrRange") {
		return core.Invalid("secondaryIpRanges", "", "Cannot add and remove secondary IP ranges in the same request.")
	}
	for _, s := range before {
		r, _ := parseRange(s.Str("ipCidrRange"))
		kept := slices.ContainsFunc(after, func(other object) bool { return other["rangeName"] == s["rangeName"] })
		if !kept && slices.ContainsFunc(p.aliasesIn(p.body.Str("network"), ""), r.Overlaps) {
			return core.BadRequest("resourceInUseByAnotherResource", "The secondary range '%s' of '%s' is already being used by an instance.", s["rangeName"], p.path())
		}
	}
	return nil
}

func (p *pendingResource) checkSubnetRange(field, text string) error {
	r, err := netip.ParsePrefix(text)
	switch {
	case err != nil || !r.Addr().Is4() || r.Masked() != r:
		return core.Invalid(field, text, "Must be an IPv4 CIDR range whose host bits are zero.")
	case r.Bits() < 4 || r.Bits() > 29:
		return core.Invalid(field, text, "The prefix length must be between 4 and 29.")
	case slices.ContainsFunc(forbiddenRanges, func(f string) bool { return netip.MustParsePrefix(f).Overlaps(r) }):
		return core.Invalid(field, text, "It overlaps a reserved range.")
	case p.old == nil && p.stored.Maker != "":
		return nil // Auto-mode ranges are apart by design.
	}
	network := p.body.Str("network")
	if p.IsStandIn(unlink(network)) {
		p.makeRoom(network, r)
	} else if p.stored.Maker == "" && r.Overlaps(autoModeRange) && p.read(network).Bool("autoCreateSubnetworks") {
		return core.Invalid(field, text, "An auto subnet mode network keeps 10.128.0.0/9 for itself.")
	}
	for _, n := range append(p.peersOf(network), network) {
		if other := p.overlapping(n, r, p.path()); other != "" && (n == network || p.peersWith(n, network)) {
			return core.BadRequest("invalid", "Invalid IPCidrRange: %s conflicts with existing subnetwork '%s'.", r, other)
		}
	}
	return nil
}

// subnetRanges gives the IPv4 ranges, the primary one first. An IPV6_ONLY subnetwork has none.
func subnetRanges(subnet object) (ranges []netip.Prefix) {
	for _, holder := range append([]object{subnet}, subnet.Objects("secondaryIpRanges")...) {
		if r, ok := parseRange(holder.Str("ipCidrRange")); ok {
			ranges = append(ranges, r)
		}
	}
	return ranges
}

// overlapping finds a subnetwork of the network, other than self, that overlaps the range.
func (c *cloud) overlapping(network string, r netip.Prefix, self string) string {
	for _, path := range c.Paths(keySubnet + unlink(network)) {
		if path != self && slices.ContainsFunc(subnetRanges(c.read(path)), r.Overlaps) {
			return path
		}
	}
	return ""
}

// routeSubnetwork keeps the route that every subnetwork has.
func routeSubnetwork(p *pendingResource) error {
	if !p.changed("ipCidrRange") {
		return nil
	}
	for _, route := range p.All(core.KeyMade + p.path()) {
		p.Remove(route)
	}
	return p.addDefaultRoute(object{
		"network": p.body["network"], "nextHopNetwork": p.body["network"], "destRange": p.body["ipCidrRange"], "priority": 0,
		"description": "Default local route to the subnetwork " + p.body.Str("ipCidrRange") + ".",
	})
}

func expandSubnetwork(p *pendingResource, request input) error {
	before, _ := parseRange(p.body.Str("ipCidrRange"))
	after, err := netip.ParsePrefix(request.Body.Str("ipCidrRange"))
	p.body.CopyFrom(request.Body, "ipCidrRange")
	return p.body.Check(err == nil && after.Bits() < before.Bits() && after.Contains(before.Addr()), "ipCidrRange", "The new range must be a superset of the old one.")
}
