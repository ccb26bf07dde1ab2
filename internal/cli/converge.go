package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

// convergeFlags are shared by the commands that plan an install.
type convergeFlags struct {
	replace, only     []string
	rolling, revision uint
	strict            bool
}

func (a *app) addConvergeFlags(cmd *cobra.Command, f *convergeFlags) {
	set := cmd.Flags()
	set.StringArrayVar(&f.replace, "replace", nil, "recreate a `NODE` or instance (repeatable)")
	set.StringArrayVar(&f.only, "only", nil, "take only a `NODE` and what it needs (repeatable)")
	set.UintVar(&f.revision, "revision", 0, "take the blueprint and inputs of run `N`")
	for _, name := range []string{"replace", "only"} {
		_ = cmd.RegisterFlagCompletionFunc(name, a.completeNodes) // the flag was just made
	}
	addRollingFlag(cmd, &f.rolling)
	a.addStandInsFlag(cmd)
}

func (f convergeFlags) options() engine.Options {
	return engine.Options{Replace: f.replace, Only: f.only, Rolling: int(f.rolling), Strict: f.strict}
}

// openToInstall loads a blueprint, and opens the deployment if that has no errors.
func (s *session) openToInstall(
	ctx context.Context, args []string, mode workspace.Mode, f convergeFlags,
) (d *workspace.Deployment, install workspace.Workflow, err error) {
	b, err := s.loadToInstall(ctx, args, f)
	if err != nil {
		return nil, install, err
	}
	d, err = s.openListed(ctx, mode)
	return d, workspace.Install(b, f.options()), err
}

// openListed opens the deployment for a command that may make it.
func (s *session) openListed(ctx context.Context, mode workspace.Mode) (*workspace.Deployment, error) {
	d, err := s.open(ctx, mode)
	if err != nil {
		return nil, err
	}
	return d, s.checkListed(ctx, d.Name())
}

// loadToInstall returns the blueprint of the arguments, the project or --revision, or all that is wrong with it.
func (s *session) loadToInstall(ctx context.Context, args []string, f convergeFlags) (*workspace.Blueprint, error) {
	if set := s.command.Flags(); set.Changed("revision") {
		if len(args) > 0 {
			return nil, errors.New("--revision takes the blueprint from the history; leave the argument out")
		}
		if err := refuseFlags(set, "--revision, which takes all from the history", "inputs", "label"); err != nil {
			return nil, err
		}
		return s.workspace.Revision(ctx, s.flags.deployment, int(f.revision))
	}
	source, err := s.sourceOf(ctx, args)
	if err != nil {
		return nil, err
	}
	b, err := s.workspace.Load(ctx, source)
	if err != nil || !b.Diagnostics.HasErrors() {
		return b, err
	}
	_, found, err := s.workspace.Validate(ctx, s.flags.deployment, b)
	if err != nil {
		return nil, err
	}
	return nil, found
}
