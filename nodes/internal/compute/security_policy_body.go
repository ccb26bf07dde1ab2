package compute

import (
	"cmp"
	"math"
	"slices"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// defaultPriority is that of the rule which every policy has, and which matches all traffic.
const defaultPriority = math.MaxInt32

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
	action := cmp.Or(s.Text("default_action"), "allow")
	return lifecycle.Overlay{Struct: &compute.SecurityPolicy{}, Fields: object{"rules": rules}, Finish: func(body object) {
		if body["rules"] == fields.Unknown {
			return
		}
		last := rulesOf(body)[defaultPriority]
		if last == nil {
			last = object{"priority": float64(defaultPriority), "action": action}
			body["rules"] = append(fields.List(body["rules"]), last)
			checkAction(s, "default_action", last)
		} else if action != "allow" && last["action"] != action {
			s.Errorf("default_action", "default_action and the rule with priority %d disagree; keep only one", defaultPriority)
		}
		if last["match"] == nil && body["type"] != "CLOUD_ARMOR_NETWORK" { // its rules match by networkMatch, and all traffic without one
			last["match"] = matchSources([]string{"*"})
		}
		if match := last["match"]; match != nil && fields.Known(match) && !slices.Contains(fields.Texts(fields.Get(match, "config.srcIpRanges")), "*") {
			s.Errorf("rules", "the rule with priority %d must match all traffic; give this one a lower number", defaultPriority)
		}
		for _, rule := range fields.Objects(body, "rules") {
			rule["preview"] = cmp.Or(rule["preview"], any(false)) // so that turning a rule off by hand is drift
		}
	}}
}

// securityRule reads the API's rule, in which sources or expression may stand for match.
func securityRule(s *lifecycle.Spec, input string) object {
	rule := s.Conform(input, fields.Merge(s.Map(input), object{"sources": nil, "expression": nil}), compute.SecurityPolicyRule{})
	checkAction(s, input, rule)
	var matches []any
	if rule["match"] != nil {
		matches = append(matches, rule["match"])
	}
	if sources := ruleSources(s, input+".sources"); len(sources) > 0 {
		matches = append(matches, matchSources(sources))
	}
	if expression := s.Text(input + ".expression"); expression != "" {
		matches = append(matches, object{"expr": object{"expression": expression}})
	}
	if len(matches) == 1 {
		rule["match"] = matches[0]
	} else if len(matches) > 1 || rule["networkMatch"] == nil && !fields.Same(rule["priority"], defaultPriority) {
		s.Errorf(input, "a rule needs exactly one of sources, expression and match")
	}
	return rule
}

func ruleSources(s *lifecycle.Spec, input string) []string {
	const mostRanges = 10
	sources := words(s.Strings(input))
	if len(sources) > mostRanges {
		s.Errorf(input, "a rule takes at most %d sources; split it", mostRanges)
	}
	for _, source := range sources {
		if _, valid := gce.CIDR(source); !valid && source != "*" {
			s.Errorf(input, "%q is not an address or a range, such as 192.0.2.0/24, or * for all", source)
		}
	}
	return sources
}

// The discovery document lists the actions only in a description.
var ruleActions = lazy.Compile(`^(allow|deny(\(\d+\))?|redirect|throttle|rate_based_ban|fairshare)$`)

func checkAction(s *lifecycle.Spec, input string, rule object) {
	switch action := fields.String(rule, "action"); {
	case action != "" && !ruleActions.MatchString(action):
		s.Errorf(input, "%q is not an action; choose allow, deny(403), deny(404), deny(502), redirect, throttle or rate_based_ban", action)
	case (action == "throttle" || action == "rate_based_ban") && rule["rateLimitOptions"] == nil:
		s.Errorf(input, "%s needs rate_limit_options in its rule", action)
	case action == "redirect" && rule["redirectOptions"] == nil:
		s.Errorf(input, "redirect needs redirect_options in its rule")
	}
}

func matchSources(ranges []string) object {
	return object{"versionedExpr": "SRC_IPS_V1", "config": object{"srcIpRanges": fields.FromTexts(ranges)}}
}
