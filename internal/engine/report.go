package engine

import (
	"context"
	"slices"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/engine/taskgraph"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Outcome is how a step ended.
type Outcome struct {
	Step
	Elapsed time.Duration
	Err     error
}

// Report is the account of a run.
type Report struct {
	// Changes says how each of the plan's changes ended. The other lists hold steps.
	Changes      []ChangeOutcome
	Done, Failed []Outcome
	// Interrupted were under way when the run was stopped.
	Interrupted []Outcome
	NotStarted  []Outcome
	// Skipped are the operations that a rehearsal left out.
	Skipped []Event
	// Ignored are the failures that the run was told to go past.
	Ignored []Outcome
	// Deferred are the deletions that wait for a later run.
	Deferred []Outcome
	// Longest is the chain of steps that decided how long the run took.
	Longest []Outcome
	Elapsed time.Duration
}

// Status is how a change ended.
type Status string

// The statuses. A change is left if a failure was ignored or a deletion deferred, and its object stays on record.
const (
	StatusDone        Status = "done"
	StatusFailed      Status = "failed"
	StatusLeft        Status = "left"
	StatusInterrupted Status = "interrupted"
	StatusNotStarted  Status = "not started"
)

// ChangeOutcome is how a change of the plan ended.
type ChangeOutcome struct {
	// Deployment is set for a change in a child.
	Deployment     string
	Instance, Verb string
	Status         Status
}

// outcomes joins the outcomes of each change's steps.
func (p *Plan) outcomes(report *Report) []ChangeOutcome {
	seen := make([]map[Status]bool, len(p.Changes)+1)
	for status, steps := range map[Status][]Outcome{
		StatusDone: report.Done, StatusFailed: report.Failed, StatusLeft: slices.Concat(report.Ignored, report.Deferred),
		StatusInterrupted: report.Interrupted, StatusNotStarted: report.NotStarted,
	} {
		for _, step := range steps {
			if seen[step.change] == nil {
				seen[step.change] = map[Status]bool{}
			}
			seen[step.change][status] = true
		}
	}
	outcomes := make([]ChangeOutcome, len(p.Changes))
	for n, change := range p.Changes {
		status := StatusDone
		switch has := seen[n+1]; {
		case has[StatusFailed]:
			status = StatusFailed
		case has[StatusInterrupted], has[StatusNotStarted] && has[StatusDone]:
			status = StatusInterrupted
		case has[StatusNotStarted]:
			status = StatusNotStarted
		case has[StatusLeft] && change.Action == plugin.ActionDelete && p.run.engine.ledger.instance(change.Instance) != nil:
			status = StatusLeft
		}
		outcomes[n] = ChangeOutcome{Instance: change.Instance, Verb: change.Verb(), Status: status}
	}
	return outcomes
}

// Succeeded reports whether every step was done.
func (r *Report) Succeeded() bool {
	return len(r.Failed)+len(r.Interrupted)+len(r.NotStarted) == 0
}

func (r *run) summarise(ctx context.Context) {
	report := &r.report
	outcomes := map[*taskgraph.Task]Outcome{}
	var last *taskgraph.Task
	for _, step := range r.steps {
		first := step.tasks[0]
		if first.Began.IsZero() {
			report.NotStarted = append(report.NotStarted, Outcome{Step: step.Step})
			continue
		}
		// The chain ends at its last task that ran.
		final := first
		for _, t := range step.tasks {
			if !t.Began.IsZero() {
				final = t
			}
		}
		outcome := Outcome{step.Step, final.Ended.Sub(first.Began), final.Err}
		switch {
		case final.Err == nil && final == step.tasks[len(step.tasks)-1]:
			report.Done = append(report.Done, outcome)
		case final.Err == nil || interrupted(ctx, final.Err):
			report.Interrupted = append(report.Interrupted, Outcome{Step: step.Step})
		default:
			report.Failed = append(report.Failed, outcome)
		}
		for _, t := range step.tasks {
			outcomes[t] = Outcome{}
		}
		if outcomes[first] = outcome; last == nil || final.Ended.After(last.Ended) {
			last = final
		}
	}
	for _, t := range r.graph.Tasks() {
		if _, reported := outcomes[t]; !reported && t.Err != nil && !interrupted(ctx, t.Err) {
			report.Failed = append(report.Failed, Outcome{Err: t.Err})
		}
	}
	for t := last; t != nil; t = t.Last {
		if outcome := outcomes[t]; outcome.Step != (Step{}) {
			report.Longest = append(report.Longest, outcome)
		}
	}
	slices.Reverse(report.Longest)
}

// ignore notes a failure that the run goes past.
func (r *run) ignore(step Step, err error) {
	r.engine.emit(Event{Kind: Logged, Step: step, Level: plugin.LevelWarning, Message: "going on after: " + err.Error()})
	r.mu.Lock()
	defer r.mu.Unlock()
	r.report.Ignored = append(r.report.Ignored, Outcome{Step: step, Err: err})
}

func (r *run) skip(c call, reason string) {
	event := Event{Kind: Skipped, Step: c.step, Operation: c.label(), Level: plugin.LevelInfo, Message: reason}
	r.engine.emit(event)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.report.Skipped = append(r.report.Skipped, event)
}
