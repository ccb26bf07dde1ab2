package compute

import (
	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

func urlMap() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.url_map",
		Locate: gce.InScope("urlMaps"),
		Body: func(s *lifecycle.Spec, ref gcp.Ref) any {
			if s.Setting("defaultUrlRedirect") == nil && s.Setting("defaultRouteAction") == nil {
				s.RequireUnlessSet("default_service", "defaultService")
			}
			return &compute.UrlMap{DefaultService: gce.Reference(s, s.Text("default_service"), gce.ScopeOf(ref), "backendServices")}
		},
		Kind: lifecycle.Kind{Conventions: gce.Resources, CreateFirst: true, Immutable: "name", Updates: []lifecycle.Update{{
			Fields: `description defaultCustomErrorResponsePolicy defaultRouteAction defaultService defaultUrlRedirect
				headerAction hostRules pathMatchers tests`,
			Others: true, Send: gce.Patch,
		}}},
		Import: []importer.Kind{{NodeType: "UrlMap", List: "aggregated/urlMaps", Model: compute.UrlMap{}, Describe: func(d *importer.Describer) {
			d.Region()
			d.Copy("default_service", "defaultService")
		}}},
	}
}
