package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

func (a *app) scaleCommand() *cobra.Command {
	var (
		to, by  int
		rolling uint
	)
	cmd := &cobra.Command{
		Use:   "scale NODE (--to N | --by N)",
		Short: "Change how many instances a node or scaling group has",
		Example: `  provision scale web --to 4
  provision scale web --by -1`,
		Args:              arguments(1, 1),
		ValidArgsFunction: a.completeNodes,
	}
	cmd.RunE = a.inSession(func(ctx context.Context, s *session, args []string) error {
		relative := cmd.Flags().Changed("by")
		if relative == cmd.Flags().Changed("to") {
			return errors.New("give either --to N or --by N")
		}
		return s.runStored(ctx, workspace.Scale(engine.Scaling{Options: engine.Options{Rolling: int(rolling)}, Unit: args[0], Count: to + by, Relative: relative}))
	})
	cmd.Flags().IntVar(&to, "to", 0, "the new count `N`")
	cmd.Flags().IntVar(&by, "by", 0, "`N` more, or fewer if negative")
	addRollingFlag(cmd, &rolling)
	return cmd
}

func (a *app) healCommand() *cobra.Command {
	var rolling uint
	cmd := &cobra.Command{
		Use:   "heal [NODE...]",
		Short: "Start what is stopped, and rebuild what is gone",
		Example: `  provision heal
  provision heal web`,
		ValidArgsFunction: a.completeNodes,
		RunE: a.inSession(func(ctx context.Context, s *session, args []string) error {
			return s.runStored(ctx, workspace.Heal(engine.Healing{Options: engine.Options{Rolling: int(rolling)}, Names: args}))
		}),
	}
	addRollingFlag(cmd, &rolling)
	return cmd
}
