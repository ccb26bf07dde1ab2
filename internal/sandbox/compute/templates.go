package compute

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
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

func prepareTemplate(p *pendingResource) error {
	properties := p.body.Obj("properties")
	_, known := findMachine(properties.Str("machineType"))
	if err := cmp.Or(
		p.body.Check(known, "properties.machineType", "Must be the name of a machine type, not a URL."),
		core.CheckLabels(properties.Obj("labels")), checkInstanceProperties(properties),
	); err != nil {
		return err
	}
	properties.Obj("metadata")["fingerprint"] = fingerprint(properties.Get("metadata.items"))
	for i, nic := range properties.Objects("networkInterfaces") {
		nic["kind"], nic["name"] = "compute#networkInterface", fmt.Sprint("nic", i)
		if nic.Has("subnetwork") {
			nic.Fill(object{"network": p.read(nic.Str("subnetwork"))["network"]})
		}
		if _, err := p.networkOf(nic); err != nil {
			return err
		}
		for _, access := range nic.Objects("accessConfigs") {
			access.Fill(accessConfigDefaults)
			p.fillTier(access)
		}
		for _, access := range nic.Objects("ipv6AccessConfigs") {
			access.Fill(ipv6AccessConfigDefaults)
		}
	}
	for i, attached := range properties.Objects("disks") {
		field := fmt.Sprintf("properties.disks[%d].", i)
		attached.Fill(attachedDiskDefaults)
		attached.Fill(object{"index": i, "deviceName": fmt.Sprint("persistent-disk-", i)})
		if attached.Bool("boot") != (i == 0) {
			return core.Invalid(field+"boot", attached["boot"], "Boot disk must be the first disk, and the only one.")
		}
		if name := attached.Str("initializeParams.diskType"); name != "" && !slices.Contains(diskTypes, name) {
			return core.Invalid(field+"initializeParams.diskType", name, "Must be the name of a disk type, not a URL.")
		}
		if image := attached.Str("initializeParams.sourceImage"); image != "" {
			if _, err := p.resolve(ref{field: field + "initializeParams.sourceImage", to: "images"}, image); err != nil {
				return err
			}
		}
	}
	return nil
}

// instanceFrom turns a template into the body of a VM in a zone.
func instanceFrom(template object, zoneScope string) object {
	body := template.Obj("properties").Clone()
	policies := "regions/" + target{scope: zoneScope}.region() + "/resourcePolicies/"
	for field, parent := range map[string]string{
		"machineType": zoneScope + "/machineTypes/", "guestAccelerators.acceleratorType": zoneScope + "/acceleratorTypes/",
		"disks.initializeParams.diskType": zoneScope + "/diskTypes/", "disks.source": zoneScope + "/disks/",
		"resourcePolicies": policies, "disks.initializeParams.resourcePolicies": policies,
	} {
		body.Rewrite(field, func(name string) string {
			if strings.Contains(name, "regions/") {
				return name
			}
			return parent + lastSegment(name)
		})
	}
	delete(body, "resourceManagerTags")
	for _, attached := range body.Objects("disks") {
		delete(attached, "index")
	}
	return body
}

// applySourceTemplate fills an instances.insert from the template that it names.
func (c *call) applySourceTemplate(t target) error {
	if c.Query.Has("sourceMachineImage") || c.Body.Has("sourceMachineImage") || c.Body.Has("sourceInstance") {
		return core.Unimplemented("a machine image or an instance as a source")
	}
	reference := c.Query.Get("sourceInstanceTemplate")
	if reference == "" || t.collection != "instances" {
		return nil
	}
	d := pendingResource{cloud: c.cloud, target: t}
	url, err := d.resolve(ref{field: "sourceInstanceTemplate", to: "instanceTemplates"}, reference)
	if err == nil {
		c.Body.Fill(instanceFrom(c.read(url), t.scope))
	}
	return err
}
