package compute

import (
	"cmp"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func backendService() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.backend_service",
		Locate: gce.InGlobal("backendServices"),
		Body:   backendServiceBody,
		Kind:   lifecycle.Kind{Conventions: gce.Resources, CreateFirst: true, Shared: []string{"backends"}, Updates: []lifecycle.Update{{Send: gce.Patch}}},
		Import: serviceKind("BackendService", false),
	}
}

func regionBackendService() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.region_backend_service",
		Locate: gce.InRegion("backendServices"),
		Body:   backendServiceBody,
		Kind: lifecycle.Kind{Conventions: gce.Resources, CreateFirst: true, Shared: []string{"backends"}, Updates: []lifecycle.Update{
			{Except: []string{"loadBalancingScheme", "network"}, Send: gce.Patch},
		}},
		Import: serviceKind("RegionBackendService", true),
	}
}

func backendServiceBody(s *lifecycle.Spec, ref gcp.Ref) any {
	body := &compute.BackendService{Protocol: strings.ToUpper(cmp.Or(s.Text("protocol"), "HTTP"))}
	for _, check := range s.Strings("health_check") {
		body.HealthChecks = append(body.HealthChecks, gce.Reference(s, check, gce.Global(s), "healthChecks"))
	}
	return lifecycle.Overlay{Struct: body, Finish: func(body object) {
		links := append(lifecycle.Mapping(s.Links, gce.AddBackend), lifecycle.Mapping(s.Links, gce.AddRegionBackend)...)
		if len(links) > 0 && body["healthChecks"] == nil {
			s.Errorf("health_check", "a service with instance groups needs health_check; give it the selfLink of a HealthCheck")
		}
		if groups := append(gce.Related(s, "instanceGroups"), gce.Related(s, "instanceGroupManagers")...); len(groups) > 0 && len(links) == 0 && body["backends"] == nil {
			s.Warnf("", "it has no backends; to make %s one, relate to it with uses_as_backend, or uses_as_region_backend in a region", groups[0].Name)
		}
		for _, link := range links {
			group := gce.GroupOf(fields.String(link.Inputs, "group_self_url"))
			if group != "" && link.Concerns("backend_service_name", ref) && gce.Rules.Find(body, "backends", "group", group.URL()) == nil {
				s.AddToInsert(object{"backends": []any{gce.Backend(group, ref, fields.String(body, "loadBalancingScheme"))}})
			}
		}
	}}
}

func serviceKind(nodeType string, regional bool) []importer.Kind {
	return []importer.Kind{{
		NodeType: nodeType, List: "aggregated/backendServices", Regional: &regional, Describe: importBackendService,
		Settings: []string{
			"loadBalancingScheme", "portName", "timeoutSec", "sessionAffinity", "affinityCookieTtlSec", "enableCDN", "cdnPolicy",
			"connectionDraining", "logConfig", "localityLbPolicy", "customRequestHeaders", "customResponseHeaders",
		},
		Defaults: object{
			"timeoutSec": 30, "portName": "http", "connectionDraining.drainingTimeoutSec": 300, "logConfig.optionalMode": "EXCLUDE_ALL_OPTIONAL",
			"backends.capacityScaler": 1, "backends.balancingMode": "UTILIZATION", "backends.maxUtilization": 0.8,
		},
	}}
}

func importBackendService(d *importer.Describer) {
	d.Region()
	d.Copy("health_check", "healthChecks.0")
	d.Copy("protocol", "protocol", "HTTP")
	relationship := "uses_as_backend"
	if d.Ref.Region() != "" {
		relationship = "uses_as_region_backend"
	}
	var listed []any
	for _, backend := range fields.Objects(d.Live, "backends") {
		ref := gcp.ParseRef(fields.String(backend, "group"))
		group := cmp.Or(d.ManagerOf(ref), d.ByRef[ref])
		usual := gce.Backend(ref, d.Ref, fields.String(d.Live, "loadBalancingScheme"))
		entry := d.Tidy("backends", backend).(object)
		// A backend with settings of its own is more than the relationship says.
		if group == nil || !group.Selected || len(entry) > len(usual) || len(entry) > 1 && entry["balancingMode"] != usual["balancingMode"] {
			listed = append(listed, entry)
			d.Order(group)
		} else {
			d.Relate(relationship, group)
		}
	}
	if len(listed) > 0 {
		d.Settings["backends"] = listed
	}
}
