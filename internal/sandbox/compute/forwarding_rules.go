package compute

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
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
		immutable: []string{
			"description", "IPAddress", "IPProtocol", "portRange", "ports", "allPorts", "loadBalancingScheme", "network", "subnetwork", "backendService",
		},
		prepare: prepareForwardingRule,
		index:   func(p *pendingResource) { p.addKey(ruleKey(p.body)) },
		actions: map[string]action{"setTarget": sets("target")},
	}
}

func ruleKey(rule object) string {
	if strings.HasPrefix(rule.Str("loadBalancingScheme"), "EXTERNAL") {
		return ipKey(keyIP, external, rule.Str("IPAddress"))
	}
	return ipKey(keyIP, rule.Str("network"), rule.Str("IPAddress"))
}

func prepareForwardingRule(p *pendingResource) error {
	b, scheme := p.body, p.body.Str("loadBalancingScheme")
	if err := cmp.Or(
		b.Check(b.Count("target", "backendService") == 1, "target", "Exactly one of target and backendService must be given."),
		b.Check(scheme != "INTERNAL" || b.Has("backendService") && !p.global(), "loadBalancingScheme", "An INTERNAL rule is regional and has a backend service."),
		b.Check(p.old == nil || linked(b.Str("target")).collection == linked(p.old.Str("target")).collection, "target", "The new target must be of the same type."),
		prepareRulePorts(b), p.checkScheme(unlink(b.Str("target")+b.Str("backendService"))),
	); err != nil || p.old != nil {
		return err
	}
	if err := p.prepareRuleAddress(); err != nil {
		return err
	}
	for _, user := range p.Paths(ruleKey(b)) {
		if other := p.read(user); collectionOf(user) != "forwardingRules" || other["IPProtocol"] == b["IPProtocol"] && portsOverlap(b, other) {
			return core.Invalid("IPAddress", b["IPAddress"], "Specified IP address is in-use and would result in a conflict.")
		}
	}
	return nil
}

func prepareRulePorts(b object) error {
	for _, text := range rulePorts(b) {
		if low, _, ok := parsePorts(text); !ok || low == 0 {
			return core.Invalid("portRange", text, "Must be a port or a range of ports.")
		}
	}
	low, high, hasRange := parsePorts(b.Str("portRange"))
	if delete(b, "portRange"); hasRange {
		b["portRange"] = fmt.Sprintf("%d-%d", low, high)
	}
	if b.Has("target") {
		return cmp.Or(
			b.Check(hasRange && low == high && !b.Has("ports"), "portRange", "A rule with a target proxy needs a portRange of one port."),
			b.Check(b["IPProtocol"] == "TCP", "IPProtocol", "A rule with a target proxy must use TCP."),
		)
	}
	return cmp.Or(
		b.Check(len(b.List("ports")) <= 5, "ports", "At most 5 ports can be given."),
		b.Check(!hasRange || b["loadBalancingScheme"] != "INTERNAL", "portRange", "An INTERNAL rule takes ports or allPorts."),
		b.Check(b.Count("ports", "portRange") == 1 != b.Bool("allPorts"), "ports", "Exactly one of ports, portRange and allPorts must be given."),
	)
}

func rulePorts(rule object) []string {
	if text := rule.Str("portRange"); text != "" {
		return append(rule.Strings("ports"), text)
	} else if rule.Bool("allPorts") {
		return []string{"1-65535"}
	}
	return rule.Strings("ports")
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

// checkScheme checks that every backend service behind a rule has the rule's scheme.
func (p *pendingResource) checkScheme(path string) error {
	r := p.Lookup(path)
	if r == nil {
		return nil
	}
	if collectionOf(path) == "backendServices" {
		theirs := r.Object().Str("loadBalancingScheme")
		return p.body.Check(theirs == p.body["loadBalancingScheme"], "loadBalancingScheme", "The backend service '"+path+"' has the scheme "+theirs+".")
	}
	for _, used := range r.Uses {
		if err := p.checkScheme(used); err != nil {
			return err
		}
	}
	return nil
}

func (p *pendingResource) prepareRuleAddress() (err error) {
	b, scheme := p.body, p.body.Str("loadBalancingScheme")
	wanted := b.Str("IPAddress")
	if _, err := netip.ParseAddr(wanted); err != nil && wanted != "" {
		if core.NamePattern.MatchString(wanted) {
			wanted = p.sibling("addresses", wanted).path()
		}
		url, err := p.resolve(ref{field: "IPAddress", to: "addresses", local: true}, wanted)
		if err != nil {
			return err
		}
		wanted = p.read(url).Str("address")
	}
	b["IPAddress"] = wanted
	switch {
	case scheme == "INTERNAL_SELF_MANAGED":
		_, err = p.networkOf(b)
		b["IPAddress"] = cmp.Or(wanted, "0.0.0.0")
		return err
	case strings.HasPrefix(scheme, "INTERNAL") && p.global():
		return core.Unimplemented("cross-region internal load balancers")
	case strings.HasPrefix(scheme, "INTERNAL"):
		var subnet object
		if subnet, err = p.subnetFor(b, ""); err == nil {
			b["IPAddress"], err = p.internalIP("IPAddress", wanted, subnet)
		}
	case wanted == "":
		b["IPAddress"], err = p.allocate(external, externalRange)
	default:
		_, err = p.checkReserved("IPAddress", wanted)
	}
	if err != nil || p.global() || !b.Has("target") {
		return err
	}
	return p.needsProxySubnet()
}

func (p *pendingResource) needsProxySubnet() error {
	if _, err := p.networkOf(p.body); err != nil {
		return err
	}
	for _, path := range p.Paths(keySubnet + unlink(p.body.Str("network"))) {
		if parseTarget(path).scope == p.scope && p.read(path)["role"] == "ACTIVE" {
			return nil
		}
	}
	return core.Invalid("target", p.body["target"], "An active proxy-only subnetwork is required in the same region and VPC as the forwarding rule.")
}
