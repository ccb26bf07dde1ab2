package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Workflow is a change that can be asked of a deployment.
type Workflow struct {
	plan func(context.Context, *Deployment) (*engine.Plan, error)
	// prepare, if set, runs before an interrupted run is recovered.
	prepare func(*Deployment) error
	// review, if set, may refuse the whole plan, and unreviewed the one that finishes an interrupted run.
	review     func(context.Context, *Plan) error
	unreviewed func(*engine.Plan) blueprint.Diagnostics
	// next, if set, returns what is to follow a successful run.
	next func(context.Context, *Deployment) ([]Sequel, error)
	// reports says that the plan is only shown.
	reports bool

	hasOutputs, removes, ignoreFailure bool
}

// Removes reports whether the workflow deletes the whole deployment.
func (w Workflow) Removes() bool { return w.removes }

// Plan recovers an interrupted run, and then plans a workflow. Recovery that has
// to change the cloud is a plan of its own. In ModeApply that is confirmed through
// ui and applied first. In ModePlan its changes are only listed first, and ui may be nil.
func (d *Deployment) Plan(ctx context.Context, workflow Workflow, ui UI) (*Plan, error) {
	if err := d.finishTransfer(ctx); err != nil {
		return nil, err
	}
	d.family.ui, d.family.ignoreFailure, d.family.children = ui, workflow.ignoreFailure, nil
	if workflow.prepare != nil {
		if err := workflow.prepare(d); err != nil {
			return nil, err
		}
	}
	var recovery *engine.Plan
	var err error
	switch d.mode {
	case ModeApply:
		err = d.finishInterrupted(ctx, workflow, ui)
	case ModePlan:
		recovery, err = d.checkInterrupted(ctx, workflow)
	}
	if err != nil {
		return nil, err
	}
	own, err := workflow.plan(ctx, d)
	if err != nil {
		return nil, err
	}
	own.Notes = append(own.Notes, d.secrets.emptied(d.engine.Deployment().Secrets)...)
	plan := d.withChildren(own)
	if plan.hasOutputs, plan.removes = workflow.hasOutputs, workflow.removes; recovery != nil {
		plan.Changes = append(recovery.Changes, plan.Changes...)
	}
	if d.deny(ctx, plan.Plan); d.parent == nil {
		checkUsers(plan)
		err = d.checkReaders(ctx, plan)
	}
	if err == nil && workflow.review != nil {
		err = workflow.review(ctx, plan)
	}
	return plan, err
}

// Install creates, resumes or updates a deployment. The plan's warnings include
// the loader's.
func Install(b *Blueprint, options engine.Options) Workflow {
	prepare := func(d *Deployment) error { return d.prepareFor(d.complete(b)) }
	return Workflow{hasOutputs: true, prepare: prepare, plan: func(ctx context.Context, d *Deployment) (*engine.Plan, error) {
		ctx, cancel := UntilStopped(ctx, d.workspace.config.Stop)
		defer cancel()
		b, options := d.complete(b), options // several deployments may share the workflow
		if pinned := d.workspace.pins[d.Name()]; pinned != nil {
			options.IDs = pinned.IDs
		}
		options.Labels = b.Labels
		var plan *engine.Plan
		var err error
		if b.stored {
			plan, err = d.engine.PlanStored(ctx, b.Inputs, options)
		} else {
			plan, err = d.engine.PlanInstall(ctx, b.Model, b.Inputs, options)
		}
		if found, is := errors.AsType[blueprint.Diagnostics](err); is {
			return nil, slices.Concat(b.Diagnostics, found, d.secrets.misspelt()).Sorted()
		}
		if err != nil {
			return nil, err
		}
		d.completeAdvice(plan, b)
		plan.Notes = append(plan.Notes, d.labelChanges(plan)...)
		plan.Warnings = slices.Concat(b.Diagnostics, plan.Warnings, d.secrets.misspelt()).Sorted()
		return plan, nil
	}}
}

// labelChanges tells of them, since they steer what other deployments read.
func (d *Deployment) labelChanges(plan *engine.Plan) (notes []string) {
	if model, _ := plan.Target(); model == nil || !d.installed() {
		return nil
	}
	before := d.engine.Deployment().Labels
	for _, key := range fields.Keys(before, plan.Labels) {
		if was, is := fields.Texts(before[key]), fields.Texts(plan.Labels[key]); !slices.Equal(was, is) {
			notes = append(notes, fmt.Sprintf("The label %s changes from %q to %q.", key, was, is))
		}
	}
	return notes
}

// prepareFor has recovery use the credentials of a complete blueprint.
func (d *Deployment) prepareFor(b *Blueprint) error {
	if d.family.origin = b.path; b.Diagnostics.HasErrors() {
		return b.Diagnostics
	}
	d.engine.UseCredentials(b.Inputs)
	return nil
}

// Uninstall deletes all that a deployment owns.
func Uninstall(ignoreFailure bool) Workflow {
	return Workflow{removes: true, ignoreFailure: ignoreFailure, plan: func(ctx context.Context, d *Deployment) (*engine.Plan, error) {
		return d.engine.PlanUninstall(ctx, ignoreFailure)
	}}
}

// Scale changes how many instances a node or scaling group has.
func Scale(scaling engine.Scaling) Workflow {
	isManagedGroup := func(r *state.Instance) bool {
		return r.Node == scaling.Unit && strings.HasSuffix("."+r.Type, ".ManagedInstanceGroup")
	}
	return Workflow{hasOutputs: true, plan: func(ctx context.Context, d *Deployment) (*engine.Plan, error) {
		if slices.ContainsFunc(d.Records(), isManagedGroup) {
			d.workspace.log.Warn("this changes the number of groups; for more or fewer VMs, change the size of %s and install", scaling.Unit)
		}
		return d.engine.PlanScale(ctx, scaling)
	}}
}

// Heal starts what is stopped, and recreates what is gone.
func Heal(healing engine.Healing) Workflow {
	return Workflow{hasOutputs: true, plan: func(ctx context.Context, d *Deployment) (*engine.Plan, error) {
		return d.engine.PlanHeal(ctx, healing)
	}}
}

// healInPlace heals only if nothing has to be recreated.
func healInPlace(healing engine.Healing) Workflow {
	return Workflow{hasOutputs: true, plan: func(ctx context.Context, d *Deployment) (*engine.Plan, error) {
		plan, err := d.engine.PlanHeal(ctx, healing)
		if err != nil {
			return nil, err
		}
		for _, change := range plan.Changes {
			if change.Action == plugin.ActionCreate || change.Action == plugin.ActionReplace {
				return nil, fmt.Errorf("%s has to be recreated, so nothing was changed; leave out allow_reinstall=false to go ahead", change.Instance)
			}
		}
		return plan, nil
	}}
}

// Forget drops nodes or instances from the state, and leaves their resources. With
// no names it drops all. It needs only ModeEditState.
func Forget(names []string) Workflow {
	return Workflow{plan: func(ctx context.Context, d *Deployment) (*engine.Plan, error) {
		if d.warnOfReaders(ctx); len(names) == 0 {
			for _, record := range d.Records() {
				names = append(names, record.Key)
			}
		}
		return d.engine.PlanForget(names)
	}}
}

func execute(x engine.Execution) Workflow {
	return Workflow{plan: func(ctx context.Context, d *Deployment) (*engine.Plan, error) { return d.engine.PlanExecution(ctx, x) }}
}
