package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/cli/view"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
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
		return s.scale(ctx, engine.Scaling{Options: engine.Options{Rolling: int(rolling)}, Unit: args[0], Count: to + by, Relative: relative})
	})
	cmd.Flags().IntVar(&to, "to", 0, "the new count `N`")
	cmd.Flags().IntVar(&by, "by", 0, "`N` more, or fewer if negative")
	addRollingFlag(cmd, &rolling)
	return cmd
}

func (s *session) scale(ctx context.Context, scaling engine.Scaling) error {
	return s.changeStored(ctx, ending{outputs: true}, func(ctx context.Context) (*engine.Plan, error) {
		isManagedGroup := func(r *state.Instance) bool {
			return r.Node == scaling.Unit && view.ShortType(r.Type) == "ManagedInstanceGroup"
		}
		if slices.ContainsFunc(s.engine.Records(), isManagedGroup) {
			s.view.Warn("this changes the number of groups; for more or fewer VMs, change the size of %s and install", scaling.Unit)
		}
		return s.engine.PlanScale(ctx, scaling)
	})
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
			return s.heal(ctx, engine.Healing{Options: engine.Options{Rolling: int(rolling)}, Names: args})
		}),
	}
	addRollingFlag(cmd, &rolling)
	return cmd
}

func (s *session) heal(ctx context.Context, healing engine.Healing) error {
	return s.changeStored(ctx, ending{outputs: true}, func(ctx context.Context) (*engine.Plan, error) { return s.engine.PlanHeal(ctx, healing) })
}

// healInPlace heals only if nothing has to be made anew.
func (s *session) healInPlace(ctx context.Context, healing engine.Healing) error {
	return s.changeStored(ctx, ending{outputs: true}, func(ctx context.Context) (*engine.Plan, error) {
		plan, err := s.engine.PlanHeal(ctx, healing)
		if err != nil {
			return nil, err
		}
		for _, change := range plan.Changes {
			if change.Action == plugin.ActionCreate || change.Action == plugin.ActionReplace {
				return nil, fmt.Errorf("%s has to be made anew, so nothing was changed; leave out allow_reinstall=false to go ahead", change.Instance)
			}
		}
		return plan, nil
	})
}

func (a *app) forgetCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "forget NODE...",
		Short: "Release a node's resources, without deleting them",
		Long: `Release a node's resources from the deployment, without deleting them.
Take the node out of the blueprint too, or mark it use_external_resource.`,
		Example:           `  provision forget data_disk`,
		Args:              arguments(1, -1),
		ValidArgsFunction: a.completeNodes,
		RunE: a.inSession(func(ctx context.Context, s *session, args []string) error {
			if err := s.open(ctx, recording); err != nil {
				return err
			}
			plan, err := s.engine.PlanForget(args)
			if err != nil {
				return err
			}
			return s.carryOut(ctx, plan, ending{})
		}),
	}
}
