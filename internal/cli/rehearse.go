package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/cli/view"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/twin"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

type rehearseFlags struct {
	installFlags
	destroy bool
	faults  []string
	seed    uint64
}

func (a *app) rehearseCommand() *cobra.Command {
	var f rehearseFlags
	cmd := &cobra.Command{
		Use:   "rehearse [BLUEPRINT]",
		Short: "Try an install on a temporary copy of the real deployment",
		Example: `  provision rehearse blueprint.yaml -d prod -i prod.yaml
  provision rehearse blueprint.yaml --fault stock-out --rollback
  provision rehearse --destroy`,
		Args:              arguments(0, 1),
		ValidArgsFunction: completeBlueprints,
		RunE:              a.installing(&f.installFlags, func(ctx context.Context, s *session, args []string) error { return s.rehearse(ctx, args, f) }),
	}
	a.addInstallFlags(cmd, &f.installFlags)
	cmd.Flags().BoolVar(&f.destroy, "destroy", false, "rehearse an uninstall, which needs no blueprint")
	cmd.Flags().StringArrayVar(&f.faults, "fault", nil, "inject a fault by its `SPEC` (repeatable)")
	cmd.Flags().Uint64Var(&f.seed, "seed", 0, "the seed `N` of random faults")
	for _, name := range []string{"replace", "rolling", "rollback", "only", "revision", "plan"} {
		cmd.MarkFlagsMutuallyExclusive("destroy", name)
	}
	return cmd
}

func (s *session) rehearse(ctx context.Context, args []string, f rehearseFlags) error {
	var options sandbox.Options
	if err := readSandboxOptions(&options, f.faults, nil, nil); err != nil {
		return err
	}
	if s.flags.runScripts {
		s.view.Warn("with --run-scripts, scripts and other plugins run on this machine, and are given the real deployment's names and addresses")
	}
	copied, err := s.workspace.Twin(ctx, s.flags.deployment, twin.Options{Faults: options.Faults, Seed: f.seed})
	if err != nil {
		return err
	}
	inTwin := *s
	inTwin.workspace = copied.Workspace
	ui := &twinUI{session: &inTwin}
	err = ui.run(ctx, args, f)
	ui.result.Copied, ui.result.Gaps, ui.result.StandIns = copied.Cloud.Copied(), copied.Cloud.Gaps(), copied.Cloud.StandIns()
	if failure := copied.Close(); failure != nil && !errors.Is(err, failure) {
		err = errors.Join(err, failure)
	}
	switch {
	case errors.Is(err, engine.ErrInterrupted):
		return errors.New("interrupted; the copy is removed, and nothing real was changed")
	case err != nil && !errors.Is(err, workspace.ErrIncomplete):
		s.view.Error(err)
		if found, is := errors.AsType[blueprint.Diagnostics](err); is {
			ui.result.Refusals = found
		} else {
			ui.result.Err = err
		}
	}
	if ui.result.Succeeded = err == nil; s.view.Rehearsal(&ui.result) != nil || err != nil {
		return exitFailure
	}
	return nil
}

// twinUI asks nothing, and gathers the runs into one result.
type twinUI struct {
	*session
	result view.Rehearsal
}

func (u *twinUI) run(ctx context.Context, args []string, f rehearseFlags) error {
	d, workflow, err := u.openToRehearse(ctx, args, f)
	if err != nil {
		return err
	}
	plan, err := u.planRun(ctx, d, workflow, f.installFlags, u)
	if err != nil {
		return err
	}
	u.result.Plan = plan.Plan
	u.result.Report, err = d.Apply(ctx, plan, u)
	return err
}

func (u *twinUI) openToRehearse(ctx context.Context, args []string, f rehearseFlags) (*workspace.Deployment, workspace.Workflow, error) {
	if !f.destroy {
		return u.openForRun(ctx, args, f.installFlags)
	}
	d, err := u.openStored(ctx, workspace.ModeApply)
	if err == nil && len(d.Records()) == 0 {
		u.view.Note("Nothing to do: deployment %q has nothing installed.", u.flags.deployment)
	}
	return d, workspace.Uninstall(false), err
}

func (u *twinUI) Show(plan *engine.Plan, _ bool) {
	u.view.RehearsedPlan(view.Target{Deployment: u.flags.deployment, Rehearsal: true}, plan)
}

func (u *twinUI) Confirm() error { return nil }

// Watch shows progress only if asked to, since the result gives the order.
func (u *twinUI) Watch(plan *engine.Plan) (observe func(engine.Event), done func()) {
	record := u.result.Timeline.Watch(plan)
	return func(event engine.Event) {
		if record(event); u.view.Verbose || u.view.JSON || event.Kind == engine.Logged {
			u.view.Event(event)
		}
	}, func() {}
}

// Report keeps that of a recovery that failed, after which there is no other.
func (u *twinUI) Report(result workspace.Result) error {
	if u.result.Plan == nil {
		u.result.Report = result.Report
	}
	return nil
}
