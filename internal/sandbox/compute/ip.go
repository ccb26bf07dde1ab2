package compute

import (
	"encoding/binary"
	"net/netip"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// externalRange is set aside for benchmarks and is routed nowhere.
var externalRange = netip.MustParsePrefix("198.18.0.0/15")

// external stands in an IP key where an internal address has its network's URL.
const external = ""

func ipKey(prefix, network, ip string) string { return prefix + network + " " + ip }

func offset(base netip.Addr, n uint64) netip.Addr {
	b := base.As4()
	binary.BigEndian.PutUint32(b[:], binary.BigEndian.Uint32(b[:])+uint32(n))
	return netip.AddrFrom4(b)
}

// usable counts a range's addresses except its first two and last two.
func usable(r netip.Prefix) uint64 { return 1<<(32-r.Bits()) - 4 }

// allocate takes the next free address. It moves on rather than reuse one just freed, so that stale copies show.
func (c *cloud) allocate(network string, r netip.Prefix) (string, error) {
	for range usable(r) {
		ip := offset(r.Addr(), 2+(c.Next(ipKey(keyIP, network, r.String()))-1)%usable(r)).String()
		if c.First(ipKey(keyIP, network, ip)) == "" && c.First(ipKey(keyReserved, network, ip)) == "" {
			return ip, nil
		}
	}
	return "", core.BadRequest("ipSpaceExhausted", "IP space of '%s' is exhausted.", r).InOperation()
}

// internalIP checks a wanted address against a subnetwork, or picks one.
func (c *cloud) internalIP(field, wanted string, subnet object) (string, error) {
	r := netip.MustParsePrefix(subnet.Str("ipCidrRange"))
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
	case linked(url).region() != p.region():
		return nil, core.Invalid(field+"subnetwork", url, "Scope of the specified subnetwork doesn't match the scope of the resource.")
	case holder.Has("network") && holder["network"] != subnet["network"]:
		return nil, core.Invalid(field+"subnetwork", url, "Subnetwork does not belong to the network.")
	case strings.Contains(subnet.Str("purpose"), "PROXY"):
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
