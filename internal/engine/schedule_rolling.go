package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine/taskgraph"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// oneBatchAtATime takes the instances of each node that must stop a few at a time: a batch
// begins once the one before it is healthy.
func (s *scheduler) oneBatchAtATime() {
	size := s.rolling
	if size <= 0 {
		return
	}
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
			"its instances cannot be taken %d at a time, because something that they all depend on is replaced; leave out --rolling", size))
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
				s.graph.Order(s.installEnd(member.key), check)
				for _, entry := range s.entries(member) {
					edges = append(edges, taskgraph.Edge{From: begin, To: entry})
				}
			}
		}
		previous = healthy
	}
	return edges
}

// setUnchecked returns the work of recording whether a health check is
// outstanding, so that a run which is repeated goes on waiting for them.
func (s *scheduler) setUnchecked(unchecked bool, instances ...*instance) func(context.Context) error {
	return func(ctx context.Context) error {
		return s.engine.ledger.edit(func(tx *stateTx) {
			for _, i := range instances {
				tx.instance(i.key).Unchecked = unchecked
			}
		})(ctx)
	}
}

// batches divides the instances of a node that the run stops or replaces. Those
// that an earlier run left unchecked come first, then those that are down already.
func (s *scheduler) batches(node *blueprint.Node, size int) [][]*instance {
	var unchecked, down, up []*instance
	for _, i := range s.desired.byNode[node.Name] {
		switch plan, record := s.plans[i.key], s.engine.ledger.instance(i.key); {
		case plan.examined && record != nil && record.Unchecked:
			unchecked = append(unchecked, i)
		case plan.gone:
			down = append(down, i)
		case plan.action == plugin.ActionReplace && !plan.createFirst, plan.change(i, nil).Disruptive:
			up = append(up, i)
		case plan.action == plugin.ActionUpdate && slices.Contains(plan.again, opStart):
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
	entries := append(slices.Clone(s.unlinks[i.key]), s.installStart(i.key))
	if uninstall := s.uninstalls[i.key]; uninstall != nil && uninstall.HasWork() {
		entries = append(entries, uninstall)
	}
	return entries
}

// healthDeadline is how long a rolling change waits for one instance.
const healthDeadline = 15 * time.Minute

// awaitHealth polls an instance's check_status operation until it passes.
func (r *run) awaitHealth(ctx context.Context, step Step, i *instance) error {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = 200*time.Millisecond, 10*time.Second
	deadline := time.Now().Add(healthDeadline)
	for _, b := range i.subject().bind(opCheckStatus) {
		c := call{binding: b, step: step, once: true}
		for {
			err := r.invoke(ctx, c)
			notYet, may := errors.AsType[*plugin.RetryableError](err)
			if !may {
				return err
			}
			if time.Now().After(deadline) {
				return fmt.Errorf("not healthy after %s, so the remaining instances were left alone: %w", healthDeadline, err)
			}
			r.emit(c, Event{Kind: Waiting, Level: plugin.LevelInfo, Message: notYet.Error()})
			if err := r.pause(ctx, pauses.NextBackOff()); err != nil {
				return err
			}
		}
	}
	return nil
}
