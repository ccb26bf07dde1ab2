package compute

import (
	"cmp"
	"encoding/binary"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// The high halves of the IPv6 ranges. External ones are set aside for documentation, and are routed nowhere.
const (
	globalIPv6   uint64 = 0x2001_0db8_0000_0000
	regionalIPv6 uint64 = 0x2001_0db8_8000_0000
	internalIPv6 uint64 = 0xfd20_0000_0000_0000
)

func ipv6(high, low uint64) netip.Addr {
	return netip.AddrFrom16([16]byte(binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, high), low)))
}

func highHalf(r netip.Prefix) uint64 { return binary.BigEndian.Uint64(r.Addr().AsSlice()) }

// spellOut writes all eight groups, as GCP does for all but global addresses.
func spellOut(ip netip.Addr) string {
	var groups []string
	for group := range slices.Chunk(ip.AsSlice(), 2) {
		groups = append(groups, strconv.FormatUint(uint64(binary.BigEndian.Uint16(group)), 16))
	}
	return strings.Join(groups, ":")
}

func (c *cloud) allocateGlobalIPv6() string {
	return ipv6(globalIPv6+c.Next("ipv6:global"), 0).String()
}

// prepareULA gives a network its internal IPv6 range, which it then keeps.
func (p *pendingResource) prepareULA() error {
	b := p.body
	switch {
	case p.old.Bool("enableUlaInternalIpv6") && p.old.Has("internalIpv6Range"):
		return p.unchanged("enableUlaInternalIpv6", "internalIpv6Range")
	case !b.Bool("enableUlaInternalIpv6"):
		return b.Check(b.Str("internalIpv6Range") == "", "internalIpv6Range", "It needs enableUlaInternalIpv6.")
	}
	taken := func() bool { return p.Other(ulaKey(b), p.path()) != "" }
	for chosen := b.Str("internalIpv6Range") != ""; !chosen; chosen = !taken() {
		b["internalIpv6Range"] = spellOut(ipv6(internalIPv6+p.Next("ipv6:ula")<<16, 0)) + "/48"
	}
	r, ok := parseRange(b.Str("internalIpv6Range"))
	return b.Check(ok && r.Bits() == 48 && r.Masked() == r && netip.PrefixFrom(ipv6(internalIPv6, 0), 20).Overlaps(r) && !taken(),
		"internalIpv6Range", "Must be an unused /48 within fd20::/20.")
}

func ulaKey(network object) string { return ipKey(keyULA, "", network.Str("internalIpv6Range")) }

var ipv6PrefixFields = map[string]string{"INTERNAL": "internalIpv6Prefix", "EXTERNAL": "externalIpv6Prefix"}

// prepareSubnetIPv6 gives a subnetwork its /64, as its stack type asks.
func (p *pendingResource) prepareSubnetIPv6() error {
	b, access, network := p.body, p.body.Str("ipv6AccessType"), p.read(p.body.Str("network"))
	field := ipv6PrefixFields[access]
	switch stack := cmp.Or(b.Str("stackType"), "IPV4_ONLY"); {
	case !p.changed("stackType", "ipv6AccessType"):
		return nil
	case p.old != nil && p.changed("stackType") && (stack == "IPV6_ONLY" || p.old["stackType"] == "IPV6_ONLY"):
		return p.unchanged("stackType")
	case stack == "IPV4_ONLY" && p.old.Has("ipv6AccessType"):
		b.CopyFrom(nil, "ipv6AccessType", "ipv6CidrRange", "internalIpv6Prefix", "externalIpv6Prefix")
		return b.Check(access != "INTERNAL" && !p.hasIPv6Users(), "stackType", "Only an external IPv6 range that is not in use can be removed.")
	case stack == "IPV4_ONLY":
		return b.Check(access == "", "ipv6AccessType", "It needs a stack type with IPv6.")
	case p.old.Has("ipv6AccessType"):
		return p.unchanged("ipv6AccessType")
	case access == "":
		return b.Require("ipv6AccessType")
	case network.Bool("autoCreateSubnetworks") && p.stored.Maker != "":
		return core.Invalid("stackType", stack, "An auto subnetwork cannot have IPv6 until its network is in custom mode.")
	case b.Count("ipCollection", field) > 0:
		return core.Unimplemented("a subnetwork with an IPv6 range of your choice")
	case access == "EXTERNAL":
		b[field] = spellOut(ipv6(regionalIPv6+p.Next("ipv6:regional"), 0)) + "/64"
	default:
		ula, ok := parseRange(network.Str("internalIpv6Range"))
		if !ok {
			return core.Invalid("ipv6AccessType", access, "The network must have enableUlaInternalIpv6.")
		}
		b[field] = spellOut(ipv6(highHalf(ula)+(p.Next("ipv6:"+ula.String())-1)%(1<<16), 0)) + "/64"
		b["ipv6CidrRange"] = b[field]
	}
	return nil
}

func (p *pendingResource) hasIPv6Users() bool {
	return slices.ContainsFunc(p.Paths(p.path()), func(path string) bool {
		user := p.read(path)
		return strings.Contains(user.Str("address")+user.Str("IPAddress"), ":") || slices.ContainsFunc(user.Objects("networkInterfaces"), func(nic object) bool {
			return nic["subnetwork"] == p.body["selfLink"] && nic["stackType"] != "IPV4_ONLY"
		})
	})
}

// subnetIPv6 checks a wanted /96 against a subnetwork's INTERNAL or EXTERNAL range, or picks one, and gives its first address.
func (c *cloud) subnetIPv6(field, wanted string, subnet object, access string) (string, error) {
	r, ok := parseRange(subnet.Str(ipv6PrefixFields[access]))
	if !ok {
		return "", core.Invalid(field, wanted, "The subnetwork has no "+access+" IPv6 range.")
	}
	for wanted == "" {
		if ip := ipv6(highHalf(r), c.Next("ipv6:"+r.String())<<32).String(); c.isFree(subnet.Str("network"), ip) {
			wanted = ip
		}
	}
	ip, ok := parseRange(wanted)
	if !ok || !r.Contains(ip.Addr()) {
		return "", core.Invalid(field, wanted, "It is outside the subnetwork's IPv6 range.")
	}
	return spellOut(ip.Addr()), nil
}
