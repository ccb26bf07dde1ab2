package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (a *app) unlockCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "unlock",
		Short: "Free the lock that a dead run holds on a state in a bucket",
		Long: `Free the lock that a dead run holds on a state in a bucket, without waiting for
its lease to end. If that run is alive after all, it stops at its next write.`,
		Example: `  provision unlock --state gs://my-bucket/prod`,
		Args:    arguments(0, 0),
		RunE: a.inSession(func(ctx context.Context, s *session, _ []string) error {
			holder, err := s.workspace.Unlock(ctx, s.flags.deployment)
			switch {
			case err != nil:
				return err
			case s.view.JSON:
				return s.view.Out.JSON(map[string]any{"unlocked": holder != "", "holder": holder}, true)
			case holder == "":
				s.view.Out.Linef("Deployment %q was not locked.", s.flags.deployment)
			default:
				s.view.Out.Linef("Freed the lock of %s.", s.view.Out.Clean(holder))
			}
			return nil
		}),
	}
}

func (a *app) stateCommand() *cobra.Command {
	const example = `  provision state move gs://my-bucket/prod
  provision state move .provision --state gs://my-bucket/prod -d staging`
	return parent("state", "Move a deployment's state", example, &cobra.Command{
		Use:     "move DESTINATION",
		Short:   "Move the deployment's state from --state to a bucket or folder",
		Example: example,
		Args:    arguments(1, 1),
		RunE: a.inSession(func(ctx context.Context, s *session, args []string) error {
			if err := s.workspace.MoveState(ctx, s.flags.deployment, args[0]); err != nil {
				return err
			}
			s.view.Note("Moved deployment %q. From now on, add --state %s. Others also need the key from %s.", s.flags.deployment, args[0], s.workspace.KeySource())
			return nil
		}),
	})
}
