package sandbox

import (
	"cmp"
	"fmt"
	"slices"
)

func templateKind() *kind {
	return &kind{
		name: "instanceTemplate", quota: "INSTANCE_TEMPLATES",
		refs: []ref{
			{field: "properties.networkInterfaces.network", to: "networks", weak: true},
			{field: "properties.networkInterfaces.subnetwork", to: "subnetworks", weak: true},
		},
		required: []string{"properties.machineType", "properties.disks", "properties.networkInterfaces"},
		defaults: object{"description": "", "properties": object{"metadata": object{"kind": "compute#metadata"}}},
		prepare:  prepareTemplate,
	}
}

func prepareTemplate(d *draft) error {
	p := d.body.obj("properties")
	_, known := findMachine(p.str("machineType"))
	if err := cmp.Or(
		d.body.demand(known, "properties.machineType", "Must be the name of a machine type, not a URL."),
		checkLabels(p.obj("labels")), checkInstanceProperties(p),
	); err != nil {
		return err
	}
	p.obj("metadata")["fingerprint"] = fingerprint(p.get("metadata.items"))
	for i, nic := range p.objects("networkInterfaces") {
		nic["kind"], nic["name"] = "compute#networkInterface", fmt.Sprint("nic", i)
		if nic.has("subnetwork") {
			nic.fill(object{"network": d.read(nic.str("subnetwork"))["network"]})
		}
		if _, err := d.networkOf(nic); err != nil {
			return err
		}
		for _, access := range nic.objects("accessConfigs") {
			access.fill(accessConfigDefaults)
		}
	}
	for i, attached := range p.objects("disks") {
		field := fmt.Sprintf("properties.disks[%d].", i)
		attached.fill(attachedDiskDefaults)
		attached.fill(object{"index": i, "deviceName": fmt.Sprint("persistent-disk-", i)})
		if attached.flag("boot") != (i == 0) {
			return invalid(field+"boot", attached["boot"], "Boot disk must be the first disk, and the only one.")
		}
		if name := attached.str("initializeParams.diskType"); name != "" && !slices.Contains(diskTypes, name) {
			return invalid(field+"initializeParams.diskType", name, "Must be the name of a disk type, not a URL.")
		}
		if image := attached.str("initializeParams.sourceImage"); image != "" {
			if _, err := d.resolve(ref{field: field + "initializeParams.sourceImage", to: "images"}, image); err != nil {
				return err
			}
		}
	}
	return nil
}

// instanceFrom turns a template into the body of a VM in a zone.
func instanceFrom(template object, zoneScope string) object {
	body := template.obj("properties").clone()
	for field, collection := range map[string]string{"machineType": "machineTypes", "disks.initializeParams.diskType": "diskTypes", "disks.source": "disks"} {
		body.rewrite(field, func(name string) string { return zoneScope + "/" + collection + "/" + lastSegment(name) })
	}
	for _, attached := range body.objects("disks") {
		delete(attached, "index")
	}
	return body
}

// applySourceTemplate fills an instances.insert from the template that it names.
func (c *call) applySourceTemplate(t target) error {
	if c.query.Has("sourceMachineImage") || c.body.has("sourceMachineImage") || c.body.has("sourceInstance") {
		return unimplemented("a machine image or an instance as a source")
	}
	reference := c.query.Get("sourceInstanceTemplate")
	if reference == "" || t.collection != "instances" {
		return nil
	}
	d := draft{cloud: c.cloud, target: t}
	url, err := d.resolve(ref{field: "sourceInstanceTemplate", to: "instanceTemplates"}, reference)
	if err == nil {
		c.body.fill(instanceFrom(c.read(url), t.scope))
	}
	return err
}
