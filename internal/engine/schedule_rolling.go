package engine

import (
	"context"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine/taskgraph"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// roll takes the instances of each node that must stop a few at a time: a batch
// begins once the one before it is healthy.
func (s *scheduler) roll(size int) {
	hosted := map[*instance][]*instance{}
	for _, i := range s.desired.instances {
		if i.host != nil && i.host != i {
			hosted[i.host] = append(hosted[i.host], i)
		}
	}
	var edges []taskgraph.Edge
	rolled := map[taskgraph.Edge]*blueprint.Node{}
	for _, node := range s.desired.nodes() {
		if node.Host != "" && node.Host != node.Name {
			continue // it moves with its host
		}
		for _, wait := range s.addBatches(s.batches(node, size), hosted) {
			edges, rolled[wait] = append(edges, wait), node
		}
	}
	for _, dropped := range s.graph.Prefer(edges) {
		node := rolled[dropped]
		s.planner.refusals = append(s.planner.refusals, blueprint.NodeError(node.Name, node.Pos,
			"its instances cannot be taken %d at a time, because something under all of them is replaced; leave out --rolling", size))
	}
}

// addBatches adds a health check for each instance, and returns the edges that
// hold each batch back until the checks of the one before it have passed.
func (s *scheduler) addBatches(batches [][]*instance, hosted map[*instance][]*instance) (edges []taskgraph.Edge) {
	var previous *taskgraph.Task
	for _, batch := range batches {
		begin, healthy := s.graph.Add(s.setUnchecked(true, batch...)), s.graph.Add(nil)
		if previous != nil {
			s.graph.Order(previous, begin)
		}
		for _, i := range batch {
			step := s.step(i, "check")
			check := s.addStep(step, func(ctx context.Context) error {
				if err := s.awaitHealth(ctx, step, i); err != nil {
					return err
				}
				return s.setUnchecked(false, i)(ctx)
			})[0]
			s.graph.Order(check, healthy)
			for _, member := range append(hosted[i], i) {
				s.graph.Order(s.lastUp(member.key), check)
				for _, entry := range s.entries(member) {
					edges = append(edges, taskgraph.Edge{From: begin, To: entry})
				}
			}
		}
		previous = healthy
	}
	return edges
}

// setUnchecked returns the work of recording whether instances owe a health
// check, so that a run which is repeated goes on waiting for them.
func (s *scheduler) setUnchecked(unchecked bool, instances ...*instance) func(context.Context) error {
	return func(ctx context.Context) error {
		return s.engine.ledger.edit(func(d *draft) {
			for _, i := range instances {
				d.instance(i.key).Unchecked = unchecked
			}
		})(ctx)
	}
}

// batches divides the instances of a node that the run stops or replaces. Those
// that owe an earlier run a health check come first, then those that are down already.
func (s *scheduler) batches(node *blueprint.Node, size int) [][]*instance {
	var unchecked, down, up []*instance
	for _, i := range s.desired.byNode[node.Name] {
		switch in, record := s.intents[i.key], s.engine.ledger.instance(i.key); {
		case in.examined && record != nil && record.Unchecked:
			unchecked = append(unchecked, i)
		case in.gone:
			down = append(down, i)
		case in.action == plugin.ActionReplace && !in.createFirst, in.change(i, nil).Disruptive:
			up = append(up, i)
		case in.action == plugin.ActionUpdate && slices.Contains(in.again, opStart):
			down = append(down, i)
		}
	}
	batches := slices.Collect(slices.Chunk(unchecked, size))
	if len(up) == 0 {
		return batches
	}
	return slices.AppendSeq(batches, slices.Chunk(append(down, up...), size))
}

// entries returns the tasks with which the run first touches an instance.
func (s *scheduler) entries(i *instance) []*taskgraph.Task {
	entries := append(slices.Clone(s.unlinks[i.key]), s.firstUp(i.key))
	if down := s.downs[i.key]; down != nil && down.HasWork() {
		entries = append(entries, down)
	}
	return entries
}
