package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

type planFlags struct {
	convergeFlags
	detailed, destroy bool
	out, format       string
}

func (a *app) planCommand() *cobra.Command {
	var f planFlags
	cmd := &cobra.Command{
		Use:   "plan [BLUEPRINT]",
		Short: "Show what install would do, drift included",
		Example: `  provision plan blueprint.yaml -i inputs.yaml
  provision plan blueprint.yaml --detailed-exitcode --json
  provision plan -d prod --out prod.plan --format markdown`,
		Args:              arguments(0, 1),
		ValidArgsFunction: completeBlueprints,
		RunE:              a.inSession(func(ctx context.Context, s *session, args []string) error { return s.plan(ctx, args, f) }),
	}
	a.addConvergeFlags(cmd, &f.convergeFlags)
	set := cmd.Flags()
	set.BoolVar(&f.strict, "strict", false, "also list what others have added, as drift")
	set.BoolVar(&f.detailed, "detailed-exitcode", false, "exit with 2 if there are changes")
	set.BoolVar(&f.destroy, "destroy", false, "show what uninstall would do")
	set.StringVarP(&f.out, "out", "o", "", "save the plan to `FILE`, for install --plan")
	set.StringVar(&f.format, "format", "text", "the `FORMAT`: text or markdown")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{"text", "markdown"}, cobra.ShellCompDirectiveNoFileComp)) // the flag was just made
	return cmd
}

func (s *session) plan(ctx context.Context, args []string, f planFlags) error {
	switch set := s.command.Flags(); {
	case f.format != "text" && f.format != "markdown":
		return fmt.Errorf("--format takes text or markdown, not %q; for JSON use --json", f.format)
	case f.format == "markdown" && s.view.JSON:
		return errors.New("give either --json or --format markdown")
	case f.out != "" && f.strict:
		return errors.New("--strict lists what install leaves alone, so such a plan cannot be saved; leave out one of --strict and --out")
	case f.destroy:
		if err := refuseFlags(set, "--destroy", "replace", "only", "rolling", "revision", "strict"); err != nil {
			return err
		}
		return s.planStored(ctx, workspace.Uninstall(false), f)
	}
	var plan *workspace.Plan
	d, install, err := s.openToInstall(ctx, args, workspace.ModePlan, f.convergeFlags)
	if err == nil {
		plan, err = d.Plan(ctx, install, nil)
	}
	return s.deliverPlan(plan, err, f)
}

// planStored shows the plan of a workflow that takes no blueprint.
func (s *session) planStored(ctx context.Context, workflow workspace.Workflow, f planFlags) error {
	d, err := s.openStored(ctx, workspace.ModePlan)
	if err != nil {
		return err
	}
	plan, err := d.Plan(ctx, workflow, nil)
	return s.deliverPlan(plan, err, f)
}

// deliverPlan prints a plan or the mistakes that prevented one, and saves one that can be applied.
func (s *session) deliverPlan(plan *workspace.Plan, err error, f planFlags) error {
	markdown := f.format == "markdown"
	if invalid, is := errors.AsType[blueprint.Diagnostics](err); is && (s.view.JSON || markdown) {
		plan = &workspace.Plan{Plan: &engine.Plan{Refusals: invalid}}
	} else if err != nil {
		return err
	}
	target := s.target()
	if target.Removal = f.destroy; markdown {
		s.view.PlanMarkdown(target, plan.Plan)
	} else if err := s.view.PlanResult(target, plan.Plan); err != nil {
		return err
	}
	if plan.Warnings.HasErrors() || plan.Refusals.HasErrors() {
		return exitFailure
	}
	if f.out != "" {
		if err := plan.Save(f.out, f.options()); err != nil {
			return err
		}
		s.view.Note("Saved the plan. Apply it with `provision install --plan %s`.", f.out)
	}
	if f.detailed && len(plan.Changes) > 0 {
		return exitChanges
	}
	return nil
}
