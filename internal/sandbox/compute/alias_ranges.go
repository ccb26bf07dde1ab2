package compute

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func aliasesOf(nic object) (ranges []netip.Prefix) {
	for _, alias := range nic.Objects("aliasIpRanges") {
		if r, ok := parseRange(alias.Str("ipCidrRange")); ok {
			ranges = append(ranges, r)
		}
	}
	return ranges
}

// aliasesIn lists the alias ranges that the VMs of a network hold, other than self.
func (c *cloud) aliasesIn(network, self string) (ranges []netip.Prefix) {
	for _, path := range c.Paths(keyAlias + network) {
		for _, claim := range c.Lookup(path).Claims {
			if text, ok := strings.CutPrefix(claim, keyAlias+network+" "); ok && path != self {
				ranges = append(ranges, netip.MustParsePrefix(text))
			}
		}
	}
	return ranges
}

// prepareAliases checks an interface's alias ranges, and chooses those that are given only as a mask, such as /28.
func (p *pendingResource) prepareAliases(field string, nic, subnet object) error {
	if !nic.Has("aliasIpRanges") {
		return nil
	}
	others := p.aliasesIn(nic.Str("network"), p.path())
	for i, alias := range nic.Objects("aliasIpRanges") {
		field, text := fmt.Sprintf("%saliasIpRanges[%d].", field, i), alias.Str("ipCidrRange")
		within, ok := rangeNamed(subnet, alias.Str("subnetworkRangeName"))
		if !ok {
			return core.Invalid(field+"subnetworkRangeName", alias["subnetworkRangeName"], "The subnetwork has no such range.")
		}
		mask, byMask := strings.CutPrefix(text, "/")
		if byMask {
			text = within.Addr().String() + "/" + mask
		}
		r, ok := parseRange(text)
		switch {
		case !ok || r.Masked() != r || r.Bits() < within.Bits() || !within.Overlaps(r):
			return core.Invalid(field+"ipCidrRange", alias["ipCidrRange"], "Must be an address, a mask or a CIDR range within "+within.String()+".")
		case byMask:
			if r, ok = p.freeRange(nic, subnet, within, r.Bits(), slices.Concat(others, aliasesOf(nic))); !ok {
				return exhausted(within)
			}
		case slices.ContainsFunc(others, r.Overlaps):
			return ipInUse(r)
		}
		alias["ipCidrRange"], others = r.String(), append(others, r)
	}
	return nil
}

// rangeNamed gives a secondary range, or the primary one if there is no name.
func rangeNamed(subnet object, name string) (netip.Prefix, bool) {
	for _, holder := range append([]object{subnet}, subnet.Objects("secondaryIpRanges")...) {
		if holder.Str("rangeName") == name {
			return parseRange(holder.Str("ipCidrRange"))
		}
	}
	return netip.Prefix{}, false
}

// freeRange finds the first range of that length in which no address is taken.
func (c *cloud) freeRange(nic, subnet object, within netip.Prefix, bits int, taken []netip.Prefix) (netip.Prefix, bool) {
	primary := within.String() == subnet["ipCidrRange"]
	holdsAddress := func(r netip.Prefix) bool {
		for ip := r.Addr(); primary && r.Contains(ip); ip = ip.Next() {
			reserved := ip.Less(offset(within.Addr(), 2)) || !ip.Less(offset(within.Addr(), 2+usable(within)))
			if reserved || ip.String() == nic["networkIP"] || !c.isFree(nic.Str("network"), ip.String()) {
				return true
			}
		}
		return false
	}
	for n := range uint64(1) << (bits - within.Bits()) {
		if r := netip.PrefixFrom(offset(within.Addr(), n<<(32-bits)), bits); !slices.ContainsFunc(taken, r.Overlaps) && !holdsAddress(r) {
			return r, true
		}
	}
	return netip.Prefix{}, false
}
