package compute

import (
	"context"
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
			}
			removing = append(removing, patchRule(e.Ref, priority, old, rule))
		}
	}
	slices.Reverse(removing)
	return append(adding, removing...)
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

// withWantedChoices drops what belonged to a rule's former match or action, whoever set it.
func withWantedChoices(rule, old, wanted object) object {
	rule = withoutEmptyObjects(rule)
	for choice, parts := range map[string][]string{"match": {"match"}, "action": {"rateLimitOptions", "redirectOptions"}} {
		if !jsontree.Equal(rule[choice], old[choice]) {
			maps.DeleteFunc(rule, func(name string, _ any) bool { return slices.Contains(parts, name) })
			maps.Copy(rule, fields.Pick(wanted, parts...))
		}
	}
	return rule
}

func removeRule(policy gcp.Ref, priority int) gcp.Request {
	return gce.Post(policy, "removeRule", nil, "priority", strconv.Itoa(priority))
}

// patchRule names each field that differs in the mask, without which none could be cleared.
func patchRule(policy gcp.Ref, priority int, live, next object) gcp.Request {
	differing := slices.DeleteFunc(fields.Keys(live, next), func(name string) bool { return name == "kind" || jsontree.Equal(live[name], next[name]) })
	return gce.Post(policy, "patchRule", next, "priority", strconv.Itoa(priority), "updateMask", strings.Join(differing, ","))
}

// withoutEmptyObjects drops what is left of an object whose fields were all removed.
func withoutEmptyObjects(holder object) object {
	kept := object{}
	for name, value := range holder {
		if inner, isObject := value.(object); !isObject {
			kept[name] = value
		} else if inner = withoutEmptyObjects(inner); len(inner) > 0 {
			kept[name] = inner
		}
	}
	return kept
}
