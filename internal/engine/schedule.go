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
	// ups are the tasks that install each desired instance, in order.
	ups map[string][]*taskgraph.Task
	// reached is the task after which an instance's awaited operation has run.
	reached map[milestone]*taskgraph.Task
	// downs has a task for each recorded instance; most only pass order on.
	downs map[string]*taskgraph.Task
	// unlinks are the tasks that sever links, by the key of their target.
	unlinks map[string][]*taskgraph.Task
	// severing has the same tasks, by their link.
	severing map[*link]*taskgraph.Task
	// numbers gives the place of each instance's change among the planned ones, from 1.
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
		run: r, planner: p, ups: map[string][]*taskgraph.Task{}, reached: map[milestone]*taskgraph.Task{},
		downs: map[string]*taskgraph.Task{}, unlinks: map[string][]*taskgraph.Task{}, severing: map[*link]*taskgraph.Task{},
	}
	s.planned, s.numbers = r.changes(), map[string]int{}
	for n, change := range s.planned {
		s.numbers[change.Instance] = n + 1
	}
	for _, i := range r.desired.instances {
		s.addUp(i)
	}
	for _, i := range r.recorded.instances {
		s.addDown(i)
	}
	for _, i := range r.recorded.instances {
		for _, l := range r.severed[i.key] {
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

func (s *scheduler) firstUp(key string) *taskgraph.Task { return s.ups[key][0] }
func (s *scheduler) lastUp(key string) *taskgraph.Task  { return s.ups[key][len(s.ups[key])-1] }

// awaitedStage returns the last stage of its target that a link waits for.
func awaitedStage(l *link) int {
	if stage := stageIndex(installStages, l.declared.WaitsFor); stage >= 0 {
		return stage
	}
	return len(installStages) - 1
}

// addUp adds an instance's install, cut wherever another waits for part of it.
func (s *scheduler) addUp(i *instance) {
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
	s.ups[i.key] = s.addStep(step, parts...)
	for n, cut := range cuts {
		s.reached[milestone{i.key, cut}] = s.ups[i.key][n]
	}

	for _, l := range i.links {
		s.graph.Order(s.reached[milestone{l.target.key, awaitedStage(l)}], s.firstUp(i.key))
	}
	for _, needed := range i.needs {
		s.graph.Order(s.lastUp(needed.key), s.firstUp(i.key))
	}
}

func (s *scheduler) addDown(i *instance) {
	in, removed := s.intents[i.key], i
	if in == nil || (!in.renewed() && in.action != plugin.ActionDelete) {
		s.downs[i.key] = s.graph.Add(nil)
		return
	}
	if in.createFirst {
		removed = s.asRetired(i)
	}
	step, shown := s.step(i, "delete"), Step{}
	if step.Instance = removed.key; !in.gone {
		shown = step
	}
	down := s.addStep(shown, func(ctx context.Context) error { return s.uninstall(ctx, step, removed, in) })[0]
	s.downs[i.key] = down
	switch {
	case s.retires(i) && s.ups[i.id] != nil:
		s.graph.Order(s.lastUp(i.id), down)
	case in.renewed():
		s.graph.Order(down, s.firstUp(i.key))
	}
}

// retires reports whether a recorded object outlives the making of its successor.
func (s *scheduler) retires(i *instance) bool {
	in := s.intents[i.key]
	return in != nil && (in.createFirst || i.isRetired())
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
	s.intents[retired.key] = &instanceIntent{intent: intent{action: plugin.ActionReplace}}
	return &retired
}

func (s *scheduler) addUnlink(l *link) {
	step, shown := s.step(l.source, "unlink"), Step{}
	if len(l.subject().bind(opUnlink)) > 0 {
		step.Target = l.target.id
		shown = step
	}
	unlink := s.addStep(shown, func(ctx context.Context) error { return s.unlink(ctx, step, l) })[0]
	s.unlinks[l.target.key], s.severing[l] = append(s.unlinks[l.target.key], unlink), unlink
	s.graph.Order(unlink, s.downs[l.target.key])
	// Through a source that stays, this would hold up all its other targets too.
	if down := s.downs[l.source.key]; down.HasWork() {
		s.graph.Order(unlink, down)
	}
	if s.ups[l.source.key] != nil {
		s.graph.Order(unlink, s.firstUp(l.source.key))
	}
	if in := s.intents[l.target.key]; in != nil && in.createFirst {
		s.graph.Order(unlink, s.firstUp(l.target.key))
	}
}

// teardownOrder removes each object before those that it depends on.
func (s *scheduler) teardownOrder(ofRetired bool) (edges []taskgraph.Edge) {
	for _, i := range s.recorded.instances {
		if s.retires(i) != ofRetired {
			continue
		}
		beneath := i.dependencies
		if !s.downs[i.key].HasWork() {
			// What stands on an instance that stays has no hold on what that only unlinks.
			beneath = i.holds
		}
		for _, needed := range beneath() {
			edges = append(edges, taskgraph.Edge{From: s.downs[i.key], To: s.downs[needed.key]})
			for _, old := range s.recorded.retired[needed.id] {
				edges = append(edges, taskgraph.Edge{From: s.downs[i.key], To: s.downs[old.key]})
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
		if s.downs[i.key].HasWork() && !s.intents[i.key].gone {
			holders[s.engine.ledger.instance(i.key).Claim] = i
		}
	}
	delete(holders, "")
	var edges []taskgraph.Edge
	waiters := map[taskgraph.Edge]*instance{}
	for _, i := range s.desired.instances {
		in := s.intents[i.key]
		if holder := holders[in.claim]; holder == nil {
			s.refuseClashes(i.subject(), &in.intent)
		} else if holder.id != i.id {
			wait := taskgraph.Edge{From: s.downs[holder.key], To: s.firstUp(i.key)}
			edges, waiters[wait] = append(edges, wait), i
		}
		for l, planned := range in.links {
			s.refuseClashes(l.subject(), planned)
		}
	}
	for _, dropped := range s.graph.Prefer(edges) {
		i := waiters[dropped]
		claim := s.intents[i.key].claim
		s.planner.refusals = append(s.planner.refusals, blueprint.NodeError(i.node.Name, i.node.Where("name"),
			"%s belongs to %s, which cannot go before this is made; choose another name, or make the change in two installs",
			claim, holders[claim].key))
	}
}

func (s *scheduler) refuseClashes(of subject, in *intent) {
	for _, proposal := range in.proposals {
		if proposal.Clash != "" {
			s.planner.refusals = append(s.planner.refusals, blueprint.NodeError(of.instance.node.Name, of.where("name"), "%s", proposal.Clash))
		}
	}
}

// dependentsMoveFirst keeps a removed or retired object until those that stay
// have let go of it.
func (s *scheduler) dependentsMoveFirst() (edges []taskgraph.Edge) {
	for _, i := range s.recorded.instances {
		in := s.intents[i.key]
		if s.ups[i.key] == nil || (in.renewed() && !in.createFirst) {
			continue
		}
		for _, needed := range i.dependencies() {
			if planned := s.intents[needed.key]; planned.createFirst || planned.action == plugin.ActionDelete {
				edges = append(edges, taskgraph.Edge{From: s.lastUp(i.key), To: s.downs[needed.key]})
			}
			for _, old := range s.recorded.retired[needed.id] {
				edges = append(edges, taskgraph.Edge{From: s.lastUp(i.key), To: s.downs[old.key]})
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
		if in := s.intents[i.key]; in != nil && in.action == plugin.ActionDelete && in.claim != "" && !s.retires(i) {
			edges = append(edges, taskgraph.Edge{From: s.downs[i.key], To: room})
		}
	}
	if len(edges) == 0 {
		return
	}
	for _, i := range s.desired.instances {
		if in := s.intents[i.key]; in.action >= plugin.ActionCreate {
			s.graph.Order(room, s.firstUp(i.key))
		}
	}
	s.graph.Prefer(edges)
}
