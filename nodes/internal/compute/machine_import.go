package compute

import (
	"path"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// importMachine writes what a VM and a template have in common. vm is "" for a template.
func importMachine(d *importer.Describer, want, settings object, vm string) {
	tags, metadata := fields.Texts(fields.Get(want, "tags.items")), object{}
	for _, item := range fields.Objects(want, "metadata.items") {
		metadata[fields.String(item, "key")] = fields.Text(item["value"])
	}
	if metadata["bucket"] == d.Project && (vm == "" || slices.Contains(tags, vm)) {
		tags = gce.Without(tags, vm)
		delete(metadata, "bucket")
	} else {
		d.Properties["cloudify_defaults"] = false
	}
	for _, key := range []string{"startup-script", "user-data"} {
		if d.Set(strings.ReplaceAll(key, "-", "_"), metadata[key]); metadata[key] != "" {
			delete(metadata, key)
		}
	}
	d.Set("metadata", metadata)
	d.Set("tags", fields.FromTexts(tags))
	d.Set("instance_type", path.Base(fields.String(want, "machineType")), "n1-standard-1")
	d.Set("labels", want["labels"])
	d.Set("can_ip_forward", want["canIpForward"])
	d.Set("spot", fields.Get(want, "scheduling.provisioningModel") == "SPOT")
	orderByName(d, want)
	importIdentity(d, fields.Objects(want, "serviceAccounts"), settings)
	if nic := fields.As[object](fields.Get(want, "networkInterfaces.0")); nic != nil {
		if d.Set("external_ip", nic["accessConfigs"] != nil); len(fields.List(want["networkInterfaces"])) > 1 || !d.InSubnetwork(nic) {
			settings["networkInterfaces"] = []any{d.Tidy("networkInterfaces", fields.Pick(nic, "network", "subnetwork"))}
		}
	}
}

// orderByName makes a template depend on the disks and policies that it names without a URL.
func orderByName(d *importer.Describer, machine object) {
	names := map[string][]string{"resourcePolicies": fields.Texts(machine["resourcePolicies"])}
	for _, disk := range fields.Objects(machine, "disks") {
		names["disks"] = append(names["disks"], fields.String(disk, "source"))
		names["resourcePolicies"] = append(names["resourcePolicies"], fields.Texts(fields.Get(disk, "initializeParams.resourcePolicies"))...)
	}
	for _, other := range d.Nodes {
		if slices.Contains(names[other.Ref.Collection()], other.Ref.Name()) {
			d.Order(other)
		}
	}
}

func importIdentity(d *importer.Describer, accounts []object, settings object) {
	if len(accounts) == 0 {
		settings["serviceAccounts"] = []any{}
		return
	}
	usual := []any{"devstorage.read_write", "logging.write"}
	if email := fields.String(accounts[0], "email"); email != "default" && !gce.IsDefaultAccount(email) {
		d.Properties["service_account"], usual = email, []any{"cloud-platform"}
	}
	var scopes []any
	for _, scope := range fields.Texts(accounts[0]["scopes"]) {
		scopes = append(scopes, strings.TrimPrefix(scope, "https://www.googleapis.com/auth/"))
	}
	d.Set("scopes", scopes, usual)
}
