package compute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/pause"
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
	for pauses := new(pause.Backoff); ; {
		live, err := r.Change(ctx, func(live object) []gcp.Request {
			if method := wake(live); method != "" && r.Made() {
				return one(gce.Post(r.Ref(), method, nil))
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
		return one(gce.StoppedVM.Stop(r.Ref(), live))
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
	if err != nil || gce.Rules.Satisfies(live, object{"machineType": machineType}) {
		return err
	}
	if err := stopInstance(ctx, r); err != nil {
		return err
	}
	_, err = r.Change(ctx, func(object) []gcp.Request {
		return one(gce.Post(r.Ref(), "setMachineType", object{"machineType": machineType}))
	})
	return cmp.Or(err, startInstance(ctx, r)) // a refused type must not leave it down
}
