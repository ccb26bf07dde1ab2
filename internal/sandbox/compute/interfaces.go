package compute

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func (p *pendingResource) prepareInterfaces() error {
	networks := map[string]bool{}
	for i, nic := range p.body.Objects("networkInterfaces") {
		field := fmt.Sprintf("networkInterfaces[%d].", i)
		nic.Fill(object{"stackType": "IPV4_ONLY"})
		nic["kind"], nic["name"] = "compute#networkInterface", fmt.Sprint("nic", i)
		subnet, err := p.subnetFor(nic, field)
		if err != nil {
			return err
		}
		network := nic.Str("network")
		if networks[network] {
			return core.Invalid(field+"network", network, "Networks must be distinct for NICs attached to a VM.")
		}
		networks[network] = true
		if err := cmp.Or(p.prepareInterfaceIPv4(field, nic, subnet), p.prepareInterfaceIPv6(field, nic, subnet), p.prepareAliases(field, nic, subnet)); err != nil {
			return err
		}
		for _, ip := range addressesOf(nic) {
			if p.Other(ipKey(keyIP, network, ip), p.path()) != "" {
				return ipInUse(ip)
			}
		}
	}
	return nil
}

// addressesOf lists the addresses that an interface takes from its subnetwork.
func addressesOf(nic object) []string {
	addresses := []string{nic.Str("networkIP"), nic.Str("ipv6Address")}
	for _, access := range nic.Objects("ipv6AccessConfigs") {
		addresses = append(addresses, access.Str("externalIpv6"))
	}
	return slices.DeleteFunc(addresses, func(ip string) bool { return ip == "" })
}

// numberOf reads an address that is given by its URL.
func (p *pendingResource) numberOf(address string) string {
	if path, isURL := referencePath(p.project, address); isURL && collectionOf(path) == "addresses" {
		return cmp.Or(p.read(path).Str("address"), path)
	}
	return address
}

func (p *pendingResource) prepareInterfaceIPv4(field string, nic, subnet object) (err error) {
	if nic["stackType"] == "IPV6_ONLY" {
		return nic.Check(nic.Count("networkIP", "accessConfigs") == 0, "stackType", "The interface cannot have an IPv4 address.")
	}
	if nic["networkIP"], err = p.internalIP(field+"networkIP", p.numberOf(nic.Str("networkIP")), subnet); err != nil {
		return err
	}
	switch configs := nic.Objects("accessConfigs"); len(configs) {
	case 0:
		return nil
	case 1:
		return p.prepareAccessConfig(field+"accessConfigs[0].natIP", configs[0])
	default:
		return core.Invalid(field+"accessConfigs", len(configs), "At most one access config is supported.")
	}
}

func (p *pendingResource) prepareInterfaceIPv6(field string, nic, subnet object) (err error) {
	configs, access := nic.Objects("ipv6AccessConfigs"), subnet.Str("ipv6AccessType")
	switch {
	case nic["stackType"] == "IPV4_ONLY":
		nic.CopyFrom(nil, "ipv6AccessType", "ipv6Address", "internalIpv6PrefixLength")
		return nic.Check(configs == nil, "stackType", "An IPv6 access config needs a stack type with IPv6.")
	case p.old != nil && !nic.Has("ipv6AccessType") && !p.changed("networkInterfaces"):
		return nil // An older journal holds such interfaces, with no IPv6 address.
	case access == "":
		return core.Invalid(field+"stackType", nic["stackType"], "The subnetwork has no IPv6 range.")
	case len(configs) > 1:
		return core.Invalid(field+"ipv6AccessConfigs", len(configs), "At most one access config is supported.")
	case len(configs) == 1:
		config := configs[0]
		config.Fill(ipv6AccessConfigDefaults)
		config["externalIpv6PrefixLength"] = 96
		config["externalIpv6"], err = p.subnetIPv6(field+"ipv6AccessConfigs[0].externalIpv6", p.numberOf(config.Str("externalIpv6")), subnet, "EXTERNAL")
		err = cmp.Or(err, needsPremium(config, "IPv6 addresses"))
	case access == "INTERNAL":
		nic["internalIpv6PrefixLength"] = 96
		nic["ipv6Address"], err = p.subnetIPv6(field+"ipv6Address", p.numberOf(nic.Str("ipv6Address")), subnet, access)
	}
	nic["ipv6AccessType"] = access
	return err
}

var (
	accessConfigDefaults     = object{"kind": "compute#accessConfig", "type": "ONE_TO_ONE_NAT", "name": "external-nat"}
	ipv6AccessConfigDefaults = object{"kind": "compute#accessConfig", "type": "DIRECT_IPV6", "name": "external-ipv6", "networkTier": "PREMIUM"}
)

func (p *pendingResource) prepareAccessConfig(field string, access object) (err error) {
	access.Fill(accessConfigDefaults)
	p.fillTier(access)
	ip := access.Str("natIP")
	switch user := p.First(ipKey(keyIP, external, ip)); {
	case ip == "" && p.isRunning():
		access["natIP"], err = p.allocate(external, externalRange)
	case ip == "", user == p.path():
	case user != "":
		return core.Invalid(field, ip, "The specified external IP address is already in use.")
	case p.stored.Maker != "" && isEphemeral(ip) && p.isFree(external, ip): // A stateful group keeps it.
	default:
		_, err := p.checkReserved(field, ip)
		return cmp.Or(err, p.checkAddressTier(access, ip))
	}
	return err
}

func isEphemeral(ip string) bool {
	r, _ := parseRange(ip)
	return r.IsSingleIP() && externalRange.Overlaps(r)
}

// releaseEphemeral gives up the external IPv4 addresses that are not reserved.
func (p *pendingResource) releaseEphemeral() {
	for _, nic := range p.body.Objects("networkInterfaces") {
		for _, access := range nic.Objects("accessConfigs") {
			if p.First(ipKey(keyReserved, external, access.Str("natIP"))) == "" {
				delete(access, "natIP")
			}
		}
	}
}
