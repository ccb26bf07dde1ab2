package compute

import (
	"context"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// resolveInstance checks the machine type, and looks up the image and the tiers of reserved addresses.
func resolveInstance(ctx context.Context, s *lifecycle.Spec, cloud lifecycle.Cloud, ref gcp.Ref, body object) (object, error) {
	if s.Planning() {
		checkMachineType(ctx, s, cloud, gcp.ParseRef(fields.String(body, "machineType")))
	}
	return resolveMachine(ctx, s, cloud, gce.RegionAround(ref), body)
}

// resolveMachine does what a VM and a template have in common. region is "" for the latter.
func resolveMachine(ctx context.Context, s *lifecycle.Spec, cloud lifecycle.Cloud, region gcp.Ref, machine object) (object, error) {
	resolved := object{}
	if image := namedImage(ctx, s, cloud, "image_id", fields.String(machine, "disks.0.initializeParams.sourceImage")); image != nil {
		resolved["disks"] = []any{object{"initializeParams": object{"sourceImage": image["selfLink"]}}}
	}
	nics, changed := []any{}, false
	for _, nic := range fields.Objects(machine, "networkInterfaces") {
		added := object{}
		if config := fields.As[object](fields.Get(nic, "accessConfigs.0")); config["natIP"] != nil && config["networkTier"] == nil && region != "" {
			if tier := tierOf(ctx, cloud, region, fields.String(config, "natIP")); tier != "" {
				added["accessConfigs"] = []any{object{"networkTier": tier}}
			}
		}
		if config := fields.As[object](fields.Get(nic, "ipv6AccessConfigs.0")); config != nil && config["networkTier"] == nil {
			added["ipv6AccessConfigs"] = []any{fields.Merge(config, object{"networkTier": premiumTier})}
		}
		nics, changed = append(nics, added), changed || len(added) > 0
	}
	if changed {
		resolved["networkInterfaces"] = nics
	}
	return resolved, ctx.Err()
}

// checkMachineType reports a type that the zone does not sell. If that cannot be read, the insert will tell.
func checkMachineType(ctx context.Context, s *lifecycle.Spec, cloud lifecycle.Cloud, wanted gcp.Ref) {
	if wanted == "" || !fields.Known(string(wanted)) || strings.Contains(wanted.Name(), "custom-") {
		return
	}
	if found, err := cloud.Lookup(ctx, wanted); found != nil || err != nil {
		return
	}
	_, shape, _ := strings.Cut(wanted.Name(), "-")
	for _, name := range []string{"e2-" + shape, "n2-" + shape, "n2d-" + shape, "e2-standard-2", "n2-standard-2"} {
		if found, _ := cloud.Lookup(ctx, gce.ScopeOf(wanted).Child("machineTypes", name)); found != nil {
			s.Errorf("instance_type", "the machine type %s is not sold in %s; set instance_type to one that is, such as %s", wanted.Name(), wanted.Zone(), name)
			return
		}
	}
}
