package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
)

func (a *app) validateCommand() *cobra.Command {
	var allowMissing bool
	cmd := &cobra.Command{
		Use:   "validate BLUEPRINT",
		Short: "Check a blueprint offline",
		Example: `  provision validate blueprint.yaml -i inputs.yaml
  provision validate blueprint.yaml --allow-missing --json`,
		Args:              arguments(1, 1),
		ValidArgsFunction: completeBlueprints,
		Annotations:       map[string]string{offlineAnnotation: "true"},
		RunE: a.inSession(func(ctx context.Context, s *session, args []string) error {
			return s.validate(ctx, blueprintFile(args[0]), allowMissing)
		}),
	}
	cmd.Flags().BoolVar(&allowMissing, "allow-missing", false, "only warn of inputs and secrets that are not given")
	return cmd
}

func (s *session) validate(ctx context.Context, path string, allowMissing bool) error {
	warmEarly(ctx, s.plugins, path)
	l, err := s.load(ctx, path, allowMissing)
	if err != nil {
		return err
	}
	counts, found, err := s.check(ctx, l, allowMissing)
	if err != nil {
		return err
	}
	if err := s.view.Validation(path, l.model, counts, found); err != nil {
		return err
	}
	if found.HasErrors() {
		return exitFailure
	}
	return nil
}

// check adds the plugins' offline findings to the loader's, so that all is
// reported at once.
func (s *session) check(ctx context.Context, l loaded, allowMissing bool) (map[string]int, blueprint.Diagnostics, error) {
	if l.model == nil {
		return nil, l.diagnostics.Sorted(), nil
	}
	warm(ctx, s.plugins, l.model)
	if s.engine == nil {
		if err := s.open(ctx, offline); err != nil {
			return nil, nil, err
		}
	}
	missing := blueprint.SeverityError
	if allowMissing {
		missing = blueprint.SeverityWarning
	}
	counts, found, err := s.engine.Validate(ctx, l.model, l.inputs, missing)
	if err != nil && !l.diagnostics.HasErrors() {
		return nil, nil, err
	}
	// One fault can trouble both the loader and a plugin; the loader says it best.
	found = slices.DeleteFunc(found, func(d blueprint.Diagnostic) bool {
		return slices.ContainsFunc(l.diagnostics, func(earlier blueprint.Diagnostic) bool {
			return earlier.Severity == blueprint.SeverityError && (earlier.Pos == d.Pos || d.Restates(earlier))
		})
	})
	return counts, slices.Concat(l.diagnostics, found).Sorted(), nil
}
