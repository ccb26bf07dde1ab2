package compute

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// serviceAttachmentKind serves the producer's side of Private Service Connect. It does not list its consumers.
func serviceAttachmentKind() *kind {
	return &kind{
		name: "serviceAttachment", locking: fingerprintRequired,
		refs: []ref{
			{field: "targetService", to: "forwardingRules", nearby: true},
			{field: "producerForwardingRule", to: "forwardingRules", nearby: true},
			{field: "natSubnets", to: "subnetworks", local: true},
		},
		required:  []string{"natSubnets", "connectionPreference"},
		defaults:  object{"enableProxyProtocol": false, "reconcileConnections": false},
		immutable: []string{"domainNames"},
		prepare:   prepareServiceAttachment,
	}
}

func prepareServiceAttachment(p *pendingResource) error {
	b := p.body
	b.Fill(object{"targetService": b["producerForwardingRule"]})
	rule := p.read(b.Str("targetService"))
	unfit := func(url string) bool { return p.read(url)["purpose"] != "PRIVATE_SERVICE_CONNECT" }
	return cmp.Or(
		b.Check(strings.HasPrefix(rule.Str("loadBalancingScheme"), "INTERNAL"), "targetService", "It must be an internal forwarding rule."),
		b.Check(!slices.ContainsFunc(b.Strings("natSubnets"), unfit), "natSubnets", "Each must have the purpose PRIVATE_SERVICE_CONNECT."),
	)
}

// prepareServiceEndpoint serves a consumer's rule that leads to a service attachment. It has no scheme and no port.
func (p *pendingResource) prepareServiceEndpoint() error {
	b := p.body
	if p.old != nil {
		return p.unchanged("target", "loadBalancingScheme")
	}
	if p.read(b.Str("target"))["connectionPreference"] == "ACCEPT_MANUAL" {
		return core.Unimplemented("connecting to a service attachment with ACCEPT_MANUAL")
	}
	wanted, err := p.wantedAddress()
	address := p.read(p.First(ipKey(keyReserved, b.Str("network"), wanted)))
	b.Merge(object{"IPAddress": wanted, "networkTier": "PREMIUM", "pscConnectionId": core.StableID(p.path()), "pscConnectionStatus": "ACCEPTED"})
	return cmp.Or(err, b.Require("network"),
		b.Check(linked(b.Str("target")).scope == p.scope && !b.Has("loadBalancingScheme"), "target", "The rule must be in its region, and have no load balancing scheme."),
		b.Check(address.Has("subnetwork") && p.First(ruleKey(b)) == "", "IPAddress", "It must be an unused reserved address of the network."),
	)
}
