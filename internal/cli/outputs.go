package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

func (a *app) outputsCommand() *cobra.Command {
	var reveal bool
	cmd := &cobra.Command{
		Use:   "outputs [NAME]",
		Short: "Show the deployment's outputs and capabilities",
		Example: `  provision outputs --json
  curl "$(provision outputs url)"
  provision outputs private_key --show-secrets`,
		Args:              arguments(0, 1),
		ValidArgsFunction: a.completeOutputs,
		RunE:              a.inSession(func(ctx context.Context, s *session, args []string) error { return s.outputs(ctx, args, reveal) }),
	}
	cmd.Flags().BoolVar(&reveal, "show-secrets", false, "show secret values too")
	return cmd
}

func (s *session) outputs(ctx context.Context, names []string, reveal bool) error {
	d, err := s.open(ctx, workspace.ModeRead)
	if err != nil {
		return err
	}
	if reveal && d.Sealed() {
		return engine.ErrSealed
	}
	outputs, err := d.Outputs()
	switch {
	case errors.Is(err, engine.ErrNotInstalled) && len(names) == 0:
		s.view.Note("The %s.", s.notInstalled())
	case err != nil:
		return err
	case len(names) > 0:
		return s.view.Output(outputs, names[0], reveal)
	}
	return s.view.Outputs(outputs, reveal)
}
