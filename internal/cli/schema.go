package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print a JSON Schema of blueprints, for editors",
		Long: `Print a JSON Schema of blueprints, with the types of every installed plugin.

An editor with yaml-language-server completes and checks a blueprint that
starts with this line:

  # yaml-language-server: $schema=blueprint.schema.json`,
		Example:           `  provision schema > blueprint.schema.json`,
		Args:              arguments(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			options, err := workspace.BlueprintOptions()
			if err != nil {
				return err
			}
			schema, err := blueprint.JSONSchema(options)
			if err != nil {
				return err
			}
			a.view.Out.Raw(strings.TrimSpace(string(schema)) + "\n")
			return nil
		},
	}
}
