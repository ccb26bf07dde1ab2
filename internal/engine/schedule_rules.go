package engine

import (
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine/taskgraph"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// orderingRules add the edges of a run, strongest first. The first four cannot
// close a cycle. An edge of a later rule that would is left out, though
// freeNameFirst and oneBatchAtATime then refuse the plan. docs/architecture.md
// has an example of each.
var orderingRules = []func(*scheduler){
	(*scheduler).dependenciesFirst,
	(*scheduler).deleteBeforeRecreate,
	(*scheduler).createBeforeRetire,
	(*scheduler).unlinkFirst,
	(*scheduler).requiredFirst,
	(*scheduler).deleteDependentsFirst,
	(*scheduler).freeNameFirst,
	(*scheduler).moveUsersBeforeDelete,
	(*scheduler).moveUsersBeforeReplace,
	(*scheduler).deleteRetiredDependentsFirst,
	(*scheduler).oneBatchAtATime,
	(*scheduler).releaseBeforeReuse,
	(*scheduler).deleteBeforeCreate,
	(*scheduler).cleanUpAfterUsers,
}

// dependenciesFirst installs an instance after those that it depends on.
func (s *scheduler) dependenciesFirst() {
	for _, i := range s.desired.instances {
		for _, l := range i.links {
			s.graph.Order(s.reached[milestone{l.target.key, awaitedStage(l)}], s.installStart(i.key))
		}
		for _, needed := range i.needs {
			s.graph.Order(s.installEnd(needed.key), s.installStart(i.key))
		}
	}
}

// deleteBeforeRecreate deletes a replaced object before its successor is created.
func (s *scheduler) deleteBeforeRecreate() {
	for _, i := range s.recorded.instances {
		if plan := s.plans[i.key]; plan != nil && plan.recreated() && !s.retires(i) {
			s.graph.Order(s.uninstalls[i.key], s.installStart(i.key))
		}
	}
}

// createBeforeRetire deletes an object after its successor is installed, where
// the plugin asks to create first. One that an earlier run left cannot wait if it holds what has to go first.
func (s *scheduler) createBeforeRetire() {
	goesFirst := func(needed *instance) bool {
		plan := s.plans[needed.key]
		return plan != nil && plan.action == plugin.ActionReplace && !plan.createFirst && !plan.keeps()
	}
	for _, i := range s.recorded.instances {
		if s.retires(i) && s.installs[i.id] != nil && (!i.isRetired() || !slices.ContainsFunc(i.dependencies(), goesFirst)) {
			s.graph.Order(s.installEnd(i.id), s.uninstalls[i.key])
		}
	}
}

// unlinkFirst ends a link before either end is deleted, and before its source is updated.
func (s *scheduler) unlinkFirst() {
	for _, i := range s.recorded.instances {
		for _, l := range s.endingLinks[i.key] {
			unlink := s.unlinkOf[l]
			s.graph.Order(unlink, s.uninstalls[l.target.key])
			// Through a source that stays, this would hold up all its other targets too.
			if uninstall := s.uninstalls[l.source.key]; uninstall.HasWork() {
				s.graph.Order(unlink, uninstall)
			}
			if s.installs[l.source.key] != nil {
				s.graph.Order(unlink, s.installStart(l.source.key))
			}
			if plan := s.plans[l.target.key]; plan != nil && plan.createFirst {
				s.graph.Order(unlink, s.installStart(l.target.key))
			}
		}
	}
}

// deleteDependentsFirst deletes an object before those that it depends on.
func (s *scheduler) deleteDependentsFirst() { s.graph.Prefer(s.deletionOrder(false)) }

// deleteRetiredDependentsFirst does the same for retired objects. It is weaker,
// since they must also wait for their successors.
func (s *scheduler) deleteRetiredDependentsFirst() { s.graph.Prefer(s.deletionOrder(true)) }

func (s *scheduler) deletionOrder(ofRetired bool) (edges []taskgraph.Edge) {
	for _, i := range s.recorded.instances {
		if s.retires(i) != ofRetired {
			continue
		}
		dependencies := i.dependencies
		if !s.uninstalls[i.key].HasWork() {
			// An instance that stays passes no order on to a target that it only unlinks.
			dependencies = i.heldDependencies
		}
		for _, needed := range dependencies() {
			edges = append(edges, taskgraph.Edge{From: s.uninstalls[i.key], To: s.uninstalls[needed.key]})
			for _, old := range s.recorded.retired[needed.id] {
				edges = append(edges, taskgraph.Edge{From: s.uninstalls[i.key], To: s.uninstalls[old.key]})
			}
		}
	}
	return edges
}

// freeNameFirst lets an instance take a name once its holder is deleted, and
// refuses it if the holder stays.
func (s *scheduler) freeNameFirst() {
	holders := map[string]*instance{}
	for _, i := range s.recorded.instances {
		if s.uninstalls[i.key].HasWork() && !s.plans[i.key].gone {
			holders[s.engine.ledger.instance(i.key).Claim] = i
		}
	}
	delete(holders, "")
	var edges []taskgraph.Edge
	waiters := map[taskgraph.Edge]*instance{}
	for _, i := range s.desired.instances {
		plan := s.plans[i.key]
		if holder := holders[plan.claim]; holder == nil {
			s.refuseClashes(i.subject(), &plan.plannedChange)
		} else if holder.id != i.id {
			wait := taskgraph.Edge{From: s.uninstalls[holder.key], To: s.installStart(i.key)}
			edges, waiters[wait] = append(edges, wait), i
		}
		for l, planned := range plan.links {
			s.refuseClashes(l.subject(), planned)
		}
	}
	for _, dropped := range s.graph.Prefer(edges) {
		i := waiters[dropped]
		claim := s.plans[i.key].claim
		s.planner.refusals = append(s.planner.refusals, blueprint.NodeError(i.node.Name, i.node.Where("name"),
			"%s belongs to %s, which cannot be deleted before this is created; choose another name, or make the change in two installs",
			claim, holders[claim].key))
	}
}

func (s *scheduler) refuseClashes(of subject, plan *plannedChange) {
	for _, proposal := range plan.proposals {
		if proposal.Clash != "" {
			s.planner.refusals = append(s.planner.refusals, blueprint.NodeError(of.instance.node.Name, of.where("name"), "%s", proposal.Clash))
		}
	}
}

// moveUsersBeforeDelete keeps a removed or retired object until those that stay
// have stopped using it.
func (s *scheduler) moveUsersBeforeDelete() {
	var edges []taskgraph.Edge
	for _, i := range s.recorded.instances {
		plan := s.plans[i.key]
		if s.installs[i.key] == nil || (plan.recreated() && !plan.createFirst) {
			continue
		}
		for _, needed := range i.dependencies() {
			if planned := s.plans[needed.key]; planned.createFirst || planned.action == plugin.ActionDelete {
				edges = append(edges, taskgraph.Edge{From: s.installEnd(i.key), To: s.uninstalls[needed.key]})
			}
			for _, old := range s.recorded.retired[needed.id] {
				edges = append(edges, taskgraph.Edge{From: s.installEnd(i.key), To: s.uninstalls[old.key]})
			}
		}
	}
	s.graph.Prefer(edges)
}

// moveUsersBeforeReplace keeps an object that is deleted for its replacement until
// those that stay, and will not need the new one, have moved off it.
func (s *scheduler) moveUsersBeforeReplace() {
	var edges []taskgraph.Edge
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
	s.graph.Prefer(edges)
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

// releaseBeforeReuse has a target's new users wait for those that give it up, since
// an address or a disk can serve only one of them.
func (s *scheduler) releaseBeforeReuse() {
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

// deleteBeforeCreate has new objects wait for the removals that need not wait for them,
// since those may hold a range, a port or quota that the new ones take over.
func (s *scheduler) deleteBeforeCreate() {
	room := s.graph.AddGate()
	var edges []taskgraph.Edge
	for _, i := range s.recorded.instances {
		if plan := s.plans[i.key]; plan != nil && plan.action == plugin.ActionDelete && plan.claim != "" && !s.retires(i) {
			edges = append(edges, taskgraph.Edge{From: s.uninstalls[i.key], To: room})
		}
	}
	if len(edges) == 0 {
		return
	}
	for _, i := range s.desired.instances {
		if plan := s.plans[i.key]; plan.action >= plugin.ActionCreate {
			s.graph.Order(room, s.installStart(i.key))
		}
	}
	s.graph.Prefer(edges)
}
