package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

type installFlags struct {
	convergeFlags
	rollback bool
	plan     string
	// saved is read from that file.
	saved *workspace.SavedPlan
}

func (a *app) installCommand() *cobra.Command {
	var f installFlags
	cmd := &cobra.Command{
		Use:        "install [BLUEPRINT]",
		SuggestFor: []string{"apply", "deploy", "create", "update", "up"},
		Short:      "Create, resume or update the deployment, as the blueprint says",
		Example: `  provision install blueprint.yaml --sandbox
  provision install blueprint.yaml -i project=my-project --secrets secrets.yaml
  provision install -d prod --replace web --rolling 1
  provision install --plan prod.plan`,
		Args:              arguments(0, 1),
		ValidArgsFunction: completeBlueprints,
		RunE: a.installing(&f, func(ctx context.Context, s *session, args []string) error {
			d, workflow, err := s.openForRun(ctx, args, f)
			if err != nil {
				return err
			}
			plan, err := s.planRun(ctx, d, workflow, f, s)
			if err == nil {
				_, err = d.Apply(ctx, plan, s)
			}
			return s.explain(err, workflow)
		}),
	}
	a.addInstallFlags(cmd, &f)
	return cmd
}

func (a *app) addInstallFlags(cmd *cobra.Command, f *installFlags) {
	a.addConvergeFlags(cmd, &f.convergeFlags)
	cmd.Flags().BoolVar(&f.rollback, "rollback", false, "if the run fails, remove what it made")
	cmd.Flags().StringVar(&f.plan, "plan", "", "apply just the plan in `FILE`, without asking")
}

// installing is inSession for a command that takes --plan, whose file says which deployment it is for.
func (a *app) installing(f *installFlags, body func(context.Context, *session, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) (err error) {
		if cmd.Flags().Changed("plan") {
			if f.saved, err = a.readSavedPlan(cmd.Flags(), args, f.plan); err != nil {
				return err
			}
		}
		return a.inSession(body)(cmd, args)
	}
}

func (a *app) readSavedPlan(set *pflag.FlagSet, args []string, path string) (*workspace.SavedPlan, error) {
	if err := refuseFlags(set, "a saved plan", "inputs", "label", "replace", "only", "rolling", "revision"); err != nil {
		return nil, err
	}
	if len(args) > 0 {
		return nil, errors.New("a saved plan holds its blueprint; leave that out, or plan again")
	}
	saved, err := workspace.ReadPlan(path, a.hidden)
	if err != nil {
		return nil, err
	}
	if named := a.flags.deployment; set.Changed("deployment") && named != saved.Deployment {
		return nil, fmt.Errorf("the plan is for deployment %q, not %q; leave out -d, or plan again", saved.Deployment, named)
	}
	if a.flags.yes, a.flags.reviewed = true, !saved.Destroy; saved.Bucket != "" && !set.Changed("state") {
		err = set.Set("state", saved.Bucket)
	}
	return saved, errors.Join(err, set.Set("deployment", saved.Deployment))
}

// openForRun locks the deployment, and returns the workflow of a saved plan or a blueprint.
func (s *session) openForRun(ctx context.Context, args []string, f installFlags) (*workspace.Deployment, workspace.Workflow, error) {
	if f.saved == nil {
		return s.openToInstall(ctx, args, workspace.ModeApply, f.convergeFlags)
	}
	workflow, err := s.workspace.Reviewed(f.saved)
	if err != nil {
		return nil, workflow, err
	}
	d, err := s.open(ctx, workspace.ModeApply)
	return d, workflow, err
}

// planRun returns a plan that is ready to apply.
func (s *session) planRun(ctx context.Context, d *workspace.Deployment, workflow workspace.Workflow, f installFlags, ui workspace.UI) (*workspace.Plan, error) {
	plan, err := d.Plan(ctx, workflow, ui)
	if outdated, is := errors.AsType[*workspace.OutdatedError](err); is {
		s.view.Outdated(outdated.Saved, outdated.Now)
	} else if err == nil {
		s.view.Diagnostics(plan.Warnings)
		plan.Rollback = f.rollback
	}
	return plan, err
}
