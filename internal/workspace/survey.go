package workspace

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine/pluginhost"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/preflight"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// survey is a workspace that listens in on what the engine asks the GCP plugin, and gathers each subject's needs.
// A subject that cannot be read is planned as if offline, so that the plan goes on to meet all the others.
type survey struct {
	*Workspace
	// offline listens to a validation in place of a plan.
	offline bool

	// silence is the failure of a read that got no answer. Nothing is read after it.
	silence atomic.Pointer[error]

	mu sync.Mutex
	// tallies are by deployment, since a component is planned by itself.
	tallies map[string]*tally
}

// tally is what one pass over the blueprint has met.
type tally struct {
	// subjects are by the text of their needs.
	subjects map[string]*preflight.Subjects
	claims   []string
	clashes  blueprint.Diagnostics
	// unread has the failure of each node that could not be read.
	unread map[string]error
	// replaced are the instances whose deletion is part of a replacement, and so is counted already.
	replaced map[string]bool
}

func (w *Workspace) newSurvey(offline bool) *survey {
	s := &survey{Workspace: New(w.config), offline: offline, tallies: map[string]*tally{}}
	s.plugins = pluginhost.New(func(ctx context.Context, declared *blueprint.Plugin, dir string) (pluginhost.Client, error) {
		client, err := s.launch(ctx, declared, dir)
		if err != nil || pluginhost.ID(declared) != pluginhost.ID(gcpPlugin) || !declared.Builtin {
			return client, err
		}
		return surveyedClient{client, s}, nil
	})
	return s
}

func newTally() *tally {
	return &tally{subjects: map[string]*preflight.Subjects{}, unread: map[string]error{}, replaced: map[string]bool{}}
}

func (s *survey) restart(deployment string) {
	s.silence.Store(nil)
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.tallies, deployment)
}

// sum joins the tallies, once all is planned.
func (s *survey) sum() *tally {
	all := newTally()
	for _, name := range slices.Sorted(maps.Keys(s.tallies)) {
		own := s.tallies[name]
		for key, subjects := range own.subjects {
			all.subjects[name+" "+key] = subjects
		}
		all.claims, all.clashes = append(all.claims, own.claims...), append(all.clashes, own.clashes...)
		maps.Copy(all.unread, own.unread)
	}
	return all
}

type surveyedClient struct {
	pluginhost.Client
	survey *survey
}

func (c surveyedClient) Validate(ctx context.Context, subject *plugin.Subject) (plugin.Proposal, error) {
	if !c.survey.offline {
		return c.Client.Validate(ctx, subject)
	}
	subject = preflight.Anywhere(*subject)
	proposal, err := c.Client.Validate(ctx, subject)
	if err != nil {
		return proposal, err
	}
	return proposal, c.note(ctx, subject, proposal, nil)
}

func (c surveyedClient) Plan(ctx context.Context) (plugin.Planner, error) {
	planner, err := c.Client.Plan(ctx)
	return &surveyedPlanner{Planner: planner, client: c}, err
}

type surveyedPlanner struct {
	plugin.Planner
	client surveyedClient
	begun  sync.Once
}

func (p *surveyedPlanner) Propose(ctx context.Context, subject *plugin.Subject, goal plugin.Goal) (plugin.Proposal, error) {
	if goal < plugin.GoalDelete { // the engine may go over the blueprint twice, and asks about deletions after that
		p.begun.Do(func() { p.client.survey.restart(subject.Environment.Deployment) })
	}
	var proposal plugin.Proposal
	var failure error
	if silence := p.client.survey.silence.Load(); silence != nil && goal < plugin.GoalDelete {
		failure = *silence
	} else {
		proposal, failure = p.Planner.Propose(ctx, subject, goal)
	}
	if failure != nil {
		var err error
		if ctx.Err() != nil || errors.Is(failure, plugin.ErrExited) {
			return proposal, failure
		} else if proposal, err = p.client.Client.Validate(ctx, subject); err != nil {
			return proposal, err
		}
	}
	return proposal, p.client.note(ctx, subject, proposal, failure)
}

// note asks for a subject's needs, and counts them.
func (c surveyedClient) note(ctx context.Context, subject *plugin.Subject, proposal plugin.Proposal, unread error) error {
	s := c.survey
	planned := preflight.Planned{Action: proposal.Action, External: proposal.External, Unread: unread != nil, Offline: s.offline || s.silence.Load() != nil}
	for _, field := range proposal.Fields {
		planned.Changed = append(planned.Changed, field.Path)
	}
	inputs, err := fields.Convert[plugin.Values](planned)
	if err != nil {
		return err
	}
	call := &plugin.Invocation{Subject: *subject, Operation: plugin.Operation{Task: preflight.Task, Inputs: inputs}, ReadOnly: true}
	result, err := c.Invoke(ctx, call, nil) // the task has no use for a host
	if err != nil {
		return err
	}
	if result.Attributes[preflight.NoAnswer] != "" {
		s.silence.Store(&unread)
	}
	key, err := json.Marshal(result.Attributes)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	t := cmp.Or(s.tallies[subject.Environment.Deployment], newTally())
	s.tallies[subject.Environment.Deployment] = t
	if node := subject.Node; subject.Link == nil {
		if proposal.Action == plugin.ActionDelete && t.replaced[node.ID] {
			return nil
		}
		t.replaced[node.ID] = proposal.Action == plugin.ActionReplace
	}
	if t.subjects[string(key)] == nil {
		t.subjects[string(key)] = &preflight.Subjects{Needs: result.Attributes}
	}
	if t.subjects[string(key)].Count++; proposal.Claim != "" {
		t.claims = append(t.claims, proposal.Claim)
	}
	if proposal.Clash != "" {
		t.clashes = append(t.clashes, blueprint.NodeError(subject.Node.Name, blueprint.Position{}, "%s", proposal.Clash))
	}
	if unread != nil {
		t.unread[subject.Node.Name] = unread
	}
	return nil
}
