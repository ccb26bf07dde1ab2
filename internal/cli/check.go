package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/workspace"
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
		RunE:              a.inSession(func(ctx context.Context, s *session, args []string) error { return s.check(ctx, args, permissions) }),
	}
	cmd.Flags().BoolVar(&permissions, "permissions", false, "print, offline, the least role for the blueprint")
	return cmd
}

func (s *session) check(ctx context.Context, args []string, permissions bool) (err error) {
	var source workspace.Source
	find, show := s.workspace.Check, s.view.Check
	if permissions { // which is offline, and so cannot ask the state what the deployment is
		var path string
		path, err = s.blueprintOf(args)
		source, find, show = s.source(path), s.workspace.Role, s.view.Role
	} else if source, err = s.sourceOf(ctx, args); err == nil {
		err = s.checkListed(ctx, s.flags.deployment)
	}
	if err != nil {
		return err
	}
	checked, err := find(ctx, s.flags.deployment, source)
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
