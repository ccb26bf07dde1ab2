package gke

import (
	"cmp"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

var (
	poolSetters = map[string]string{"autoscaling": "setAutoscaling", "management": "setManagement", "initialNodeCount": "setSize"}
	poolNames   = map[string]string{"initialNodeCount": "nodeCount", "version": "nodeVersion"}
	// wrappers are the fields that an update takes inside an object of one key.
	wrappers = map[string]string{"labels": "labels", "resourceLabels": "labels", "tags": "tags", "taints": "taints"}
)

// poolWayFor returns the part of a pool that one call changes for the sake of a path, and its name in that call, or "".
func poolWayFor(path fields.Path) (part, name string) {
	if part = path[0].Name; part == "config" && len(path) > 1 {
		part = path[:2].Pattern()
	}
	name = cmp.Or(poolNames[part], strings.TrimPrefix(part, "config."))
	if _, found := apikind.SchemaNamed("container.UpdateNodePoolRequest").Field(name); !found && poolSetters[part] == "" {
		return part, ""
	}
	return part, name
}

func updatePool(e lifecycle.Edit) (requests []gcp.Request) {
	api := generic.Find(nodePools)
	for _, each := range changedParts(api, e, poolWayFor) {
		part, name, value := each.part, each.name, each.value
		if wrapper := wrappers[name]; wrapper != "" {
			value = object{wrapper: value}
		}
		requests = append(requests, api.Call(cmp.Or(poolSetters[part], "update"), e.Ref, object{name: value}))
	}
	return requests
}

func judgePool(change fields.Change, _, _ object) lifecycle.Verdict {
	switch part, name := poolWayFor(change.Path); {
	case name == "":
		return lifecycle.Verdict{Replace: true}
	case part == "initialNodeCount":
		return lifecycle.Verdict{Ignore: change.Drift || change.New == nil, Outage: nodesLost(change)}
	case part == "version": // Google upgrades it too
		return lifecycle.Verdict{Ignore: change.Drift || change.New == nil, Outage: recreatesNodes}
	case strings.HasPrefix(part, "config.") && wrappers[name] == "":
		return lifecycle.Verdict{Ignore: keepsValue(change, part), Outage: recreatesNodes}
	default:
		return lifecycle.Verdict{Ignore: change.New == nil && fields.Under(part, filledByGKE...), Outage: nodesLost(change)}
	}
}

// nodesLost returns the outage of a change that takes nodes away, or "".
func nodesLost(change fields.Change) string {
	switch change.Path.Pattern() {
	case "initialNodeCount":
		if wanted, isKnown := change.New.(float64); !isKnown || wanted < fields.As[float64](change.Old) {
			return "some of its nodes are deleted"
		}
	case "locations":
		if left := gce.Without(fields.Texts(change.Old), fields.Texts(change.New)...); len(left) > 0 {
			return "its nodes in " + strings.Join(left, ", ") + " are deleted"
		}
	}
	return ""
}
