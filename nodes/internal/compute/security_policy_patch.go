package compute

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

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
