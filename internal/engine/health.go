package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/gcp-provision/gcp-provision/internal/digraph"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// healthDeadline is how long a rolling change waits for one instance.
const healthDeadline = 15 * time.Minute

// Healing asks to mend a deployment.
type Healing struct {
	Options
	// Names, if any, are the nodes and instances to mend, with all that they
	// stand on and all that stands on them.
	Names []string
	// Reinstall makes the named instances' hosts anew, healthy or not.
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
		named, err := p.world.named(healing.Names)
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
			// With nothing to prove it healthy, the user's word counts.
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
	for _, i := range instances[0].world.instances {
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

// undermines reports whether an instance loses something by what is made anew
// beneath it. A relationship that only orders the two gives it nothing to lose.
func (p *planner) undermines(i *instance) bool {
	shaken := func(needed *instance) bool {
		in := p.intent(needed)
		return in.renewed() || in.undermined
	}
	return slices.ContainsFunc(i.needs, shaken) || slices.ContainsFunc(i.links, func(l *link) bool {
		onlyOrders := l.declared.Types[0] == "cloudify.relationships.depends_on" && len(l.subject().bindings()) == 0
		return !onlyOrders && shaken(l.target)
	})
}

// unexamined returns what the undermined instances stand on, outside the scope.
func (p *planner) unexamined() (keys []string) {
	undermined := slices.DeleteFunc(slices.Clone(p.world.instances), func(i *instance) bool {
		return !p.intents[i.key].undermined || !p.intents[i.key].examined
	})
	for _, i := range digraph.Reachable(undermined, (*instance).dependencies) {
		if !p.intents[i.key].examined {
			keys = append(keys, i.key)
		}
	}
	return keys
}

// checkHealth marks each unhealthy instance for its heal operation, or else to
// be made anew.
func (p *planner) checkHealth(ctx context.Context) error {
	r := p.engine.newRun(p.world, nil)
	p.heal = map[string]bool{}
	var marking sync.Mutex
	for _, i := range p.world.instances {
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

// awaitHealth polls an instance's check_status operation until it passes.
func (r *run) awaitHealth(ctx context.Context, step Step, i *instance) error {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = 200*time.Millisecond, 10*time.Second
	deadline := time.Now().Add(healthDeadline)
	for _, b := range i.subject().bind(opCheckStatus) {
		c := call{binding: b, step: step, once: true}
		for {
			err := r.invoke(ctx, c)
			notYet, may := errors.AsType[*plugin.RetryableError](err)
			if !may {
				return err
			}
			if time.Now().After(deadline) {
				return fmt.Errorf("not healthy after %s, so the remaining instances were left alone: %w", healthDeadline, err)
			}
			r.emit(c, Event{Kind: Waiting, Level: plugin.LevelInfo, Message: notYet.Error()})
			if err := r.pause(ctx, pauses.NextBackOff()); err != nil {
				return err
			}
		}
	}
	return nil
}
