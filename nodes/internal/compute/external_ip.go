package compute

import (
	"cmp"
	"net/netip"

	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

// externalIP has no object: its relationship gives a VM the address.
func externalIP() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.external_ip",
		Kind:   lifecycle.Kind{Conventions: gce.Resources},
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
