package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
)

func (a *app) authoringCommands() []*cobra.Command {
	return []*cobra.Command{a.initCommand(), a.typesCommand(), a.schemaCommand(), a.graphCommand()}
}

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
			options, err := blueprintOptions()
			if err != nil {
				return err
			}
			schema, err := blueprint.JSONSchema(options)
			if err != nil {
				return err
			}
			a.out.raw(strings.TrimSpace(string(schema)) + "\n")
			return nil
		},
	}
}

// completeFirst completes a command's only argument.
func completeFirst(list func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		other := func(name string) bool { return len(args) > 0 || !strings.HasPrefix(name, typed) }
		return slices.DeleteFunc(list(), other), cobra.ShellCompDirectiveNoFileComp
	}
}
