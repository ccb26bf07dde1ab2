package nodes

import (
	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/wiring"
)

func instanceTemplate() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.instance_template",
		Locate: lifecycle.Global("instanceTemplates"),
		Body: func(s *lifecycle.Spec, _ gcp.Ref) any {
			machine := describeMachine(s, s.Setting("properties"))
			if machine.Disks == nil && lifecycle.Field(s.Setting("properties"), "disks") == nil && s.Setting("sourceInstance") == nil {
				s.Errorf("image_id", "a template needs image_id, such as debian-cloud/debian-12")
			}
			for _, link := range lifecycle.Mapping(s.Links, wiring.AddTag) {
				s.Errorf("", "a template cannot be tagged afterwards; put the attribute name of %s into tags", link.Peer.Name)
			}
			return &compute.InstanceTemplate{Properties: machine}
		},
		Kind: lifecycle.Kind{CreateFirst: true},
	}
}
