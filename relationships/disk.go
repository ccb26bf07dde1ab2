package relationships

import (
	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// disk attaches a Volume, the source, to a VM.
func disk() *lifecycle.Effect {
	attached := func(vm, entry object) object {
		return gce.Rules.Find(vm, "disks", "source", fields.String(entry, "source"))
	}
	return &lifecycle.Effect{
		Establish: gce.AttachDisk, Unlink: "compute.instance.detach_disk",
		Field: "attached disk",
		Bind: func(s *lifecycle.Spec) (gcp.Ref, object) {
			backwards := s.Self().Is("Instance")
			if s.Value("disk") == fields.Unknown && !backwards {
				return vm(s), object{"source": fields.Unknown}
			}
			if backwards || !s.Has("disk.source") {
				s.Errorf("", "instance_connected_to_disk goes from the Volume to the Instance; from the Instance, use cloudify.relationships.depends_on")
				return "", nil
			}
			holder, source := vm(s), gcp.ParseRef(s.String("disk.source"))
			if holder.Zone() != "" && source.Zone() != "" && holder.Zone() != source.Zone() {
				s.Errorf("disk", "the disk is in %s and the VM in %s; put them in one zone", source.Zone(), holder.Zone())
			}
			gce.CheckReplica(s, s.Self(), holder.Zone())
			return holder, s.Map("disk")
		},
		Holds: func(vm, entry object) bool { return attached(vm, entry) != nil },
		Add: func(b lifecycle.Binding) []gcp.Request {
			return []gcp.Request{gce.Post(b.Ref, "attachDisk", b.Entry)}
		},
		Remove: func(b lifecycle.Binding) []gcp.Request {
			return []gcp.Request{gce.Post(b.Ref, "detachDisk", nil, "deviceName", fields.String(attached(b.Live, b.Entry), "deviceName"))}
		},
	}
}

// bootDisk has a VM boot from the target Volume. Blueprints map it on relationships of their own.
func bootDisk() *lifecycle.Effect {
	return &lifecycle.Effect{
		Establish: gce.AddBootDisk,
		Field:     "boot disk",
		Bind: func(s *lifecycle.Spec) (gcp.Ref, object) {
			return "", object{"gcp_disk": gce.AsBootDisk(s.Target())}
		},
		Attributes: func(_ lifecycle.Peer, _, entry object) object { return entry },
	}
}
