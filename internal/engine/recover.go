package engine

import (
	"cmp"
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

// Recover finds out what became of the changes in flight, and changes nothing but
// the state. Every plan comes after it. A plugin that cannot settle by reading
// needs consent first, so those changes come back as a plan, which is mostly empty.
func (e *Engine) Recover(ctx context.Context) (*Plan, error) {
	recorded, err := e.recordedTopology()
	if err != nil {
		return nil, err
	}
	reading, plan := e.newRun(recorded, nil), &Plan{run: e.newRun(recorded, nil)}
	for _, b := range e.pendingOperations(recorded) {
		if b.declared == nil {
			return nil, fmt.Errorf("the state is damaged: its model lacks the operation %s", b.name)
		}
		step := b.instance.step("settle")
		if b.link != nil {
			step.Target = b.link.target.id
		}
		inspects, err := e.inspects(ctx, b)
		if err != nil {
			return nil, err
		}
		if inspects {
			reading.graph.Add(func(ctx context.Context) error {
				if err := reading.invoke(ctx, call{binding: b, step: step, settle: true, readOnly: true}); err != nil {
					return fmt.Errorf("node %q (%s): %w", step.Node, step.Instance, err)
				}
				return nil
			})
		} else if err := plan.addSettling(ctx, b, step); err != nil {
			return nil, err
		}
	}
	reading.graph.Run(ctx, maxQuestions, e.stopped)
	if e.stopped() {
		return nil, ErrInterrupted
	}
	for _, t := range reading.graph.Tasks() {
		err = cmp.Or(err, t.Err)
	}
	return plan, cmp.Or(context.Cause(ctx), err)
}

// pendingOperations returns those that were interrupted. One that its model lacks has only a name.
func (e *Engine) pendingOperations(recorded *topology) (pending []binding) {
	add := func(of subject) {
		key := e.ledger.progress(of).Pending
		if key == "" {
			return
		}
		found := binding{name: key}
		for _, b := range of.bindings() {
			if b.key() == key {
				found = b
			}
		}
		pending = append(pending, found)
	}
	for _, i := range recorded.instances {
		add(i.subject())
		for _, l := range i.links {
			add(l.subject())
		}
	}
	return pending
}

func (p *Plan) addSettling(ctx context.Context, b binding, step Step) error {
	r := p.run
	change, err := r.engine.operationChange(ctx, b.subject, b.name)
	if err != nil {
		return err
	}
	change.Operation, change.Reasons = b.label(), []string{"it was interrupted, and must be finished before anything else is planned"}
	r.addStep(p.addChange(change, step), func(ctx context.Context) error {
		err := r.invoke(ctx, call{binding: b, step: step, settle: true})
		if err != nil && !interrupted(ctx, err) && r.engine.ledger.progress(b.subject).Pending == "" {
			// The change failed, which is as clear an end as success.
			r.engine.emit(Event{Kind: Logged, Step: step, Level: plugin.LevelWarning, Message: err.Error()})
			return nil
		}
		return err
	})
	return nil
}
