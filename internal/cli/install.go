package cli

import (
	"context"

	"github.com/spf13/cobra"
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
			plan, err := s.planInstall(ctx, blueprintFile(args[0]), changing, converge)
			if err != nil {
				return err
			}
			s.view.Diagnostics(plan.Warnings)
			return s.carryOut(ctx, plan, ending{outputs: true, rollback: rollback})
		}),
	}
	a.addConvergeFlags(cmd, &converge)
	cmd.Flags().BoolVar(&rollback, "rollback", false, "if the run fails, remove what it made")
	return cmd
}
