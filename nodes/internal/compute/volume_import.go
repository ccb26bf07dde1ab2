package compute

import (
	"path"
	"strconv"

	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func importVolume(d *importer.Describer) {
	d.ConfiguredZone()
	d.Copy("image", "sourceImage")
	d.Set("size", wholeNumber(d.Live["sizeGb"]), 10)
	if diskType := path.Base(fields.String(d.Live, "type")); diskType != "pd-standard" && diskType != "." {
		d.Settings["type"] = diskType
	}
	for _, user := range fields.List(d.Live["users"]) {
		vm := d.Find(user)
		switch {
		case vm == nil:
		case d.Find(fields.Get(vm.Live, "disks.0.source")) == d.Node:
			d.Properties["boot"] = true
		case vm.Selected:
			d.Relate("instance_connected_to_disk", vm)
		}
	}
}

func wholeNumber(value any) int {
	whole, _ := strconv.Atoi(fields.Text(value)) // anything else is as good as not set
	return whole
}
