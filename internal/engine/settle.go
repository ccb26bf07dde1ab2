package engine

import (
	"context"
	"fmt"

	"github.com/gcp-provision/gcp-provision/plugin"
)

// Unsettled counts the records that an interrupted run left with a change in flight.
func (e *Engine) Unsettled() int {
	e.ledger.mu.RLock()
	defer e.ledger.mu.RUnlock()
	count := 0
	for _, record := range e.ledger.state.Instances {
		if record.Pending != "" {
			count++
		}
	}
	for _, record := range e.ledger.state.Links {
		if record.Pending != "" {
			count++
		}
	}
	return count
}

// PlanSettling plans to finish the changes in flight. Until that is done, what
// exists cannot be known, so every changing run begins with it.
func (e *Engine) PlanSettling() (*Plan, error) {
	recorded, err := e.recordedWorld()
	if err != nil {
		return nil, err
	}
	r := e.newRun(recorded, nil)
	for _, i := range recorded.instances {
		r.addSettling(i.subject())
		for _, l := range i.links {
			r.addSettling(l.subject())
		}
	}
	return &Plan{run: r}, nil
}

func (r *run) addSettling(of subject) {
	ledger := r.engine.ledger
	pending := ledger.progress(of).Pending
	if pending == "" {
		return
	}
	step := of.instance.step("settle")
	if of.link != nil {
		step.Target = of.link.target.id
	}
	r.addStep(step, func(ctx context.Context) error {
		for _, b := range of.bindings() {
			if b.key() != pending {
				continue
			}
			err := r.invoke(ctx, call{binding: b, step: step, settle: true})
			if err != nil && !interrupted(ctx, err) && ledger.progress(of).Pending == "" {
				// The change failed, which is as clear an end as success.
				r.engine.emit(Event{Kind: Logged, Step: step, Level: plugin.LevelWarning, Message: err.Error()})
				return nil
			}
			return err
		}
		return fmt.Errorf("the state is damaged: its model lacks the operation %s", pending)
	})
}
