package relationships

import (
	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// accessRemoval takes a public address from a VM. Its entry is that absence.
func accessRemoval() *lifecycle.Effect {
	nicOf := func(vm, entry object) object {
		return fields.Find(vm, "networkInterfaces", "name", fields.String(entry, "interface"))
	}
	configOf := func(vm, entry object) object {
		return fields.Find(nicOf(vm, entry), "accessConfigs", "name", fields.String(entry, "name"))
	}
	return &lifecycle.Effect{
		Establish: gce.RemoveAccessConfig,
		Field:     "removed access config",
		Bind: func(s *lifecycle.Spec) (gcp.Ref, object) {
			s.Require("rule_name", "interface")
			return vm(s), object{"name": s.Text("rule_name"), "interface": s.Text("interface")}
		},
		Holds: func(vm, entry object) bool { return configOf(vm, entry) == nil },
		Add: func(b lifecycle.Binding) []gcp.Request {
			return []gcp.Request{gce.DeleteAccessConfig(b.Ref, fields.String(b.Entry, "interface"), configOf(b.Live, b.Entry))}
		},
		Attributes: func(end lifecycle.Peer, vm, _ object) object { return gce.Addresses(end, vm) },
	}
}
