package compute

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// migrationSteps gives the states that may come before each state, as the discovery document describes them.
var migrationSteps = map[string][]string{
	"":                   {"PREPARE"},
	"PREPARE":            {"", "TEST_BY_PERCENTAGE", "TEST_ALL_TRAFFIC"},
	"TEST_BY_PERCENTAGE": {"PREPARE", "TEST_ALL_TRAFFIC"},
	"TEST_ALL_TRAFFIC":   {"PREPARE", "TEST_BY_PERCENTAGE"},
}

// checkMigration allows the one change of scheme that GCP has: a global one between EXTERNAL and EXTERNAL_MANAGED,
// by way of the fields whose names begin with prefix.
func (p *pendingResource) checkMigration(prefix string) error {
	b, field, percentage := p.body, prefix+"State", prefix+"TestingPercentage"
	before, after := p.old.Str(field), b.Str(field)
	from, to := p.old.Str("loadBalancingScheme"), b.Str("loadBalancingScheme")
	switch share, _ := strconv.ParseFloat(fmt.Sprint(b[percentage]), 64); {
	case p.global() && from == "EXTERNAL" && to == "EXTERNAL_MANAGED":
		b.CopyFrom(nil, field, percentage) // GCP removes them once the migration is over (magic-modules#13911).
		return b.Check(before == "TEST_ALL_TRAFFIC", "loadBalancingScheme", "It cannot be changed until "+field+" is TEST_ALL_TRAFFIC.")
	case p.global() && from == "EXTERNAL_MANAGED" && to == "EXTERNAL":
		return b.Check(after == "TEST_ALL_TRAFFIC", "loadBalancingScheme", "It can be changed back only together with "+field+" TEST_ALL_TRAFFIC.")
	case p.old != nil && from != to:
		return p.unchanged("loadBalancingScheme")
	case share < 0 || share > 100 || share > 0 && after != "TEST_BY_PERCENTAGE":
		return core.Invalid(percentage, share, "It must be from 0 to 100, and needs the state TEST_BY_PERCENTAGE.")
	case before == after:
		return nil
	}
	return cmp.Or(
		b.Check(p.global() && to == "EXTERNAL", field, "Only a global EXTERNAL resource can be migrated."),
		b.Check(slices.Contains(migrationSteps[after], before), field, "The states go in order: none, PREPARE, optionally TEST_BY_PERCENTAGE, TEST_ALL_TRAFFIC."),
	)
}

// checkScheme checks that every backend service at or behind a path can serve the rule.
func (c *cloud) checkScheme(rule object, path string) error {
	r := c.Lookup(path)
	if r == nil {
		return nil
	}
	if collectionOf(path) == "backendServices" {
		ours, theirs := rule.Str("loadBalancingScheme"), r.Object().Str("loadBalancingScheme")
		migrated := ours == "EXTERNAL" && theirs == "EXTERNAL_MANAGED" && parseTarget(path).global() // Services migrate before their rules.
		return rule.Check(ours == theirs || migrated, "loadBalancingScheme", "The backend service '"+path+"' has the scheme "+theirs+".")
	}
	for _, used := range r.Uses {
		if err := c.checkScheme(rule, used); err != nil {
			return err
		}
	}
	return nil
}

// checkRulesInFront checks a changed proxy, URL map or backend service against the rules that lead to it.
func checkRulesInFront(p *pendingResource) error {
	for users := p.All(p.path()); len(users) > 0; users = users[1:] {
		if collectionOf(users[0]) != "forwardingRules" {
			users = append(users, p.Paths(users[0])...)
		} else if err := p.checkScheme(p.read(users[0]), p.path()); err != nil {
			return err
		}
	}
	return nil
}
