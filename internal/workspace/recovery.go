package workspace

import (
	"context"
	"errors"

	"github.com/gcp-provision/gcp-provision/internal/engine"
)

// checkInterrupted reads what became of the changes that an interrupted run had in
// flight, and sends nothing. It returns a plan for those that reading cannot
// resolve, or nil if none was in flight.
func (d *Deployment) checkInterrupted(ctx context.Context, next Workflow) (*engine.Plan, error) {
	count := d.engine.Unsettled()
	if count == 0 {
		return nil, nil
	}
	// Sealed values cannot be compared, which is harmless only for what is about to be deleted.
	if d.engine.Sealed() && !next.removes {
		return nil, engine.ErrSealed
	}
	noun := "changes"
	if count == 1 {
		noun = "change"
	}
	d.workspace.log.Note("Checking %d %s that an interrupted run left in flight.", count, noun)
	ctx, cancel := UntilStopped(ctx, d.workspace.config.Stop)
	defer cancel()
	return d.engine.Recover(ctx)
}

// finishInterrupted also applies that plan, once it is confirmed.
func (d *Deployment) finishInterrupted(ctx context.Context, next Workflow, ui UI) error {
	plan, err := d.checkInterrupted(ctx, next)
	if err == nil && plan != nil && len(plan.Changes) > 0 {
		d.workspace.asking.Lock() // components are planned side by side
		defer d.workspace.asking.Unlock()
		if next.unreviewed != nil {
			plan.Refusals = append(plan.Refusals, next.unreviewed(plan)...)
		}
		d.root().deny(ctx, plan)
		if err := approve(plan, ui); err != nil {
			return err
		}
		if result := d.run(ctx, &Plan{Plan: plan, own: plan, of: d}, ui); !result.succeeded() {
			err = result.deliver(ui)
		}
	}
	if next.ignoreFailure && !errors.Is(err, engine.ErrInterrupted) {
		return nil // its operations meet the same failure again, and continue past it
	}
	return err
}
