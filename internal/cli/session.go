package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/project"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

// session is one command's use of a workspace.
type session struct {
	*app
	command   *cobra.Command
	workspace *workspace.Workspace
	// settings are the deployment's in the project file, with the flags laid over them.
	settings project.Settings
	denied   func(deployment string) []workspace.Harm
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
		s := &session{app: a, command: cmd, retry: cmd.Name()}
		if err := s.settle(cmd.Flags()); err != nil {
			return err
		}
		config := workspace.Config{
			State: a.flags.state, Sandbox: a.flags.sandbox, SandboxURL: a.flags.sandboxURL, RunScripts: a.flags.runScripts,
			Parallel: a.flags.parallel, NoFetch: cmd.Annotations[offlineAnnotation] != "", LockLabel: cmd.Name(),
			Secrets: a.readSecrets, Hidden: a.hidden, Log: a.view, Stop: a.stop, StandIns: a.flags.standIns,
			Home: a.project.Dir(), LockTimeout: a.flags.lockTimeout, Command: s.commandLine, Deny: s.denied, Blueprints: s.settings.Blueprints,
		}
		if a.view.Verbose {
			config.Trace = a.view.PluginOutput
		}
		s.workspace = workspace.New(config)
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

// source joins a blueprint file with the inputs of the project file and the command line.
func (s *session) source(path string) workspace.Source {
	given, problems := readGiven("-i", s.flags.inputs)
	filed, found := s.settings.Inputs()
	return workspace.Source{
		Path: path, Inputs: overlay(filed, given), InputProblems: append(found, problems...), StartPlugins: true,
		Deployment: s.flags.deployment, KeepInputs: s.settings.KeepInputs, Labels: s.settings.Labels,
	}
}

// sourceOf returns the blueprint of the arguments or the project. A component keeps its own, since the project's is its parent's.
func (s *session) sourceOf(ctx context.Context, args []string) (workspace.Source, error) {
	if name := s.flags.deployment; len(args) == 0 && name != defaultDeployment && !s.project.Lists(name) {
		if is, err := s.workspace.IsComponent(ctx, name); is || err != nil {
			given, problems := readGiven("-i", s.flags.inputs)
			return workspace.Source{Stored: true, Deployment: name, Inputs: given, InputProblems: problems, KeepInputs: true}, err
		}
	}
	path, err := s.blueprintOf(args)
	if err != nil {
		return workspace.Source{}, err
	}
	return s.source(path), nil
}

// openStored opens the deployment for a workflow that takes no blueprint.
func (s *session) openStored(ctx context.Context, mode workspace.Mode) (*workspace.Deployment, error) {
	given, found := readGiven("-i", s.flags.inputs)
	if found.HasErrors() {
		return nil, found
	}
	s.view.Diagnostics(found)
	d, err := s.open(ctx, mode)
	if err != nil {
		return nil, err
	}
	return d, d.OverrideInputs(given)
}

// runStored plans and applies a workflow that takes no blueprint.
func (s *session) runStored(ctx context.Context, workflow workspace.Workflow) error {
	d, err := s.openStored(ctx, workspace.ModeApply)
	if err != nil {
		return err
	}
	if workflow.Removes() && len(d.Records()) == 0 {
		s.view.Note("Nothing to do: %s.", s.notInstalled())
	}
	return s.run(ctx, d, workflow)
}

// run plans a workflow and applies it, and then those that follow it.
func (s *session) run(ctx context.Context, d *workspace.Deployment, workflow workspace.Workflow) error {
	s.flags.deployment = d.Name()
	plan, err := d.Plan(ctx, workflow, s)
	if err == nil {
		_, err = d.Apply(ctx, plan, s)
	}
	if err != nil {
		return s.explain(err, workflow)
	}
	sequels, err := workflow.Sequels(ctx, d)
	for _, next := range sequels {
		if err := s.run(ctx, next.Deployment, next.Workflow); err != nil {
			return err
		}
	}
	return err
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
