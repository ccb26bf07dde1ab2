package nodes

import (
	"cmp"
	"net/netip"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

// address serves Address, and GlobalAddress with its alias StaticIP.
func address() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.address",
		Locate: func(s *lifecycle.Spec) gcp.Ref {
			if s.Self().Is("Address") {
				return s.Region().Child("addresses", s.Name())
			}
			return s.Global().Child("addresses", s.Name())
		},
		Body: func(*lifecycle.Spec, gcp.Ref) any { return &compute.Address{} },
		Kind: lifecycle.Kind{Updates: []lifecycle.Update{lifecycle.Labels()}},
	}
}

// externalIP has no object: its relationship gives a VM the address.
func externalIP() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.external_ip",
		Attributes: func(s *lifecycle.Spec, _ object) object {
			given := cmp.Or(s.Text("ip_address"), s.Text("resource_id"))
			if _, err := netip.ParseAddr(given); given != "" && err != nil {
				s.Errorf("ip_address", "%q is not an IP address", given)
			}
			if s.Has("ip_address") && !s.External() {
				s.Warnf("ip_address", "ip_address counts only with use_external_resource: true; the VM gets an ephemeral address")
			}
			return nil
		},
	}
}

// access has no object: its relationship takes an address away from a VM.
func access() *lifecycle.Type {
	return &lifecycle.Type{Module: "compute.access", Body: func(s *lifecycle.Spec, _ gcp.Ref) any {
		s.Require("name", "interface")
		return nil
	}}
}
