package sandbox

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

func forwardingRuleKind() *kind {
	return &kind{
		name: "forwardingRule", quota: "FORWARDING_RULES", labels: labelsLater, locking: fingerprintOptional,
		refs: []ref{
			{field: "target", local: true, to: "targetHttpProxies targetHttpsProxies targetTcpProxies targetSslProxies " +
				"targetPools targetInstances targetGrpcProxies targetVpnGateways serviceAttachments"},
			{field: "backendService", to: "backendServices", local: true},
			{field: "network", to: "networks"},
			{field: "subnetwork", to: "subnetworks"},
		},
		defaults: object{"description": "", "IPProtocol": "TCP", "loadBalancingScheme": "EXTERNAL", "networkTier": "PREMIUM"},
		fixed: []string{
			"description", "IPAddress", "IPProtocol", "portRange", "ports", "allPorts", "loadBalancingScheme", "network", "subnetwork", "backendService",
		},
		prepare: prepareForwardingRule,
		index:   func(d *draft) { d.claim(ruleKey(d.body)) },
		actions: map[string]action{"setTarget": sets("target")},
	}
}

func ruleKey(rule object) string {
	if strings.HasPrefix(rule.str("loadBalancingScheme"), "EXTERNAL") {
		return ipKey(keyIP, external, rule.str("IPAddress"))
	}
	return ipKey(keyIP, rule.str("network"), rule.str("IPAddress"))
}

func prepareForwardingRule(d *draft) error {
	b, scheme := d.body, d.body.str("loadBalancingScheme")
	if err := cmp.Or(
		b.demand(b.count("target", "backendService") == 1, "target", "Exactly one of target and backendService must be given."),
		b.demand(scheme != "INTERNAL" || b.has("backendService") && !d.global(), "loadBalancingScheme", "An INTERNAL rule is regional and has a backend service."),
		b.demand(d.old == nil || linked(b.str("target")).collection == linked(d.old.str("target")).collection, "target", "The new target must be of the same type."),
		prepareRulePorts(b), d.checkScheme(unlink(b.str("target")+b.str("backendService"))),
	); err != nil || d.old != nil {
		return err
	}
	if err := d.prepareRuleAddress(); err != nil {
		return err
	}
	for _, user := range d.index[ruleKey(b)] {
		if other := d.read(user); collectionOf(user) != "forwardingRules" || other["IPProtocol"] == b["IPProtocol"] && portsOverlap(b, other) {
			return invalid("IPAddress", b["IPAddress"], "Specified IP address is in-use and would result in a conflict.")
		}
	}
	return nil
}

func prepareRulePorts(b object) error {
	for _, text := range rulePorts(b) {
		if low, _, ok := parsePorts(text); !ok || low == 0 {
			return invalid("portRange", text, "Must be a port or a range of ports.")
		}
	}
	low, high, hasRange := parsePorts(b.str("portRange"))
	if delete(b, "portRange"); hasRange {
		b["portRange"] = fmt.Sprintf("%d-%d", low, high)
	}
	if b.has("target") {
		return cmp.Or(
			b.demand(hasRange && low == high && !b.has("ports"), "portRange", "A rule with a target proxy needs a portRange of one port."),
			b.demand(b["IPProtocol"] == "TCP", "IPProtocol", "A rule with a target proxy must use TCP."),
		)
	}
	return cmp.Or(
		b.demand(len(b.list("ports")) <= 5, "ports", "At most 5 ports can be given."),
		b.demand(!hasRange || b["loadBalancingScheme"] != "INTERNAL", "portRange", "An INTERNAL rule takes ports or allPorts."),
		b.demand(b.count("ports", "portRange") == 1 != b.flag("allPorts"), "ports", "Exactly one of ports, portRange and allPorts must be given."),
	)
}

func rulePorts(rule object) []string {
	if text := rule.str("portRange"); text != "" {
		return append(rule.strings("ports"), text)
	} else if rule.flag("allPorts") {
		return []string{"1-65535"}
	}
	return rule.strings("ports")
}

func portsOverlap(a, b object) bool {
	return slices.ContainsFunc(rulePorts(a), func(x string) bool {
		return slices.ContainsFunc(rulePorts(b), func(y string) bool {
			xLow, xHigh, _ := parsePorts(x)
			yLow, yHigh, _ := parsePorts(y)
			return xLow <= yHigh && yLow <= xHigh
		})
	})
}

// checkScheme holds every backend service behind a rule to the rule's scheme.
func (d *draft) checkScheme(path string) error {
	r := d.items[path]
	if r == nil {
		return nil
	}
	if collectionOf(path) == "backendServices" {
		theirs := r.object().str("loadBalancingScheme")
		return d.body.demand(theirs == d.body["loadBalancingScheme"], "loadBalancingScheme", "The backend service '"+path+"' has the scheme "+theirs+".")
	}
	for _, used := range r.Uses {
		if err := d.checkScheme(used); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) prepareRuleAddress() (err error) {
	b, scheme := d.body, d.body.str("loadBalancingScheme")
	wanted := b.str("IPAddress")
	if _, err := netip.ParseAddr(wanted); err != nil && wanted != "" {
		if namePattern.MatchString(wanted) {
			wanted = d.sibling("addresses", wanted).path()
		}
		url, err := d.resolve(ref{field: "IPAddress", to: "addresses", local: true}, wanted)
		if err != nil {
			return err
		}
		wanted = d.read(url).str("address")
	}
	b["IPAddress"] = wanted
	switch {
	case scheme == "INTERNAL_SELF_MANAGED":
		_, err = d.networkOf(b)
		b["IPAddress"] = cmp.Or(wanted, "0.0.0.0")
		return err
	case strings.HasPrefix(scheme, "INTERNAL") && d.global():
		return unimplemented("cross-region internal load balancers")
	case strings.HasPrefix(scheme, "INTERNAL"):
		var subnet object
		if subnet, err = d.subnetFor(b, ""); err == nil {
			b["IPAddress"], err = d.internalIP("IPAddress", wanted, subnet)
		}
	case wanted == "":
		b["IPAddress"], err = d.allocate(external, externalRange)
	default:
		_, err = d.checkReserved("IPAddress", wanted)
	}
	if err != nil || d.global() || !b.has("target") {
		return err
	}
	return d.needsProxySubnet()
}

func (d *draft) needsProxySubnet() error {
	if _, err := d.networkOf(d.body); err != nil {
		return err
	}
	for _, path := range d.index[keySubnet+unlink(d.body.str("network"))] {
		if parseTarget(path).scope == d.scope && d.read(path)["role"] == "ACTIVE" {
			return nil
		}
	}
	return invalid("target", d.body["target"], "An active proxy-only subnetwork is required in the same region and VPC as the forwarding rule.")
}
