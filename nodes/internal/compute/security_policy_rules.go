package compute

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// Rules change one call at a time, and traffic goes on meanwhile. So the new rules are added
// from first to last, and only then do the old ones go, from last to first. The first rule that a
// request matches is then always the one that it matched before, or the one that it will match after.

// temporaryRule is the description of a copy that stands in for a rule until that can be patched.
const temporaryRule = "provision: temporary, while the rules change"

func updateRules(e lifecycle.Edit) []gcp.Request {
	requests, _ := ruleCalls(e) // checkRoom has refused what is crowded
	return requests
}

// checkRoom refuses a change of rules that could not be made without letting more traffic in meanwhile.
func checkRoom(_ context.Context, s *lifecycle.Spec, _ lifecycle.Cloud, body, live object) error {
	_, applied := s.Recorded()
	wanted := fields.Pick(body, "rules")
	if !fields.Known(wanted) || body["name"] != applied["name"] || slices.Contains(s.Strings("ignore_changes"), "rules") {
		return nil
	}
	changes := slices.DeleteFunc(gce.Rules.Diff(wanted, fields.Applied{Body: fields.Pick(applied, "rules")}, live), func(c fields.Change) bool { return c.Met })
	if _, crowded := ruleCalls(lifecycle.Edit{Live: live, Next: fields.Apply(live, changes), Wanted: wanted, Changes: changes}); len(crowded) > 0 {
		return fmt.Errorf("rule %d changes along with others, and no priority near it is free to keep it in force meanwhile; "+
			"number the rules with gaps, such as 100, 200 and 300, or change one at a time", crowded[0])
	}
	return nil
}

// ruleCalls also returns the rules that hold traffic back, and have no room for a temporary copy.
func ruleCalls(e lifecycle.Edit) (_ []gcp.Request, crowded []int) {
	live, next, wanted := rulesOf(e.Live), rulesOf(e.Next), rulesOf(e.Wanted)
	var changed []int
	for _, change := range e.Changes {
		priority, _ := strconv.Atoi(change.Path[1].Name) // it is the list's key
		changed = append(changed, priority)
	}
	changed = slices.Compact(slices.Sorted(slices.Values(changed)))
	var adding, removing []gcp.Request
	for i, priority := range changed {
		old, rule := live[priority], next[priority]
		if rule == nil {
			removing = append(removing, removeRule(e.Ref, priority))
			continue
		}
		rule = withWantedChoices(rule, old, wanted[priority])
		switch {
		case old == nil:
			adding = append(adding, gce.Post(e.Ref, "addRule", rule))
		case i == len(changed)-1 || matchesTheSame(old, rule):
			adding = append(adding, patchRule(e.Ref, priority, old, rule))
		default: // the patch would both add a rule and remove one
			if free, found := freePriority(priority, live, next); found && live[free] == nil {
				live[free] = fields.Merge(rule, object{"priority": float64(free), "description": temporaryRule})
				adding = append(adding, gce.Post(e.Ref, "addRule", live[free]))
			} else if !found && rule["action"] != "allow" && rule["preview"] != true {
				crowded = append(crowded, priority)
			}
			removing = append(removing, patchRule(e.Ref, priority, old, rule))
		}
	}
	slices.Reverse(removing)
	return append(adding, removing...), crowded
}

// removeTemporaryRules also removes those that an interrupted run left.
func removeTemporaryRules(ctx context.Context, r *lifecycle.Run) error {
	_, err := r.Change(ctx, func(policy object) (requests []gcp.Request) {
		rules := rulesOf(policy)
		for _, priority := range slices.Backward(slices.Sorted(maps.Keys(rules))) {
			if rules[priority]["description"] == temporaryRule {
				requests = append(requests, removeRule(r.Ref(), priority))
			}
		}
		return requests
	})
	return err
}

func rulesOf(policy object) map[int]object {
	rules := map[int]object{}
	for _, rule := range fields.Objects(policy, "rules") {
		priority, _ := strconv.Atoi(fields.String(rule, "priority")) // GCP leaves 0 out
		rules[priority] = rule
	}
	return rules
}

func matchesTheSame(a, b object) bool {
	traffic := func(rule object) object { return fields.Pick(rule, "match", "networkMatch", "preconfiguredWafConfig") }
	return jsontree.Equal(traffic(a), traffic(b)) && (a["preview"] == true) == (b["preview"] == true)
}

// freePriority finds a place where a copy of a new rule acts as the rule will. Failing that, one that denies may go earlier.
func freePriority(priority int, live, next map[int]object) (int, bool) {
	action := fields.String(next[priority], "action")
	for _, try := range []struct {
		step      int
		overtakes bool
	}{{1, false}, {-1, strings.HasPrefix(action, "deny")}} {
		for at := priority + try.step; at >= 0 && at < defaultPriority; at += try.step {
			copied := live[at]["description"] == temporaryRule && live[at]["action"] == action && matchesTheSame(live[at], next[priority]) // by an earlier run
			if copied || live[at] == nil && next[at] == nil {
				return at, true
			}
			if next[at] != nil && next[at]["action"] != action && !try.overtakes {
				break
			}
		}
	}
	return 0, false
}

func removeRule(policy gcp.Ref, priority int) gcp.Request {
	return gce.Post(policy, "removeRule", nil, "priority", strconv.Itoa(priority))
}
