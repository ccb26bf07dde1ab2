package compute

import (
	"cmp"
	"slices"
	"strconv"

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
	}
	if len(given) == 0 {
		for _, volume := range gce.Related(s, "disks") {
			given = append(given, volume.Value("gcp_disk"))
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

const diskSizeField = "disks.initializeParams.diskSizeGb"

func judgeDisk(change fields.Change, live object) lifecycle.Verdict {
	if len(change.Path) < 2 { // which disks there will be is not yet known
		return lifecycle.Verdict{Replace: true}
	}
	// A relationship spells out boot: false, which is no reason to move a disk that a setting keeps.
	if len(change.Path) > 2 && change.New == nil && fields.IsZero(change.Old) {
		return lifecycle.Verdict{Ignore: true}
	}
	switch change.Path.Pattern() {
	case "disks.autoDelete":
		return lifecycle.Verdict{}
	case diskSizeField:
		return judgeSize(change, fields.String(change.Path[:2].At(live), "diskSizeGb"))
	}
	// A disk that the VM made for itself would be left behind if it were detached.
	madeByVM := fields.Under(change.Path.Pattern(), "disks.initializeParams") || fields.Get(change.Old, "initializeParams") != nil ||
		change.Drift && fields.Get(change.New, "initializeParams") != nil
	return lifecycle.Verdict{Replace: change.Path[1].Name == gce.BootDisk || madeByVM}
}

func updateDisks(e lifecycle.Edit) []gcp.Request {
	var detach, others []gcp.Request
	var moved []string
	for _, change := range e.Changes {
		key := change.Path[1].Name
		was, _ := change.Path[:2].At(e.Live).(object)
		wanted, _ := change.Path[:2].At(e.Next).(object)
		device := cmp.Or(fields.String(was, "deviceName"), key)
		switch pattern := change.Path.Pattern(); {
		case pattern == "disks.autoDelete":
			others = append(others, gce.Post(e.Ref, "setDiskAutoDelete", nil, "deviceName", device, "autoDelete", strconv.FormatBool(change.New == true)))
		case pattern == diskSizeField:
			others = append(others, growDisk(gcp.ParseRef(fields.String(was, "source")), was["diskSizeGb"], change.New)...)
		case !slices.Contains(moved, key):
			if moved = append(moved, key); was != nil {
				detach = append(detach, gce.Post(e.Ref, "detachDisk", nil, "deviceName", device))
			}
			if len(change.Path) == 2 {
				wanted, _ = change.New.(object)
			}
			if wanted != nil {
				disk := fields.Pick(wanted, "source", "mode", "autoDelete", "interface", "initializeParams", "diskEncryptionKey")
				others = append(others, gce.Post(e.Ref, "attachDisk", fields.Merge(disk, object{"deviceName": device})))
			}
		}
	}
	return append(detach, others...)
}
