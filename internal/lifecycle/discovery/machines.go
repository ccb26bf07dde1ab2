package discovery

import (
	"path"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/wiring"
)

func image(d *describer) {
	d.properties = object{"image_name": d.live["name"]}
	for _, source := range []string{"sourceDisk", "sourceImage", "sourceSnapshot"} {
		if d.live[source] != nil && d.query.Own {
			d.settings[source] = d.live[source]
			d.copy("family", "family")
			return
		}
	}
	d.keepExternal("the file that it was made from is not known")
}

func volume(d *describer) {
	d.configuredZone()
	d.copy("image", "sourceImage")
	d.set("size", number(d.live["sizeGb"]), 10)
	if diskType := path.Base(fields.String(d.live, "type")); diskType != "pd-standard" && diskType != "." {
		d.settings["type"] = diskType
	}
	for _, user := range fields.List(d.live["users"]) {
		vm := d.find(user)
		switch {
		case vm == nil:
		case d.find(fields.Get(vm.live, "disks.0.source")) == d.node:
			d.properties["boot"] = true
		case vm.selected:
			d.relate("instance_connected_to_disk", vm)
		}
	}
}

func number(value any) int {
	whole, _ := strconv.Atoi(fields.Text(value)) // anything else is as good as not set
	return whole
}

func instanceGroup(d *describer) {
	d.configuredZone()
	d.copy("named_ports", "namedPorts")
	d.order(d.find(d.live["subnetwork"])) // its members have tied it to their network
	d.order(d.find(d.live["network"]))
}

func instance(d *describer) {
	d.set("zone", d.ref.Zone(), d.zone)
	d.machine(d.live, d.settings)
	if disk := d.ownBootDisk(d.node); disk != nil {
		d.set("image_id", d.tidy("", disk.live["sourceImage"]))
		d.set("boot_disk_size", number(disk.live["sizeGb"]), 10)
		d.set("boot_disk_type", path.Base(fields.String(disk.live, "type")), "pd-standard", ".")
	} else if disk := d.find(fields.Get(d.live, "disks.0.source")); disk != nil {
		d.standOn("", disk)
	} else {
		d.keepExternal("its boot disk cannot be read")
	}
	if address := d.addressWith(fields.Get(d.live, wiring.PublicIP)); address != nil && address.selected {
		delete(d.properties, "external_ip")
		d.relate("instance_connected_to_ip", address)
	}
	for _, group := range d.groups {
		if group.selected {
			d.relate("instance_connected_to_instance_group", group)
		}
	}
}

func template(d *describer) {
	machine, _ := d.live["properties"].(object)
	settings := object{}
	d.machine(machine, settings)
	boot := fields.Get(machine, "disks.0.initializeParams")
	d.set("image_id", d.tidy("", fields.Get(boot, "sourceImage")))
	d.set("boot_disk_size", number(fields.Get(boot, "diskSizeGb")))
	d.set("boot_disk_type", fields.Get(boot, "diskType"))
	if disks := fields.List(machine["disks"]); len(disks) > 1 || d.properties["image_id"] == nil {
		settings["disks"] = d.tidy("disks", disks)
	}
	if len(settings) > 0 {
		d.settings["properties"] = settings
	}
}

// machine writes what a VM and a template have in common.
func (d *describer) machine(live, settings object) {
	d.set("instance_type", path.Base(fields.String(live, "machineType")), "n1-standard-1")
	d.set("tags", fields.FromTexts(wiring.Without(fields.Texts(fields.Get(live, "tags.items")), d.ref.Name())))
	d.set("labels", live["labels"])
	d.set("can_ip_forward", live["canIpForward"])
	if fields.Get(live, "scheduling.provisioningModel") == "SPOT" {
		d.properties["spot"] = true
	} else if scheduling := d.tidy("scheduling", live["scheduling"]); !fields.IsZero(scheduling) {
		settings["scheduling"] = scheduling
	}
	d.identity(fields.Objects(live, "serviceAccounts"), settings)
	metadata := object{}
	for _, item := range fields.Objects(live, "metadata.items") {
		switch key := fields.String(item, "key"); {
		case key == "startup-script", key == "user-data":
			d.set(strings.ReplaceAll(key, "-", "_"), item["value"])
		case key != "bucket" || item["value"] != d.project:
			metadata[key] = fields.Text(item["value"])
		}
	}
	d.set("metadata", metadata)
	d.interfaces(fields.Objects(live, "networkInterfaces"), settings)
}

func (d *describer) identity(accounts []object, settings object) {
	if len(accounts) == 0 {
		settings["serviceAccounts"] = []any{}
		return
	}
	usual := []any{"devstorage.read_write", "logging.write"}
	if email := fields.String(accounts[0], "email"); email != "default" && !strings.HasSuffix(email, "-compute@developer.gserviceaccount.com") {
		d.properties["service_account"], usual = email, []any{"cloud-platform"}
	}
	var scopes []any
	for _, scope := range fields.Texts(accounts[0]["scopes"]) {
		scopes = append(scopes, strings.TrimPrefix(scope, "https://www.googleapis.com/auth/"))
	}
	d.set("scopes", scopes, usual)
}

func (d *describer) interfaces(nics []object, settings object) {
	if len(nics) == 0 {
		return
	}
	d.set("external_ip", nics[0]["accessConfigs"] != nil)
	if subnetwork := d.find(nics[0]["subnetwork"]); len(nics) == 1 && subnetwork != nil && !d.automatic(subnetwork) {
		d.standOn("contained_in_network", subnetwork)
		return
	}
	if len(nics) == 1 && d.inNetwork(nics[0]["network"]) {
		return
	}
	var listed []any
	for i, nic := range nics {
		entry := d.tidy("", fields.Pick(nic, "network", "subnetwork")).(object)
		if i > 0 && nic["accessConfigs"] != nil {
			entry["accessConfigs"] = []any{wiring.AccessConfig("")}
		}
		listed = append(listed, entry)
	}
	settings["networkInterfaces"] = listed
}

func managedGroup(d *describer) {
	d.region()
	d.set("zone", d.ref.Zone(), d.zone)
	d.copy("instance_template", "instanceTemplate")
	d.copy("base_instance_name", "baseInstanceName", d.ref.Name())
	d.copy("named_ports", "namedPorts")
	d.copy("health_check", "autoHealingPolicies.0.healthCheck")
	d.copy("initial_delay", "autoHealingPolicies.0.initialDelaySec", 300)
	if size := number(d.live["targetSize"]); size != 1 {
		d.properties["size"] = size
	}
	for _, other := range d.nodes {
		if other.ref.Collection() != "autoscalers" || d.find(other.live["target"]) != d.node {
			continue
		}
		var name any
		if other.ref.Name() != d.ref.Name() {
			name = other.ref.Name()
		}
		policy, _ := other.live["autoscalingPolicy"].(object)
		d.set("autoscaling", fields.Merge(fields.Pick(policy, "loadBalancingUtilization", "customMetricUtilizations"), object{
			"name": name, "min_replicas": policy["minNumReplicas"], "max_replicas": policy["maxNumReplicas"],
			"cooldown": policy["coolDownPeriodSec"], "cpu_utilization": fields.Get(policy, "cpuUtilization.utilizationTarget"),
		}))
	}
}
