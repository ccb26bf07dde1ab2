package engine

import (
	"context"
	"errors"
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

// planner makes one pass over a world, asking plugins about each subject.
type planner struct {
	engine *Engine
	world  *world
	// offline asks Validate in place of Plan.
	offline bool
	// scope, if set, holds the instances to examine, beside those that are undermined.
	scope map[string]bool
	// replace gives the reason for each instance that must be made anew.
	replace map[string]string
	// heal holds the instances whose heal operations must run.
	heal map[string]bool
	// rolling says that the run waits for the instances that owe a health check.
	rolling bool

	mu          sync.RWMutex
	intents     map[string]*instanceIntent
	sessions    map[*pluginhost.Process]plugin.Planner
	diagnostics blueprint.Diagnostics
	refusals    blueprint.Diagnostics
	// missing are the uses of absent secrets, less those that are provided.
	missing  map[string]blueprint.Diagnostics
	provided map[string]bool
	// defaults are those that the proposals gave, by plugin.
	defaults map[string]plugin.Values
}

func (e *Engine) newPlanner(w *world) *planner {
	return &planner{
		engine: e, world: w, intents: map[string]*instanceIntent{}, sessions: map[*pluginhost.Process]plugin.Planner{},
		missing: map[string]blueprint.Diagnostics{}, provided: map[string]bool{}, defaults: map[string]plugin.Values{},
	}
}

func (p *planner) attributes(i *instance) (plugin.Values, bool) {
	p.mu.RLock()
	defer p.mu.RUnlock()
	if in := p.intents[i.key]; in != nil {
		return in.attributes, in.open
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
	if in := p.intents[i.key]; in != nil {
		return in.action
	}
	return plugin.ActionNone
}

func (p *planner) intent(i *instance) *instanceIntent {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return p.intents[i.key]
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

func (p *planner) session(ctx context.Context, running *pluginhost.Process) (plugin.Planner, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.sessions[running] == nil {
		session, err := running.Client.Plan(ctx)
		if err != nil {
			return nil, err
		}
		p.sessions[running] = session
	}
	return p.sessions[running], nil
}

func (p *planner) closeSessions() {
	for _, session := range p.sessions {
		_ = session.Close() // the answers are all in
	}
	clear(p.sessions)
}

// question is one thing to ask one plugin.
type question struct {
	operations []binding
	goal       plugin.Goal
	// blank asks as if nothing were recorded of the subject.
	blank  bool
	doomed map[string]string
}

// ask puts a question and notes what the answer says about the blueprint.
func (p *planner) ask(ctx context.Context, q question) (proposal plugin.Proposal, err error) {
	first := q.operations[0]
	asked, flaws, err := p.describe(q)
	if err != nil {
		return proposal, err
	}
	err = p.engine.config.Plugins.Use(ctx, first.plugin(), first.revision().model.Dir, func(running *pluginhost.Process) (err error) {
		proposal, err = p.propose(ctx, running, asked, q.goal)
		return err
	})
	if p.offline && errors.Is(err, pluginhost.ErrUnavailable) {
		proposal, err = plugin.Proposal{Open: true}, nil
	}
	p.engine.ledger.learn(proposal.Secrets, proposal.Public)
	if q.goal == plugin.GoalDelete {
		// What is wrong with an old model must not keep its resources alive.
		flaws, proposal.Diagnostics = nil, nil
	}
	p.note(first.subject, flaws, &proposal)
	p.noteDefaults(first.pluginID(), proposal.Defaults)
	p.noteDefaults(nodeDefaults(first.pluginID(), first.instance.node.Name), proposal.NodeDefaults)
	proposal.Defaults, proposal.NodeDefaults = nil, nil // thousands of proposals would hold the same
	return proposal, err
}

// describe builds what the plugin is told with a question.
func (p *planner) describe(q question) (asked *plugin.Subject, _ []flaw, err error) {
	first := q.operations[0]
	r := p.engine.newRequest(p, first)
	r.blank, r.planning = q.blank, true
	asked = r.build(q.operations)
	r.addOperations(asked, q.operations)
	asked.Doomed = q.doomed
	if l := first.link; l != nil {
		// The record of an end that is made anew describes the old object.
		if p.intent(l.source).renewed() {
			asked.Node.Memo = nil
		}
		if p.intent(l.target).renewed() {
			asked.Link.Peer.Memo = nil
		}
	} else if q.goal < plugin.GoalDelete {
		r.addIncoming(asked)
	}
	// A plan that holds no lock asks stored models only about deletions, and must write nothing.
	if q.goal < plugin.GoalDelete && first.revision().id != "" {
		asked.Environment.BlueprintDir, err = p.engine.blueprintDir(q.operations...)
	}
	if q.goal != plugin.GoalDelete {
		for _, doubt := range r.doubts {
			p.warn(blueprint.NodeError(first.instance.node.Name, first.where(doubt.path...), "%s", doubt.Error()))
		}
	}
	return r.finish(asked), r.flaws, err
}

func (p *planner) propose(ctx context.Context, running *pluginhost.Process, asked *plugin.Subject, goal plugin.Goal) (plugin.Proposal, error) {
	switch skipped := p.engine.skips(running); {
	case skipped && goal == plugin.GoalDelete:
		return plugin.Proposal{}, nil
	case skipped:
		// Its operations will not run, so only its complaints count.
		proposal, err := running.Client.Validate(ctx, asked)
		return plugin.Proposal{Diagnostics: proposal.Diagnostics, Secrets: proposal.Secrets, Open: p.offline}, err
	case p.offline:
		return running.Client.Validate(ctx, asked)
	}
	session, err := p.session(ctx, running)
	if err != nil {
		return plugin.Proposal{}, err
	}
	return session.Propose(ctx, asked, goal)
}

func (p *planner) note(of subject, flaws []flaw, proposal *plugin.Proposal) {
	if len(flaws)+len(proposal.Diagnostics)+len(proposal.Provides) == 0 && proposal.Refused == "" {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	node := of.instance.node.Name
	for _, f := range flaws {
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
			// Its dependents must not be faulted for what it could not tell them.
			proposal.Open = true
		}
		p.diagnostics = append(p.diagnostics, found)
	}
	for _, name := range proposal.Provides {
		p.provided[name] = true
	}
	if proposal.Refused != "" {
		p.refusals = append(p.refusals, blueprint.NodeError(node, of.where(), "%s", proposal.Refused))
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
		if !p.provided[name] {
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
		value, _ := r.evaluator.Eval(output.Value, scopeIn(p.world, p))
		jsontree.EachLeaf(value, func(leaf any) {
			if absent, is := leaf.(blueprint.Missing); is {
				p.missing[absent.Secret] = append(p.missing[absent.Secret], problem(output.Pos, "output %q: %s", name, missingSecret(absent.Secret)))
			}
		})
	}
}
