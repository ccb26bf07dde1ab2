package compute

import (
	"path"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

var machineDefaults = object{"scheduling.onHostMaintenance": "MIGRATE", "scheduling.automaticRestart": true, "scheduling.provisioningModel": "STANDARD"}

// importMachine writes what a VM and a template have in common.
func importMachine(d *importer.Describer, live, settings object) {
	d.Set("instance_type", path.Base(fields.String(live, "machineType")), "n1-standard-1")
	d.Set("tags", fields.FromTexts(gce.Without(fields.Texts(fields.Get(live, "tags.items")), d.Ref.Name())))
	d.Set("labels", live["labels"])
	d.Set("can_ip_forward", live["canIpForward"])
	if fields.Get(live, "scheduling.provisioningModel") == "SPOT" {
		d.Properties["spot"] = true
	} else if scheduling := d.Tidy("scheduling", live["scheduling"]); !fields.IsZero(scheduling) {
		settings["scheduling"] = scheduling
	}
	importIdentity(d, fields.Objects(live, "serviceAccounts"), settings)
	metadata := object{}
	for _, item := range fields.Objects(live, "metadata.items") {
		switch key := fields.String(item, "key"); {
		case key == "startup-script", key == "user-data":
			d.Set(strings.ReplaceAll(key, "-", "_"), item["value"])
		case key != "bucket" || item["value"] != d.Project:
			metadata[key] = fields.Text(item["value"])
		}
	}
	d.Set("metadata", metadata)
	importInterfaces(d, fields.Objects(live, "networkInterfaces"), settings)
}

func importIdentity(d *importer.Describer, accounts []object, settings object) {
	if len(accounts) == 0 {
		settings["serviceAccounts"] = []any{}
		return
	}
	usual := []any{"devstorage.read_write", "logging.write"}
	if email := fields.String(accounts[0], "email"); email != "default" && !strings.HasSuffix(email, "-compute@developer.gserviceaccount.com") {
		d.Properties["service_account"], usual = email, []any{"cloud-platform"}
	}
	var scopes []any
	for _, scope := range fields.Texts(accounts[0]["scopes"]) {
		scopes = append(scopes, strings.TrimPrefix(scope, "https://www.googleapis.com/auth/"))
	}
	d.Set("scopes", scopes, usual)
}

func importInterfaces(d *importer.Describer, nics []object, settings object) {
	if len(nics) == 0 {
		return
	}
	d.Set("external_ip", nics[0]["accessConfigs"] != nil)
	if subnetwork := d.Find(nics[0]["subnetwork"]); len(nics) == 1 && subnetwork != nil && !d.Automatic(subnetwork) {
		d.DependOn("contained_in_network", subnetwork)
		return
	}
	if len(nics) == 1 && d.InNetwork(nics[0]["network"]) {
		return
	}
	var listed []any
	for i, nic := range nics {
		entry := d.Tidy("", fields.Pick(nic, "network", "subnetwork")).(object)
		if i > 0 && nic["accessConfigs"] != nil {
			entry["accessConfigs"] = []any{gce.AccessConfig("")}
		}
		listed = append(listed, entry)
	}
	settings["networkInterfaces"] = listed
}
