package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

func (a *app) installCommand() *cobra.Command {
	var (
		converge convergeFlags
		rollback bool
	)
	cmd := &cobra.Command{
		Use:        "install BLUEPRINT",
		SuggestFor: []string{"apply", "deploy", "create", "update", "up"},
		Short:      "Create, resume or update the deployment, as the blueprint says",
		Example: `  provision install blueprint.yaml --sandbox
  provision install blueprint.yaml -i project=my-project --secrets secrets.yaml
  provision install blueprint.yaml --replace web --rolling 1`,
		Args:              arguments(1, 1),
		ValidArgsFunction: completeBlueprints,
		RunE: a.inSession(func(ctx context.Context, s *session, args []string) error {
			d, install, err := s.openToInstall(ctx, blueprintFile(args[0]), workspace.ModeApply, converge)
			if err != nil {
				return err
			}
			plan, err := d.Plan(ctx, install, s)
			if err == nil {
				s.view.Diagnostics(plan.Warnings)
				plan.Rollback = rollback
				_, err = d.Apply(ctx, plan, s)
			}
			return s.explain(err, install)
		}),
	}
	a.addConvergeFlags(cmd, &converge)
	cmd.Flags().BoolVar(&rollback, "rollback", false, "if the run fails, remove what it made")
	return cmd
}
