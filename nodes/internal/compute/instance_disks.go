package compute

import (
	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// instanceDisks returns the related Volumes after the boot disk, which is one
// of them or else fromImage.
func instanceDisks(s *lifecycle.Spec, zone gcp.Ref, fromImage []*compute.AttachedDisk) []*compute.AttachedDisk {
	given := fields.List(fields.FromContract(s.Node.Attributes["gcp_disk"]))
	for _, link := range lifecycle.Mapping(s.Links, gce.AddBootDisk) {
		given = []any{gce.AsBootDisk(link.Peer)}
		gce.CheckReplica(s, link.Peer, zone.Name())
	}
	if len(given) == 0 {
		for _, volume := range gce.Related(s, "disks") {
			given = append(given, volume.Value("gcp_disk"))
			gce.CheckReplica(s, volume, zone.Name())
		}
	}
	var boot, data []*compute.AttachedDisk
	for _, each := range given {
		disk, err := fields.Convert[compute.AttachedDisk](each)
		if each == fields.Unknown {
			return []*compute.AttachedDisk{{Source: fields.Unknown}}
		} else if err != nil {
			s.Errorf("", "the runtime property gcp_disk does not describe a disk: %v", err)
		}
		if source := gcp.ParseRef(disk.Source); source.Zone() != "" && source.Zone() != zone.Name() {
			s.Errorf("zone", "the VM is in %s and its disk %s in %s; put them in one zone", zone.Name(), source.Name(), source.Zone())
		}
		if disk.ForceSendFields = []string{"Boot", "AutoDelete"}; disk.Boot {
			boot = append(boot, &disk)
		} else {
			data = append(data, &disk)
		}
	}
	switch {
	case len(boot) > 1:
		s.Errorf("", "it has two boot disks, %s and %s; set boot: false on one", boot[0].DeviceName, boot[1].DeviceName)
	case len(boot) == 1:
	case len(fromImage) > 0:
		boot = fromImage
		boot[0].InitializeParams.DiskType = gce.Reference(s, boot[0].InitializeParams.DiskType, zone, "diskTypes")
	case s.Setting("disks") != nil:
		boot = []*compute.AttachedDisk{{Boot: true}}
	case s.Setting("sourceMachineImage") == nil:
		s.Errorf("image_id", "a VM needs image_id, such as debian-cloud/debian-12, or a relationship to a Volume with boot: true")
	}
	return append(boot, data...)
}
