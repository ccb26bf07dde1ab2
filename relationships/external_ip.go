package relationships

import (
	"cmp"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// externalIP gives a VM's first interface a public address, in place of any that it has.
func externalIP() *lifecycle.Effect {
	return &lifecycle.Effect{
		Establish: gce.AddExternalIP, Unlink: "compute.instance.remove_external_ip",
		Field: "public address", EndsWithSource: true,
		Bind: func(s *lifecycle.Spec) (gcp.Ref, object) {
			if target := s.Target(); target.Is("Address") && (strings.EqualFold(target.Property("ip_version"), "ipv6") || target.String("ipVersion") == "IPV6") {
				s.Errorf("", "%s is an IPv6 address; give it as external_ipv6 in the ipv6_access_configs of the VM's network_interfaces, in additional_settings", target.Name)
			}
			return vm(s), object{"address": gce.AddressFor(s, s.Target())}
		},
		Holds: func(vm, entry object) bool {
			config := accessConfigOf(vm)
			return config != nil && (entry["address"] == "" || config["natIP"] == entry["address"])
		},
		Add: func(b lifecycle.Binding) []gcp.Request {
			config := gce.AccessConfigFor(fields.String(b.Entry, "address"), b.Target)
			if config["networkTier"] == nil {
				config = gce.InTierOfAddress(b.Lookups, b.Ref, config)
			}
			return swapAccessConfig(b, config)
		},
		Remove:    func(b lifecycle.Binding) []gcp.Request { return swapAccessConfig(b, b.Restore) },
		Displaces: accessConfigOf,
		// An ephemeral address is gone once released, and a VM does not say whether its own is one.
		Substitute: func(config object) object { return fields.Merge(config, object{"natIP": nil}) },
		Attributes: func(end lifecycle.Peer, vm, entry object) object {
			attributes := gce.Addresses(end, vm)
			if attributes[gce.LinkedIP] = nil; entry != nil {
				attributes[gce.LinkedIP] = true
			}
			return attributes
		},
		Predict: func(vm, entry object) {
			if nic, found := fields.Get(vm, "networkInterfaces.0").(object); found {
				nic["accessConfigs"] = []any{gce.AccessConfig(cmp.Or(fields.String(entry, "address"), fields.Unknown))}
			}
		},
	}
}

func accessConfigOf(vm object) object {
	config, _ := fields.Get(vm, "networkInterfaces.0.accessConfigs.0").(object)
	return config
}

func swapAccessConfig(b lifecycle.Binding, wanted object) []gcp.Request {
	var requests []gcp.Request
	if present := accessConfigOf(b.Live); present != nil {
		requests = append(requests, gce.DeleteAccessConfig(b.Ref, "nic0", present))
	}
	if wanted != nil {
		requests = append(requests, gce.AddAccessConfig(b.Ref, "nic0", wanted))
	}
	return requests
}
