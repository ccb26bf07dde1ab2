package compute

import (
	"cmp"
	"path"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

const instanceModule = "compute.instance"

func instance() *lifecycle.Type {
	return &lifecycle.Type{
		Module: instanceModule,
		Locate: func(s *lifecycle.Spec) gcp.Ref { return gce.Zone(s, instanceZone(s)).Child("instances", gce.Name(s)) },
		Body:   instanceBody,
		Kind: lifecycle.Kind{
			Conventions: gce.Resources,
			Updates:     instanceUpdates(),
			Immutable:   immutableInVM,
			Later:       []string{"networkInterfaces.accessConfigs.securityPolicy"},
			Resolve:     resolveInstance,
			Adjust:      keepWhatDisksHave,
			RunsVMs:     true, LosesData: lostDisks, Spare: spareDisks,
			Shared: []string{"tags", "networkInterfaces"},
		},
		Attributes: func(s *lifecycle.Spec, live object) object {
			attributes := gce.Addresses(s.Self(), live)
			if machineType := fields.String(live, "machineType"); machineType != "" {
				attributes["machine_type"] = path.Base(machineType)
			}
			return attributes
		},
		Use: addKeysToExternal, Entry: sshKeyEntry(),
		Harms:  map[string]lifecycle.Harm{"stop": {Pause: gce.StoppedVM}, "resize": {Pause: gce.StoppedVM}},
		Review: reviewInstance,
		Check:  checkInstance,
		Tasks:  map[string]lifecycle.Task{"start": startInstance, "stop": stopInstance, "resize": resizeInstance},
		Import: []importer.Kind{{
			NodeType: "Instance", List: "aggregated/instances", Model: compute.Instance{}, Children: importer.ReadMembers, Describe: importInstance,
		}},
	}
}

// instanceZone returns the VM's own zone, or "" for the configured one.
func instanceZone(s *lifecycle.Spec) string {
	if zone := cmp.Or(s.Text("zone"), s.Preset("zone")); zone != "" {
		return zone
	}
	for _, subnetwork := range gce.Related(s, "subnetworks") {
		if region := gce.RefOf(subnetwork).Region(); region != "" && region != gce.RegionOf(gce.DefaultZone(s)) && fields.Known(gce.DefaultZone(s)) {
			return firstZone(region)
		}
	}
	return ""
}

// firstZone returns the zone of a region that comes first by name.
func firstZone(region string) string {
	if region == "us-east1" || region == "europe-west1" { // these have no zone a
		return region + "-b"
	}
	return region + "-a"
}

func instanceBody(s *lifecycle.Spec, ref gcp.Ref) any {
	machine := describeMachine(s, s.Value("additional_settings"))
	zone, _, name := ref.Split()
	if s.Bool("cloudify_defaults", true) {
		machine.Tags.Items = gce.Union(machine.Tags.Items, name)
	}
	if given := s.Setting("scheduling"); machine.Scheduling == nil &&
		lifecycle.Field(given, "provisioningModel") == nil && lifecycle.Field(given, "preemptible") == nil { // each implies the other
		s.Close("scheduling.provisioningModel", "scheduling.preemptible")
	}
	if region := gcp.ParseRef(machine.NetworkInterfaces[0].Subnetwork).Region(); region != "" && region != gce.RegionOf(ref.Zone()) {
		s.Errorf("zone", "the zone %s is not in %s, the region of the VM's subnetwork; choose a zone there", ref.Zone(), region)
	}
	body := &compute.Instance{
		MachineType:       gce.Reference(s, machine.MachineType, zone, "machineTypes"),
		Disks:             instanceDisks(s, zone, machine.Disks),
		CanIpForward:      machine.CanIpForward,
		Labels:            machine.Labels,
		Metadata:          machine.Metadata,
		NetworkInterfaces: machine.NetworkInterfaces,
		ResourcePolicies:  gce.References(s, "resource_policies", gce.RegionAround(ref), "resourcePolicies"),
		Scheduling:        machine.Scheduling,
		ServiceAccounts:   machine.ServiceAccounts,
		Tags:              machine.Tags,
		ForceSendFields:   machine.ForceSendFields,
	}
	return lifecycle.Overlay{Struct: body, Finish: func(body object) {
		allowForLinks(s, ref, body)
		checkGroups(s, body)
		retireLegacyKeys(s, body)
	}}
}
