package engine

import (
	"context"
	"errors"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/state"
)

// Validate checks a model offline, and counts each node's instances. A secret
// that is not set is reported with the severity given as missing.
func (e *Engine) Validate(
	ctx context.Context, model *blueprint.Model, inputs map[string]any, missing blueprint.Severity,
) (map[string]int, blueprint.Diagnostics, error) {
	// The blueprint is judged alone, but for the secrets that are stored.
	blank := e.config
	blank.State, blank.Others = state.New(), nil
	blank.State.Deployment = e.ledger.deployment()
	e = New(blank)
	return e.validate(ctx, e.newRevision("", model, inputs), missing)
}

func (e *Engine) validate(ctx context.Context, target *revision, missing blueprint.Severity) (map[string]int, blueprint.Diagnostics, error) {
	x := &expansion{revision: target, recorded: state.New()}
	if x.expand(); x.diagnostics.HasErrors() {
		return nil, x.diagnostics.Sorted(), nil
	}
	p := e.newPlanner(x.topology)
	p.offline = true
	err := p.each(ctx, x.topology.instances, true, func(ctx context.Context, i *instance) error {
		// Two instances show all that more would, a shared name included.
		if i.index > 2 {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.plans[i.key] = &instancePlan{open: true}
			return nil
		}
		return p.planInstance(ctx, i)
	})
	if found, is := errors.AsType[blueprint.Diagnostics](err); is {
		p.diagnostics = append(p.diagnostics, found...)
		return x.topology.counts(target.model), p.findings(missing), nil
	}
	if err != nil {
		return nil, nil, err
	}
	p.checkOutputs(target)
	p.checkClaims()
	return x.topology.counts(target.model), append(p.findings(missing), p.refusals...).Sorted(), nil
}
