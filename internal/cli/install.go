package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

type installFlags struct {
	convergeFlags
	rollback bool
	plan     string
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
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("plan") {
				return a.installSaved(cmd, args, f)
			}
			return a.inSession(func(ctx context.Context, s *session, args []string) error {
				d, install, err := s.openToInstall(ctx, args, workspace.ModeApply, f.convergeFlags)
				if err != nil {
					return err
				}
				return s.install(ctx, d, install, f.rollback)
			})(cmd, args)
		},
	}
	a.addConvergeFlags(cmd, &f.convergeFlags)
	cmd.Flags().BoolVar(&f.rollback, "rollback", false, "if the run fails, remove what it made")
	cmd.Flags().StringVar(&f.plan, "plan", "", "apply just the plan in `FILE`, without asking")
	return cmd
}

func (s *session) install(ctx context.Context, d *workspace.Deployment, workflow workspace.Workflow, rollback bool) error {
	plan, err := d.Plan(ctx, workflow, s)
	if outdated, is := errors.AsType[*workspace.OutdatedError](err); is {
		s.view.Outdated(outdated.Saved, outdated.Now)
	} else if err == nil {
		s.view.Diagnostics(plan.Warnings)
		plan.Rollback = rollback
		_, err = d.Apply(ctx, plan, s)
	}
	return s.explain(err, workflow)
}

// installSaved applies a plan file, which also says which deployment it is for.
func (a *app) installSaved(cmd *cobra.Command, args []string, f installFlags) error {
	set := cmd.Flags()
	if err := refuseFlags(set, "a saved plan", "inputs", "label", "replace", "only", "rolling", "revision"); err != nil {
		return err
	}
	if len(args) > 0 {
		return errors.New("a saved plan holds its blueprint; leave that out, or plan again")
	}
	saved, err := workspace.ReadPlan(f.plan, a.hidden)
	if err != nil {
		return err
	}
	if named := a.flags.deployment; set.Changed("deployment") && named != saved.Deployment {
		return fmt.Errorf("the plan is for deployment %q, not %q; leave out -d, or plan again", saved.Deployment, named)
	}
	err = set.Set("deployment", saved.Deployment)
	if saved.Bucket != "" && !set.Changed("state") {
		err = cmp.Or(err, set.Set("state", saved.Bucket))
	}
	if a.flags.yes = true; err != nil {
		return err
	}
	return a.inSession(func(ctx context.Context, s *session, _ []string) error {
		workflow, err := s.workspace.Reviewed(saved)
		if err != nil {
			return err
		}
		d, err := s.open(ctx, workspace.ModeApply)
		if err != nil {
			return err
		}
		return s.install(ctx, d, workflow, f.rollback)
	})(cmd, nil)
}
