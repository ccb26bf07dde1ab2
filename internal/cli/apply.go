package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/gcp-provision/gcp-provision/internal/cli/view"
	"github.com/gcp-provision/gcp-provision/internal/engine"
)

// ending says what follows a run.
type ending struct {
	// outputs shows the deployment's outputs after a success.
	outputs bool
	// rollback removes what the run made after a failure.
	rollback bool
}

// changeStored opens a deployment, settles it, and carries out a plan for it.
func (s *session) changeStored(ctx context.Context, end ending, makePlan func(context.Context) (*engine.Plan, error)) error {
	if err := s.openStored(ctx, changing); err != nil {
		return err
	}
	if err := s.settle(ctx, false); err != nil {
		return err
	}
	plan, err := makePlan(ctx)
	if err != nil {
		return err
	}
	return s.carryOut(ctx, plan, end)
}

// recoverRun finds out, by reading, what became of the changes that an interrupted
// run had in flight. It returns the plan for those that reading cannot settle, if any.
func (s *session) recoverRun(ctx context.Context, removing bool) (*engine.Plan, error) {
	count := s.engine.Unsettled()
	if count == 0 {
		return nil, nil
	}
	// Sealed values cannot be compared, which suits only what is about to go.
	if s.engine.Sealed() && !removing {
		return nil, engine.ErrSealed
	}
	s.view.Note("Checking %s that an interrupted run left in flight.", view.Plural(count, "change"))
	ctx, cancel := s.untilStopped(ctx)
	defer cancel()
	return s.engine.Recover(ctx)
}

// settle is recoverRun for a command that changes things, and so can finish the rest.
func (s *session) settle(ctx context.Context, removing bool) error {
	plan, err := s.recoverRun(ctx, removing)
	if err != nil || plan == nil || len(plan.Changes) == 0 {
		return err
	}
	if err := s.agree(plan); err != nil {
		return declined{err}
	}
	if report, err := s.apply(ctx, plan); err != nil || !report.Succeeded() {
		return s.printEnd(report, err, engine.Outputs{})
	}
	s.changed = true
	return nil
}

// declined is a plan that the user did not agree to.
type declined struct{ error }

func (d declined) Unwrap() error { return d.error }

// carryOut shows a plan, asks, applies it and reports.
func (s *session) carryOut(ctx context.Context, plan *engine.Plan, end ending) error {
	if end.rollback && len(plan.Changes) > 0 {
		plan.Notes = append(plan.Notes, "If the run fails, what it has created is deleted again.")
	}
	if err := s.agree(plan); err != nil {
		return err
	}
	report, err := s.apply(ctx, plan)
	var outputs engine.Outputs
	if err == nil && report.Succeeded() && end.outputs {
		outputs, err = s.engine.Outputs()
	}
	rollsBack := end.rollback && err == nil && !report.Succeeded()
	err = s.printEnd(report, err, outputs)
	if rollsBack {
		if failure := s.rollBack(ctx, plan); failure != nil {
			return failure
		}
	}
	return err
}

// agree shows a plan, and fails unless it may go ahead.
func (s *session) agree(plan *engine.Plan) error {
	asks := len(plan.Changes) > 0 && !s.flags.yes && !s.flags.rehearsal()
	switch s.showPlan(plan, asks); {
	case len(plan.Refusals) > 0:
		return plan.Refusals
	case asks:
		return s.confirm()
	}
	return nil
}

func (s *session) rollBack(ctx context.Context, failed *engine.Plan) error {
	s.view.Note("Rolling back what this run made.")
	if err := s.settle(ctx, true); err != nil {
		return err
	}
	plan, err := s.engine.PlanRollback(ctx, failed)
	if err != nil {
		return err
	}
	s.showPlan(plan, false) // it was agreed to along with the run
	report, err := s.apply(ctx, plan)
	if err != nil || !report.Succeeded() {
		return s.printEnd(report, err, engine.Outputs{})
	}
	s.view.Note("Rolled back.")
	return nil
}

func (s *session) apply(ctx context.Context, plan *engine.Plan) (*engine.Report, error) {
	observe, done := s.view.Watch(plan)
	s.observe = observe
	defer func() { done(); s.observe = s.view.Event }()
	ended := make(chan struct{})
	defer close(ended)
	go func() {
		select {
		case <-s.stop:
			s.view.Stopping()
		case <-ended:
		}
	}()
	return s.engine.Apply(ctx, plan)
}

func interactive() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

func (s *session) confirm() error {
	if !interactive() {
		return errors.New("nothing was changed, as there is no terminal to ask on; add --yes to go ahead, or --sandbox to rehearse")
	}
	s.view.Log.Raw("Go ahead? [y/N] ")
	answered := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no answer is a no
		answered <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answered:
		if answer == "y" || answer == "yes" {
			return nil
		}
	case <-s.stop:
		s.view.Log.Raw("\n")
	}
	if s.changed {
		return errors.New("cancelled; nothing more was changed")
	}
	return errors.New("cancelled; nothing was changed")
}

func (a *app) target() view.Target {
	return view.Target{Deployment: a.flags.deployment, Rehearsal: a.flags.rehearsal()}
}

func (s *session) showPlan(plan *engine.Plan, asks bool) {
	s.view.Plan(s.target(), plan, asks, interactive())
}

// printEnd reports a run, and returns the command's error.
func (s *session) printEnd(report *engine.Report, err error, outputs engine.Outputs) error {
	if report == nil {
		return err
	}
	retry := s.command
	if retry == "run" {
		retry = "the workflow"
	}
	if failure := s.view.Report(report, err == nil, outputs, retry); failure != nil {
		return errors.Join(err, failure)
	}
	switch {
	case errors.Is(err, engine.ErrInterrupted) && s.command == "uninstall":
		return fmt.Errorf("%w; all that was in flight is on record, so run uninstall again to go on", err)
	case errors.Is(err, engine.ErrInterrupted):
		return fmt.Errorf("%w; all that was in flight is on record, so run %s again to go on, or uninstall to remove it all", err, retry)
	case err == nil && !report.Succeeded():
		return exitFailure
	}
	return err
}
