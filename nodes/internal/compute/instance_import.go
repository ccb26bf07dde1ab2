package compute

import (
	"path"

	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func importInstance(d *importer.Describer) {
	d.Set("zone", d.Ref.Zone(), d.Zone)
	importMachine(d, d.Live, d.Settings)
	if disk := d.OwnBootDisk(d.Node); disk != nil {
		d.Set("image_id", d.Tidy("", disk.Live["sourceImage"]))
		d.Set("boot_disk_size", wholeNumber(disk.Live["sizeGb"]), 10)
		d.Set("boot_disk_type", path.Base(fields.String(disk.Live, "type")), "pd-standard", ".")
	} else if disk := d.Find(fields.Get(d.Live, "disks.0.source")); disk != nil {
		d.DependOn("", disk)
	} else {
		d.KeepExternal("its boot disk cannot be read")
	}
	if address := d.AddressWith(fields.Get(d.Live, gce.PublicIP)); address != nil && address.Selected {
		delete(d.Properties, "external_ip")
		d.Relate("instance_connected_to_ip", address)
	}
	for _, group := range d.Groups {
		if group.Selected {
			d.Relate("instance_connected_to_instance_group", group)
		}
	}
}
