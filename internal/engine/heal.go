package engine

import (
	"context"
	"sync"
)

// Healing asks to repair a deployment.
type Healing struct {
	Options
	// Names, if any, are the nodes and instances to repair, with all that they
	// depend on and all that depends on them.
	Names []string
	// Reinstall recreates the named instances' hosts, healthy or not.
	Reinstall bool
}

// PlanHeal plans to converge on the stored model. Plugins see for themselves
// what is wrong with the objects they own; other instances are asked through
// their check_status operation.
func (e *Engine) PlanHeal(ctx context.Context, healing Healing) (*Plan, error) {
	current, err := e.currentRevision()
	if err != nil {
		return nil, err
	}
	c := e.newConvergence(current, healing.Options)
	c.scope, c.healing = Scope{Names: healing.Names}, &healing
	return e.converge(ctx, c)
}

// findBroken marks what a heal must repair, beyond what plugins see for themselves.
func (p *planner) findBroken(ctx context.Context, healing *Healing) error {
	named, err := p.topology.named(healing.Names)
	if err != nil {
		return err
	}
	for _, i := range named {
		if healing.Reinstall && i.host != nil {
			i = i.host
		}
		// Nothing can check its health, so naming it means that it is broken.
		unproven := len(i.subject().bind(opCheckStatus)) == 0 && len(i.subject().installKeys()) > 0 && !p.owns(i)
		if healing.Reinstall || unproven {
			p.replace[i.key] = "it was named for healing"
		}
	}
	return p.checkHealth(ctx)
}

func (p *planner) owns(i *instance) bool {
	record := p.engine.ledger.instance(i.key)
	return record != nil && record.Claim != ""
}

// checkHealth marks each unhealthy instance for its heal operation, or else to
// be recreated.
func (p *planner) checkHealth(ctx context.Context) error {
	r := p.engine.newRun(p.topology, nil)
	p.heal = map[string]bool{}
	var marking sync.Mutex
	for _, i := range p.topology.instances {
		record := p.engine.ledger.instance(i.key)
		if record == nil || record.State != started || p.owns(i) || !p.scope.includes(i) {
			continue
		}
		for _, b := range i.subject().bind(opCheckStatus) {
			r.graph.Add(func(ctx context.Context) error {
				err := r.invoke(ctx, call{binding: b, step: i.step("check"), once: true})
				if err == nil || interrupted(ctx, err) {
					return err
				}
				marking.Lock()
				defer marking.Unlock()
				if len(i.subject().bind(opHeal)) > 0 {
					p.heal[i.key] = true
				} else {
					p.replace[i.key] = "it is unhealthy: " + err.Error()
				}
				return nil
			})
		}
	}
	if len(r.graph.Tasks()) == 0 {
		return nil
	}
	_, err := r.apply(ctx)
	return err
}
