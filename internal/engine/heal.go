package engine

import (
	"context"
	"slices"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/digraph"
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
	c.focus = func(ctx context.Context, p *planner) error {
		named, err := p.topology.named(healing.Names)
		if err != nil {
			return err
		}
		if len(named) > 0 {
			p.scope = surroundings(named)
			for _, key := range c.widened {
				p.scope[key] = true
			}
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
	return e.converge(ctx, c)
}

func (p *planner) owns(i *instance) bool {
	record := p.engine.ledger.instance(i.key)
	return record != nil && record.Claim != ""
}

// surroundings returns the keys of the instances, of all that they depend on,
// and of all that depends on them.
func surroundings(instances []*instance) map[string]bool {
	dependents := map[*instance][]*instance{}
	for _, i := range instances[0].topology.instances {
		for _, needed := range i.dependencies() {
			dependents[needed] = append(dependents[needed], i)
		}
	}
	scope := map[string]bool{}
	for _, i := range slices.Concat(
		digraph.Reachable(instances, (*instance).dependencies),
		digraph.Reachable(instances, func(i *instance) []*instance { return dependents[i] }),
	) {
		scope[i.key] = true
	}
	return scope
}

// affectedByReplacement reports whether an instance depends on one that is recreated, as an
// app does on a rebuilt VM. A relationship that only orders the two does not count.
func (p *planner) affectedByReplacement(i *instance) bool {
	replaced := func(needed *instance) bool {
		plan := p.planOf(needed)
		return plan.recreated() || plan.dependencyReplaced
	}
	return slices.ContainsFunc(i.needs, replaced) || slices.ContainsFunc(i.links, func(l *link) bool {
		onlyOrders := l.declared.Types[0] == "cloudify.relationships.depends_on" && len(l.subject().bindings()) == 0
		return !onlyOrders && replaced(l.target)
	})
}

// unexamined returns the unexamined dependencies of the instances that a replacement affects.
func (p *planner) unexamined() (keys []string) {
	affected := slices.DeleteFunc(slices.Clone(p.topology.instances), func(i *instance) bool {
		return !p.plans[i.key].dependencyReplaced || !p.plans[i.key].examined
	})
	for _, i := range digraph.Reachable(affected, (*instance).dependencies) {
		if !p.plans[i.key].examined {
			keys = append(keys, i.key)
		}
	}
	return keys
}

// checkHealth marks each unhealthy instance for its heal operation, or else to
// be recreated.
func (p *planner) checkHealth(ctx context.Context) error {
	r := p.engine.newRun(p.topology, nil)
	p.heal = map[string]bool{}
	var marking sync.Mutex
	for _, i := range p.topology.instances {
		record := p.engine.ledger.instance(i.key)
		if record == nil || record.State != started || p.owns(i) || (p.scope != nil && !p.scope[i.key]) {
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
