package relationships

import (
	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/wiring"
)

// securityGroup puts a group's tag on a VM.
func securityGroup() *lifecycle.Effect {
	tagsOf := func(vm object) []string { return fields.Texts(fields.Get(vm, "tags.items")) }
	setTags := func(b lifecycle.Binding, tags []string) []gcp.Request {
		body := object{"items": fields.FromTexts(tags), "fingerprint": fields.Get(b.Live, "tags.fingerprint")}
		return []gcp.Request{lifecycle.Post(b.Ref, "setTags", body)}
	}
	return &lifecycle.Effect{
		Establish: wiring.AddTag, Unlink: "compute.instance.remove_instance_tag",
		Field: "tags", EndsWithSource: true,
		Bind: func(s *lifecycle.Spec) (gcp.Ref, object) {
			tags := wiring.Tags(s.Strings("tag"))
			if len(tags) == 0 {
				s.Errorf("tag", "there is no tag to add; instance_connected_to_security_group must lead to a SecurityGroup")
			}
			return vm(s), object{"tags": fields.FromTexts(tags)}
		},
		Holds: func(vm, entry object) bool {
			return len(wiring.Without(fields.Texts(entry["tags"]), tagsOf(vm)...)) == 0
		},
		Add: func(b lifecycle.Binding) []gcp.Request {
			return setTags(b, wiring.Union(tagsOf(b.Live), fields.Texts(b.Entry["tags"])...))
		},
		Remove: func(b lifecycle.Binding) []gcp.Request {
			leaving := wiring.Without(fields.Texts(b.Entry["tags"]), tagsOf(b.Wanted)...)
			return setTags(b, wiring.Without(tagsOf(b.Live), leaving...))
		},
	}
}
