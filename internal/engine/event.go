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
}

// Step names a piece of a run.
type Step struct {
	Node     string
	Instance string
	// Verb is create, update, delete, unlink, check, settle or run.
	Verb string
	// Target is the other end, for a step about one relationship.
	Target string
}

// Outcome is how a step ended.
type Outcome struct {
	Step
	Elapsed time.Duration
	Err     error
}

// Report is the account of a run.
type Report struct {
	Done, Failed []Outcome
	// Interrupted were under way when the run was stopped.
	Interrupted []Outcome
	NotStarted  []Outcome
	// Skipped are the operations that a rehearsal left out.
	Skipped []Event
	// Ignored are the failures that the run was told to go past.
	Ignored []Outcome
	// Longest is the chain of steps that decided how long the run took.
	Longest []Outcome
	Elapsed time.Duration
}

// Succeeded reports whether every step was done.
func (r *Report) Succeeded() bool {
	return len(r.Failed)+len(r.Interrupted)+len(r.NotStarted) == 0
}

func (e *Engine) emit(event Event) {
	if e.config.Observe != nil {
		event.Time = time.Now()
		e.config.Observe(event)
	}
}
