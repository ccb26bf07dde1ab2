package compute

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// reviewInstance plans to start a VM that is at rest, and marks the addresses
// that the run will change.
func reviewInstance(s *lifecycle.Spec, next object, proposal *plugin.Proposal) {
	restarts := proposal.Disruptive
	if starts := s.OperationsOf(instanceModule + ".start"); next[statusField] != running && len(starts) > 0 && !s.Ignores(statusField) {
		proposal.Fields = append(proposal.Fields, plugin.FieldChange{Path: statusField, Old: next[statusField], New: running, Drift: true})
		proposal.Operations, next[statusField], restarts = starts, running, true
	}
	changes := func(paths ...string) bool {
		return slices.ContainsFunc(proposal.Fields, func(f plugin.FieldChange) bool { return fields.Under(f.Path, paths...) })
	}
	proposal.LosesProtection = proposal.LosesProtection || slices.ContainsFunc(proposal.Fields, func(f plugin.FieldChange) bool {
		return strings.HasSuffix(f.Path, ".autoDelete") && f.New == true
	})
	if _, applied := s.Recorded(); s.Strict && linesOf(applied) != nil { // otherwise the whole item is listed
		for _, line := range gce.Without(linesOf(next), slices.Concat(linesOf(applied), fields.Texts(s.Node.Attributes[gce.SSHKeys]))...) {
			proposal.Fields = append(proposal.Fields, lifecycle.Addition("metadata.items["+sshKeysItem+"]", line))
		}
	}
	links := lifecycle.Mapping(s.Links, gce.AddExternalIP)
	reserved := len(links) > 0 && gce.AddressFor(s, links[0].Peer) != ""
	unlinked := len(links) == 0 && s.Node.Attributes[gce.LinkedIP] == true
	if unlinked {
		proposal.Fields = append(proposal.Fields, plugin.FieldChange{Path: publicAddress, Old: fields.Get(next, gce.PublicIP), New: plugin.Unknown{}})
	}
	for i, nic := range fields.Objects(next, "networkInterfaces") {
		at := fmt.Sprintf("networkInterfaces[%d].", i)
		if changes(at+"network", at+"subnetwork") && !changes(at+"networkIP") {
			nic["networkIP"] = fields.Unknown
		}
		for _, config := range fields.Objects(nic, "accessConfigs") {
			if changes(at+"accessConfigs") || restarts && (i > 0 || !reserved) || unlinked && i == 0 {
				config["natIP"] = fields.Unknown
			}
		}
	}
}
