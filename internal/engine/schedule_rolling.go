package engine

import (
	"context"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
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
	var edges []edge
	rolled := map[edge]*blueprint.Node{}
	for _, node := range s.desired.nodes() {
		if node.Host != "" && node.Host != node.Name {
			continue // it moves with its host
		}
		for _, wait := range s.addBatches(s.batches(node, size), hosted) {
			edges, rolled[wait] = append(edges, wait), node
		}
	}
	for _, dropped := range s.graph.prefer(edges) {
		node := rolled[dropped]
		s.planner.refusals = append(s.planner.refusals, problem(node.Pos,
			"node %q: its instances cannot be taken %d at a time, because something under all of them is replaced; leave out --rolling", node.Name, size))
	}
}

// addBatches adds a health check for each instance, and returns the edges that
// hold each batch back until the checks of the one before it have passed.
func (s *scheduler) addBatches(batches [][]*instance, hosted map[*instance][]*instance) (edges []edge) {
	var previous *task
	for _, batch := range batches {
		begin, healthy := s.graph.add(s.setUnchecked(true, batch...)), s.graph.add(nil)
		if previous != nil {
			s.graph.order(previous, begin)
		}
		for _, i := range batch {
			step := s.step(i, "check")
			check := s.addStep(step, func(ctx context.Context) error {
				if err := s.awaitHealth(ctx, step, i); err != nil {
					return err
				}
				return s.setUnchecked(false, i)(ctx)
			})[0]
			s.graph.order(check, healthy)
			for _, member := range append(hosted[i], i) {
				s.graph.order(s.lastUp(member.key), check)
				for _, entry := range s.entries(member) {
					edges = append(edges, edge{begin, entry})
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
func (s *scheduler) entries(i *instance) []*task {
	entries := append(slices.Clone(s.unlinks[i.key]), s.firstUp(i.key))
	if down := s.downs[i.key]; down != nil && down.work != nil {
		entries = append(entries, down)
	}
	return entries
}
