package compute

import (
	"cmp"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func networkEndpointGroup() *lifecycle.Type {
	const collection = "networkEndpointGroups"
	return &lifecycle.Type{
		Module: "compute.network_endpoint_group",
		Locate: func(s *lifecycle.Spec) gcp.Ref {
			switch kind := endpointType(s); {
			case s.Has("region") || kind == "SERVERLESS" || kind == "PRIVATE_SERVICE_CONNECT":
				return gce.Region(s).Child(collection, gce.Name(s))
			case strings.HasPrefix(kind, "INTERNET_"):
				return gce.Global(s).Child(collection, gce.Name(s))
			}
			return gce.Zone(s, s.Text("zone")).Child(collection, gce.Name(s))
		},
		Varieties: []string{collection},
		Body:      endpointGroupBody,
		Use:       func(s *lifecycle.Spec) { addEndpoints(s, nil) },
		Review:    reviewEndpoints,
		Entry:     gce.EndpointMembers(),
		Kind: lifecycle.Kind{
			Conventions: gce.Resources, CreateFirst: true,
			Immutable: `name description annotations appEngine cloudFunction cloudRun defaultPort network networkEndpointType
				pscData pscTargetService subnetwork`,
		},
		Import: []importer.Kind{{
			NodeType: "NetworkEndpointGroup", List: "aggregated/" + collection, Model: compute.NetworkEndpointGroup{},
			Children: importer.ReadEndpoints, Describe: importEndpointGroup,
		}},
	}
}

func endpointType(s *lifecycle.Spec) string {
	settings, _ := s.Value("additional_settings").(object) // unknown settings must not move the group
	usual, names := "GCE_VM_IP_PORT", func(field string) bool { return lifecycle.Field(settings, field) != nil }
	if s.Has("cloud_run_service") || generic.Related(s, "CloudRunService") != nil || names("cloudRun") || names("cloudFunction") || names("appEngine") {
		usual = "SERVERLESS"
	}
	return cmp.Or(fields.Text(lifecycle.Field(settings, "networkEndpointType")), strings.ToUpper(s.Text("endpoint_type")), usual)
}

func endpointGroupBody(s *lifecycle.Spec, ref gcp.Ref) any {
	body := &compute.NetworkEndpointGroup{NetworkEndpointType: endpointType(s), DefaultPort: s.Int("default_port", 0, mostPort)}
	if service := s.Text("cloud_run_service"); service != "" {
		body.CloudRun = &compute.NetworkEndpointGroupCloudRun{Service: service}
	} else if related := generic.Related(s, "CloudRunService"); related != nil {
		body.CloudRun = &compute.NetworkEndpointGroupCloudRun{Service: related.String("name")}
	}
	if body.NetworkEndpointType != "SERVERLESS" && !isGlobal(ref) && s.Setting("network") == nil {
		body.Network, body.Subnetwork = gce.Network(s)
	}
	if s.Has("region") && strings.HasPrefix(body.NetworkEndpointType, "GCE_VM_IP") && body.NetworkEndpointType != "GCE_VM_IP_PORTMAP" {
		s.Errorf("region", "a group of VMs is zonal; give zone, or give cloud_run_service for a serverless group")
	}
	if s.Has("endpoint_type") {
		s.Choice("endpoint_type", strings.Fields(`GCE_VM_IP_PORT GCE_VM_IP GCE_VM_IP_PORTMAP GCE_VM_IP_DEDICATED_BACKEND NON_GCP_PRIVATE_IP_PORT
			INTERNET_FQDN_PORT INTERNET_IP_PORT PRIVATE_SERVICE_CONNECT SERVERLESS`)...)
	}
	return lifecycle.Overlay{Struct: body, Finish: func(body object) {
		if body["networkEndpointType"] == "SERVERLESS" && len(fields.Pick(body, "cloudRun", "cloudFunction", "appEngine")) == 0 && s.Known("additional_settings") {
			s.Errorf("cloud_run_service", "a serverless group needs cloud_run_service, or cloud_function or app_engine in additional_settings")
		}
		addEndpoints(s, body)
	}}
}

func importEndpointGroup(d *importer.Describer) {
	d.Region()
	d.Set("zone", d.Ref.Zone(), d.Zone)
	d.Copy("endpoint_type", "networkEndpointType", "GCE_VM_IP_PORT")
	d.Copy("default_port", "defaultPort")
	d.Copy("cloud_run_service", "cloudRun.service")
	if d.Want["network"] != nil {
		d.InSubnetwork(d.Want)
	}
	for _, endpoint := range d.Endpoints {
		vm := d.ByRef[gce.ScopeOf(d.Ref).Child("instances", fields.String(endpoint, "instance"))]
		d.Order(vm)
		d.Properties["endpoints"] = append(fields.List(d.Properties["endpoints"]), endpoint)
	}
}
