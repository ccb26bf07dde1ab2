package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/cli/view"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

func (a *app) forgetCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "forget (NODE... | --all)",
		Short: "Release a node's resources, without deleting them",
		Long: `Release a node's resources from the deployment, without deleting them.
Take the node out of the blueprint too, or mark it use_external_resource.`,
		Example: `  provision forget data_disk
  provision forget --all -d old`,
		Args: func(cmd *cobra.Command, args []string) error {
			if all {
				return arguments(0, 0)(cmd, args)
			}
			return arguments(1, -1)(cmd, args)
		},
		ValidArgsFunction: a.completeNodes,
		RunE: a.inSession(func(ctx context.Context, s *session, args []string) error {
			d, err := s.open(ctx, workspace.ModeEditState)
			if err != nil {
				return err
			}
			return s.run(ctx, d, workspace.Forget(args))
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "release every node")
	return cmd
}

func (a *app) renameCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "rename OLD NEW",
		Short: "Give a node another name, and keep its resources",
		Long: `Give a node another name in the state, and keep its resources as they are.
Rename it in the blueprint too.`,
		Example:           `  provision rename vm web`,
		Args:              arguments(2, 2),
		ValidArgsFunction: a.completeNodes,
		RunE: a.inSession(func(ctx context.Context, s *session, args []string) error {
			d, err := s.open(ctx, workspace.ModeEditState)
			if err != nil {
				return err
			}
			renamed, err := d.Rename(ctx, args[0], args[1])
			switch {
			case err != nil:
				return err
			case s.view.JSON:
				return s.view.Out.JSON(map[string]any{"from": args[0], "to": args[1], "renamed": renamed}, true)
			case renamed:
				s.view.Out.Linef("Renamed node %q to %q. Rename it in the blueprint too.", args[0], args[1])
			default:
				s.view.Out.Linef("No changes: the node is called %q already.", args[1])
			}
			return nil
		}),
	}
}

func (a *app) moveCommand() *cobra.Command {
	var to string
	cmd := &cobra.Command{
		Use:   "move NODE... --to DEPLOYMENT",
		Short: "Hand nodes and their resources to another deployment",
		Long: `Hand nodes and their resources to another deployment of the same state location.
Nothing changes in the cloud. Move the nodes between the blueprints too.`,
		Example:           `  provision move network subnet -d app --to base`,
		Args:              arguments(1, -1),
		ValidArgsFunction: a.completeNodes,
		RunE:              a.inSession(func(ctx context.Context, s *session, nodes []string) error { return s.move(ctx, nodes, to) }),
	}
	cmd.Flags().StringVar(&to, "to", "", "the `DEPLOYMENT` that takes them")
	_ = cmd.RegisterFlagCompletionFunc("to", a.completeDeployments) // the flag was just made
	return cmd
}

func (s *session) move(ctx context.Context, nodes []string, to string) error {
	if to == "" {
		return errors.New("say which deployment takes the nodes, with --to DEPLOYMENT")
	}
	names, err := s.workspace.Names(ctx)
	if err == nil {
		err = s.checkListed(ctx, to)
	}
	if err != nil {
		return err
	}
	if theirs := s.project.For(to).State; s.flags.state == s.settings.State && theirs != s.flags.state && !slices.Contains(names, to) {
		return fmt.Errorf("%s has the state of deployment %q in %s, and nodes move only within %s; forget them here, and adopt them there", s.project.Path, to, theirs, s.flags.state)
	}
	d, err := s.open(ctx, workspace.ModeEditState)
	if err != nil {
		return err
	}
	moved, err := d.Move(ctx, nodes, to, func(instances []string) error {
		if s.flags.mustAsk() {
			s.view.Note("Deployment %q will own %s, and %q no longer.", to, strings.Join(view.Abridge(instances), ", "), d.Name())
		}
		return s.Confirm()
	})
	switch {
	case err != nil:
		return err
	case s.view.JSON:
		return s.view.Out.JSON(map[string]any{"from": d.Name(), "to": to, "instances": append([]string{}, moved...)}, true)
	case len(moved) == 0:
		s.view.Out.Linef("Deployment %q has the nodes now.", to)
	default:
		s.view.Out.Linef("Moved %s to deployment %q. Move the nodes between the blueprints too.", view.Plural(len(moved), "instance"), to)
	}
	return nil
}
