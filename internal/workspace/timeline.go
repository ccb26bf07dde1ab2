package workspace

import (
	"slices"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Timeline is the order in which the steps of some runs ended, and what was down meanwhile.
type Timeline struct {
	// Steps hold the event that ended each step.
	Steps   []engine.Event
	Outages []Outage

	mu sync.Mutex
}

// Outage is a time in which an instance's resource did not serve.
type Outage struct {
	// Deployment is set for one in a child.
	Deployment, Node, Instance, Resource string
	// Replaced says that the resource was gone, and not only stopped or disrupted.
	Replaced bool
	// From and Until are steps, counted from 1. Until is 0 if it never came back.
	From, Until int
}

// Watch returns an observer of a run of the plan.
func (t *Timeline) Watch(plan *engine.Plan) func(engine.Event) {
	changes := map[[2]string]engine.Change{}
	for _, change := range plan.Changes {
		changes[[2]string{change.Deployment, change.Instance}] = change
	}
	return func(event engine.Event) {
		if event.Kind == engine.Finished || event.Kind == engine.Failed {
			t.add(event, changes[[2]string{event.Deployment, event.Instance}])
		}
	}
}

func (t *Timeline) add(event engine.Event, change engine.Change) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.Steps = append(t.Steps, event)
	step, done := len(t.Steps), event.Kind == engine.Finished
	replaced := change.Action == plugin.ActionReplace && !change.CreateFirst && !change.Keeps && !change.External
	disrupted := change.Action == plugin.ActionUpdate && change.Disruptive
	open := slices.IndexFunc(t.Outages, func(o Outage) bool {
		return o.Deployment == event.Deployment && o.Instance == event.Instance && o.Until == 0
	})
	// A failed delete leaves the resource, but a failed update may leave it stopped.
	if open < 0 && (replaced && done && event.Verb == "delete" || disrupted) {
		open = len(t.Outages)
		t.Outages = append(t.Outages, Outage{Deployment: change.Deployment, Node: change.Node, Instance: change.Instance, Resource: change.Resource, Replaced: replaced, From: step})
	}
	if open >= 0 && done && (event.Verb == "create" || event.EndsChange && event.Verb != "delete") {
		t.Outages[open].Until = step
	}
}
