package compute

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// updateRules sends one call for each rule, since a patch of the policy ignores them.
// It adds before it removes, so that no traffic slips past in between.
func updateRules(e lifecycle.Edit) []gcp.Request {
	var added, changed, removed []gcp.Request
	seen := map[string]bool{}
	for _, change := range e.Changes {
		rule, priority := change.Path[:2], change.Path[1].Name
		live, next := fields.As[object](rule.At(e.Live)), fields.As[object](rule.At(e.Next))
		switch {
		case seen[priority]:
		case live == nil:
			added = append(added, gce.Post(e.Ref, "addRule", next))
		case next == nil:
			removed = append(removed, gce.Post(e.Ref, "removeRule", nil, "priority", priority))
		default:
			changed = append(changed, patchRule(e.Ref, priority, live, withoutEmptyObjects(next)))
		}
		seen[priority] = true
	}
	return slices.Concat(added, changed, removed)
}

// patchRule names each field that differs in the mask, without which none could be cleared.
func patchRule(policy gcp.Ref, priority string, live, next object) gcp.Request {
	differing := slices.DeleteFunc(fields.Keys(live, next), func(name string) bool { return name == "kind" || jsontree.Equal(live[name], next[name]) })
	return gce.Post(policy, "patchRule", next, "priority", priority, "updateMask", strings.Join(differing, ","))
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
