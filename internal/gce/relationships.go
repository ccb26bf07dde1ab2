package gce

import (
	"cmp"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// The tasks of relationships that node types look for, since an insert may carry
// a relationship's effect and a node's plan must allow for it.
const (
	AddTag             = "compute.instance.add_instance_tag"
	AddExternalIP      = "compute.instance.add_external_ip"
	AddSSHKey          = "compute.instance.add_ssh_key"
	AttachDisk         = "compute.instance.attach_disk"
	AddBootDisk        = "compute.disk.add_boot_disk"
	RemoveAccessConfig = "compute.instance.instance_remove_access_config"
	AddToGroup         = "compute.instance_group.add_to_instance_group"
	AddEndpoint        = "compute.network_endpoint_group.attach_instance"
	AddBackend         = "compute.backend_service.add_backend"
	AddRegionBackend   = "compute.region_backend_service.add_backend"
)

// Runtime properties of a VM.
const (
	// SSHKeys lists the lines of the metadata item ssh-keys. Scripts add to it.
	SSHKeys = "ssh_keys"
	// ManagedSSHKeys are those among them that come from the blueprint, and so
	// go when their source does.
	ManagedSSHKeys = "gcp_managed_ssh_keys"
	// LinkedIP is true while the public address is a relationship's.
	LinkedIP = "gcp_linked_ip"
	// NoPublicIP is true in the plan of a new VM that will have no public address.
	NoPublicIP = "gcp_no_public_ip"
)

// AsBootDisk returns a Volume's gcp_disk, marked as the one to boot from.
func AsBootDisk(volume lifecycle.Peer) any {
	disk, known := volume.Value("gcp_disk").(fields.Object)
	if !known {
		return volume.Value("gcp_disk")
	}
	return fields.Merge(disk, fields.Object{"boot": true})
}

// KeyLine returns the line of ssh-keys that lets a KeyPair's user in.
func KeyLine(s *lifecycle.Spec, keyPair lifecycle.Peer) string {
	user, key := cmp.Or(keyPair.String("user"), keyPair.Property("user")), keyPair.String("gcp_public_key")
	if !fields.Known(user + key) {
		return fields.Unknown
	}
	words := strings.Fields(key)
	if len(words) < 2 || user == "" {
		if !keyPair.Is("KeyPair") { // a KeyPair reports its own trouble
			s.Errorf("", "%s has no user and gcp_public_key; instance_connected_to_keypair must lead to a KeyPair", keyPair.Name)
		}
		return fields.Unknown
	}
	return user + ":" + words[0] + " " + words[1] + " " + user
}

// Account returns the address in the input service_account, or that of the account that the node runs_as, or "".
func Account(s *lifecycle.Spec) string {
	email := s.Text("service_account")
	for _, account := range s.Linked("runs_as") {
		if !account.Is("ServiceAccount") {
			s.Errorf("", "runs_as leads to %s, which is not a ServiceAccount", account.Name)
		} else if other := account.String("email"); email != "" && email != other && fields.Known(email+other) {
			s.Errorf("service_account", "it would run as both %s and %s; keep one of them", email, other)
		}
		email = account.String("email")
	}
	return email
}
