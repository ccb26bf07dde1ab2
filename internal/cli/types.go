package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/cli/view"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

func (a *app) typesCommand() *cobra.Command {
	var markdown, kinds bool
	var out string
	cmd := &cobra.Command{
		Use:   "types [NAME|KIND]",
		Short: "List the node and relationship types, or describe one",
		Example: `  provision types
  provision types Instance
  provision types cloudify.nodes.gcp.FirewallRule --json
  provision types --kinds redis
  provision types redis/instances`,
		Args: arguments(0, 1),
		ValidArgsFunction: completeFirst(func() []string {
			types, _ := readCatalog() // a shell has no place for an error
			return types.Names()
		}),
		RunE: func(_ *cobra.Command, args []string) error {
			switch name := strings.Join(args, ""); {
			case kinds:
				return a.view.Kinds(name, apikind.Search(name))
			case strings.Contains(name, "/") && !markdown:
				kind, err := apikind.Find(name)
				if err != nil {
					return err
				}
				return a.view.Kind(kind)
			}
			return a.types(args, markdown || out != "", out)
		},
	}
	cmd.Flags().BoolVar(&kinds, "kinds", false, "list the kinds of Resource, or those whose names hold a word")
	cmd.Flags().BoolVar(&markdown, "markdown", false, "write the whole reference as Markdown")
	cmd.Flags().StringVar(&out, "out", "", "write that into `DIR`, with a page for each service")
	cmd.MarkFlagsMutuallyExclusive("kinds", "markdown")
	cmd.MarkFlagsMutuallyExclusive("kinds", "out")
	return cmd
}

func (a *app) types(names []string, markdown bool, out string) error {
	if markdown && (len(names) > 0 || a.view.JSON) {
		return errors.New("--markdown writes the whole reference, so it takes no NAME and no --json")
	}
	types, err := readCatalog()
	switch {
	case err != nil:
		return err
	case len(names) > 0:
		return a.view.Type(types, names[0])
	case out != "":
		return writePages(out, types.Pages())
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

func writePages(dir string, pages map[string]string) error {
	for name, text := range pages {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			return fmt.Errorf("write the reference: %w", err)
		}
	}
	return nil
}
