// Package wiring is what node types and relationships must agree on, since an
// insert may carry a relationship's effect and a node's plan must allow for it.
package wiring

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// The tasks of relationships that node types look for.
const (
	AddTag             = "compute.instance.add_instance_tag"
	AddExternalIP      = "compute.instance.add_external_ip"
	AddSSHKey          = "compute.instance.add_ssh_key"
	AttachDisk         = "compute.instance.attach_disk"
	AddBootDisk        = "compute.disk.add_boot_disk"
	RemoveAccessConfig = "compute.instance.instance_remove_access_config"
	AddToGroup         = "compute.instance_group.add_to_instance_group"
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

// PublicIP is the path of a VM's public address.
const PublicIP = "networkInterfaces.0.accessConfigs.0.natIP"

// AccessConfig gives a VM a public address; "" asks for an ephemeral one.
func AccessConfig(address string) fields.Object {
	config := fields.Object{"name": "External NAT", "type": "ONE_TO_ONE_NAT"}
	if address != "" {
		config["natIP"] = address
	}
	return config
}

// AddAccessConfig returns the request that gives an interface a public address.
func AddAccessConfig(vm gcp.Ref, nic string, config fields.Object) gcp.Request {
	return lifecycle.Post(vm, "addAccessConfig", fields.Merge(config, fields.Object{"kind": nil}), "networkInterface", nic)
}

// DeleteAccessConfig is the reverse of [AddAccessConfig].
func DeleteAccessConfig(vm gcp.Ref, nic string, config fields.Object) gcp.Request {
	return lifecycle.Post(vm, "deleteAccessConfig", nil, "networkInterface", nic, "accessConfig", fields.String(config, "name"))
}

// AsBootDisk returns a Volume's gcp_disk, marked as the one to boot from.
func AsBootDisk(volume lifecycle.Peer) any {
	disk, known := volume.Value("gcp_disk").(fields.Object)
	if !known {
		return volume.Value("gcp_disk")
	}
	return fields.Merge(disk, fields.Object{"boot": true})
}

// AddressFor returns the address that the target of instance_connected_to_ip
// gives a VM, or "" for an ephemeral one.
func AddressFor(s *lifecycle.Spec, target lifecycle.Peer) string {
	switch {
	case target.Is("Address"):
		return target.String("address")
	case target.Is("GlobalAddress"):
		s.Errorf("", "%s is a global address, which only a GlobalForwardingRule can use; make it a cloudify.nodes.gcp.Address", target.Name)
	case target.Enabled("use_external_resource"):
		address := cmp.Or(target.Property("ip_address"), target.Property("resource_id"), target.String("gcp_ip"))
		if address == "" {
			s.Errorf("", "%s is external and has no ip_address; give the reserved address there", target.Name)
		}
		return address
	case !target.Is("ExternalIP"):
		s.Errorf("", "instance_connected_to_ip leads to %s, which is neither an Address nor an ExternalIP", target.Name)
	}
	return ""
}

// Addresses returns the runtime properties that follow from a VM's interfaces.
func Addresses(vm lifecycle.Peer, live fields.Object) fields.Object {
	ip, public := fields.Get(live, "networkInterfaces.0.networkIP"), fields.Get(live, PublicIP)
	if public != nil && vm.Enabled("use_public_ip") {
		ip = public
	}
	return fields.Object{"ip": ip, "public_ip_address": public}
}

// Tags makes texts fit to be network tags.
func Tags(texts []string) []string {
	var tags []string
	for _, text := range texts {
		for word := range strings.SplitSeq(text, ",") {
			if word = strings.TrimSpace(word); word != "" {
				tags = Union(tags, lifecycle.Sanitize(word))
			}
		}
	}
	return tags
}

// Union appends the texts that the list lacks.
func Union(list []string, texts ...string) []string {
	for _, text := range texts {
		if !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	return list
}

// Without returns the list less some texts.
func Without(list []string, texts ...string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(text string) bool { return slices.Contains(texts, text) })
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

// GroupOf returns the instance group that holds a group's VMs, which for a
// managed group is another object of the same name.
func GroupOf(group string) gcp.Ref {
	ref := gcp.ParseRef(group)
	if !fields.Known(group) {
		return fields.Unknown
	}
	if parent, collection, name := ref.Split(); collection == "instanceGroupManagers" {
		return parent.Child("instanceGroups", name)
	}
	return ref
}

// Backend returns the entry by which a backend service uses a group.
func Backend(group gcp.Ref, service gcp.Ref, scheme string) fields.Object {
	backend := fields.Object{"group": group.URL()}
	if service.Region() != "" && !strings.HasSuffix(scheme, "_MANAGED") { // a pass-through balancer has no other mode
		backend["balancingMode"] = "CONNECTION"
	}
	return backend
}

// Members returns the set of a group's VMs. A group that is gone has none.
func Members(ctx context.Context, client *gcp.Client, group gcp.Ref) (fields.Object, error) {
	found := fields.Object{}
	err := gcp.Explain(client.Compute().InstanceGroups.
		ListInstances(group.Project(), group.Zone(), group.Name(), &compute.InstanceGroupsListInstancesRequest{InstanceState: "ALL"}).
		Pages(ctx, func(page *compute.InstanceGroupsListInstances) error {
			for _, member := range page.Items {
				found[string(gcp.ParseRef(member.Instance))] = true
			}
			return nil
		}))
	if errors.Is(err, gcp.ErrNotFound) {
		return nil, nil
	}
	return found, err
}
