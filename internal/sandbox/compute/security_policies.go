package compute

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

const defaultRulePriority = 1<<31 - 1

// securityPolicyKind serves Cloud Armor. It does not parse a rule's expression.
func securityPolicyKind() *kind {
	return &kind{
		name: "securityPolicy", quota: "SECURITY_POLICIES", labels: labelsLater, locking: fingerprintRequired,
		defaults:  object{"type": "CLOUD_ARMOR"},
		immutable: []string{"type"},
		ownMethod: []string{"rules"},
		prepare:   prepareSecurityPolicy,
		actions: map[string]action{
			"patch": maskedPatch,
			"addRule": validating(func(p *pendingResource, request input) error {
				p.body["rules"] = append(p.body.List("rules"), request.Body)
				return nil
			}),
			"patchRule": validating(patchSecurityRule),
			"removeRule": func(p *pendingResource, request input) error {
				i, err := p.ruleAt(request.Query)
				if err == nil {
					p.body["rules"] = slices.Delete(p.body.List("rules"), i, i+1)
				}
				return err
			},
		},
		reads: map[string]func(*call, *pendingResource) (any, error){"getRule": func(c *call, p *pendingResource) (any, error) {
			i, err := p.ruleAt(c.Query)
			if err != nil {
				return nil, err
			}
			return p.body.List("rules")[i], nil
		}},
	}
}

// validating makes an action honor validateOnly.
func validating(act action) action {
	return func(p *pendingResource, request input) error {
		if err := act(p, request); err != nil || request.Query.Get("validateOnly") != "true" {
			return err
		}
		return p.checkOnly()
	}
}

// ruleAt finds the rule that a query names. No priority means 0.
func (p *pendingResource) ruleAt(query url.Values) (int, error) {
	priority, _ := strconv.Atoi(query.Get("priority")) // parse has checked it.
	if i := slices.IndexFunc(p.body.Objects("rules"), func(rule object) bool { return rule.Int("priority") == priority }); i >= 0 {
		return i, nil
	}
	return 0, core.BadRequest("invalid", "Invalid value for field 'priority': '%d'. The security policy does not contain a rule at that priority.", priority)
}

func patchSecurityRule(p *pendingResource, request input) error {
	i, err := p.ruleAt(request.Query)
	if err != nil {
		return err
	}
	rule := p.body.Objects("rules")[i]
	if request.Body.Has("match") {
		delete(rule, "match") // gcloud switches between ranges and an expression with no mask.
	}
	clearMasked(rule, request)
	rule.Merge(request.Body)
	return nil
}

func prepareSecurityPolicy(p *pendingResource) error {
	b, typ := p.body, p.body.Str("type")
	if p.old == nil && !b.Has("rules") {
		rule := object{"priority": defaultRulePriority, "action": "allow", "description": "default rule"}
		if typ != "CLOUD_ARMOR_NETWORK" {
			rule["match"] = object{"versionedExpr": "SRC_IPS_V1", "config": object{"srcIpRanges": []any{"*"}}}
		}
		b["rules"] = []any{rule}
	}
	rules := b.Objects("rules")
	slices.SortStableFunc(rules, func(a, b object) int { return cmp.Compare(a.Int("priority"), b.Int("priority")) })
	b["rules"] = core.AsList(rules)
	for i, rule := range rules {
		rule.Fill(object{"kind": "compute#securityPolicyRule", "description": "", "preview": false})
		if i > 0 && rule.Int("priority") == rules[i-1].Int("priority") {
			return core.Invalid("priority", rule.Int("priority"), "Cannot have rules with the same priorities.")
		}
		if err := cmp.Or(rule.Within("priority", 0, defaultRulePriority), p.checkRuleAction(rule), p.checkRuleMatch(rule)); err != nil {
			return err
		}
	}
	return cmp.Or(
		b.Check(typ != "CLOUD_ARMOR_EDGE" || p.global(), "type", "An edge policy must be global."),
		b.Check(typ != "CLOUD_ARMOR_NETWORK" || !p.global(), "type", "A network policy must be regional."),
		checkDefaultRule(rules),
	)
}

func checkDefaultRule(sorted []object) error {
	if len(sorted) > 0 {
		last := sorted[len(sorted)-1]
		if last.Int("priority") == defaultRulePriority && (!last.Has("match") || slices.Contains(last.Strings("match.config.srcIpRanges"), "*")) {
			return nil
		}
	}
	return core.Invalid("rules", "", "Every security policy must have a default rule at priority 2147483647 with match condition *.")
}

var securityActions = []string{"allow", "deny", "deny(403)", "deny(404)", "deny(502)", "redirect", "throttle", "rate_based_ban", "fairshare"}

// checkRuleAction applies the rules in the discovery document.
func (p *pendingResource) checkRuleAction(rule object) error {
	act := rule.Str("action")
	limits := act == "throttle" || act == "rate_based_ban" || act == "fairshare"
	return cmp.Or(
		rule.Check(slices.Contains(securityActions, act), "action", "Must be one of "+strings.Join(securityActions, ", ")+"."),
		rule.Check(limits == (len(rule.Obj("rateLimitOptions")) > 0), "rateLimitOptions", "They must be given with an action that limits rates, and with no other."),
		rule.Check(act == "redirect" == (len(rule.Obj("redirectOptions")) > 0), "redirectOptions", "They must be given with redirect, and with no other action."),
		rule.Check(act != "redirect" && len(rule.Obj("headerAction")) == 0 || p.global() && p.body["type"] == "CLOUD_ARMOR",
			"action", "Redirects and header actions need a global policy of type CLOUD_ARMOR."),
	)
}

func (p *pendingResource) checkRuleMatch(rule object) error {
	if p.body["type"] == "CLOUD_ARMOR_NETWORK" {
		return nil
	}
	ranges := rule.Strings("match.config.srcIpRanges")
	malformed := func(text string) bool { _, ok := parseRange(text); return !ok && text != "*" }
	return cmp.Or(
		rule.Check(rule.Count("match.versionedExpr", "match.expr.expression") == 1, "match", "Exactly one of versionedExpr and expr must be given."),
		rule.Check(rule.Has("match.versionedExpr") == (len(ranges) > 0), "match.config", "It must be given with versionedExpr, and only then."),
		rule.Check(len(ranges) <= 10 && !slices.ContainsFunc(ranges, malformed), "match.config.srcIpRanges", "At most 10 IP ranges can be given."),
	)
}

// setsPolicy is the action that attaches a security policy of one of the types. A request that names none detaches it.
func setsPolicy(field string, types ...string) action {
	return func(p *pendingResource, request input) error { return p.attachPolicy(p.body, field, request, types...) }
}

func (p *pendingResource) attachPolicy(holder object, field string, request input, types ...string) error {
	if delete(holder, field); request.Body.Str("securityPolicy") == "" {
		return nil
	}
	url, err := p.resolve(ref{field: "securityPolicy", to: "securityPolicies", nearby: true}, request.Body.Str("securityPolicy"))
	holder[field] = url
	return cmp.Or(err, request.Body.Check(slices.Contains(types, p.read(url).Str("type")), "securityPolicy", "It must be of type "+strings.Join(types, " or ")+"."))
}
