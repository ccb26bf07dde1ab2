package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "List the deployment's instances, even during a run",
		Example: `  provision status
  provision status -d staging --json`,
		Args: arguments(0, 0),
		RunE: a.inSession(func(ctx context.Context, s *session, _ []string) error {
			if err := s.open(ctx, reading); err != nil {
				return err
			}
			records := s.engine.Records()
			if len(records) == 0 && !s.view.JSON {
				s.view.Note("The %s.", s.absence())
			}
			return s.view.Status(s.flags.deployment, records)
		}),
	}
}
