package nodes

import (
	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

func urlMap() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.url_map",
		Locate: lifecycle.Global("urlMaps"),
		Body: func(s *lifecycle.Spec, _ gcp.Ref) any {
			if s.Setting("defaultUrlRedirect") == nil && s.Setting("defaultRouteAction") == nil {
				s.Require("default_service:defaultService")
			}
			return &compute.UrlMap{DefaultService: s.Reference(s.Text("default_service"), s.Global(), "backendServices")}
		},
		Kind: lifecycle.Kind{CreateFirst: true, Updates: []lifecycle.Update{{Send: lifecycle.Patch}}},
	}
}
