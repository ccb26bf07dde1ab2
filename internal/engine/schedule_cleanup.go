package engine

import (
	"context"

	"github.com/gcp-provision/gcp-provision/internal/engine/taskgraph"
)

// A run's cleanup is the deletions that no install waits for, as of an object whose successor was
// created first. A component's must wait until its users, in the parent, have moved on.

// cleanUpAfterUsers gives each component's cleanup the place that a deletion of the component would have.
func (s *scheduler) cleanUpAfterUsers() {
	cleanups := map[string]*taskgraph.Task{}
	for _, i := range s.recorded.instances {
		if s.installs[i.key] == nil || s.engine.config.Cleanup == nil {
			continue
		}
		if work := s.engine.config.Cleanup(i.key); work != nil {
			cleanups[i.key] = s.addStep(s.step(i, "clean"), work)[0]
			s.graph.Order(s.installEnd(i.key), cleanups[i.key])
		}
	}
	var onward []taskgraph.Edge
	for _, i := range s.recorded.instances {
		if s.uninstalls[i.key].HasWork() {
			s.cleanup = append(s.cleanup, s.uninstalls[i.key])
		}
		if len(cleanups) == 0 {
			continue
		}
		if own := cleanups[i.key]; own != nil {
			s.cleanup, onward = append(s.cleanup, own), append(onward, taskgraph.Edge{From: own, To: s.uninstalls[i.key]})
		}
		for _, needed := range i.dependencies() {
			if theirs := cleanups[needed.key]; theirs != nil {
				if s.graph.Order(s.uninstalls[i.key], theirs); s.installs[i.key] != nil {
					s.graph.Order(s.installEnd(i.key), theirs)
				}
			}
		}
	}
	s.graph.Prefer(onward)
	for _, i := range s.desired.instances {
		s.installEnds = append(s.installEnds, s.installEnd(i.key))
	}
}

// HoldCleanup has the run call wait once all is installed, and clean up only if that returns nil.
// It reports whether the run has any cleanup.
func (p *Plan) HoldCleanup(wait func(context.Context) error) bool {
	r := p.run
	if len(r.cleanup) == 0 || len(r.installEnds) == 0 {
		return false
	}
	barrier := r.graph.Add(wait)
	for _, end := range r.installEnds {
		r.graph.Order(end, barrier)
	}
	edges := make([]taskgraph.Edge, len(r.cleanup))
	for n, task := range r.cleanup {
		edges[n] = taskgraph.Edge{From: barrier, To: task}
	}
	return len(r.graph.Prefer(edges)) < len(edges)
}
