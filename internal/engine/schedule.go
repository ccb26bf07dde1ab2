package engine

import (
	"context"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/engine/taskgraph"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// scheduler lays out a run as a graph: it adds the tasks, and orderingRules add the edges.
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
	for _, rule := range orderingRules {
		rule(s)
	}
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
	s.uninstalls[i.key] = s.addStep(shown, func(ctx context.Context) error { return s.uninstall(ctx, step, removed, plan) })[0]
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
}
