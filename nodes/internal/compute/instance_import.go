package compute

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"

	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func importInstance(d *importer.Describer) {
	d.Set("zone", d.Ref.Zone(), d.Zone)
	d.Copy("resource_policies", "resourcePolicies")
	importMachine(d, d.Want, d.Settings, d.Ref.Name())
	importDisks(d)
	maps.Copy(d.Settings, fields.Pick(d.Want, "privateIpv6GoogleAccess")) // unlike a subnetwork, a VM shows it only if it was set
	if d.Live["status"] == "TERMINATED" || d.Live["status"] == "SUSPENDED" {
		d.Properties["ignore_changes"] = []any{statusField} // or the next install would start it
		d.Warn("it is not running; its node leaves it so, but would create a VM that runs")
	}
	for i, nic := range fields.Objects(d.Want, "networkInterfaces") {
		dropEphemeral(d, nic, "ipv6Address", "internalIpv6PrefixLength")
		for _, config := range fields.Objects(nic, "ipv6AccessConfigs") {
			dropEphemeral(d, config, "externalIpv6", "externalIpv6PrefixLength")
		}
		for _, config := range fields.Objects(nic, "accessConfigs") {
			address := d.AddressWith(config["natIP"])
			plain := gce.Rules.Satisfies(gce.AccessConfig(""), fields.Without(config, "natIP", "networkTier"))
			if address == nil {
				delete(config, "natIP") // an ephemeral one
			} else if i == 0 && address.Selected && plain {
				delete(d.Properties, "external_ip")
				d.Relate("instance_connected_to_ip", address)
			}
		}
	}
	for _, group := range d.Groups {
		if group.Selected {
			d.Relate("instance_connected_to_instance_group", group)
		}
	}
}

// dropEphemeral leaves out an IPv6 address that is not reserved, since another network has other ranges.
func dropEphemeral(d *importer.Describer, holder object, address, length string) {
	if d.AddressWith(holder[address]) == nil {
		delete(holder, address)
		delete(holder, length)
	}
}

// disksAttachedLater are a VM's last disks, as far as instance_connected_to_disk would attach them just so.
func disksAttachedLater(d *importer.Describer, vm *importer.Node) (later []*importer.Node) {
	for position, disk := range slices.Backward(fields.Objects(vm.Live, "disks")) {
		volume := d.Find(disk["source"])
		if position == 0 || volume == nil || !volume.Selected || disk["interface"] == "NVME" || disk["diskEncryptionKey"] != nil ||
			!fields.Satisfies(disk, object{"deviceName": volume.Ref.Name(), "mode": "READ_WRITE", "autoDelete": false}) {
			break
		}
		later = slices.Insert(later, 0, volume)
	}
	return later
}

// importDisks turns the attached disks into what an insert would ask for.
func importDisks(d *importer.Describer) {
	disks := fields.Objects(d.Want, "disks")
	disks = disks[:len(disks)-len(disksAttachedLater(d, d.Node))]
	var wanted []any
	for position, disk := range disks {
		volume := d.Find(disk["source"])
		size := disk["diskSizeGb"]
		disk = fields.Without(disk, "diskSizeGb", "guestOsFeatures")
		switch {
		case disk["type"] == "SCRATCH":
			disk["initializeParams"] = object{"diskType": gce.ScopeOf(d.Ref).Child("diskTypes", "local-ssd").URL(), "diskSizeGb": size}
		case volume != nil && volume == d.OwnBootDisk(d.Node):
			importBootDisk(d, disk, volume)
		case volume != nil:
			d.DependOn("", volume)
		case position == 0:
			d.KeepExternal("its boot disk cannot be read")
		}
		if disk["source"] == nil && disk["deviceName"] == "persistent-disk-"+strconv.Itoa(position) {
			delete(disk, "deviceName")
		}
		wanted = append(wanted, disk)
	}
	d.Want["disks"] = wanted
}

func importBootDisk(d *importer.Describer, attached object, disk *importer.Node) {
	own := diskToCreate(disk)
	d.WarnOfSecrets(disk)
	params := fields.Pick(own, "sourceImage", "description", "labels", "resourcePolicies", "licenses", "architecture",
		"provisionedIops", "provisionedThroughput", "storagePool", "enableConfidentialCompute", "replicaZones")
	if wholeNumber(own["sizeGb"]) != cmp.Or(wholeNumber(disk.Image["diskSizeGb"]), usualDiskSize) {
		params["diskSizeGb"] = own["sizeGb"]
	}
	if params["diskType"] = own["type"]; disk.Ref.Name() != d.Ref.Name() {
		params["diskName"] = disk.Ref.Name()
	}
	delete(attached, "source")
	attached["initializeParams"], attached["guestOsFeatures"] = params, own["guestOsFeatures"]
	d.Set("image_id", d.Tidy("sourceImage", own["sourceImage"]))
	d.Set("boot_disk_size", wholeNumber(params["diskSizeGb"]))
	d.Set("boot_disk_type", path.Base(fields.String(own, "type")), ".")
}
