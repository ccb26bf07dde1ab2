package relationships

import (
	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// securityGroup puts a group's tag on a VM.
func securityGroup() *lifecycle.Effect {
	tagsOf := func(vm object) []string { return fields.Texts(fields.Get(vm, "tags.items")) }
	setTags := func(b lifecycle.Binding, tags []string) []gcp.Request {
		body := object{"items": fields.FromTexts(tags), "fingerprint": fields.Get(b.Live, "tags.fingerprint")}
		return []gcp.Request{gce.Post(b.Ref, "setTags", body)}
	}
	return &lifecycle.Effect{
		Establish: gce.AddTag, Unlink: "compute.instance.remove_instance_tag",
		Field: "tags", EndsWithSource: true,
		Bind: func(s *lifecycle.Spec) (gcp.Ref, object) {
			tags := gce.Tags(s.Strings("tag"))
			if len(tags) == 0 {
				s.Errorf("tag", "there is no tag to add; instance_connected_to_security_group must lead to a SecurityGroup")
			}
			return vm(s), object{"tags": fields.FromTexts(tags)}
		},
		Holds: func(vm, entry object) bool {
			return len(gce.Without(fields.Texts(entry["tags"]), tagsOf(vm)...)) == 0
		},
		Add: func(b lifecycle.Binding) []gcp.Request {
			return setTags(b, gce.Union(tagsOf(b.Live), fields.Texts(b.Entry["tags"])...))
		},
		Remove: func(b lifecycle.Binding) []gcp.Request {
			leaving := gce.Without(fields.Texts(b.Entry["tags"]), tagsOf(b.Wanted)...)
			return setTags(b, gce.Without(tagsOf(b.Live), leaving...))
		},
	}
}
