package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
)

// convergeFlags are shared by plan and install.
type convergeFlags struct {
	replace []string
	rolling uint
}

func (a *app) addConvergeFlags(cmd *cobra.Command, f *convergeFlags) {
	cmd.Flags().StringArrayVar(&f.replace, "replace", nil, "make a `NODE` or instance anew (repeatable)")
	_ = cmd.RegisterFlagCompletionFunc("replace", a.completeNodes) // the flag was just made
	addRollingFlag(cmd, &f.rolling)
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
			plan, err := s.planInstall(ctx, args[0], planning, converge)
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
	cmd.Flags().BoolVar(&detailed, "detailed-exitcode", false, "exit with 2 if there are changes")
	return cmd
}

func (a *app) installCommand() *cobra.Command {
	var (
		converge convergeFlags
		rollback bool
	)
	cmd := &cobra.Command{
		Use:   "install BLUEPRINT",
		Short: "Create, resume or update the deployment, as the blueprint says",
		Example: `  provision install blueprint.yaml --sandbox
  provision install blueprint.yaml -i project=my-project --secrets secrets.yaml
  provision install blueprint.yaml --replace web --rolling 1`,
		Args:              arguments(1, 1),
		ValidArgsFunction: completeBlueprints,
		RunE: a.inSession(func(ctx context.Context, s *session, args []string) error {
			plan, err := s.planInstall(ctx, args[0], changing, converge)
			if err != nil {
				return err
			}
			s.printDiagnostics(plan.Warnings)
			return s.carryOut(ctx, plan, ending{outputs: true, rollback: rollback})
		}),
	}
	a.addConvergeFlags(cmd, &converge)
	cmd.Flags().BoolVar(&rollback, "rollback", false, "if the run fails, remove what it made")
	return cmd
}

// planInstall loads a blueprint and plans for it. The plan's warnings include
// the loader's.
func (s *session) planInstall(ctx context.Context, path string, need access, f convergeFlags) (*engine.Plan, error) {
	warmEarly(ctx, s.plugins, path)
	l, err := s.load(ctx, path, false)
	if err != nil {
		return nil, err
	}
	if l.diagnostics.HasErrors() {
		_, found, err := s.check(ctx, l, false)
		if err != nil {
			return nil, err
		}
		return nil, found
	}
	warm(ctx, s.plugins, l.model)
	if err := s.open(ctx, need); err != nil {
		return nil, err
	}
	if need == changing {
		s.engine.UseCredentials(l.inputs)
		if err := s.settle(ctx); err != nil {
			return nil, err
		}
	} else if count := s.engine.Unsettled(); count > 0 {
		s.note("An interrupted run left %s in flight, which install will finish first.", plural(count, "change"))
	}
	planning, cancel := s.untilStopped(ctx)
	defer cancel()
	plan, err := s.engine.PlanInstall(planning, l.model, l.inputs, engine.Options{Replace: f.replace, Rolling: int(f.rolling)})
	if found, is := errors.AsType[blueprint.Diagnostics](err); is {
		return nil, slices.Concat(l.diagnostics, found).Sorted()
	}
	if err != nil {
		return nil, err
	}
	plan.Warnings = slices.Concat(l.diagnostics, plan.Warnings).Sorted()
	return plan, nil
}

func (a *app) uninstallCommand() *cobra.Command {
	var ignoreFailure bool
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove all that the deployment made",
		Example: `  provision uninstall --sandbox
  provision uninstall -d staging --yes`,
		Args: arguments(0, 0),
		RunE: a.inSession(func(ctx context.Context, s *session, _ []string) error { return s.uninstall(ctx, ignoreFailure) }),
	}
	cmd.Flags().BoolVar(&ignoreFailure, "ignore-failure", false, "go on past operations that fail")
	return cmd
}

func (s *session) uninstall(ctx context.Context, ignoreFailure bool) error {
	if err := s.openStored(ctx, changing); err != nil {
		return err
	}
	if len(s.engine.Records()) == 0 {
		s.note("Nothing to do: %s.", s.absence())
	}
	if err := s.settle(ctx); err != nil && (!ignoreFailure || !errors.Is(err, exitFailure)) {
		return err
	}
	plan, err := s.engine.PlanUninstall(ctx, ignoreFailure)
	if err != nil {
		return err
	}
	return s.carryOut(ctx, plan, ending{})
}
