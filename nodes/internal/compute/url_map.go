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
		Locate: gce.InGlobal("urlMaps"),
		Body: func(s *lifecycle.Spec, _ gcp.Ref) any {
			if s.Setting("defaultUrlRedirect") == nil && s.Setting("defaultRouteAction") == nil {
				s.RequireUnlessSet("default_service", "defaultService")
			}
			return &compute.UrlMap{DefaultService: gce.Reference(s, s.Text("default_service"), gce.Global(s), "backendServices")}
		},
		Kind: lifecycle.Kind{Conventions: gce.Resources, CreateFirst: true, Updates: []lifecycle.Update{{Send: gce.Patch}}},
		Import: []importer.Kind{{
			NodeType: "UrlMap", List: "global/urlMaps", Describe: func(d *importer.Describer) { d.Copy("default_service", "defaultService") },
			Settings: []string{"hostRules", "pathMatchers", "defaultUrlRedirect", "defaultRouteAction", "headerAction"},
		}},
	}
}
