package compute

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// apiBundlePattern matches the targets by which Private Service Connect reaches Google's APIs.
var apiBundlePattern = regexp.MustCompile(`^(all-apis|vpc-sc)$`)

func forwardingRuleKind() *kind {
	return &kind{
		name: "forwardingRule", quota: "FORWARDING_RULES", labels: labelsLater, locking: fingerprintOptional,
		refs: []ref{
			{field: "target", foreign: apiBundlePattern, to: "targetHttpProxies targetHttpsProxies targetTcpProxies targetSslProxies " +
				"targetPools targetInstances targetGrpcProxies targetVpnGateways serviceAttachments"},
			{field: "backendService", to: "backendServices", local: true},
			{field: "network", to: "networks"},
			{field: "subnetwork", to: "subnetworks"},
		},
		defaults: object{"description": "", "IPProtocol": "TCP"},
		// The discovery document names only the tier. The Terraform provider and gcloud patch the others.
		patchable: []string{
			"networkTier", "allowGlobalAccess", "allowPscGlobalAccess", "sourceIpRanges", "loadBalancingScheme",
			"externalManagedBackendBucketMigrationState", "externalManagedBackendBucketMigrationTestingPercentage",
		},
		prepare: prepareForwardingRule,
		index:   func(p *pendingResource) { p.addKey(ruleKey(p.body)) },
		actions: map[string]action{"setTarget": sets("target")},
	}
}

func ruleKey(rule object) string {
	fromSubnet := rule.Has("subnetwork") && strings.Contains(rule.Str("IPAddress"), ":")
	if strings.HasPrefix(rule.Str("loadBalancingScheme"), "EXTERNAL") && !fromSubnet {
		return ipKey(keyIP, external, rule.Str("IPAddress"))
	}
	return ipKey(keyIP, rule.Str("network"), rule.Str("IPAddress"))
}

func hasProxy(rule object) bool {
	return strings.HasSuffix(linked(rule.Str("target")).collection, "Proxies")
}

func prepareForwardingRule(p *pendingResource) error {
	b := p.body
	if apiBundlePattern.MatchString(b.Str("target")) || apiBundlePattern.MatchString(p.old.Str("target")) {
		return p.prepareAPIEndpoint()
	}
	if linked(b.Str("target")).collection == "serviceAttachments" || linked(p.old.Str("target")).collection == "serviceAttachments" {
		return p.prepareServiceEndpoint()
	}
	b.Fill(object{"loadBalancingScheme": "EXTERNAL"})
	p.fillTier(b)
	if err := cmp.Or(
		p.checkRuleTarget(), prepareRulePorts(b), p.checkMigration("externalManagedBackendBucketMigration"),
		p.checkScheme(b, unlink(b.Str("target")+b.Str("backendService"))),
	); err != nil {
		return err
	}
	if p.old != nil {
		return cmp.Or(p.checkRuleTier(), b.Check(b["loadBalancingScheme"] != "INTERNAL_MANAGED" || !p.changed("allowGlobalAccess"),
			"allowGlobalAccess", "It cannot be changed on an INTERNAL_MANAGED rule."))
	}
	if err := p.prepareRuleAddress(); err != nil {
		return err
	}
	return cmp.Or(p.checkRuleTier(), p.checkProxySubnet(), p.checkRuleConflicts())
}

func (p *pendingResource) checkRuleTarget() error {
	b, scheme, to := p.body, p.body.Str("loadBalancingScheme"), linked(p.body.Str("target"))
	// In the standard tier, a classic load balancer has a regional rule in front of its global proxy.
	classic := scheme == "EXTERNAL" && hasProxy(b) && to.global() && b["networkTier"] == "STANDARD"
	return cmp.Or(
		b.Check(b.Count("target", "backendService") == 1, "target", "Exactly one of target and backendService must be given."),
		b.Check(!b.Has("target") || to.region() == p.region() || classic, "target", "It must be in the same scope, "+p.scope+"."),
		b.Check(scheme != "INTERNAL" || (b.Has("backendService") || to.collection == "targetInstances") && !p.global(),
			"loadBalancingScheme", "An INTERNAL rule is regional, and has a backend service or a target instance."),
		b.Check(!hasProxy(b) || to.global() || strings.HasSuffix(scheme, "_MANAGED"), "loadBalancingScheme", "A regional proxy needs EXTERNAL_MANAGED or INTERNAL_MANAGED."),
		b.Check(hasProxy(b) || !strings.HasSuffix(scheme, "_MANAGED"), "loadBalancingScheme", "A rule with this scheme needs a target proxy."),
		b.Check(p.old == nil || to.collection == linked(p.old.Str("target")).collection, "target", "The new target must be of the same type."),
	)
}

func (p *pendingResource) checkRuleConflicts() error {
	b := p.body
	for _, user := range p.Paths(ruleKey(b)) {
		other := p.read(user)
		steers := !core.Equal(b["sourceIpRanges"], other["sourceIpRanges"]) // A steering rule shares its parent's address and ports.
		if collectionOf(user) != "forwardingRules" || other["IPProtocol"] == b["IPProtocol"] && portsOverlap(b, other) && !steers {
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
	if hasProxy(b) {
		return cmp.Or(
			b.Check(hasRange && low == high && !b.Has("ports"), "portRange", "A rule with a target proxy needs a portRange of one port."),
			b.Check(b["IPProtocol"] == "TCP", "IPProtocol", "A rule with a target proxy must use TCP."),
		)
	}
	return cmp.Or(
		b.Check(len(b.List("ports")) <= 5, "ports", "At most 5 ports can be given."),
		b.Check(!hasRange || b["loadBalancingScheme"] != "INTERNAL", "portRange", "An INTERNAL rule takes ports or allPorts."),
		b.Check(b.Count("ports", "portRange") == 1 != b.Bool("allPorts") || b["loadBalancingScheme"] == "EXTERNAL" && b.Count("ports", "portRange") == 0,
			"ports", "Exactly one of ports, portRange and allPorts must be given."),
	)
}

func rulePorts(rule object) []string {
	if text := rule.Str("portRange"); text != "" {
		return append(rule.Strings("ports"), text)
	} else if !rule.Has("ports") {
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
