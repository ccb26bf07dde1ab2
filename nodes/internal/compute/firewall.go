package compute

import (
	"slices"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func firewall() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.firewall",
		Locate: gce.InGlobal("firewalls"),
		Body: func(s *lifecycle.Spec, _ gcp.Ref) any {
			return firewallBody(s, "", gce.Tags(s.Strings("target_tags")))
		},
		Kind: firewallKind(),
		Import: []importer.Kind{{
			NodeType: "FirewallRule", List: "global/firewalls", Model: compute.Firewall{}, Describe: importFirewall,
		}},
	}
}

func firewallKind() lifecycle.Kind {
	// Each of these can let more traffic in, whether it is added to a rule that allows or to one that denies.
	const matching = "allowed denied sourceRanges sourceTags sourceServiceAccounts destinationRanges targetTags targetServiceAccounts"
	return lifecycle.Kind{
		Conventions: gce.Resources, Serves: true, Closed: strings.Fields(matching), Immutable: "name direction network params",
		Updates: []lifecycle.Update{{
			Fields: matching + " description disabled logConfig priority", Others: true,
			Judge: func(change fields.Change, _, _ object) lifecycle.Verdict { // a rule cannot turn from allow to deny
				return lifecycle.Verdict{Replace: change.New == nil && fields.Under(change.Path.String(), "allowed", "denied")}
			},
			Send: gce.Patch,
		}},
	}
}

// firewallBody reads a rule from the inputs whose paths start with at.
func firewallBody(s *lifecycle.Spec, at string, targets []string) lifecycle.Overlay {
	body := &compute.Firewall{
		Direction:       strings.ToUpper(s.Choice(at+"direction", "ingress", "egress")),
		Priority:        s.Int(at+"priority", 1000, mostPriority),
		Disabled:        s.Bool(at+"disabled", false),
		TargetTags:      targets,
		Allowed:         protocols(s, at+"allowed"),
		ForceSendFields: []string{"Priority", "Disabled"},
	}
	body.Network, _ = gce.Network(s)
	for _, denied := range protocols(s, at+"denied") {
		body.Denied = append(body.Denied, (*compute.FirewallDenied)(denied))
	}
	body.SourceRanges, body.SourceTags = rangesAndTags(s, at+"sources")
	var tags []string
	if body.DestinationRanges, tags = rangesAndTags(s, at+"destinations"); len(tags) > 0 {
		s.Errorf(at+"destinations", "%q is not an address or a CIDR range", tags[0])
	}
	return lifecycle.Overlay{Struct: body, Finish: func(body object) { checkFirewall(s, at, body) }}
}

func checkFirewall(s *lifecycle.Spec, at string, body object) {
	lacks := func(names ...string) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return !fields.IsZero(body[name]) })
	}
	if lacks("allowed") == lacks("denied") && s.Value(at+"denied") != fields.Unknown {
		s.Errorf(at+"allowed", "a rule needs either allowed or denied, such as allowed: {tcp: [80]}")
	}
	if mixesFamilies(append(fields.Texts(body["sourceRanges"]), fields.Texts(body["destinationRanges"])...)) {
		s.Errorf(at+"sources", "a rule cannot hold both IPv4 and IPv6 ranges; write one rule for each")
	}
	switch egress := body["direction"] == "EGRESS"; {
	case egress && lacks("destinationRanges"):
		s.Errorf(at+"destinations", "an egress rule needs destinations; write 0.0.0.0/0 if everywhere is meant")
	case !egress && lacks("sourceRanges", "sourceTags", "sourceServiceAccounts"):
		s.Errorf(at+"sources", "sources is empty, which GCP would take for the whole internet; list them, or write 0.0.0.0/0 if that is meant")
	case !egress && body["disabled"] != true:
		warnOfOpenLogins(s, at+"sources", body)
	}
}
