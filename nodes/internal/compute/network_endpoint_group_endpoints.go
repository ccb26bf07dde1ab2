package compute

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// addEndpoints is given no body for an external group.
func addEndpoints(s *lifecycle.Spec, body object) {
	for _, input := range s.Items("endpoints") {
		endpoint := s.Conform(input, s.Map(input), compute.NetworkEndpoint{})
		if vm := fields.String(endpoint, "instance"); vm != "" {
			endpoint["instance"] = s.Public(path.Base(vm))
		}
		if problem := gce.EndpointProblem(body, endpoint); problem != "" && s.Value(input) != fields.Unknown {
			s.Errorf(input, "%s", problem)
		}
		// The name is a digest, since a record's key is never sealed.
		name := sha256.Sum256(fmt.Append(nil, endpoint))
		s.AddEntry(hex.EncodeToString(name[:8]), endpoint)
	}
}

// reviewEndpoints plans to attach a replaced VM again, since its endpoints go with it.
func reviewEndpoints(s *lifecycle.Spec, group object, proposal *plugin.Proposal) {
	for _, input := range s.Items("endpoints") {
		vm := gce.ScopeOf(gce.API{}.Ref(group)).Child("instances", path.Base(s.String(input+".instance")))
		if s.Doomed[string(vm)] != "" {
			proposal.Fields = append(proposal.Fields, plugin.FieldChange{Path: "endpoint", New: vm.Name(), Reason: "its VM is replaced"})
		}
	}
}
