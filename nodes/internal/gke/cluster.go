package gke

import (
	"cmp"
	"maps"
	"path"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

func cluster() *lifecycle.Type {
	return generic.Typed{
		Type: lifecycle.Type{
			Module: "container_engine.cluster", Tasks: stages,
			Attributes: func(s *lifecycle.Spec, live object) object {
				hideCredentials(s, live)
				return generic.Fields(object{"gcp_kubernetes_cluster": live})
			},
			Import: []importer.Kind{{NodeType: "KubernetesCluster", API: clusters, Describe: importCluster}},
		},
		Table: clusters, Parent: locationOf, Name: nameOf, Precious: true, Asked: true,
		Fields: func(s *lifecycle.Spec, _ gcp.Ref) object {
			body := object{"resourceLabels": s.StringMap("labels")}
			if len(gce.Related(s, "subnetworks"))+len(gce.Related(s, "networks")) > 0 { // the original ignores gcp_config.network
				network, subnetwork := gce.Network(s)
				body["network"], body["subnetwork"] = generic.Relative(network), generic.Relative(subnetwork)
			}
			return body
		},
		Complete: completeCluster, Judge: judgeCluster, Filled: "nodeConfig nodePools",
		Adapt: func(_ *generic.API, conventions *mutation.Conventions) {
			conventions.Rules.WriteOnly = []string{"initialNodeCount", "initialClusterVersion", "nodeConfig", "nodePools.initialNodeCount"}
			conventions.Rules.ListKeys = map[string]fields.KeyFunc{"nodePools": fields.ByField("name")}
		},
		Tune: func(_ *lifecycle.Spec, api generic.API, kind *lifecycle.Kind) {
			kind.RunsVMs, kind.Split = true, apart
			kind.Updates[0].Send = func(e lifecycle.Edit) []gcp.Request { return updateCluster(api, e) }
			// A node's version cannot be above the control plane's, so this comes second.
			kind.Updates[0].Fields = strings.Join(gce.Without(strings.Fields(kind.Updates[0].Fields), ownPools...), " ")
			kind.Updates = append(kind.Updates, lifecycle.Update{Fields: strings.Join(ownPools, " "), Judge: judgeOwnPool, Send: updateOwnPools})
		},
	}.Build()
}

// completeCluster describes the nodes that come with the cluster, in the one way of three that its settings leave.
func completeCluster(s *lifecycle.Spec, body object) {
	hideCredentials(s, body)
	pools, account := fields.Objects(body, "nodePools"), gce.Account(s)
	switch {
	case fields.Get(body, "autopilot.enabled") == true:
		runAs(body, "autoscaling.autoprovisioningNodePoolDefaults", account)
	case len(pools) == 0:
		body["initialNodeCount"] = cmp.Or(body["initialNodeCount"], 1.0)
		runAs(body, "nodeConfig", account)
	case body["initialNodeCount"] != nil || body["nodeConfig"] != nil:
		s.Errorf("additional_settings", "nodePools cannot go with initialNodeCount or nodeConfig; move those into a pool")
	}
	for _, pool := range pools {
		runAs(pool, "config", account)
	}
}

// runAs gives the nodes that a part of a body describes an account, unless they have one. Its roles then say what they may do.
func runAs(body object, config, account string) {
	if account != "" {
		maps.Copy(body, fields.Merge(generic.Fields(object{
			config + ".serviceAccount": account, config + ".oauthScopes": []string{"https://www.googleapis.com/auth/cloud-platform"},
		}), body))
	}
}

func hideCredentials(s *lifecycle.Spec, cluster object) {
	s.Hide(fields.String(cluster, "masterAuth.password"))
	s.Hide(fields.String(cluster, "masterAuth.clientKey"))
}

// importCluster leaves the first pool in the cluster's settings, since a cluster cannot be made without one.
func importCluster(d *importer.Describer) {
	d.Set("location", path.Base(path.Dir(d.Ref.Siblings())))
	d.Copy("labels", "resourceLabels")
	d.Omit("initialNodeCount", "nodeConfig", "masterAuth", "maintenancePolicy.resourceVersion", "clusterIpv4Cidr", "servicesIpv4Cidr",
		"ipAllocationPolicy.clusterIpv4Cidr", "ipAllocationPolicy.servicesIpv4Cidr", "nodePools.etag")
	if pools := fields.List(d.Want["nodePools"]); fields.Get(d.Live, "autopilot.enabled") == true {
		d.Omit("nodePools")
	} else if len(pools) > 0 {
		d.Want["nodePools"] = pools[:1]
	}
	for _, field := range []string{"network", "subnetwork"} {
		d.Order(d.Find(fields.Get(d.Live, "networkConfig."+field)))
	}
}
