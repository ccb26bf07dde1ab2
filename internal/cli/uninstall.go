package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

func (a *app) uninstallCommand() *cobra.Command {
	var ignoreFailure bool
	cmd := &cobra.Command{
		Use:        "uninstall",
		SuggestFor: []string{"destroy", "delete", "down"},
		Short:      "Remove all that the deployment made",
		Example: `  provision uninstall --sandbox
  provision uninstall -d staging --yes`,
		Args: arguments(0, 0),
		RunE: a.inSession(func(ctx context.Context, s *session, _ []string) error {
			return s.runStored(ctx, workspace.Uninstall(ignoreFailure))
		}),
	}
	cmd.Flags().BoolVar(&ignoreFailure, "ignore-failure", false, "continue past operations that fail")
	return cmd
}
