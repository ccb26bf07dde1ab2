package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (a *app) listCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the deployments in the state",
		Example: `  provision list
  provision list --state gs://my-bucket/prod`,
		Args: arguments(0, 0),
		RunE: a.inSession(func(ctx context.Context, s *session, _ []string) error {
			deployments, err := s.workspace.List(ctx)
			if err != nil {
				return err
			}
			return s.view.Deployments(s.flags.state, deployments)
		}),
	}
}
