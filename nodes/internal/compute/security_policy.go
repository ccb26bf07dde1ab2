package compute

import (
	"cmp"
	"math"
	"strconv"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// defaultPriority is that of the rule which every policy has, and which matches all traffic.
const defaultPriority = math.MaxInt32

func securityPolicy() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.security_policy",
		Locate: gce.InScope("securityPolicies"),
		Body:   securityPolicyBody,
		Kind: lifecycle.Kind{
			Conventions: gce.Resources, CreateFirst: true, Immutable: "name type shortName associations",
			Updates: []lifecycle.Update{
				gce.Labels(),
				{
					Fields: "description adaptiveProtectionConfig advancedOptionsConfig ddosProtectionConfig recaptchaOptionsConfig userDefinedFields",
					Others: true, Send: gce.MaskedPatch,
				},
				{Fields: "rules", Send: updateRules},
			},
		},
		Import: []importer.Kind{{
			NodeType: "SecurityPolicy", List: "aggregated/securityPolicies", Model: compute.SecurityPolicy{}, Defaults: object{"type": "CLOUD_ARMOR"},
			Describe: func(d *importer.Describer) {
				d.Region()
				d.Copy("rules", "rules")
			},
		}},
	}
}

func securityPolicyBody(s *lifecycle.Spec, _ gcp.Ref) any {
	var rules []any
	taken := map[int64]bool{}
	for _, input := range s.Items("rules") {
		priority := s.Int(input+".priority", -1, defaultPriority)
		if s.Require(input + ".action"); s.Value(input+".priority") == nil || priority >= 0 && taken[priority] {
			s.Errorf(input, "each rule needs a priority of its own; the lowest number is tried first")
		}
		taken[priority], rules = true, append(rules, securityRule(s, input))
	}
	return lifecycle.Overlay{Struct: &compute.SecurityPolicy{}, Fields: object{"rules": rules}, Finish: func(body object) {
		if fields.Find(body, "rules", "priority", strconv.Itoa(defaultPriority)) != nil {
			return
		}
		last := object{"priority": float64(defaultPriority), "action": cmp.Or(s.Text("default_action"), "allow")}
		if body["type"] != "CLOUD_ARMOR_NETWORK" { // its rules match by networkMatch, and all traffic without one
			last["match"] = matchSources([]string{"*"})
		}
		body["rules"] = append(fields.List(body["rules"]), last)
	}}
}

// securityRule reads the API's rule, in which sources or expression may stand for match.
func securityRule(s *lifecycle.Spec, input string) object {
	const mostRanges = 10
	rule := s.Conform(input, fields.Merge(s.Map(input), object{"sources": nil, "expression": nil}), compute.SecurityPolicyRule{})
	switch sources, expression := words(s.Strings(input+".sources")), s.Text(input+".expression"); {
	case len(sources) > mostRanges:
		s.Errorf(input+".sources", "a rule takes at most %d sources; split it", mostRanges)
	case len(sources) > 0 && expression == "":
		rule["match"] = matchSources(sources)
	case len(sources) == 0 && expression != "":
		rule["match"] = object{"expr": object{"expression": expression}}
	case len(sources) > 0 || rule["match"] == nil && rule["networkMatch"] == nil && !fields.Same(rule["priority"], defaultPriority):
		s.Errorf(input, "a rule needs exactly one of sources, expression and match")
	}
	return rule
}

func matchSources(ranges []string) object {
	return object{"versionedExpr": "SRC_IPS_V1", "config": object{"srcIpRanges": fields.FromTexts(ranges)}}
}
