package gke

import (
	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

const defaultPool = "default-pool"

// ownPools are the fields that describe the pools that come with a cluster.
var ownPools = []string{"initialNodeCount", "nodeConfig", "nodePools"}

// inOwnPool returns a cluster's change as one to a pool that came with it, or "" if it is no such change.
func inOwnPool(change fields.Change) (pool string, _ fields.Change) {
	switch path := change.Path; {
	case path[0].Name == "initialNodeCount":
		return defaultPool, change
	case path[0].Name == "nodeConfig":
		change.Path = append(fields.Path{{Name: "config"}}, path[1:]...)
		return defaultPool, change
	case path[0].Name == "nodePools" && len(path) > 2:
		change.Path = path[2:]
		return path[1].Name, change
	}
	return "", change
}

func judgeOwnPool(change fields.Change, cluster, _ object) lifecycle.Verdict {
	pool, inner := inOwnPool(change)
	if pool == "" {
		return lifecycle.Verdict{Replace: true, Because: "these are the pools that it is created with; add and remove others as KubernetesNodePool nodes"}
	}
	// A cluster shows the nodeConfig of whichever pool is first, so that says nothing of drift.
	if fields.Find(cluster, "nodePools", "name", pool) == nil || change.Drift && change.Path[0].Name == "nodeConfig" {
		return lifecycle.Verdict{Ignore: true}
	}
	verdict := judgePool(inner, nil, nil)
	verdict.Because = "GCP cannot change it in place; a KubernetesNodePool could be replaced without the cluster"
	return verdict
}

// updateOwnPools sends the changes that [inOwnPool] knows.
func updateOwnPools(e lifecycle.Edit) (requests []gcp.Request) {
	for _, live := range fields.Objects(e.Live, "nodePools") {
		edit := lifecycle.Edit{Ref: e.Ref.Child("nodePools", fields.String(live, "name")), Live: live}
		for _, change := range e.Changes {
			if pool, inner := inOwnPool(change); pool == live["name"] {
				edit.Changes = append(edit.Changes, inner)
			}
		}
		edit.Next = fields.Apply(live, edit.Changes)
		requests = append(requests, updatePool(edit)...)
	}
	return requests
}
