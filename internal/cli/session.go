package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

// session is one command's use of a workspace.
type session struct {
	*app
	workspace *workspace.Workspace
	// retry is what messages tell the user to run again.
	retry string
	// ran says that a plan has already been applied.
	ran bool
}

// offlineAnnotation marks a command that downloads and builds no plugin.
const offlineAnnotation = "offline"

// inSession turns a function that needs a session into a command's body.
func (a *app) inSession(body func(ctx context.Context, s *session, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		config := workspace.Config{
			State: a.flags.state, Sandbox: a.flags.sandbox, SandboxURL: a.flags.sandboxURL, RunScripts: a.flags.runScripts,
			Parallel: a.flags.parallel, NoFetch: cmd.Annotations[offlineAnnotation] != "", LockLabel: cmd.Name(),
			Secrets: a.readSecrets, Hidden: a.hidden, Log: a.view, Stop: a.stop, StandIns: a.flags.standIns,
		}
		if a.view.Verbose {
			config.Trace = a.view.PluginOutput
		}
		s := &session{app: a, workspace: workspace.New(config), retry: cmd.Name()}
		err := body(cmd.Context(), s, args)
		s.listStandIns(cmd.Context())
		if failure := s.workspace.Close(); failure != nil && !errors.Is(err, failure) {
			if err == nil {
				return failure
			}
			a.view.Error(failure)
		}
		if errors.Is(err, engine.ErrNotInstalled) {
			return errors.New(s.notInstalled())
		}
		return err
	}
}

func (s *session) open(ctx context.Context, mode workspace.Mode) (*workspace.Deployment, error) {
	return s.workspace.Open(ctx, s.flags.deployment, mode)
}

// source joins a blueprint file with the inputs of the command line.
func (s *session) source(path string) workspace.Source {
	given, problems := readGiven("-i", s.flags.inputs)
	return workspace.Source{Path: path, Inputs: given, InputProblems: problems, StartPlugins: true}
}

// runStored plans and applies a workflow that takes no blueprint.
func (s *session) runStored(ctx context.Context, workflow workspace.Workflow) error {
	given, found := readGiven("-i", s.flags.inputs)
	if found.HasErrors() {
		return found
	}
	s.view.Diagnostics(found)
	d, err := s.open(ctx, workspace.ModeApply)
	if err != nil {
		return err
	}
	if err := d.OverrideInputs(given); err != nil {
		return err
	}
	if workflow.Removes() && len(d.Records()) == 0 {
		s.view.Note("Nothing to do: %s.", s.notInstalled())
	}
	return s.run(ctx, d, workflow)
}

// run plans a workflow and applies it.
func (s *session) run(ctx context.Context, d *workspace.Deployment, workflow workspace.Workflow) error {
	plan, err := d.Plan(ctx, workflow, s)
	if err == nil {
		_, err = d.Apply(ctx, plan, s)
	}
	return s.explain(err, workflow)
}

// explain turns the error of a workflow into the command's.
func (s *session) explain(err error, workflow workspace.Workflow) error {
	_, interrupted := errors.AsType[workspace.InterruptedError](err)
	switch {
	case interrupted && workflow.Removes():
		return fmt.Errorf("%w; all that was in flight is recorded, so run %s again to go on", err, s.retry)
	case interrupted:
		return fmt.Errorf("%w; all that was in flight is recorded, so run %s again to go on, or uninstall to remove it all", err, s.retry)
	case errors.Is(err, workspace.ErrIncomplete):
		return exitFailure
	}
	return err
}

// notInstalled says that the deployment does not exist, and what may have been meant.
func (s *session) notInstalled() string {
	message := fmt.Sprintf("deployment %q has nothing installed", s.flags.deployment)
	if others := s.workspace.LocalNames(s.flags.rehearsal()); len(others) > 0 {
		return fmt.Sprintf("%s; choose one with -d: %s", message, strings.Join(others, ", "))
	}
	if len(s.workspace.LocalNames(true)) > 0 {
		return message + "; for a rehearsal, add --sandbox"
	}
	return message
}
