package nodes

import (
	"cmp"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/wiring"
)

func backendService() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.backend_service",
		Locate: lifecycle.Global("backendServices"),
		Body:   backendServiceBody,
		Kind:   lifecycle.Kind{CreateFirst: true, Shared: []string{"backends"}, Updates: []lifecycle.Update{{Send: lifecycle.Patch}}},
	}
}

func regionBackendService() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.region_backend_service",
		Locate: lifecycle.Regional("backendServices"),
		Body:   backendServiceBody,
		Kind: lifecycle.Kind{CreateFirst: true, Shared: []string{"backends"}, Updates: []lifecycle.Update{
			{Except: []string{"loadBalancingScheme", "network"}, Send: lifecycle.Patch},
		}},
	}
}

func backendServiceBody(s *lifecycle.Spec, ref gcp.Ref) any {
	body := &compute.BackendService{Protocol: strings.ToUpper(cmp.Or(s.Text("protocol"), "HTTP"))}
	for _, check := range s.Strings("health_check") {
		body.HealthChecks = append(body.HealthChecks, s.Reference(check, s.Global(), "healthChecks"))
	}
	return lifecycle.Overlay{Struct: body, Finish: func(body object) {
		links := append(lifecycle.Mapping(s.Links, wiring.AddBackend), lifecycle.Mapping(s.Links, wiring.AddRegionBackend)...)
		if len(links) > 0 && body["healthChecks"] == nil {
			s.Errorf("health_check", "a service with instance groups needs health_check; give it the selfLink of a HealthCheck")
		}
		if groups := append(s.Related("instanceGroups"), s.Related("instanceGroupManagers")...); len(groups) > 0 && len(links) == 0 && body["backends"] == nil {
			s.Warnf("", "it has no backends; to make %s one, relate to it with uses_as_backend, or uses_as_region_backend in a region", groups[0].Name)
		}
		for _, link := range links {
			group := wiring.GroupOf(fields.String(link.Inputs, "group_self_url"))
			if group != "" && link.Concerns("backend_service_name", ref) && fields.Find(body, "backends", "group", group.URL()) == nil {
				s.Fold(object{"backends": []any{wiring.Backend(group, ref, fields.String(body, "loadBalancingScheme"))}})
			}
		}
	}}
}
