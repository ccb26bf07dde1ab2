package sandbox

import (
	"encoding/binary"
	"net/netip"
	"strings"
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

// usable counts a range's addresses but for its first two and last two.
func usable(r netip.Prefix) uint64 { return 1<<(32-r.Bits()) - 4 }

// allocate takes the next free address. It moves on rather than reuse one just freed, so that stale copies show.
func (c *cloud) allocate(network string, r netip.Prefix) (string, error) {
	for range usable(r) {
		ip := offset(r.Addr(), 2+(c.next(ipKey(keyIP, network, r.String()))-1)%usable(r)).String()
		if c.first(ipKey(keyIP, network, ip)) == "" && c.first(ipKey(keyReserved, network, ip)) == "" {
			return ip, nil
		}
	}
	return "", badRequest("ipSpaceExhausted", "IP space of '%s' is exhausted.", r).late()
}

// internalIP checks a wanted address against a subnetwork, or picks one.
func (c *cloud) internalIP(field, wanted string, subnet object) (string, error) {
	r := netip.MustParsePrefix(subnet.str("ipCidrRange"))
	if wanted == "" {
		return c.allocate(subnet.str("network"), r)
	}
	ip, err := netip.ParseAddr(wanted)
	if err != nil || !r.Contains(ip) || ip.Less(offset(r.Addr(), 2)) || !ip.Less(offset(r.Addr(), 2+usable(r))) {
		return "", invalid(field, wanted, "Requested internal IP is outside the subnetwork CIDR range.")
	}
	return wanted, nil
}

// checkReserved holds a wanted external address to those reserved in the draft's project and region, and gives that one.
func (d *draft) checkReserved(field, ip string) (object, error) {
	path := d.first(ipKey(keyReserved, external, ip))
	if t := parseTarget(path); path == "" || t.project != d.project || t.region() != d.region() {
		return nil, invalid(field, ip, "The specified external IP address was not found "+quotaPlace(d.path())+".")
	}
	return d.read(path), nil
}

// parseRange reads a CIDR range or a bare address.
func parseRange(text string) (netip.Prefix, bool) {
	if ip, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(ip, ip.BitLen()), true
	}
	r, err := netip.ParsePrefix(text)
	return r, err == nil
}

// subnetFor settles the network and subnetwork of an interface, address or rule, and gives the subnetwork.
func (d *draft) subnetFor(holder object, field string) (object, error) {
	if !holder.has("subnetwork") {
		network, err := d.networkOf(holder)
		if err != nil {
			return nil, err
		}
		if !network.flag("autoCreateSubnetworks") {
			return nil, invalid(field+"subnetwork", "", "Subnetwork should be specified for custom subnetmode network")
		}
		auto := target{linked(network.str("selfLink")).project, "regions/" + d.region(), "subnetworks", network.str("name")}
		if holder["subnetwork"], err = d.resolve(ref{field: field + "subnetwork", to: "subnetworks"}, auto.path()); err != nil {
			return nil, err
		}
	}
	url := holder.str("subnetwork")
	subnet := d.read(url)
	switch {
	case linked(url).region() != d.region():
		return nil, invalid(field+"subnetwork", url, "Scope of the specified subnetwork doesn't match the scope of the resource.")
	case holder.has("network") && holder["network"] != subnet["network"]:
		return nil, invalid(field+"subnetwork", url, "Subnetwork does not belong to the network.")
	case strings.Contains(subnet.str("purpose"), "PROXY"):
		return nil, invalid(field+"subnetwork", url, "Subnetwork must have purpose=PRIVATE.")
	}
	holder["network"] = subnet["network"]
	return subnet, nil
}

// networkOf gives the holder's network, setting the default one if it names none.
func (d *draft) networkOf(holder object) (network object, err error) {
	if !holder.has("network") {
		if holder["network"], err = d.resolve(ref{field: "network", to: "networks"}, "global/networks/default"); err != nil {
			return nil, err
		}
	}
	return d.read(holder.str("network")), nil
}
