package relationships

import (
	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// groupMember puts a VM into an unmanaged group.
func groupMember() *lifecycle.Effect {
	call := func(method string) func(lifecycle.Binding) []gcp.Request {
		return func(b lifecycle.Binding) []gcp.Request {
			return []gcp.Request{gce.Post(b.Ref, method, object{"instances": []any{b.Entry}})}
		}
	}
	return &lifecycle.Effect{
		Establish: gce.AddToGroup, Unlink: "compute.instance_group.remove_from_instance_group",
		Field: "member", EndsWithSource: true,
		Bind: func(s *lifecycle.Spec) (gcp.Ref, object) {
			if s.Target().Is("ManagedInstanceGroup") {
				s.Errorf("", "%s makes its own VMs, and takes no others; use an InstanceGroup", s.Target().Name)
			}
			s.Require("instance_url")
			group := gce.Locate(s, "instance_group_name", "instanceGroups", func() gcp.Ref { return gce.Zone(s, "") })
			if zone := gcp.ParseRef(s.Text("instance_url")).Zone(); zone != "" && group.Zone() != "" && zone != group.Zone() {
				s.Errorf("", "the VM is in %s and the group in %s; put them in one zone", zone, group.Zone())
			}
			return group, object{"instance": s.Text("instance_url")}
		},
		Members: gce.Members,
		Holds: func(members, entry object) bool {
			return members[string(gcp.ParseRef(fields.String(entry, "instance")))] != nil
		},
		Add:    call("addInstances"),
		Remove: call("removeInstances"),
	}
}
