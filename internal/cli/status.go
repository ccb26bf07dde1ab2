package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "List the deployment's instances, even during a run",
		Example: `  provision status
  provision status -d staging --json`,
		Args: arguments(0, 0),
		RunE: a.inSession(func(ctx context.Context, s *session, _ []string) error {
			d, err := s.open(ctx, workspace.ModeRead)
			if err != nil {
				return err
			}
			records := d.Records()
			if len(records) == 0 && !s.view.JSON {
				s.view.Note("The %s.", s.notInstalled())
			}
			return s.view.Status(s.flags.deployment, records)
		}),
	}
}
