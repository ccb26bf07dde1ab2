package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/cli/view"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

func (a *app) typesCommand() *cobra.Command {
	var markdown bool
	cmd := &cobra.Command{
		Use:   "types [NAME]",
		Short: "List the node and relationship types, or describe one",
		Example: `  provision types
  provision types Instance
  provision types cloudify.nodes.gcp.FirewallRule --json`,
		Args: arguments(0, 1),
		ValidArgsFunction: completeFirst(func() []string {
			types, _ := readCatalog() // a shell has no place for an error
			return types.Names()
		}),
		RunE: func(_ *cobra.Command, args []string) error { return a.types(args, markdown) },
	}
	cmd.Flags().BoolVar(&markdown, "markdown", false, "write the whole reference as Markdown")
	return cmd
}

func (a *app) types(names []string, markdown bool) error {
	if markdown && (len(names) > 0 || a.view.JSON) {
		return errors.New("--markdown writes the whole reference, so it takes no NAME and no --json")
	}
	types, err := readCatalog()
	switch {
	case err != nil:
		return err
	case len(names) > 0:
		return a.view.Type(types, names[0])
	case markdown:
		a.view.Out.Raw(types.Markdown())
		return nil
	default:
		return a.view.Types(types)
	}
}

func readCatalog() (view.Catalog, error) {
	options, err := workspace.BlueprintOptions()
	if err != nil {
		return nil, err
	}
	return view.NewCatalog(options)
}
