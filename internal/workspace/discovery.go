package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/state"
)

// The original's names for the node that finds clusters, and for what it finds.
const (
	discoveryType = "cloudify.nodes.gcp.Gcp"
	clusterKind   = "projects.zones.clusters"
)

// discoverAndDeploy has a Gcp node search again, and then installs a blueprint for each cluster, as a deployment of its own.
func discoverAndDeploy(p parameters) (Workflow, error) {
	id, node := *cmp.Or(p.BlueprintID, new("existing-gke-cluster")), p.NodeID
	var file string
	return Workflow{
		plan: func(ctx context.Context, d *Deployment) (*engine.Plan, error) {
			model, _, err := d.engine.Stored()
			if err != nil {
				return nil, err
			}
			at := slices.IndexFunc(model.Nodes, func(n *blueprint.Node) bool { return n.Is(discoveryType) && cmp.Or(node, n.Name) == n.Name })
			if at < 0 {
				return nil, fmt.Errorf("discover_and_deploy needs a node of type %s; add one, or correct node_id", discoveryType)
			}
			if node = model.Nodes[at].Name; id != "" {
				if file, err = d.workspace.imported(ctx, id); err != nil {
					return nil, fmt.Errorf("blueprint %q: %w", id, err)
				}
			}
			return d.engine.PlanExecution(ctx, engine.Execution{Passes: []engine.Pass{{Operation: "create"}}, Nodes: []string{node}})
		},
		next: func(ctx context.Context, d *Deployment) (sequels []Sequel, _ error) {
			records := d.Records()
			found := fields.As[fields.Object](records[slices.IndexFunc(records, func(r *state.Instance) bool { return r.Node == node })].Attributes["resources"])
			for _, zone := range fields.Keys(found) {
				for _, cluster := range fields.Keys(fields.As[fields.Object](fields.As[fields.Object](found[zone])[clusterKind])) {
					sequel, err := d.forCluster(ctx, file, zone, cluster)
					if err != nil {
						return nil, err
					}
					sequels = append(sequels, sequel)
				}
			}
			return sequels, nil
		},
	}, nil
}

// forCluster returns the install of a blueprint, or for "" of this deployment's own, on one cluster.
func (d *Deployment) forCluster(ctx context.Context, file, zone, cluster string) (Sequel, error) {
	w, name := d.workspace, d.Name()+"-"+cluster
	if find(&w.roster.active, name) != nil {
		return Sequel{}, fmt.Errorf("two zones have a cluster called %s; list only one of them in the node's zones", cluster)
	}
	opened, err := w.open(ctx, name, opening{mode: d.mode, foreign: true})
	if err != nil {
		return Sequel{}, err
	}
	opened.secrets.parent = d
	if parents := fields.List(opened.engine.Deployment().Labels[blueprint.ParentLabel]); opened.installed() && !slices.Contains(parents, any(d.Name())) {
		return Sequel{}, fmt.Errorf("deployment %q exists already, and was not discovered by this one; uninstall or move it", name)
	}
	b := &Blueprint{}
	if file == "" {
		b.Model, _, err = d.engine.Stored()
	} else {
		b, err = w.read(ctx, file, func(string) bool { return true })
	}
	if err != nil {
		return Sequel{}, err
	} else if b.Model == nil {
		return Sequel{}, b.Diagnostics
	}
	inputs, problems := b.Model.BindInputs(map[string]blueprint.Given{"zone": {Value: zone}, "kubernetes_cluster_name": {Value: cluster}}, false)
	b.Inputs, b.Diagnostics = inputs, append(b.Diagnostics, problems...)
	b.Labels = map[string]any{blueprint.ParentLabel: []any{d.Name()}, blueprint.GroupLabel: []any{d.Name()}, "csys-env-type": []any{"environment", clusterKind}}
	return Sequel{opened, Install(b, engine.Options{})}, nil
}
