package compute

import (
	"encoding/binary"
	"net/netip"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// externalRange is set aside for benchmarks and is routed nowhere.
var externalRange = netip.MustParsePrefix("198.18.0.0/15")

// external stands in an IP key where an internal address has its network's URL.
const external = ""

func ipKey(prefix, network, ip string) string {
	if r, ok := parseRange(ip); ok && r.Addr().Is6() { // It has many spellings.
		ip = r.Addr().String()
	}
	return prefix + network + " " + ip
}

func offset(base netip.Addr, n uint64) netip.Addr {
	b := base.As4()
	binary.BigEndian.PutUint32(b[:], binary.BigEndian.Uint32(b[:])+uint32(n))
	return netip.AddrFrom4(b)
}

// usable counts a range's addresses except its first two and last two.
func usable(r netip.Prefix) uint64 { return 1<<(32-r.Bits()) - 4 }

// allocate takes the next free address. It moves on rather than reuse one just freed, so that stale copies show.
func (c *cloud) allocate(network string, r netip.Prefix) (string, error) {
	aliases := c.aliasesIn(network, "")
	for range usable(r) {
		ip := offset(r.Addr(), 2+(c.Next(ipKey(keyIP, network, r.String()))-1)%usable(r))
		if c.isFree(network, ip.String()) && !slices.ContainsFunc(aliases, func(alias netip.Prefix) bool { return alias.Contains(ip) }) {
			return ip.String(), nil
		}
	}
	return "", exhausted(r)
}

func (c *cloud) isFree(network, ip string) bool {
	return c.First(ipKey(keyIP, network, ip)) == "" && c.First(ipKey(keyReserved, network, ip)) == ""
}

func exhausted(r netip.Prefix) error {
	return core.BadRequest("ipSpaceExhausted", "IP space of '%s' is exhausted.", r).InOperation()
}

func ipInUse(ip any) error {
	return core.BadRequest("ipInUseByAnotherResource", "IP '%s' is already being used by another resource.", ip).InOperation()
}

// internalIP checks a wanted address against a subnetwork, or picks one.
func (c *cloud) internalIP(field, wanted string, subnet object) (string, error) {
	r, ok := parseRange(subnet.Str("ipCidrRange"))
	if !ok {
		return "", core.Invalid(field, wanted, "The subnetwork has no IPv4 range.")
	}
	if wanted == "" {
		return c.allocate(subnet.Str("network"), r)
	}
	ip, err := netip.ParseAddr(wanted)
	if err != nil || !r.Contains(ip) || ip.Less(offset(r.Addr(), 2)) || !ip.Less(offset(r.Addr(), 2+usable(r))) {
		return "", core.Invalid(field, wanted, "Requested internal IP is outside the subnetwork CIDR range.")
	}
	return wanted, nil
}

// checkReserved checks a wanted external address against those reserved in the resource's project and region, and gives that one.
func (p *pendingResource) checkReserved(field, ip string) (object, error) {
	path := p.First(ipKey(keyReserved, external, ip))
	if t := parseTarget(path); path == "" || t.project != p.project || t.region() != p.region() {
		return nil, core.Invalid(field, ip, "The specified external IP address was not found "+quotaScope(p.path())+".")
	}
	return p.read(path), nil
}

// checkAddressTier checks that what holds a reserved external address has its tier.
func (c *cloud) checkAddressTier(holder object, ip string) error {
	address := c.read(c.First(ipKey(keyReserved, external, ip)))
	return holder.Check(address == nil || address["networkTier"] == holder["networkTier"], "networkTier", "It differs from the tier of the address, "+address.Str("networkTier")+".")
}

// parseRange reads a CIDR range or a bare address.
func parseRange(text string) (netip.Prefix, bool) {
	if ip, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(ip, ip.BitLen()), true
	}
	r, err := netip.ParsePrefix(text)
	return r, err == nil
}

// subnetFor resolves the network and subnetwork of an interface, address or rule, and gives the subnetwork.
func (p *pendingResource) subnetFor(holder object, field string) (object, error) {
	if !holder.Has("subnetwork") {
		network, err := p.networkOf(holder)
		if err != nil {
			return nil, err
		}
		if !network.Bool("autoCreateSubnetworks") {
			return nil, core.Invalid(field+"subnetwork", "", "Subnetwork should be specified for custom subnetmode network")
		}
		auto := target{linked(network.Str("selfLink")).project, "regions/" + p.region(), "subnetworks", network.Str("name")}
		if holder["subnetwork"], err = p.resolve(ref{field: field + "subnetwork", to: "subnetworks"}, auto.path()); err != nil {
			return nil, err
		}
	}
	url := holder.Str("subnetwork")
	subnet := p.read(url)
	switch {
	case !p.global() && linked(url).region() != p.region():
		return nil, core.Invalid(field+"subnetwork", url, "Scope of the specified subnetwork doesn't match the scope of the resource.")
	case holder.Has("network") && holder["network"] != subnet["network"]:
		return nil, core.Invalid(field+"subnetwork", url, "Subnetwork does not belong to the network.")
	case isProxyOnly(subnet):
		return nil, core.Invalid(field+"subnetwork", url, "Subnetwork must have purpose=PRIVATE.")
	}
	holder["network"] = subnet["network"]
	return subnet, nil
}

// networkOf gives the holder's network, setting the default one if it names none.
func (p *pendingResource) networkOf(holder object) (network object, err error) {
	if !holder.Has("network") {
		if holder["network"], err = p.resolve(ref{field: "network", to: "networks"}, "global/networks/default"); err != nil {
			return nil, err
		}
	}
	return p.read(holder.Str("network")), nil
}
