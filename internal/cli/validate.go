package cli

import (
	"context"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
)

type validationJSON struct {
	Valid       bool                `json:"valid"`
	Diagnostics []diagnosticJSON    `json:"diagnostics"`
	Nodes       map[string]nodeJSON `json:"nodes"`
}

type nodeJSON struct {
	Type          string             `json:"type"`
	Instances     int                `json:"instances"`
	Relationships []relationshipJSON `json:"relationships"`
}

type relationshipJSON struct {
	Type   string `json:"type"`
	Target string `json:"target"`
}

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
	if s.flags.json {
		result := validationJSON{!found.HasErrors(), s.diagnosticsJSON(found), nodesJSON(l.model, counts)}
		if err := s.out.json(result, true); err != nil {
			return err
		}
	} else if s.printDiagnostics(found); !found.HasErrors() {
		total := 0
		for count := range maps.Values(counts) {
			total += count
		}
		s.out.linef("%s is valid: %s, %s.", path, plural(len(counts), "node"), plural(total, "instance"))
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

func nodesJSON(model *blueprint.Model, counts map[string]int) map[string]nodeJSON {
	nodes := map[string]nodeJSON{}
	if model == nil {
		return nodes
	}
	for _, node := range model.Nodes {
		described := nodeJSON{Type: node.Types[0], Instances: counts[node.Name], Relationships: []relationshipJSON{}}
		for _, r := range node.Relationships {
			described.Relationships = append(described.Relationships, relationshipJSON{r.Types[0], r.Target})
		}
		nodes[node.Name] = described
	}
	return nodes
}
