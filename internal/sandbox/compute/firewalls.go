package compute

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func firewallKind() *kind {
	return &kind{
		name: "firewall", quota: "FIREWALLS",
		refs:      []ref{{field: "network", to: "networks"}},
		defaults:  object{"description": "", "direction": "INGRESS", "priority": 1000, "disabled": false, "logConfig": object{"enable": false}},
		immutable: []string{"network", "direction"},
		prepare:   prepareFirewall,
	}
}

func prepareFirewall(p *pendingResource) error {
	b := p.body
	_, err := p.networkOf(b)
	ingress := b["direction"] == "INGRESS"
	if ingress && b.Count("sourceRanges", "sourceTags", "sourceServiceAccounts") == 0 {
		b["sourceRanges"] = []any{"0.0.0.0/0"}
	}
	if !ingress {
		b.Fill(object{"destinationRanges": []any{"0.0.0.0/0"}})
	}
	return cmp.Or(err,
		b.Check(b.Count("allowed", "denied") == 1, "allowed", "Exactly one of allowed and denied must be given."),
		b.Check(ingress || b.Count("sourceTags", "sourceServiceAccounts") == 0, "direction", "An egress rule cannot have source tags or service accounts."),
		b.Check(b.Count("sourceTags", "targetTags") == 0 || b.Count("sourceServiceAccounts", "targetServiceAccounts") == 0, "targetTags", "Tags and service accounts cannot be mixed."),
		b.Within("priority", 0, 65535),
		checkFirewallRanges(b), checkTags(b, "sourceTags"), checkTags(b, "targetTags"),
		checkProtocols(b, "allowed"), checkProtocols(b, "denied"),
	)
}

func checkFirewallRanges(b object) error {
	families := map[bool]bool{}
	for _, field := range []string{"sourceRanges", "destinationRanges"} {
		for i, text := range b.Strings(field) {
			r, ok := parseRange(text)
			if !ok {
				return core.Invalid(fmt.Sprintf("%s[%d]", field, i), text, "Must be a CIDR address range.")
			}
			if families[r.Addr().Is4()] = true; len(families) > 1 {
				return core.Invalid(field, text, "IPv4 and IPv6 ranges cannot be mixed in one rule.")
			}
		}
	}
	return nil
}

func checkProtocols(b object, field string) error {
	for i, rule := range b.Objects(field) {
		at := fmt.Sprintf("%s[%d].", field, i)
		protocol := strings.ToLower(rule.Str("IPProtocol"))
		rule["IPProtocol"] = protocol
		if _, err := strconv.ParseUint(protocol, 10, 8); err != nil && !slices.Contains([]string{"tcp", "udp", "icmp", "esp", "ah", "ipip", "sctp", "all"}, protocol) {
			return core.Invalid(at+"IPProtocol", protocol, "Must be one of tcp, udp, icmp, esp, ah, ipip, sctp and all, or a protocol number.")
		}
		for _, ports := range rule.Strings("ports") {
			if !slices.Contains([]string{"tcp", "udp", "sctp", "6", "17", "132"}, protocol) {
				return core.Invalid(at+"ports", ports, "Ports may only be specified on rules whose protocol is one of [TCP, UDP, SCTP].")
			}
			if _, _, ok := parsePorts(ports); !ok {
				return core.Invalid(at+"ports", ports, "Must be a port or a range of ports.")
			}
		}
	}
	return nil
}

func parsePorts(text string) (low, high uint64, ok bool) {
	first, last, isRange := strings.Cut(text, "-")
	if !isRange {
		last = first
	}
	low, lowErr := strconv.ParseUint(first, 10, 16)
	high, highErr := strconv.ParseUint(last, 10, 16)
	return low, high, lowErr == nil && highErr == nil && low <= high
}
