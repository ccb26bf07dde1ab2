package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

// convergeFlags are shared by plan and install.
type convergeFlags struct {
	replace []string
	rolling uint
	strict  bool
}

func (a *app) addConvergeFlags(cmd *cobra.Command, f *convergeFlags) {
	cmd.Flags().StringArrayVar(&f.replace, "replace", nil, "recreate a `NODE` or instance (repeatable)")
	_ = cmd.RegisterFlagCompletionFunc("replace", a.completeNodes) // the flag was just made
	addRollingFlag(cmd, &f.rolling)
	a.addStandInsFlag(cmd)
}

func (a *app) planCommand() *cobra.Command {
	var (
		converge convergeFlags
		detailed bool
	)
	cmd := &cobra.Command{
		Use:   "plan BLUEPRINT",
		Short: "Show what install would do, drift included",
		Example: `  provision plan blueprint.yaml -i inputs.yaml
  provision plan blueprint.yaml --detailed-exitcode --json`,
		Args:              arguments(1, 1),
		ValidArgsFunction: completeBlueprints,
		RunE: a.inSession(func(ctx context.Context, s *session, args []string) error {
			var plan *workspace.Plan
			d, install, err := s.openToInstall(ctx, blueprintFile(args[0]), workspace.ModePlan, converge)
			if err == nil {
				plan, err = d.Plan(ctx, install, nil)
			}
			if err := s.printPlanResult(plan, err); err != nil {
				return err
			}
			if detailed && len(plan.Changes) > 0 {
				return exitChanges
			}
			return nil
		}),
	}
	a.addConvergeFlags(cmd, &converge)
	cmd.Flags().BoolVar(&converge.strict, "strict", false, "also list what others have added, as drift")
	cmd.Flags().BoolVar(&detailed, "detailed-exitcode", false, "exit with 2 if there are changes")
	return cmd
}

// openToInstall loads a blueprint, and opens the deployment if that has no errors.
func (s *session) openToInstall(
	ctx context.Context, path string, mode workspace.Mode, f convergeFlags,
) (d *workspace.Deployment, install workspace.Workflow, err error) {
	b, err := s.workspace.Load(ctx, s.source(path))
	if err != nil {
		return nil, install, err
	}
	if b.Diagnostics.HasErrors() {
		_, found, err := s.workspace.Validate(ctx, s.flags.deployment, b)
		if err == nil {
			err = found
		}
		return nil, install, err
	}
	d, err = s.open(ctx, mode)
	return d, workspace.Install(b, engine.Options{Replace: f.replace, Rolling: int(f.rolling), Strict: f.strict}), err
}

func (s *session) printPlanResult(plan *workspace.Plan, err error) error {
	if invalid, is := errors.AsType[blueprint.Diagnostics](err); is && s.view.JSON {
		plan = &workspace.Plan{Plan: &engine.Plan{Refusals: invalid}}
	} else if err != nil {
		return err
	}
	if err := s.view.PlanResult(s.target(), plan.Plan); err != nil {
		return err
	}
	if plan.Warnings.HasErrors() || plan.Refusals.HasErrors() {
		return exitFailure
	}
	return nil
}
