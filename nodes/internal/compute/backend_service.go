package compute

import (
	"cmp"
	"slices"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func backendService() *lifecycle.Type {
	return serviceType("compute.backend_service", "BackendService", false)
}

func regionBackendService() *lifecycle.Type {
	return serviceType("compute.region_backend_service", "RegionBackendService", true)
}

func serviceType(module, nodeType string, regional bool) *lifecycle.Type {
	locate := gce.InGlobal
	if regional {
		locate = gce.InRegion
	}
	return &lifecycle.Type{
		Module: module,
		Locate: locate("backendServices"),
		Body:   backendServiceBody,
		Kind: lifecycle.Kind{
			Conventions: gce.Resources, CreateFirst: true, Shared: []string{"backends"}, Prepare: awaitGroupNetworks,
			Later: []string{"securityPolicy", "edgeSecurityPolicy"},
			Updates: []lifecycle.Update{
				{
					Fields: `description affinityCookieTtlSec backends cdnPolicy circuitBreakers compressionMode connectionDraining
						connectionTrackingPolicy consistentHash customMetrics customRequestHeaders customResponseHeaders dynamicForwarding
						enableCDN externalManagedMigrationState externalManagedMigrationTestingPercentage failoverPolicy haPolicy healthChecks
						iap ipAddressSelectionPolicy loadBalancingScheme localityLbPolicies localityLbPolicy logConfig maxStreamDuration
						metadatas networkPassThroughLbTrafficPolicy orchestrationInfo outlierDetection port portName protocol securitySettings
						serviceBindings serviceLbPolicy sessionAffinity strongSessionAffinityCookie subsetting timeoutSec tlsSettings`,
					Others: true, Judge: judgeScheme("externalManagedMigrationState"), Send: gce.Patch,
				},
				gce.Policy("setSecurityPolicy", "securityPolicy"),
				gce.Policy("setEdgeSecurityPolicy", "edgeSecurityPolicy"),
			},
			Immutable: "name network params haPolicy.fastIPMove",
		},
		Import: []importer.Kind{{
			NodeType: nodeType, List: "aggregated/backendServices", Regional: &regional,
			Model: compute.BackendService{}, Describe: importBackendService, Defaults: serviceDefaults,
		}},
	}
}

func backendServiceBody(s *lifecycle.Spec, ref gcp.Ref) any {
	checks := gce.Global(s) // where a bare name is, unless a related check has it
	for _, check := range gce.Related(s, "healthChecks") {
		if gce.RefOf(check).Name() == s.String("health_check") {
			checks = gce.ScopeOf(gce.RefOf(check))
		}
	}
	body := &compute.BackendService{
		Protocol:       strings.ToUpper(cmp.Or(s.Text("protocol"), "HTTP")),
		HealthChecks:   gce.References(s, "health_check", checks, "healthChecks"),
		SecurityPolicy: gce.Reference(s, s.Text("security_policy"), gce.ScopeOf(ref), "securityPolicies"),
	}
	return lifecycle.Overlay{Struct: body, Finish: func(body object) {
		checkLegacyProbe(s, ref, body)
		links := backendLinks(s)
		groups := slices.Concat(gce.Related(s, "instanceGroups"), gce.Related(s, "instanceGroupManagers"), gce.Related(s, "networkEndpointGroups"))
		if len(groups) > 0 && len(links) == 0 && body["backends"] == nil {
			s.Warnf("", "it has no backends; to make %s one, relate to it with uses_as_backend, or uses_as_region_backend in a region", groups[0].Name)
		}
		for _, link := range links {
			group := gce.GroupOf(fields.String(link.Inputs, "group_self_url"))
			if body["healthChecks"] == nil && body["haPolicy"] == nil && (!link.Peer.Is("NetworkEndpointGroup") || group.Zone() != "") {
				s.Errorf("health_check", "a service with instance groups needs health_check; give it the selfLink of a HealthCheck")
			}
			if group != "" && link.Concerns("backend_service_name", ref) && gce.Rules.Find(body, "backends", "group", group.URL()) == nil {
				s.AddToInsert(object{"backends": []any{gce.Backend(group, ref, body)}})
			}
		}
	}}
}

func backendLinks(s *lifecycle.Spec) []lifecycle.Mapped {
	return append(lifecycle.Mapping(s.Links, gce.AddBackend), lifecycle.Mapping(s.Links, gce.AddRegionBackend)...)
}
