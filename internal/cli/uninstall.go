package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/engine"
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
		RunE: a.inSession(func(ctx context.Context, s *session, _ []string) error { return s.uninstall(ctx, ignoreFailure) }),
	}
	cmd.Flags().BoolVar(&ignoreFailure, "ignore-failure", false, "go on past operations that fail")
	return cmd
}

func (s *session) uninstall(ctx context.Context, ignoreFailure bool) error {
	if err := s.openStored(ctx, changing); err != nil {
		return err
	}
	if len(s.engine.Records()) == 0 {
		s.view.Note("Nothing to do: %s.", s.absence())
	}
	// With ignoreFailure, the operations meet the same failure again, and go past it.
	err := s.settle(ctx, true)
	if _, refused := errors.AsType[declined](err); err != nil && (!ignoreFailure || refused || errors.Is(err, engine.ErrInterrupted)) {
		return err
	}
	plan, err := s.engine.PlanUninstall(ctx, ignoreFailure)
	if err != nil {
		return err
	}
	return s.carryOut(ctx, plan, ending{})
}
