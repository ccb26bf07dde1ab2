package compute

import (
	"context"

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
		Kind: lifecycle.Kind{
			Conventions: gce.Resources, CreateFirst: true, Immutable: "name description properties sourceInstance sourceInstanceParams",
			Resolve: func(ctx context.Context, s *lifecycle.Spec, cloud lifecycle.Cloud, _ gcp.Ref, body object) (object, error) {
				resolved, err := resolveMachine(ctx, s, cloud, "", fields.As[object](body["properties"]))
				return object{"properties": resolved}, err
			},
		},
		Import: []importer.Kind{{NodeType: "InstanceTemplate", List: "global/instanceTemplates", Model: compute.InstanceTemplate{}, Describe: importTemplate}},
	}
}

func importTemplate(d *importer.Describer) {
	machine, settings := fields.As[object](d.Want["properties"]), object{}
	importMachine(d, machine, settings, "")
	boot := fields.Get(machine, "disks.0.initializeParams")
	d.Set("image_id", d.Tidy("sourceImage", fields.Get(boot, "sourceImage")))
	if d.Properties["image_id"] != nil {
		d.Set("boot_disk_size", wholeNumber(fields.Get(boot, "diskSizeGb")))
		d.Set("boot_disk_type", fields.Get(boot, "diskType"))
	}
	if len(settings) > 0 {
		d.Settings["properties"] = settings
	}
}
