package compute

import (
	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func instanceTemplate() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.instance_template",
		Locate: gce.InGlobal("instanceTemplates"),
		Body: func(s *lifecycle.Spec, _ gcp.Ref) any {
			machine := describeMachine(s, s.Setting("properties"))
			if machine.Disks == nil && lifecycle.Field(s.Setting("properties"), "disks") == nil && s.Setting("sourceInstance") == nil {
				s.Errorf("image_id", "a template needs image_id, such as debian-cloud/debian-12")
			}
			for _, link := range lifecycle.Mapping(s.Links, gce.AddTag) {
				s.Errorf("", "a template cannot be tagged afterwards; put the attribute name of %s into tags", link.Peer.Name)
			}
			return &compute.InstanceTemplate{Properties: machine}
		},
		Kind:   lifecycle.Kind{Conventions: gce.Resources, CreateFirst: true},
		Import: []importer.Kind{{NodeType: "InstanceTemplate", List: "global/instanceTemplates", Describe: importTemplate, Defaults: machineDefaults}},
	}
}

func importTemplate(d *importer.Describer) {
	machine, _ := d.Live["properties"].(object)
	settings := object{}
	importMachine(d, machine, settings)
	boot := fields.Get(machine, "disks.0.initializeParams")
	d.Set("image_id", d.Tidy("", fields.Get(boot, "sourceImage")))
	d.Set("boot_disk_size", wholeNumber(fields.Get(boot, "diskSizeGb")))
	d.Set("boot_disk_type", fields.Get(boot, "diskType"))
	if disks := fields.List(machine["disks"]); len(disks) > 1 || d.Properties["image_id"] == nil {
		settings["disks"] = d.Tidy("disks", disks)
	}
	if len(settings) > 0 {
		d.Settings["properties"] = settings
	}
}
