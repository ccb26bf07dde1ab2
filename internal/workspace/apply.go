package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/engine"
)

// UI shows plans and runs, and decides whether a plan may go ahead.
type UI interface {
	// Show presents a plan before it is applied or refused. A rollback's is
	// approved already, along with the run that failed.
	Show(plan *engine.Plan, approved bool)
	// Confirm returns an error unless the changes just shown may be made.
	Confirm() error
	// Watch is called as a run starts. The run's events go to observe, from many
	// goroutines, and then done is called.
	Watch(plan *engine.Plan) (observe func(engine.Event), done func())
	// Report presents how a run ended.
	Report(Result) error
}

// Result is how a run ended.
type Result struct {
	Report *engine.Report
	// Err is what stopped the run as a whole. Failed steps are in the report.
	Err error
	// Outputs are set after a success, if the workflow has them.
	Outputs engine.Outputs
}

// Plan is what a workflow would do.
type Plan struct {
	// Plan has the changes of the deployment's components too, and own only its own.
	*engine.Plan
	own   *engine.Plan
	of    *Deployment
	parts []part
	// Rollback has Apply delete what the run created, if a step fails.
	Rollback bool

	hasOutputs, removes bool
	// followsNew is set for a child's, as in [engine.Options].
	followsNew bool
	// savedID is that of the saved plan which this one is.
	savedID string
}

// ErrIncomplete is a run in which a step failed. The UI has had its report.
var ErrIncomplete = errors.New("the run is incomplete")

// InterruptedError is a run that was stopped part of the way, and can be resumed.
type InterruptedError struct{ error }

func (e InterruptedError) Unwrap() error { return e.error }

// Apply shows a plan, has it confirmed, runs it and reports. The report is nil
// if the run never started.
func (d *Deployment) Apply(ctx context.Context, plan *Plan, ui UI) (*engine.Report, error) {
	if d.store == nil {
		return nil, fmt.Errorf("deployment %q is not open for changes", d.environment.Deployment)
	}
	if plan.Rollback && len(plan.Changes) > 0 {
		plan.Notes = append(plan.Notes, "If the run fails, what it has created is deleted again.")
	}
	if err := approve(plan.Plan, ui); err != nil {
		return nil, err
	}
	for _, joined := range plan.parts {
		if joined.idle {
			if err := d.applyChild(ctx, joined.of, joined.Plan); err != nil {
				return nil, err
			}
		}
	}
	result := d.run(ctx, plan, ui)
	if result.succeeded() && plan.hasOutputs {
		result.Outputs, result.Err = d.engine.Outputs()
	}
	err := result.deliver(ui)
	if plan.Rollback && result.Err == nil && !result.succeeded() {
		d.workspace.log.Note("Rolling back what this run made.")
		if failure := d.rollBack(ctx, plan, ui); failure != nil {
			return result.Report, failure
		}
		d.workspace.log.Note("Rolled back.")
	}
	return result.Report, err
}

func approve(plan *engine.Plan, ui UI) error {
	switch ui.Show(plan, false); {
	case len(plan.Refusals) > 0:
		return plan.Refusals
	case len(plan.Changes) > 0:
		return ui.Confirm()
	}
	return nil
}

func (d *Deployment) run(ctx context.Context, plan *Plan, ui UI) (result Result) {
	finish, err := d.record(ctx, plan)
	if err != nil {
		return Result{Err: err}
	}
	observe, done := ui.Watch(plan.Plan)
	d.observe = observe
	result.Report, result.Err = d.engine.Apply(ctx, plan.own)
	d.family.endHeldRuns()
	done()
	if d.observe = d.workspace.log.Event; result.Report != nil {
		d.family.joinReports(plan, result.Report)
	}
	result.Err = cmp.Or(result.Err, finish(result))
	return result
}

func (r Result) succeeded() bool { return r.Err == nil && r.Report.Succeeded() }

// deliver reports a run that started, and returns an error unless it succeeded.
func (r Result) deliver(ui UI) error {
	if r.Report == nil {
		return r.Err
	}
	switch err := ui.Report(r); {
	case err != nil:
		return errors.Join(r.Err, err)
	case errors.Is(r.Err, engine.ErrInterrupted):
		return InterruptedError{r.Err}
	case r.Err == nil && !r.succeeded():
		return ErrIncomplete
	}
	return r.Err
}

// rollBack removes what a failed run made, in the children too. One that may use something new of its parent's goes first.
func (d *Deployment) rollBack(ctx context.Context, failed *Plan, ui UI) error {
	inChildren := func(followsNew bool) error {
		for _, joined := range slices.Backward(failed.parts) {
			if joined.updates && joined.followsNew == followsNew {
				if err := joined.of.rollBack(ctx, joined.Plan, ui); err != nil {
					return err
				}
			}
		}
		return nil
	}
	if err := inChildren(true); err != nil {
		return err
	}
	if err := d.rollBackOwn(ctx, failed.own, ui); err != nil {
		return err
	}
	return inChildren(false)
}

func (d *Deployment) rollBackOwn(ctx context.Context, failed *engine.Plan, ui UI) error {
	if err := d.finishInterrupted(ctx, Workflow{removes: true}, ui); err != nil {
		return err
	}
	own, err := d.engine.PlanRollback(ctx, failed)
	if err != nil || d.parent != nil && len(own.Changes) == 0 {
		return err
	}
	if d.parent != nil {
		d.workspace.log.Note("In deployment %q:", d.Name())
	}
	plan := d.withChildren(own)
	ui.Show(plan.Plan, true)
	if result := d.run(ctx, plan, ui); !result.succeeded() {
		return result.deliver(ui)
	}
	return nil
}
