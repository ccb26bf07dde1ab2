package engine

import (
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine/pluginhost"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// request builds what one plugin is told about one subject.
type request struct {
	evaluation
	subject  subject
	declared *blueprint.Plugin
	// blank leaves out the memos of the subject, for an object yet to be created.
	blank bool
	// constant is the last relationship whose properties held no function.
	constant *blueprint.Relationship
}

func (e *Engine) newRequest(v view, first binding) *request {
	return &request{evaluation: evaluation{engine: e, view: v}, subject: first.subject, declared: first.plugin()}
}

// build describes the subject for a call about the given operations.
func (r *request) build(operations []binding) *plugin.Subject {
	i := r.subject.instance
	s := &plugin.Subject{Environment: r.engine.config.Environment, Settings: r.settings(r.subject, r.declared)}
	delete(s.Settings, plugin.CloudifyEngine) // a blueprint may declare any setting
	s.Environment.BlueprintDir = r.subject.revision().model.Dir
	if s.Installed = r.subject.revision().id != "" || r.subject.revision().inherits; s.Installed {
		defaults := r.subject.revision().defaults
		s.Defaults = r.stored(patched(defaults[pluginhost.ID(r.declared)], defaults[nodeDefaults(pluginhost.ID(r.declared), i.node.Name)]))
	}
	if record := r.engine.ledger.instance(i.key); record != nil {
		s.Generation = record.Generation
	}
	for generation := range s.Generation {
		if old := r.engine.ledger.instance(retiredKey(i.id, generation)); old != nil && old.Claim != "" {
			s.Retired = append(s.Retired, old.Claim)
		}
	}
	if l := r.subject.link; l != nil {
		s.Link = &plugin.Link{Types: l.declared.Types, Properties: r.values(r.subject, l.declared.Properties)}
		s.Node, s.Link.Peer = r.neighbour(i), r.neighbour(l.target)
		s.Node.Memo, s.Link.Peer.Memo = r.memo(i.subject()), r.memo(l.target.subject())
		if !r.blank {
			s.Link.Memo = r.memo(r.subject)
		}
	} else {
		s.Node = r.node(i, false)
		if !r.blank {
			s.Node.Memo = r.memo(r.subject)
		}
		s.Links = slices.Grow(s.Links, len(i.links))
		for _, l := range i.links {
			s.Links = append(s.Links, r.link(l, l.target))
		}
	}
	r.addHost(s, operations)
	return s
}

func (r *request) addOperations(s *plugin.Subject, operations []binding) {
	if s.Link != nil {
		s.Link.Operations = r.operations(operations)
	} else {
		s.Operations = r.operations(operations)
	}
}

// addHost tells where the operations run. One from a relationship's target side
// runs on the target's host.
func (r *request) addHost(s *plugin.Subject, operations []binding) {
	host := r.subject.instance.host
	remote := slices.IndexFunc(operations, func(b binding) bool { return b.declared.OnHost })
	if remote >= 0 && operations[remote].onTarget {
		host = r.subject.link.target.host
	}
	if host != nil && (remote >= 0 || host != r.subject.instance) {
		s.Host = new(r.neighbour(host))
	}
}

// addIncoming adds the links of others that this plugin has operations in.
func (r *request) addIncoming(s *plugin.Subject) {
	for _, l := range r.subject.instance.incoming {
		if slices.ContainsFunc(l.subject().forPlugin(pluginhost.ID(r.declared)), binding.inWorkflow) {
			s.Incoming = append(s.Incoming, r.link(l, l.source))
		}
	}
}

// finish adds what was met while the subject was evaluated.
func (r *request) finish(s *plugin.Subject) *plugin.Subject {
	s.Secrets, s.Verbatim = r.secrets, r.verbatim
	return s
}

func (r *request) node(i *instance, isNeighbour bool) plugin.Node {
	attributes, open := r.view.attributes(i)
	node := plugin.Node{ID: i.id, Name: i.node.Name, Types: i.node.Types, Groups: i.node.Groups, Open: open, Action: r.view.action(i)}
	if isNeighbour && len(i.links)+len(i.incoming) >= manyNeighbours {
		node.Properties, node.Attributes = r.sharedProperties(i, attributes), attributes
	} else {
		node.Properties, node.Attributes = r.values(i.subject(), i.node.Properties), r.stored(attributes)
	}
	return node
}

func (r *request) neighbour(i *instance) (node plugin.Node) {
	r.leniently(func() { node = r.node(i, true) })
	return node
}

func (r *request) link(l *link, peer *instance) plugin.Link {
	described := plugin.Link{Types: l.declared.Types, Memo: r.memo(l.subject()), Peer: r.neighbour(peer)}
	r.leniently(func() {
		described.Properties = r.linkProperties(l)
		described.Operations = r.operations(l.subject().forPlugin(pluginhost.ID(r.declared)))
	})
	return described
}

func (r *request) memo(of subject) plugin.Values {
	return r.stored(r.engine.ledger.progress(of).Memos[pluginhost.ID(r.declared)])
}

func (r *request) operations(bound []binding) []plugin.Operation {
	operations := make([]plugin.Operation, len(bound))
	for n, b := range bound {
		operations[n] = r.operation(b, b.declared.Inputs)
	}
	return operations
}

func (r *request) operation(b binding, inputs map[string]any) plugin.Operation {
	return plugin.Operation{
		Name: b.name, Task: b.declared.Task, Phase: b.phase(),
		OnTarget: b.onTarget, OnHost: b.declared.OnHost, Inputs: r.values(b.subject, inputs),
	}
}
