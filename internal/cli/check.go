package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (a *app) checkCommand() *cobra.Command {
	var permissions bool
	cmd := &cobra.Command{
		Use:        "check [BLUEPRINT]",
		SuggestFor: []string{"preflight", "doctor"},
		Short:      "Read the project for all that would stop an install",
		Long: `Read the project for all that would stop an install: the account, the project,
its APIs and quotas, your permissions, and what the blueprint refers to. It
changes nothing, and exits with 1 if there is a problem.`,
		Example: `  provision check blueprint.yaml -i project=my-project
  provision check blueprint.yaml --permissions > role.yaml`,
		Args:              arguments(0, 1),
		ValidArgsFunction: completeBlueprints,
		RunE: a.inSession(func(ctx context.Context, s *session, args []string) error {
			path, err := s.blueprintOf(args)
			if err != nil {
				return err
			}
			return s.check(ctx, path, permissions)
		}),
	}
	cmd.Flags().BoolVar(&permissions, "permissions", false, "print, offline, the least role for the blueprint")
	return cmd
}

func (s *session) check(ctx context.Context, path string, permissions bool) error {
	find, show := s.workspace.Check, s.view.Check
	if permissions {
		find, show = s.workspace.Role, s.view.Role
	}
	checked, err := find(ctx, s.flags.deployment, s.source(path))
	if err != nil {
		return err
	}
	if err := show(checked.Reply, checked.Diagnostics, checked.Problems()); err != nil {
		return err
	}
	if checked.Problems() > 0 {
		return exitFailure
	}
	return nil
}
