package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (a *app) validateCommand() *cobra.Command {
	var allowMissing bool
	cmd := &cobra.Command{
		Use:   "validate [BLUEPRINT]",
		Short: "Check a blueprint offline",
		Example: `  provision validate blueprint.yaml -i inputs.yaml
  provision validate blueprint.yaml --allow-missing --json`,
		Args:              arguments(0, 1),
		ValidArgsFunction: completeBlueprints,
		Annotations:       map[string]string{offlineAnnotation: "true"},
		RunE: a.inSession(func(ctx context.Context, s *session, args []string) error {
			path, err := s.blueprintOf(args)
			if err != nil {
				return err
			}
			return s.validate(ctx, path, allowMissing)
		}),
	}
	cmd.Flags().BoolVar(&allowMissing, "allow-missing", false, "only warn of inputs and secrets that are not given")
	return cmd
}

func (s *session) validate(ctx context.Context, path string, allowMissing bool) error {
	source := s.source(path)
	source.AllowMissing = allowMissing
	b, err := s.workspace.Load(ctx, source)
	if err != nil {
		return err
	}
	counts, found, err := s.workspace.Validate(ctx, s.flags.deployment, b)
	if err != nil {
		return err
	}
	if err := s.view.Validation(path, b.Model, counts, found); err != nil {
		return err
	}
	if found.HasErrors() {
		return exitFailure
	}
	return nil
}
