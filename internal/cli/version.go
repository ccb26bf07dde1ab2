package cli

import (
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/plugin"
)

// release is set by the linker in a release build.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, known := debug.ReadBuildInfo(); known && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Show the version",
		Example: `  provision version --json`,
		Args:    arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			platform := runtime.GOOS + "/" + runtime.GOARCH
			if a.view.JSON {
				return a.view.Out.JSON(map[string]any{"version": version(), "protocol": plugin.ProtocolVersion, "platform": platform}, true)
			}
			a.view.Out.Linef("provision %s (%s, plugin protocol %d)", version(), platform, plugin.ProtocolVersion)
			return nil
		},
	}
}
