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
			plan, err := s.planInstall(ctx, blueprintFile(args[0]), planning, converge)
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

// planInstall loads a blueprint and plans for it.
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
	return s.planLoaded(ctx, l, need, f)
}

// planLoaded plans for a blueprint that has no errors. The plan's warnings
// include the loader's.
func (s *session) planLoaded(ctx context.Context, l loaded, need access, f convergeFlags) (*engine.Plan, error) {
	warm(ctx, s.plugins, l.model)
	if err := s.open(ctx, need); err != nil {
		return nil, err
	}
	s.engine.UseCredentials(l.inputs)
	var first *engine.Plan
	var err error
	if need == changing {
		err = s.settle(ctx, false)
	} else {
		first, err = s.recoverRun(ctx, false)
	}
	if err != nil {
		return nil, err
	}
	planning, cancel := s.untilStopped(ctx)
	defer cancel()
	plan, err := s.engine.PlanInstall(planning, l.model, l.inputs, engine.Options{Replace: f.replace, Rolling: int(f.rolling)})
	if found, is := errors.AsType[blueprint.Diagnostics](err); is {
		return nil, slices.Concat(l.diagnostics, found, s.secrets.misspelt()).Sorted()
	}
	if err != nil {
		return nil, err
	}
	if first != nil {
		plan.Changes = append(first.Changes, plan.Changes...)
	}
	plan.Warnings = slices.Concat(l.diagnostics, plan.Warnings, s.secrets.misspelt()).Sorted()
	return plan, nil
}

func (s *session) printPlanResult(plan *engine.Plan, err error) error {
	if invalid, is := errors.AsType[blueprint.Diagnostics](err); is && s.view.JSON {
		plan = &engine.Plan{Refusals: invalid}
	} else if err != nil {
		return err
	}
	if err := s.view.PlanResult(s.target(), plan); err != nil {
		return err
	}
	if plan.Warnings.HasErrors() || plan.Refusals.HasErrors() {
		return exitFailure
	}
	return nil
}
