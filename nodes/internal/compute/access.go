package compute

import (
	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

// access has no object: its relationship takes an address away from a VM.
func access() *lifecycle.Type {
	return &lifecycle.Type{Module: "compute.access", Kind: lifecycle.Kind{Conventions: gce.Resources}, Body: func(s *lifecycle.Spec, _ gcp.Ref) any {
		s.Require("name", "interface")
		return nil
	}}
}
