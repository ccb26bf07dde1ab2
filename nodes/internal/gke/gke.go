// Package gke holds the node types of Google Kubernetes Engine.
package gke

import (
	"context"
	"path"

	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

type object = lifecycle.Object

// Types returns them.
func Types() []*lifecycle.Type {
	return []*lifecycle.Type{cluster(), nodePool(), monitoring(), legacyAbac(), networkPolicy(), discovery()}
}

const (
	clusters  = "container/v1/projects.locations.clusters"
	nodePools = clusters + ".nodePools"
)

// nameOf makes a name fit for GCP, which allows a cluster or a pool fewer characters than others.
func nameOf(s *lifecycle.Spec, given string) string {
	const longest = 40
	if given == "" && !s.External() {
		return generic.ByInstanceWithin(longest)(s)
	}
	name := gce.Name(s)
	if len(name) > longest {
		s.Errorf("name", "%q has more than the %d characters that GKE allows; shorten it", name, longest)
	}
	return name
}

// locationOf returns the input location, or else the configured zone, as a parent.
func locationOf(s *lifecycle.Spec) string {
	location := s.Public(s.Text("location"))
	if location == "" {
		location = gce.Zone(s, "").Zone()
	} else if fields.Known(location) && gce.RegionOf(location) == "" && gce.RegionOf(location+"-a") == "" {
		s.Errorf("location", "%q is neither a zone, such as us-east1-b, nor a region, such as us-east1", location)
	}
	return generic.Project(s) + "/locations/" + location
}

// clusterOf returns the name of the cluster that a node belongs to.
func clusterOf(s *lifecycle.Spec) string {
	name := generic.NameIn(s, "cluster_id", "KubernetesCluster", func() string { return locationOf(s) + "/clusters" })
	if parent, short := path.Split(name); fields.Known(short) { // cluster_id often repeats the cluster's name as it was typed
		return parent + lifecycle.Sanitize(short)
	}
	return name
}

// stages are the original's further operations. There, start waits for the create and stop sends the delete.
var stages = map[string]lifecycle.Task{"stop": lifecycle.Nothing, "start": func(ctx context.Context, r *lifecycle.Run) error {
	_, err := r.Settled(ctx)
	return err
}}

const recreatesNodes = "the nodes are recreated for it"
