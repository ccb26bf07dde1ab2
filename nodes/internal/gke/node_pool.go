package gke

import (
	"cmp"
	"path"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

func nodePool() *lifecycle.Type {
	return generic.Typed{
		Type: lifecycle.Type{
			Module: "container_engine.node_pool", Tasks: stages,
			Attributes: func(_ *lifecycle.Spec, live object) object {
				return generic.Fields(object{"gcp_kubernetes_node_pool": live})
			},
			Import: []importer.Kind{{NodeType: "KubernetesNodePool", API: nodePools, Describe: importPool, Skips: cameWithCluster}},
		},
		Table: nodePools, Parent: clusterOf, Name: nameOf,
		Fields:   func(*lifecycle.Spec, gcp.Ref) object { return nil },
		Complete: func(s *lifecycle.Spec, body object) { runAs(body, "config", gce.Account(s)) },
		Names: func(ref gcp.Ref) object {
			return object{"name": ref.Name(), "cluster_id": path.Base(path.Dir(ref.Siblings()))}
		},
		Judge: func(change fields.Change, _, _ object) lifecycle.Verdict {
			switch part, name := poolWayFor(change.Path); {
			case name == "":
				return lifecycle.Verdict{Replace: true}
			case part == "initialNodeCount":
				return lifecycle.Verdict{Ignore: change.Drift || change.New == nil}
			case part == "version": // Google upgrades it too
				return lifecycle.Verdict{Ignore: change.Drift || change.New == nil, Outage: recreatesNodes}
			case strings.HasPrefix(part, "config.") && wrappers[name] == "":
				return lifecycle.Verdict{Outage: recreatesNodes}
			}
			return lifecycle.Verdict{}
		},
		Adapt: func(_ *generic.API, conventions *mutation.Conventions) {
			conventions.Rules.WriteOnly = []string{"initialNodeCount"}
		},
		Tune: func(_ *lifecycle.Spec, api generic.API, kind *lifecycle.Kind) {
			kind.RunsVMs = true
			kind.Updates[0].Send = func(e lifecycle.Edit) []gcp.Request { return updatePool(api, e) }
		},
	}.Build()
}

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

func updatePool(api generic.API, e lifecycle.Edit) (requests []gcp.Request) {
	for _, each := range changedParts(api, e, poolWayFor) {
		part, name, value := each.part, each.name, each.value
		if wrapper := wrappers[name]; wrapper != "" {
			value = object{wrapper: value}
		}
		requests = append(requests, api.Call(cmp.Or(poolSetters[part], "update"), e.Ref, object{name: value}))
	}
	return requests
}

func cameWithCluster(s *importer.Survey, pool *importer.Node) bool {
	parent, _, name := pool.Ref.Split()
	cluster := s.ByRef[parent]
	return cluster == nil || fields.Get(cluster.Live, "autopilot.enabled") == true || fields.Get(cluster.Live, "nodePools.0.name") == name
}

func importPool(d *importer.Describer) {
	if parent, _, _ := d.Ref.Split(); !d.InParent() {
		d.Set("cluster_id", parent.Relative())
	}
}
