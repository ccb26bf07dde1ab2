package gce

import (
	"cmp"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// PublicIP is the path of a VM's public address.
const PublicIP = "networkInterfaces.0.accessConfigs.0.natIP"

// PublicIPv6 is the same for IPv6.
const PublicIPv6 = "networkInterfaces.0.ipv6AccessConfigs.0.externalIpv6"

// AccessConfig gives a VM a public address; "" asks for an ephemeral one.
func AccessConfig(address string) fields.Object {
	config := fields.Object{"name": "External NAT", "type": "ONE_TO_ONE_NAT"}
	if address != "" {
		config["natIP"] = address
	}
	return config
}

// AccessConfigFor is [AccessConfig] in the tier of the Address that holds the
// address, since GCP would take the project's default and refuse the pair.
func AccessConfigFor(address string, holder lifecycle.Peer) fields.Object {
	config := AccessConfig(address)
	if tier := holder.String("networkTier"); tier != "" && holder.Is("Address") {
		config["networkTier"] = tier
	}
	return config
}

// InTierOfAddress does the same for an access config that names a reserved address by its value alone.
func InTierOfAddress(lookups *lifecycle.Lookups, vm gcp.Ref, config fields.Object) fields.Object {
	if config["natIP"] != nil {
		for _, reserved := range lookups.List(string(RegionAround(vm)) + "/addresses") {
			if reserved["address"] == config["natIP"] {
				return fields.Merge(config, fields.Pick(reserved, "networkTier"))
			}
		}
	}
	return config
}

// AddAccessConfig returns the request that gives an interface a public address.
func AddAccessConfig(vm gcp.Ref, nic string, config fields.Object) gcp.Request {
	return Post(vm, "addAccessConfig", fields.Merge(config, fields.Object{"kind": nil}), "networkInterface", nic)
}

// DeleteAccessConfig is the reverse of [AddAccessConfig].
func DeleteAccessConfig(vm gcp.Ref, nic string, config fields.Object) gcp.Request {
	return Post(vm, "deleteAccessConfig", nil, "networkInterface", nic, "accessConfig", fields.String(config, "name"))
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
