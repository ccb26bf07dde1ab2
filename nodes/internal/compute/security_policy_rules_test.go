package compute

import (
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

var clients = []string{"192.0.2.1", "192.0.2.2", "192.0.2.3"}

func randomPolicy(random *rand.Rand, priorities []int) object {
	var rules []any
	for _, priority := range append(slices.Clone(priorities), defaultPriority) {
		rule := object{"priority": float64(priority), "action": []string{"allow", "deny(403)"}[random.IntN(2)], "preview": false}
		sources := slices.DeleteFunc(slices.Clone(clients), func(string) bool { return priority != defaultPriority && random.IntN(2) == 0 })
		if rule["match"] = matchSources(sources); priority != defaultPriority {
			rule["preview"] = random.IntN(6) == 0
		}
		if len(sources) > 0 {
			rules = append(rules, rule)
		}
	}
	return object{"rules": rules}
}

func actionFor(rules map[int]object, client string) any {
	for _, priority := range slices.Sorted(maps.Keys(rules)) {
		if rule := rules[priority]; rule["preview"] != true && slices.Contains(fields.Texts(fields.Get(rule, "match.config.srcIpRanges")), client) {
			return rule["action"]
		}
	}
	return nil
}

func applyRuleCall(t *testing.T, rules map[int]object, call gcp.Request) {
	t.Helper()
	method := path.Base(call.Path)
	priority, err := strconv.Atoi(call.Query["priority"])
	if method == "addRule" {
		priority, err = strconv.Atoi(fields.String(call.Body, "priority"))
	}
	if err != nil || (rules[priority] == nil) != (method == "addRule") {
		t.Fatalf("%+v does not fit %v", call, rules)
	}
	if rules[priority] = call.Body; method == "removeRule" {
		delete(rules, priority)
	}
}

func TestNoClientSlipsThroughWhileRulesChange(t *testing.T) {
	// With no room between two rules, a client may be denied for a moment.
	for name, priorities := range map[string][]int{"spaced": {0, 10, 20, 30}, "consecutive": {1000, 1001, 1002, 1003}, "crowded": {0, 1, 3, 4}} {
		random := rand.New(rand.NewPCG(1, 2))
		for range 500 {
			before, after := randomPolicy(random, priorities), randomPolicy(random, priorities)
			changes := gce.Rules.Diff(after, fields.Applied{Body: before}, before)
			calls, refused := ruleCalls(lifecycle.Edit{Live: before, Next: fields.Apply(before, changes), Wanted: after, Changes: changes})
			if len(refused) > 0 && name == "crowded" {
				continue
			}
			rules := rulesOf(before)
			for _, call := range calls {
				applyRuleCall(t, rules, call)
				for _, client := range clients {
					now := actionFor(rules, client)
					if now != actionFor(rulesOf(before), client) && now != actionFor(rulesOf(after), client) && (name == "spaced" || !strings.HasPrefix(fields.Text(now), "deny")) {
						t.Fatalf("%s gets %v after %+v,\non the way from %v\nto %v", client, now, call, before, after)
					}
				}
			}
			maps.DeleteFunc(rules, func(_ int, rule object) bool { return rule["description"] == temporaryRule })
			if !maps.EqualFunc(rules, rulesOf(after), func(a, b object) bool { return jsontree.Equal(a, b) }) {
				t.Fatalf("the rules are %v, want %v", rules, after)
			}
		}
	}
}
