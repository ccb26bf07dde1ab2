package compute

import (
	"path"
	"slices"
	"strconv"

	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// diskToCreate returns what a disk has beyond its defaults and what its image gives it.
func diskToCreate(disk *importer.Node) object {
	want := fields.Without(disk.Writable(), "licenseCodes")
	for _, name := range []string{"licenses", "guestOsFeatures", "architecture"} {
		if disk.Image != nil && gce.Rules.Same(fields.Pick(disk.Image, name), fields.Pick(want, name)) {
			delete(want, name)
		}
	}
	if path.Base(fields.String(want, "type")) == "pd-standard" {
		delete(want, "type")
	}
	if wholeNumber(want["physicalBlockSizeBytes"]) == 4096 {
		delete(want, "physicalBlockSizeBytes")
	}
	return want
}

func importVolume(d *importer.Describer) {
	d.Want = diskToCreate(d.Node)
	var zones []any
	for _, zone := range fields.Texts(d.Live["replicaZones"]) {
		zones = append(zones, path.Base(zone))
	}
	if d.Set("replica_zones", zones); d.Ref.Zone() != "" {
		d.ConfiguredZone()
	}
	d.Copy("image", "sourceImage")
	d.Copy("resource_policies", "resourcePolicies")
	d.Set("size", wholeNumber(d.Live["sizeGb"]), usualDiskSize)
	if diskType := fields.String(d.Want, "type"); diskType != "" {
		d.Settings["type"] = path.Base(diskType)
	}
	for _, user := range fields.List(d.Live["users"]) {
		vm := d.Find(user)
		switch {
		case vm == nil:
		case d.Find(fields.Get(vm.Live, "disks.0.source")) == d.Node:
			d.Properties["boot"] = true
		case vm.Selected:
			later := disksAttachedLater(d, vm)
			if at := slices.Index(later, d.Node); at >= 0 {
				d.Relate("instance_connected_to_disk", vm)
				if at > 0 { // the guest numbers them in this order
					d.Order(later[at-1])
				}
			}
		}
	}
}

func wholeNumber(value any) int {
	whole, _ := strconv.Atoi(fields.Text(value)) // anything else is as good as not set
	return whole
}
