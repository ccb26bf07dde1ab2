package compute

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// rolledField stands in a plan for the VMs that a run recreates.
const rolledField = "VMs"

// finishGroup rolls a group's VMs if the plan says so, and waits for it if the blueprint does.
func finishGroup(ctx context.Context, r *lifecycle.Run) error {
	if planned := r.Planned(); planned != nil && slices.Contains(planned.Fields, rolledField) && r.Rolling > 0 {
		return rollGroup(ctx, r)
	}
	if !r.Bool("wait_until_stable", false) {
		return nil
	}
	return await(ctx, r, func() error {
		live, err := r.Change(ctx, func(object) []gcp.Request { return nil })
		return cmp.Or(err, checkStable(live))
	})
}

// rollGroup recreates the VMs on an earlier template, each batch once those on the
// new one are healthy. It keeps no record, so a later run goes on from what it finds.
func rollGroup(ctx context.Context, r *lifecycle.Run) error {
	for {
		var outdated []string
		err := await(ctx, r, func() (err error) {
			outdated, err = checkMembers(ctx, r)
			return err
		})
		if err != nil {
			return err
		}
		batch := outdated[:min(len(outdated), r.Rolling)]
		if _, err = r.Change(ctx, func(object) []gcp.Request {
			if len(batch) == 0 {
				return nil
			}
			r.Host.Progress(fmt.Sprintf("recreating %d of the %d VMs on an earlier template", len(batch), len(outdated)))
			return one(gce.Post(r.Ref(), "recreateInstances", object{"instances": fields.FromTexts(batch)}))
		}); err != nil || len(batch) == 0 {
			return err
		}
	}
}

// checkMembers fails until the VMs on the group's template are healthy, and returns
// the others, with the unhealthy first.
func checkMembers(ctx context.Context, r *lifecycle.Run) (outdated []string, _ error) {
	group, err := r.Read(ctx)
	if err != nil {
		return nil, err
	}
	client, _ := r.Client() // the read has made it
	members, err := managedVMs(ctx, client, r.Ref())
	if err != nil {
		return nil, err
	}
	var current []gcp.Ref
	for _, member := range members {
		vm, template := fields.String(member, "instance"), fields.String(member, "version.instanceTemplate")
		state := cmp.Or(fields.String(member, "instanceHealth.0.detailedHealthState"), "HEALTHY")
		action := fields.String(member, "currentAction")
		switch isCurrent := gce.SameResource(template, fields.String(group, "instanceTemplate")) || gce.Rules.Find(group, "versions", "instanceTemplate", template) != nil; {
		case !isCurrent && action == "NONE" && state == "HEALTHY":
			outdated = append(outdated, vm)
		case !isCurrent && (action == "NONE" || action == "VERIFYING"):
			outdated = slices.Insert(outdated, 0, vm)
		case action != "NONE":
			return nil, notYet("%s is %s", path.Base(vm), action)
		case member["instanceStatus"] != running: // it is on standby
		case state != "HEALTHY":
			return nil, notYet("%s is %s", path.Base(vm), state)
		default:
			current = append(current, gcp.ParseRef(vm))
		}
	}
	return outdated, checkBackends(ctx, client, []gcp.Ref{gce.GroupOf(string(r.Ref()))}, current...)
}

func checkGroup(ctx context.Context, r *lifecycle.Run, live object) error {
	if err := checkStable(live); err != nil || r.Rolling == 0 {
		return err
	}
	_, err := checkMembers(ctx, r)
	return err
}

func checkStable(group object) error {
	rolling := fields.Get(group, "updatePolicy.type") == "PROACTIVE" && fields.Get(group, "status.versionTarget.isReached") == false
	if fields.Get(group, "status.isStable") != true || rolling {
		return notYet("the group is still creating or repairing its VMs")
	}
	return nil
}
