package compute

import (
	"cmp"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// wantedAddress gives the IP address that a new rule asks for, by number, name or URL.
func (p *pendingResource) wantedAddress() (string, error) {
	wanted := p.body.Str("IPAddress")
	if _, isNumber := parseRange(wanted); isNumber || wanted == "" {
		return wanted, nil
	}
	if core.NamePattern.MatchString(wanted) {
		wanted = p.sibling("addresses", wanted).path()
	}
	// A cross-region internal rule is global, and takes an address of its subnetwork's region.
	url, err := p.resolve(ref{field: "IPAddress", to: "addresses", local: !p.global() || !p.body.Has("subnetwork")}, wanted)
	return p.read(url).Str("address"), err
}

func (p *pendingResource) prepareRuleAddress() error {
	b, scheme := p.body, p.body.Str("loadBalancingScheme")
	wanted, err := p.wantedAddress()
	if err != nil {
		return err
	}
	isIPv6 := strings.Contains(wanted, ":") || wanted == "" && b["ipVersion"] == "IPV6"
	if b["IPAddress"] = wanted; b["ipVersion"] == "IPV6" && !isIPv6 || b["ipVersion"] == "IPV4" && isIPv6 {
		return core.Invalid("ipVersion", b["ipVersion"], "It differs from the version of the address.")
	}
	switch {
	case scheme == "INTERNAL_SELF_MANAGED":
		_, err = p.networkOf(b)
		b["IPAddress"] = cmp.Or(wanted, "0.0.0.0")
	case strings.HasPrefix(scheme, "INTERNAL"), isIPv6 && !p.global():
		err = p.addressFromSubnet(wanted, isIPv6)
	case b.Has("sourceIpRanges"):
		parent := parseTarget(p.First(ipKey(keyIP, external, wanted)))
		err = b.Check(parent.parent() == p.parent(), "sourceIpRanges", "A steering rule needs a parent rule with the same address.")
	case wanted != "":
		_, err = p.checkReserved("IPAddress", wanted)
	case isIPv6:
		b["IPAddress"] = p.allocateGlobalIPv6()
	default:
		b["IPAddress"], err = p.allocate(external, externalRange)
	}
	return err
}

func (p *pendingResource) addressFromSubnet(wanted string, isIPv6 bool) error {
	b := p.body
	if isIPv6 || p.global() {
		if err := b.Require("subnetwork"); err != nil {
			return err
		}
	}
	subnet, err := p.subnetFor(b, "")
	if err != nil {
		return err
	}
	if !isIPv6 {
		b["IPAddress"], err = p.internalIP("IPAddress", wanted, subnet)
		return err
	}
	ip, err := p.subnetIPv6("IPAddress", wanted, subnet, strings.TrimSuffix(b.Str("loadBalancingScheme"), "_MANAGED"))
	b["IPAddress"] = ip + "/96"
	return err
}

// checkRuleTier follows the discovery document, and terraform-google-lb-internal#125 for internal rules.
func (p *pendingResource) checkRuleTier() error {
	b, scheme := p.body, p.body.Str("loadBalancingScheme")
	switch {
	case !p.changed("networkTier"):
		return nil
	case p.global():
		return needsPremium(b, "global forwarding rules")
	case strings.HasPrefix(scheme, "INTERNAL"):
		return needsPremium(b, "loadBalancingScheme="+scheme)
	}
	return p.checkAddressTier(b, b.Str("IPAddress"))
}

// prepareAPIEndpoint serves a rule that leads to Google's APIs. It has no scheme and no port.
func (p *pendingResource) prepareAPIEndpoint() (err error) {
	b := p.body
	if p.old != nil {
		return p.unchanged("target", "loadBalancingScheme")
	}
	if b["IPAddress"], err = p.wantedAddress(); err != nil {
		return err
	}
	b.Fill(object{"networkTier": "PREMIUM"})
	b["pscConnectionId"] = core.StableID(p.path())
	address := p.read(p.First(ipKey(keyReserved, b.Str("network"), b.Str("IPAddress"))))
	return cmp.Or(
		b.Require("network", "IPAddress"),
		b.Check(p.global() && !b.Has("loadBalancingScheme"), "target", "A rule for Google's APIs is global, and has no load balancing scheme."),
		b.Check(address["purpose"] == "PRIVATE_SERVICE_CONNECT", "IPAddress", "It must be a global address of the network, with the purpose PRIVATE_SERVICE_CONNECT."),
		b.Check(p.First(ruleKey(b)) == "", "IPAddress", "Specified IP address is in-use and would result in a conflict."),
	)
}
