package relationships

import (
	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// sshKey lists a KeyPair's key among a VM's, for scripts to see. The VM itself
// reads its keys from its relationships.
func sshKey() *lifecycle.Effect {
	return &lifecycle.Effect{
		Establish: gce.AddSSHKey,
		Field:     "SSH key",
		Bind: func(s *lifecycle.Spec) (gcp.Ref, object) {
			return "", object{"line": gce.KeyLine(s, s.Target())}
		},
		Attributes: func(vm lifecycle.Peer, _, entry object) object {
			attributes := object{}
			for _, name := range []string{gce.SSHKeys, gce.ManagedSSHKeys} {
				attributes[name] = fields.FromTexts(gce.Union(fields.Texts(vm.Value(name)), fields.String(entry, "line")))
			}
			return attributes
		},
	}
}

// containedInCompute gives a node the keys of the VM that it runs on.
func containedInCompute() *lifecycle.Effect {
	return &lifecycle.Effect{
		Establish: "compute.instance.contained_in",
		Field:     "SSH keys",
		Bind: func(s *lifecycle.Spec) (gcp.Ref, object) {
			return "", object{gce.SSHKeys: fields.FromTexts(fields.Texts(s.Target().Value(gce.SSHKeys)))}
		},
		Attributes: func(_ lifecycle.Peer, _, entry object) object { return entry },
	}
}
