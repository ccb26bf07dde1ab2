package engine

import (
	"time"

	"github.com/gcp-provision/gcp-provision/plugin"
)

// EventKind says what an Event reports.
type EventKind string

// The kinds of event. Started, Finished and Failed concern a step: all that
// the run does to make or remove one instance.
const (
	Started   EventKind = "started"
	Operating EventKind = "operation"
	Waiting   EventKind = "progress"
	Logged    EventKind = "log"
	Retrying  EventKind = "retry"
	Skipped   EventKind = "skipped"
	Finished  EventKind = "finished"
	Failed    EventKind = "failed"
)

// Event is one thing that happened in a run. Its message may hold secrets.
type Event struct {
	Time time.Time
	Kind EventKind
	Step
	Operation string
	Level     plugin.Level
	Message   string
	// Elapsed is how long a finished or failed step took.
	Elapsed time.Duration
	// EndsChange says that the step's change has now been made, or has failed.
	EndsChange bool
}

// Step names a piece of a run.
type Step struct {
	// Deployment is set for a step in a child.
	Deployment string
	Node       string
	Instance   string
	// Verb is create, update, delete, unlink, check, settle, forget or run.
	Verb string
	// Target is the other end, for a step about one relationship, or the operation of a run.
	Target string
	// Change is the [Change.Verb] of the planned change that the step is part of.
	Change string
	// Word is what to call the step: Change for the step that makes it, and
	// otherwise as Verb, but for the release of what a replacement keeps.
	Word string

	// change numbers the plan's changes from 1.
	change int
}

func (e *Engine) emit(event Event) {
	if e.config.Observe != nil {
		event.Time = time.Now()
		e.config.Observe(event)
	}
}
