package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine/pluginhost"
	"github.com/gcp-provision/gcp-provision/internal/engine/taskgraph"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// maxQuestions bounds the memory of a planning pass. It is high so that a
// plugin sees many reads at once, and can list instead.
const maxQuestions = 512

// planner makes one pass over a topology, asking plugins about each subject.
type planner struct {
	engine   *Engine
	topology *topology
	// target is what a convergence is planned for.
	target *revision
	// offline asks Validate in place of Plan.
	offline bool
	// scope holds the instances to examine, beside those whose dependency is replaced.
	scope Scope
	// replace gives the reason for each instance that must be recreated.
	replace map[string]string
	// heal holds the instances whose heal operations must run.
	heal map[string]bool
	// rolling, strict and followsNew are those of [Options].
	rolling            int
	strict, followsNew bool

	mu          sync.RWMutex
	plans       map[string]*instancePlan
	sessions    map[*pluginhost.Process]plugin.Planner
	diagnostics blueprint.Diagnostics
	refusals    blueprint.Diagnostics
	required    []requirements
	// missing are the uses of absent secrets, less those that are provided.
	missing  map[string]blueprint.Diagnostics
	provided map[string]bool
	// defaults are those that the proposals gave, by plugin.
	defaults map[string]plugin.Values
	// uncompared holds what a plan without the state's key had to pass over, as NODE.PATH.
	uncompared sync.Map
}

func (e *Engine) newPlanner(t *topology) *planner {
	return &planner{
		engine: e, topology: t, plans: map[string]*instancePlan{}, sessions: map[*pluginhost.Process]plugin.Planner{},
		missing: map[string]blueprint.Diagnostics{}, provided: map[string]bool{}, defaults: map[string]plugin.Values{},
	}
}

func (p *planner) attributes(i *instance) (plugin.Values, bool) {
	p.mu.RLock()
	defer p.mu.RUnlock()
	if plan := p.plans[i.key]; plan != nil {
		return plan.attributes, plan.open
	}
	record := p.engine.ledger.instance(i.key)
	if record == nil {
		return nil, true
	}
	return record.Attributes, false
}

// action is known only for instances that are planned whole.
func (p *planner) action(i *instance) plugin.Action {
	p.mu.RLock()
	defer p.mu.RUnlock()
	if plan := p.plans[i.key]; plan != nil {
		return plan.action
	}
	return plugin.ActionNone
}

func (p *planner) planOf(i *instance) *instancePlan {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return p.plans[i.key]
}

// each runs plan on the instances concurrently, after their dependencies if
// ordered. The first error ends the pass.
func (p *planner) each(ctx context.Context, instances []*instance, ordered bool, plan func(context.Context, *instance) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer p.closeSessions()
	var g taskgraph.Graph
	tasks := make(map[*instance]*taskgraph.Task, len(instances))
	for _, i := range instances {
		tasks[i] = g.Add(func(ctx context.Context) error {
			err := plan(ctx, i)
			if err != nil {
				cancel(fmt.Errorf("node %q: %w", i.node.Name, err))
			}
			return err
		})
		if ordered {
			for _, needed := range i.dependencies() {
				g.Order(tasks[needed], tasks[i])
			}
		}
	}
	g.Run(ctx, maxQuestions, p.engine.stopped)
	if p.engine.stopped() {
		return ErrInterrupted
	}
	return context.Cause(ctx)
}

func (p *planner) note(of subject, evalErrors []evalError, proposal *plugin.Proposal) {
	if len(evalErrors)+len(proposal.Diagnostics)+len(proposal.Provides)+len(proposal.Requires) == 0 && proposal.Refused == "" {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	node := of.instance.node.Name
	for _, f := range evalErrors {
		found := blueprint.NodeError(node, of.where(f.path...), "%s", f.Error())
		if f.secret == "" {
			p.diagnostics = append(p.diagnostics, found)
		} else {
			p.missing[f.secret] = append(p.missing[f.secret], found)
		}
	}
	for _, d := range proposal.Diagnostics {
		found := blueprint.NodeError(node, of.where(d.Path...), "%s", d.Message)
		if d.Level < plugin.LevelError {
			found.Severity = blueprint.SeverityWarning
		} else {
			// Its dependents must get no errors for attributes that it could not predict.
			proposal.Open = true
		}
		p.diagnostics = append(p.diagnostics, found)
	}
	for _, name := range proposal.Provides {
		p.provided[name] = true
	}
	if proposal.Refused != "" {
		p.refusals = append(p.refusals, blueprint.NodeError(node, of.where(), "%s", proposal.Refused))
	} else if len(proposal.Requires) > 0 {
		p.required = append(p.required, requirements{of, proposal.Requires})
	}
}

func (p *planner) noteDefaults(key string, defaults plugin.Values) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(defaults) > 0 && p.defaults[key] == nil {
		p.defaults[key] = plugin.Values{}
	}
	maps.Copy(p.defaults[key], defaults)
}

func (p *planner) warn(found blueprint.Diagnostic) {
	found.Severity = blueprint.SeverityWarning
	p.mu.Lock()
	defer p.mu.Unlock()
	p.diagnostics = append(p.diagnostics, found)
}

// findings returns the diagnostics of the pass, with each missing secret once.
func (p *planner) findings(missing blueprint.Severity) blueprint.Diagnostics {
	all := slices.Concat(p.diagnostics, p.engine.ledger.shortSecrets())
	for _, name := range slices.Sorted(maps.Keys(p.missing)) {
		if comes := p.engine.config.SecretComes; !p.provided[name] && (comes == nil || !comes(name)) {
			first := p.missing[name].Sorted()[0]
			first.Severity = missing
			all = append(all, first)
		}
	}
	return all.Sorted()
}

// checkOutputs evaluates the outputs, so that their secrets are known to be set.
func (p *planner) checkOutputs(r *revision) {
	for name, output := range r.model.Outputs {
		// Other failures are reported in the output's value, as Cloudify does.
		value, _ := r.evaluator.Eval(output.Value, scopeIn(p.topology, p))
		jsontree.EachLeaf(value, func(leaf any) {
			if absent, is := leaf.(blueprint.Missing); is {
				p.missing[absent.Secret] = append(p.missing[absent.Secret], problem(output.Pos, "output %q: %s", name, missingSecret(absent.Secret)))
			}
		})
	}
}
