package engine

import (
	"context"
	"errors"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine/pluginhost"
	"github.com/gcp-provision/gcp-provision/plugin"
)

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
	asked, evalErrors, err := p.describe(q)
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
		evalErrors, proposal.Diagnostics = nil, nil
	}
	if p.engine.Sealed() && q.goal < plugin.GoalDelete && !p.offline {
		proposal = p.withoutSealed(asked, proposal)
	}
	p.note(first.subject, evalErrors, &proposal)
	p.noteDefaults(first.pluginID(), proposal.Defaults)
	p.noteDefaults(nodeDefaults(first.pluginID(), first.instance.node.Name), proposal.NodeDefaults)
	proposal.Defaults, proposal.NodeDefaults = nil, nil // thousands of proposals would hold the same
	return proposal, err
}

// describe builds what the plugin is told with a question.
func (p *planner) describe(q question) (asked *plugin.Subject, _ []evalError, err error) {
	first := q.operations[0]
	r := p.engine.newRequest(p, first)
	r.blank, r.planning = q.blank, true
	asked = r.build(q.operations)
	r.addOperations(asked, q.operations)
	asked.Doomed, asked.Rolling, asked.Strict, asked.FollowsNew = q.doomed, p.rolling, p.strict, p.followsNew
	if l := first.link; l != nil {
		// The record of a recreated source or target describes the old object.
		if p.planOf(l.source).recreated() {
			asked.Node.Memo = nil
		}
		if p.planOf(l.target).recreated() {
			asked.Link.Peer.Memo = nil
		}
	} else if q.goal < plugin.GoalDelete {
		r.addIncoming(asked)
		asked.NewNode = p.startsNode(first.instance)
	}
	// A plan that holds no lock asks stored models only about deletions, and must write nothing.
	if q.goal < plugin.GoalDelete && first.revision().model.Thawed {
		asked.Environment.BlueprintDir, err = p.engine.blueprintDir(q.operations...)
	}
	if q.goal != plugin.GoalDelete {
		for _, warning := range r.warnings {
			p.warn(blueprint.NodeError(first.instance.node.Name, first.where(warning.path...), "%s", warning.Error()))
		}
	}
	return r.finish(asked), r.evalErrors, err
}

func (p *planner) propose(ctx context.Context, running *pluginhost.Process, asked *plugin.Subject, goal plugin.Goal) (plugin.Proposal, error) {
	switch skipped := p.engine.skips(running); {
	case skipped && goal == plugin.GoalDelete:
		return plugin.Proposal{}, nil
	case skipped:
		// Its operations will not run, so only its diagnostics count.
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
