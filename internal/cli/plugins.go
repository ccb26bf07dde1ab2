package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/registry"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

type pluginJSON struct {
	Name         string `json:"name"`
	Version      string `json:"version"`
	Builtin      bool   `json:"builtin"`
	Platform     string `json:"platform,omitempty"`
	Distribution string `json:"distribution,omitempty"`
}

func (a *app) pluginsCommand() *cobra.Command {
	return parent("plugins", "List, install and remove plugins", `  provision plugins list
  provision plugins install ./my-plugin`, a.pluginsListCommand(), a.pluginsInstallCommand(), a.pluginsRemoveCommand())
}

// withRegistry makes a command's body of a function that needs the registry.
func withRegistry(body func(*cobra.Command, *registry.Registry, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		installed, err := registry.Open()
		if err != nil {
			return err
		}
		return body(cmd, installed, args)
	}
}

func (a *app) pluginsListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the built-in and installed plugins",
		Example: `  provision plugins list --json`,
		Args:    arguments(0, 0),
		RunE: withRegistry(func(_ *cobra.Command, r *registry.Registry, _ []string) error {
			installed, err := r.List()
			if err != nil {
				return err
			}
			var all []pluginJSON
			rows := [][]string{{"PACKAGE", "VERSION", "PLATFORM", "DISTRIBUTION"}}
			for _, builtin := range workspace.Builtins() {
				all = append(all, pluginJSON{Name: builtin.Description.Name, Version: builtin.Description.Version, Builtin: true})
				rows = append(rows, []string{builtin.Description.Name, builtin.Description.Version, "built-in", ""})
			}
			for _, p := range installed {
				all = append(all, pluginJSON{Name: p.Name, Version: p.Version, Platform: p.Platform, Distribution: p.Distribution})
				rows = append(rows, []string{p.Name, p.Version, p.Platform, p.Distribution})
			}
			if a.view.JSON {
				return a.view.Out.JSON(map[string]any{"plugins": all}, true)
			}
			a.view.Out.Table(rows)
			return nil
		}),
	}
}

func (a *app) pluginsInstallCommand() *cobra.Command {
	var options registry.InstallOptions
	cmd := &cobra.Command{
		Use:   "install SOURCE",
		Short: "Install a plugin from an executable, folder, archive or URL",
		Example: `  provision plugins install ./my-plugin
  provision plugins install https://example.com/my.tar.gz --checksum sha256:HEX`,
		Args: arguments(1, 1),
		RunE: withRegistry(func(cmd *cobra.Command, r *registry.Registry, args []string) error {
			ctx, cancel := workspace.UntilStopped(cmd.Context(), a.stop)
			defer cancel()
			p, err := r.Install(ctx, args[0], options)
			if err != nil {
				return err
			}
			if a.view.JSON {
				return a.view.Out.JSON(pluginJSON{Name: p.Name, Version: p.Version, Platform: p.Platform, Distribution: p.Distribution}, true)
			}
			a.view.Out.Linef("Installed %s %s.", a.view.Out.Clean(p.Name), a.view.Out.Clean(p.Version))
			return nil
		}),
	}
	set := cmd.Flags()
	set.StringVar(&options.Checksum, "checksum", "", "the source's hash, as `sha256:HEX`")
	set.StringVar(&options.BuildArguments, "build-arguments", "", "`ARGS` for go build, if the source is Go")
	set.StringVar(&options.Distribution, "distribution", "", "the distribution `NAME` that it is for")
	set.StringVar(&options.DistributionVersion, "distribution-version", "", "that distribution's `VERSION`")
	set.StringVar(&options.DistributionRelease, "distribution-release", "", "that distribution's `RELEASE`")
	return cmd
}

func (a *app) pluginsRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "remove PACKAGE [VERSION]",
		Short:   "Remove an installed plugin",
		Example: `  provision plugins remove my-plugin 1.0.0`,
		Args:    arguments(1, 2),
		ValidArgsFunction: completeFirst(func() (names []string) {
			options, _ := workspace.BlueprintOptions() // a shell has no place for an error
			for _, p := range options.Packages {
				if !p.Builtin {
					names = append(names, p.Name)
				}
			}
			return names
		}),
		RunE: withRegistry(func(_ *cobra.Command, r *registry.Registry, args []string) error {
			for _, builtin := range workspace.Builtins() {
				if builtin.Description.Name == args[0] {
					return fmt.Errorf("%s is built in, and cannot be removed", args[0])
				}
			}
			if err := r.Remove(args[0], append(args, "")[1]); err != nil {
				return err
			}
			a.view.Note("Removed %s.", args[0])
			return nil
		}),
	}
}
