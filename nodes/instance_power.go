package nodes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/wiring"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const (
	running       = "RUNNING"
	bootPatience  = 10 * time.Minute
	statusField   = "status"
	publicAddress = "public address"
)

// wake returns the method that brings a VM at rest back, or "" if it is
// running or on its way somewhere.
func wake(live object) string {
	switch live[statusField] {
	case "TERMINATED", "STOPPED":
		return "start"
	case "SUSPENDED":
		return "resume"
	}
	return ""
}

func startInstance(ctx context.Context, r *lifecycle.Run) error {
	if planned := r.Planned(); planned != nil && r.Self().IsNew() && r.Node.Attributes[statusField] == running && !slices.Contains(planned.Fields, statusField) {
		return nil // configure has only just read it
	}
	for pauses := new(gcp.Backoff); ; {
		live, err := r.Change(ctx, func(live object) []gcp.Request {
			if method := wake(live); method != "" && r.Made() {
				return one(lifecycle.Post(r.Ref(), method, nil))
			}
			return nil
		})
		if err != nil || live[statusField] == running || !r.Made() {
			return err
		}
		r.Host.Progress(fmt.Sprintf("waiting for the VM, which is %s", live[statusField]))
		if !pauses.Pause(ctx, bootPatience) {
			return cmp.Or(ctx.Err(), fmt.Errorf("the VM stays %s; look at its serial console, then run again", live[statusField]))
		}
	}
}

func stopInstance(ctx context.Context, r *lifecycle.Run) error {
	// A delete stops it anyway, and a VM that is kept is left as it is.
	if !r.Made() || r.Precedes(instanceModule+".delete") || r.Planned() != nil && r.Keeps() {
		return nil
	}
	_, err := r.Change(ctx, func(live object) []gcp.Request {
		if live[statusField] == "TERMINATED" {
			return nil
		}
		return one(lifecycle.Post(r.Ref(), "stop", nil))
	})
	if errors.Is(err, gcp.ErrNotFound) && r.Planned() != nil {
		return nil
	}
	return err
}

func resizeInstance(ctx context.Context, r *lifecycle.Run) error {
	r.Require("machine_type")
	if err := cmp.Or(r.Err(), r.RequireOwn()); err != nil {
		return err
	}
	zone, _, _ := r.Ref().Split()
	machineType := zone.Child("machineTypes", path.Base(r.Text("machine_type"))).URL()
	live, err := r.Read(ctx)
	if err != nil || fields.Same(live["machineType"], machineType) {
		return err
	}
	if err := stopInstance(ctx, r); err != nil {
		return err
	}
	_, err = r.Change(ctx, func(object) []gcp.Request {
		return one(lifecycle.Post(r.Ref(), "setMachineType", object{"machineType": machineType}))
	})
	return cmp.Or(err, startInstance(ctx, r)) // a refused type must not leave it down
}

// reviewInstance plans to start a VM that is at rest, and marks the addresses
// that the run will change.
func reviewInstance(s *lifecycle.Spec, next object, proposal *plugin.Proposal) {
	restarts := proposal.Disruptive
	if starts := s.OperationsOf(instanceModule + ".start"); next[statusField] != running && len(starts) > 0 {
		proposal.Fields = append(proposal.Fields, plugin.FieldChange{Path: statusField, Old: next[statusField], New: running, Drift: true})
		proposal.Operations, next[statusField], restarts = starts, running, true
	}
	changes := func(paths ...string) bool {
		return slices.ContainsFunc(proposal.Fields, func(f plugin.FieldChange) bool { return fields.Under(f.Path, paths...) })
	}
	links := lifecycle.Mapping(s.Links, wiring.AddExternalIP)
	reserved := len(links) > 0 && wiring.AddressFor(s, links[0].Peer) != ""
	unlinked := len(links) == 0 && s.Node.Attributes[wiring.LinkedIP] == true
	if unlinked {
		proposal.Fields = append(proposal.Fields, plugin.FieldChange{Path: publicAddress, Old: fields.Get(next, wiring.PublicIP), New: plugin.Unknown{}})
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
