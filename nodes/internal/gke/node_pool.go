package gke

import (
	"path"

	"github.com/gcp-provision/gcp-provision/gcp"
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
		Judge: judgePool, Filled: "config.metadata.disable-legacy-endpoints config.resourceLabels.goog-gke-node-pool-provisioning-model",
		Adapt: func(_ *generic.API, conventions *mutation.Conventions) {
			conventions.Rules.WriteOnly = []string{"initialNodeCount"}
		},
		Tune: func(_ *lifecycle.Spec, _ generic.API, kind *lifecycle.Kind) {
			kind.RunsVMs, kind.RenameFirst, kind.Updates[0].Send = true, true, updatePool
			kind.Split = apart
		},
	}.Build()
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
