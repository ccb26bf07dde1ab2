package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Plugin serves a set of types and effects. It lacks only Describe to be a
// [plugin.Plugin]. It keeps nothing that it cannot afford to lose.
type Plugin struct {
	tasks    map[string]task
	clients  clients
	locks    locks
	absences absences
	provided catalogue
	outlook  outlook
	ids      mutation.IDCache
	catalog  mutation.Catalog
	restorer mutation.Restorer
	// originals are by module.
	originals map[string]Original
}

// task is what an implementation string leads to.
type task struct {
	run Task
	// One of these is set.
	nodeType *Type
	effect   *Effect
	// verb is the last word of a node type's task.
	verb string
	// makes marks the task that makes the object or the effect.
	makes bool
}

// New joins types and effects into a plugin.
func New(types []*Type, effects []*Effect, catalog mutation.Catalog, restorer mutation.Restorer) *Plugin {
	own := map[string]func() mutation.Conventions{}
	p := &Plugin{tasks: map[string]task{}, restorer: restorer, catalog: func(name string, ref gcp.Ref) *mutation.Conventions {
		if own[name] != nil {
			return new(own[name]())
		}
		return catalog(name, ref)
	}}
	for _, t := range types {
		if t.Own != nil {
			own[t.Module] = t.Own
		}
		if t.Entry != nil && t.Entry.Holders != nil {
			own[t.Entry.Holders.Name] = func() mutation.Conventions { return *t.Entry.Holders }
		}
		verbs := map[string]Task{"create": createOrUpdate, "delete": remove, "check_status": checkStatus, "creation_validation": validateNode}
		maps.Copy(verbs, t.Tasks)
		for verb, run := range verbs {
			p.tasks[t.Module+"."+verb] = task{run: run, nodeType: t, verb: verb, makes: verb == "create"}
		}
		for alias, verb := range t.Aliases {
			p.tasks[alias] = p.tasks[t.Module+"."+verb]
		}
	}
	for _, e := range effects {
		p.tasks[e.Establish] = task{run: e.establish, effect: e, makes: true}
		p.restorer.EffectKeys = append(p.restorer.EffectKeys, e.key())
		if e.Unlink != "" {
			p.tasks[e.Unlink] = task{run: e.unlink, effect: e}
		}
	}
	return p
}

// Serves reports whether there is code for a task.
func (p *Plugin) Serves(name string) bool {
	_, found := p.lookUp(name)
	return found
}

func (p *Plugin) lookUp(name string) (task, bool) {
	found, known := p.tasks[strings.TrimPrefix(name, TaskPrefix)]
	return found, known
}

// newSpec opens a subject for reading.
func (p *Plugin) newSpec(ctx context.Context, subject *plugin.Subject) (*Spec, error) {
	subject.Node.Memo = p.restorer.Restore(subject.Node.Memo)
	if link := subject.Link; link != nil {
		link.Memo, link.Peer.Memo = p.restorer.Restore(link.Memo), p.restorer.Restore(link.Peer.Memo)
	}
	memo, err := mutation.Decode(subject.OwnMemo(), p.catalog)
	if err != nil {
		return nil, err
	}
	s := &Spec{Subject: subject, memo: memo, catalog: p.catalog, outlook: &p.outlook}
	s.startReading()
	s.configure(ctx, &p.clients)
	delete(s.Config.values, plugin.CloudifyEngine) // it comes with the settings, and is no part of gcp_config
	// A deletion reads no input, and its messages must still show where the object is.
	for _, key := range memo.Stored {
		s.Public(memo.Get(key).Ref.Project())
		s.Public(string(memo.Get(key).Ref))
	}
	return s, nil
}

// createOperation returns the node's type, and the operation that makes its object, if
// that is mapped to us. If two are, the first one counts.
func (p *Plugin) createOperation(subject *plugin.Subject) (nodeType *Type, operation plugin.Operation, found bool) {
	for _, operation := range subject.Operations {
		mapped, _ := p.lookUp(operation.Task)
		if mapped.nodeType != nil && mapped.makes && operation.Phase == plugin.PhaseInstall {
			return mapped.nodeType, operation, true
		}
		if nodeType == nil {
			nodeType = mapped.nodeType
		}
	}
	return nodeType, plugin.Operation{}, false
}

// Validate implements [plugin.Plugin].
func (p *Plugin) Validate(ctx context.Context, subject *plugin.Subject) (plugin.Proposal, error) {
	return (&planner{Plugin: p}).Propose(ctx, subject, plugin.GoalConverge)
}

// Plan implements [plugin.Plugin].
func (p *Plugin) Plan(context.Context) (plugin.Planner, error) {
	return &planner{Plugin: p, cache: newCache(p.catalog)}, nil
}

// Invoke implements [plugin.Plugin].
func (p *Plugin) Invoke(ctx context.Context, call *plugin.Invocation, host plugin.Host) (plugin.Result, error) {
	mapped, found := p.lookUp(call.Operation.Task)
	if !found && !call.Settle {
		return plugin.Result{}, errors.New(unsupported(call.Operation))
	}
	if err := p.inheritUnderCloudify(ctx, call, mapped, host); err != nil {
		return plugin.Result{}, err
	}
	s, err := p.newSpec(ctx, &call.Subject)
	if err != nil {
		return plugin.Result{}, err
	}
	s.use(call.Operation)
	r := p.newRun(s, host)
	r.call, r.nodeType = call, mapped.nodeType.forNode(s)
	ctx = r.observe(ctx)
	// The engine settles before it plans, but not before it repeats a call to a plugin that died.
	if err = r.settle(ctx); err == nil && !call.Settle {
		err = mapped.run(ctx, r)
	}
	changes, encodeErr := r.result()
	return plugin.Result{Changes: changes, Deferred: r.deferred}, errors.Join(err, encodeErr)
}

func unsupported(operation plugin.Operation) string {
	return fmt.Sprintf("%s maps to %s, which this plugin lacks; use the type cloudify.nodes.gcp.Resource instead", operation.Name, operation.Task)
}

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }
