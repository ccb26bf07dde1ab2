package plugin

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
)

// Task implements an operation.
type Task func(ctx context.Context, call *Invocation, host Host) (Result, error)

// Simple is a [Plugin] for tasks that cannot inspect what they made. It
// remembers the inputs of each install operation, and plans to run it again
// when they change. It uses the memo keys that start with "applied:".
type Simple struct {
	Description Description
	// Tasks are keyed by [Operation.Task].
	Tasks map[string]Task
	// Fingerprint, if set, returns further values whose change runs an
	// operation again, such as the digest of a file that it reads.
	Fingerprint func(subject *Subject, operation Operation) Values
	// Review, if set, may add to a proposal, above all its diagnostics. Offline
	// is true for Validate, and false when the operations are about to run.
	Review func(ctx context.Context, subject *Subject, proposal *Proposal, offline bool)
	// Inherit, if set, returns what the tasks would have recorded, had they run in Cloudify's place.
	Inherit func(subject *Subject) Changes
}

// applied is the memo of one operation's last successful run.
type applied struct {
	Inputs Values `json:"inputs,omitempty"`
	// Wrote and WroteTarget are the attributes that it set.
	Wrote       []string `json:"wrote,omitempty"`
	WroteTarget []string `json:"wrote_target,omitempty"`
}

func appliedKey(operation Operation) string { return "applied:" + operation.Key() }

func lastApplied(subject *Subject, operation Operation) (last applied, found bool) {
	memo := subject.OwnMemo()[appliedKey(operation)]
	if text, err := json.Marshal(memo); memo == nil || err != nil || json.Unmarshal(text, &last) != nil {
		return last, false
	}
	if memo, isObject := memo.(Values); isObject { // decoding has rounded large integers
		last.Inputs, _ = memo["inputs"].(Values)
	}
	return last, true
}

// Describe implements [Plugin].
func (s *Simple) Describe(context.Context) (Description, error) { return s.Description, nil }

// Validate implements [Plugin].
func (s *Simple) Validate(ctx context.Context, subject *Subject) (Proposal, error) {
	return s.propose(ctx, subject, GoalConverge, true), nil
}

// Plan implements [Plugin].
func (s *Simple) Plan(context.Context) (Planner, error) { return simplePlanner{s}, nil }

type simplePlanner struct{ *Simple }

func (simplePlanner) Close() error { return nil }

func (p simplePlanner) Propose(ctx context.Context, subject *Subject, goal Goal) (Proposal, error) {
	return p.propose(ctx, subject, goal, false), nil
}

func (s *Simple) propose(ctx context.Context, subject *Subject, goal Goal, offline bool) Proposal {
	if goal == GoalDelete {
		return Proposal{Action: ActionDelete}
	}
	proposal := Proposal{Attributes: Values{}, TargetAttributes: Values{}}
	for _, operation := range subject.OwnOperations() {
		if s.Tasks[operation.Task] == nil {
			proposal.Diagnostics = append(proposal.Diagnostics, Diagnostic{Level: LevelError, Message: s.lacks(operation).Error()})
		} else if operation.Phase == PhaseInstall {
			s.proposeOperation(&proposal, subject, operation)
		}
	}
	if goal == GoalReplace {
		proposal.Action, proposal.Open = ActionReplace, true
	}
	if s.Review != nil {
		s.Review(ctx, subject, &proposal, offline)
	}
	return proposal
}

func (s *Simple) proposeOperation(proposal *Proposal, subject *Subject, operation Operation) {
	last, found := lastApplied(subject, operation)
	if !found {
		proposal.Action, proposal.Open = ActionCreate, true
		return
	}
	now := s.watched(subject, operation)
	names := slices.Concat(slices.Collect(maps.Keys(now)), slices.Collect(maps.Keys(last.Inputs)))
	slices.Sort(names)
	changed := false
	for _, name := range slices.Compact(names) {
		if !Known(now[name]) || !jsontree.Equal(last.Inputs[name], now[name]) {
			changed = true
			path := operation.Name[strings.LastIndex(operation.Name, ".")+1:] + "." + name
			proposal.Fields = append(proposal.Fields, FieldChange{Path: path, Old: last.Inputs[name], New: now[name]})
		}
	}
	if !changed {
		return
	}
	proposal.Action = max(proposal.Action, ActionUpdate)
	proposal.Operations = append(proposal.Operations, operation.Key())
	for _, name := range last.Wrote {
		proposal.Attributes[name] = Unknown{}
	}
	for _, name := range last.WroteTarget {
		proposal.TargetAttributes[name] = Unknown{}
	}
}

// watched returns the values whose change runs the operation again.
func (s *Simple) watched(subject *Subject, operation Operation) Values {
	values := Values{}
	maps.Copy(values, operation.Inputs)
	if s.Fingerprint != nil {
		maps.Copy(values, s.Fingerprint(subject, operation))
	}
	return values
}

// Invoke implements [Plugin].
func (s *Simple) Invoke(ctx context.Context, call *Invocation, host Host) (Result, error) {
	task := s.Tasks[call.Operation.Task]
	if task == nil {
		return Result{}, s.lacks(call.Operation)
	}
	if call.Operation.Phase != PhaseInstall || call.Planned == nil {
		return task(ctx, call, host)
	}
	inputs := s.watched(&call.Subject, call.Operation)
	result, err := task(ctx, call, host)
	if err != nil {
		return result, err
	}
	if result.Memo == nil {
		result.Memo = Values{}
	}
	result.Memo[appliedKey(call.Operation)] = applied{
		Inputs:      inputs,
		Wrote:       slices.Sorted(maps.Keys(result.Attributes)),
		WroteTarget: slices.Sorted(maps.Keys(result.TargetAttributes)),
	}
	return result, nil
}

// TakeOver implements [Adopter]. What Cloudify has run counts as run with the present inputs.
func (s *Simple) TakeOver(_ context.Context, asked *Takeover) (taken Taken, _ error) {
	if !asked.Recorded || len(asked.Done) == 0 {
		return taken, nil
	}
	if s.Inherit != nil {
		taken.Changes = s.Inherit(&asked.Subject)
	}
	if taken.Memo == nil {
		taken.Memo = Values{}
	}
	for _, operation := range asked.OwnOperations() {
		if slices.Contains(asked.Done, operation.Key()) {
			taken.Memo[appliedKey(operation)] = applied{Inputs: s.watched(&asked.Subject, operation)}
		}
	}
	return taken, nil
}

func (s *Simple) lacks(operation Operation) error {
	return fmt.Errorf("%s has no task %q for %s; it has %s", s.Description.Name, operation.Task, operation.Name,
		strings.Join(slices.Sorted(maps.Keys(s.Tasks)), ", "))
}
