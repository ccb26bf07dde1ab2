package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

func (a *app) adoptCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "adopt [BLUEPRINT] NODE=RESOURCE...",
		Short: "Take existing resources into the deployment",
		Long: `Take existing resources into the deployment, each by its name or URL, and show
what the next install would change. Nothing changes in the cloud. The
deployment will update and delete them as if it had made them.`,
		Example: `  provision adopt blueprint.yaml data=data-x7k2p9
  provision adopt blueprint.yaml web=web-1 web=web-2 -d prod`,
		Args:              arguments(1, -1),
		ValidArgsFunction: completeBlueprints,
		RunE: a.inSession(func(ctx context.Context, s *session, args []string) error {
			var wanted []engine.Adoption
			pairs := 1
			if _, missing := os.Stat(args[0]); missing != nil && strings.Contains(args[0], "=") {
				pairs = 0
			} else if len(args) == 1 {
				return arguments(2, -1)(s.command, args)
			}
			for _, argument := range args[pairs:] {
				name, resource, _ := strings.Cut(argument, "=")
				if name, resource = strings.TrimSpace(name), strings.TrimSpace(resource); name == "" || resource == "" {
					return fmt.Errorf("%q is not NODE=RESOURCE; give a node and its resource's name or URL, as in data=my-disk", argument)
				}
				wanted = append(wanted, engine.Adoption{Name: name, Resource: resource})
			}
			return s.takeOver(ctx, args[:pairs], "", func(d *workspace.Deployment, b *workspace.Blueprint) (*workspace.Adoption, error) {
				return d.PlanAdopt(ctx, b, wanted)
			})
		}),
	}
}

func (a *app) migrateCommand() *cobra.Command {
	var from, id string
	cmd := &cobra.Command{
		Use:   "migrate [BLUEPRINT] --from PATH",
		Short: "Take over a deployment that Cloudify installed",
		Long: `Take over a deployment that Cloudify installed from the same blueprint. Nothing
changes in the cloud, and no script runs again. PATH holds node instances as
JSON, or is a folder of cfy local, or a snapshot of Cloudify 7.`,
		Example: `  provision migrate blueprint.yaml --from node-instances.json -i inputs.yaml
  provision migrate blueprint.yaml --from snapshot.zip --from-deployment shop`,
		Args:              arguments(0, 1),
		ValidArgsFunction: completeBlueprints,
		RunE: a.inSession(func(ctx context.Context, s *session, args []string) error {
			if from == "" {
				return errors.New("say where Cloudify's records are, with --from PATH")
			}
			const farewell = "Run no more workflows on it in Cloudify: an uninstall there would delete the resources."
			return s.takeOver(ctx, args, farewell, func(d *workspace.Deployment, b *workspace.Blueprint) (*workspace.Adoption, error) {
				return d.PlanMigrate(ctx, b, from, id)
			})
		}),
	}
	cmd.Flags().StringVar(&from, "from", "", "the `PATH` of Cloudify's records")
	cmd.Flags().StringVar(&id, "from-deployment", "", "which `ID` to take, if PATH holds several")
	return cmd
}

// takeOver shows what plan returns, asks, and records it.
func (s *session) takeOver(ctx context.Context, args []string, advice string, plan func(*workspace.Deployment, *workspace.Blueprint) (*workspace.Adoption, error)) error {
	b, err := s.loadToInstall(ctx, args, convergeFlags{})
	if err != nil {
		return err
	}
	d, err := s.openListed(ctx, workspace.ModeApply)
	if err != nil {
		return err
	}
	adoption, err := plan(d, b)
	if err != nil {
		return err
	}
	s.view.Diagnostics(adoption.Warnings)
	s.view.Takeover(s.target(), adoption.Takeover, s.flags.mustAsk() && interactive())
	if s.warnOfOwners(adoption.OtherOwners); adoption.Changes() {
		if err := s.Confirm(); err != nil {
			return err
		}
	}
	if err := errors.Join(d.TakeOver(ctx, adoption), d.Close()); err != nil {
		return err
	}
	return s.view.TakeoverResult(s.target(), adoption.Takeover, advice)
}
