package gke

import (
	"context"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// clusterKind is the original's name for the one kind that it discovers.
const clusterKind = "projects.zones.clusters"

func discovery() *lifecycle.Type {
	const module = "workflows.resources"
	return lifecycle.Action{
		Module: module, Aliases: map[string]string{module + ".initialize": "create", module + ".deinitialize": "delete"},
		Describe: func(s *lifecycle.Spec) object {
			s.Map("resource_config")
			for _, kind := range s.Strings("resource_config.resource_types") {
				if kind != clusterKind && fields.Known(kind) {
					s.Errorf("resource_config", "only %s can be discovered; for %s, use `provision import`", clusterKind, kind)
				}
			}
			return object{"in": generic.Project(s), "zones": fields.FromTexts(s.Strings("zones"))}
		},
		Run: func(ctx context.Context, r *lifecycle.Run, described object, _ bool) (object, error) {
			client, err := r.Client()
			if err != nil {
				return nil, err
			}
			all, err := client.List(ctx, "//container.googleapis.com/v1/"+fields.String(described, "in")+"/locations/-/clusters")
			found, zones := object{}, fields.Texts(described["zones"])
			for _, live := range all {
				if place := fields.String(live, "location"); slices.Contains(zones, place) || len(zones) == 0 && gce.RegionOf(place) != "" {
					hideCredentials(r.Spec, live)
					found = fields.Merge(found, object{place: object{clusterKind: object{fields.String(live, "name"): live}}})
				}
			}
			return object{"resources": found}, err
		},
	}.Type()
}
