package engine

import (
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/engine/taskgraph"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// orderHandovers has a target's new users wait for those that give it up, since
// an address or a disk can serve only one of them.
func (s *scheduler) orderHandovers() {
	var edges []taskgraph.Edge
	gates, had := map[string]*taskgraph.Task{}, map[string]bool{}
	for _, i := range s.recorded.instances {
		staying := map[string]bool{}
		if desired := s.desired.byKey[i.key]; desired != nil {
			for _, l := range desired.links {
				staying[l.key] = true
			}
		}
		for _, l := range i.links {
			if had[l.key] = true; staying[l.key] {
				continue
			}
			freed := s.releaseTask(l)
			if freed == nil {
				continue
			}
			if gates[l.target.key] == nil {
				gates[l.target.key] = s.graph.AddGate()
			}
			edges = append(edges, taskgraph.Edge{From: freed, To: gates[l.target.key]})
		}
	}
	for _, i := range s.desired.instances {
		for _, l := range i.links {
			// The source may be what is handed over, as a disk that attaches itself is.
			for _, end := range []*instance{l.target, i} {
				if gate := gates[end.key]; gate != nil && !had[l.key] {
					s.graph.Order(gate, s.installStart(i.key))
				}
			}
		}
	}
	s.graph.Prefer(edges)
}

// formerUsersMoveFirst keeps an object that is deleted for its replacement until
// those that stay, and will not need the new one, have moved off it.
func (s *scheduler) formerUsersMoveFirst() (edges []taskgraph.Edge) {
	for _, i := range s.recorded.instances {
		desired := s.desired.byKey[i.key]
		if desired == nil || s.plans[i.key].recreated() {
			continue
		}
		direct := desired.dependencyIDs()
		for _, needed := range i.heldDependencies() {
			// What it will still depend on, even indirectly, cannot wait for it.
			_, stillNeeded := s.plans[i.key].doomed[s.engine.ledger.instance(needed.key).Claim]
			_, kept := slices.BinarySearch(direct, needed.id)
			if planned := s.plans[needed.key]; planned.action == plugin.ActionReplace && !planned.createFirst && !stillNeeded && !kept {
				edges = append(edges, taskgraph.Edge{From: s.installEnd(i.key), To: s.uninstalls[needed.key]})
			}
		}
	}
	return edges
}

// heldDependencies returns the dependencies that unlink operations alone do not free of an
// instance. For the others, to wait for more could only close a cycle.
func (i *instance) heldDependencies() []*instance {
	read, bound := make(map[string]bool, len(i.node.Needs)), map[*instance]bool{}
	for _, name := range i.node.Needs {
		read[name] = true
	}
	for _, l := range i.links {
		if len(l.subject().bind(opUnlink)) == 0 {
			bound[l.target] = true
		}
	}
	return slices.DeleteFunc(i.dependencies(), func(needed *instance) bool { return !read[needed.node.Name] && !bound[needed] })
}

// releaseTask returns the task after which a link has ended, or nil if that takes no work.
func (s *scheduler) releaseTask(l *link) *taskgraph.Task {
	source, plan := s.desired.byKey[l.source.key], s.plans[l.source.key]
	switch {
	case plan == nil:
		return nil
	case source == nil, plan.recreated():
		return s.uninstalls[l.source.key]
	case len(l.subject().bind(opUnlink)) > 0:
		return s.unlinkOf[l]
	case plan.action == plugin.ActionUpdate: // the source read the link itself
		return s.installEnd(source.key)
	}
	return nil
}
