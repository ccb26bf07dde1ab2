package engine

import (
	"context"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine/taskgraph"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// scheduler lays out a run as a graph. Its edges come in classes, from those
// that must hold to those that only help; an edge that would close a cycle with
// stronger ones is left out.
type scheduler struct {
	*run
	planner *planner
	// installs are the tasks that install each desired instance, in order.
	installs map[string][]*taskgraph.Task
	// reached is the task after which an instance's awaited operation has run.
	reached map[milestone]*taskgraph.Task
	// uninstalls has a task for each recorded instance; most only pass order on.
	uninstalls map[string]*taskgraph.Task
	// unlinks are the tasks that end links, by the key of their target.
	unlinks map[string][]*taskgraph.Task
	// unlinkOf has the same tasks, by their link.
	unlinkOf map[*link]*taskgraph.Task
	// numbers gives the index of each instance's change among the planned ones, from 1.
	planned []Change
	numbers map[string]int
}

type milestone struct {
	key   string
	stage int
}

// schedule lays out the run, and returns its changes.
func (r *run) schedule(p *planner) []Change {
	s := &scheduler{
		run: r, planner: p, installs: map[string][]*taskgraph.Task{}, reached: map[milestone]*taskgraph.Task{},
		uninstalls: map[string]*taskgraph.Task{}, unlinks: map[string][]*taskgraph.Task{}, unlinkOf: map[*link]*taskgraph.Task{},
	}
	s.planned, s.numbers = r.changes(), map[string]int{}
	for n, change := range s.planned {
		s.numbers[change.Instance] = n + 1
	}
	for _, i := range r.desired.instances {
		s.addInstall(i)
	}
	for _, i := range r.recorded.instances {
		s.addUninstall(i)
	}
	for _, i := range r.recorded.instances {
		for _, l := range r.endingLinks[i.key] {
			s.addUnlink(l)
		}
	}
	r.graph.Prefer(s.teardownOrder(false))
	s.orderClaims()
	r.graph.Prefer(s.dependentsMoveFirst())
	r.graph.Prefer(s.formerUsersMoveFirst())
	r.graph.Prefer(s.teardownOrder(true))
	if r.rolling > 0 {
		s.roll(r.rolling)
	}
	s.orderHandovers()
	s.makeRoom()
	return s.planned
}

// step returns a step of an instance's change.
func (s *scheduler) step(i *instance, verb string) Step {
	step := i.step(verb)
	if step.change = s.numbers[i.key]; step.change == 0 {
		return step
	}
	change := s.planned[step.change-1]
	switch step.Change = change.Verb(); {
	case verb == "create", verb == "update":
		step.Word = step.Change
	case verb == "delete" && change.Keeps:
		step.Word = "release"
	}
	return step
}

func (s *scheduler) installStart(key string) *taskgraph.Task { return s.installs[key][0] }
func (s *scheduler) installEnd(key string) *taskgraph.Task {
	return s.installs[key][len(s.installs[key])-1]
}

// awaitedStage returns the last stage of its target that a link waits for.
func awaitedStage(l *link) int {
	if stage := stageIndex(installStages, l.declared.WaitsFor); stage >= 0 {
		return stage
	}
	return len(installStages) - 1
}

// addInstall adds an instance's install, cut wherever another waits for part of it.
func (s *scheduler) addInstall(i *instance) {
	cuts := []int{len(installStages) - 1}
	for _, l := range i.incoming {
		if stage := awaitedStage(l); !slices.Contains(cuts, stage) {
			cuts = append(cuts, stage)
		}
	}
	slices.Sort(cuts)

	var step Step
	switch number := s.numbers[i.key]; {
	case number == 0:
	case s.planned[number-1].Action == plugin.ActionUpdate:
		step = s.step(i, "update")
	default:
		step = s.step(i, "create")
	}
	parts, from := make([]func(context.Context) error, len(cuts)), 0
	for n, cut := range cuts {
		first := from
		parts[n], from = func(ctx context.Context) error { return s.install(ctx, step, i, first, cut) }, cut+1
	}
	s.installs[i.key] = s.addStep(step, parts...)
	for n, cut := range cuts {
		s.reached[milestone{i.key, cut}] = s.installs[i.key][n]
	}

	for _, l := range i.links {
		s.graph.Order(s.reached[milestone{l.target.key, awaitedStage(l)}], s.installStart(i.key))
	}
	for _, needed := range i.needs {
		s.graph.Order(s.installEnd(needed.key), s.installStart(i.key))
	}
}

func (s *scheduler) addUninstall(i *instance) {
	plan, removed := s.plans[i.key], i
	if plan == nil || (!plan.recreated() && plan.action != plugin.ActionDelete) {
		s.uninstalls[i.key] = s.graph.Add(nil)
		return
	}
	if plan.createFirst {
		removed = s.asRetired(i)
	}
	step, shown := s.step(i, "delete"), Step{}
	if step.Instance = removed.key; !plan.gone {
		shown = step
	}
	uninstall := s.addStep(shown, func(ctx context.Context) error { return s.uninstall(ctx, step, removed, plan) })[0]
	s.uninstalls[i.key] = uninstall
	switch {
	case s.retires(i) && s.installs[i.id] != nil:
		s.graph.Order(s.installEnd(i.id), uninstall)
	case plan.recreated():
		s.graph.Order(uninstall, s.installStart(i.key))
	}
}

// retires reports whether a recorded object is deleted only after its successor is created.
func (s *scheduler) retires(i *instance) bool {
	plan := s.plans[i.key]
	return plan != nil && (plan.createFirst || i.isRetired())
}

// asRetired returns an instance as it will be recorded once it is moved aside.
func (s *scheduler) asRetired(i *instance) *instance {
	retired := *i
	retired.key, retired.links = retiredKey(i.id, s.engine.ledger.instance(i.key).Generation), nil
	for _, l := range i.links {
		moved := *l
		moved.source, moved.key = &retired, l.keyFrom(retired.key)
		retired.links = append(retired.links, &moved)
	}
	s.plans[retired.key] = &instancePlan{plannedChange: plannedChange{action: plugin.ActionReplace}}
	return &retired
}

func (s *scheduler) addUnlink(l *link) {
	step, shown := s.step(l.source, "unlink"), Step{}
	if len(l.subject().bind(opUnlink)) > 0 {
		step.Target = l.target.id
		shown = step
	}
	unlink := s.addStep(shown, func(ctx context.Context) error { return s.unlink(ctx, step, l) })[0]
	s.unlinks[l.target.key], s.unlinkOf[l] = append(s.unlinks[l.target.key], unlink), unlink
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

// teardownOrder removes each object before those that it depends on.
func (s *scheduler) teardownOrder(ofRetired bool) (edges []taskgraph.Edge) {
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

// orderClaims lets an instance take a name once its holder has gone, and
// refuses it if the holder stays.
func (s *scheduler) orderClaims() {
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

// dependentsMoveFirst keeps a removed or retired object until those that stay
// have let go of it.
func (s *scheduler) dependentsMoveFirst() (edges []taskgraph.Edge) {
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
	return edges
}

// makeRoom has new objects wait for the removals that need not wait for them,
// since those may hold a range, a port or quota that the new ones take over.
func (s *scheduler) makeRoom() {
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
