package workspace

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	gcpprovision "github.com/gcp-provision/gcp-provision"
	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/companions"
	"github.com/gcp-provision/gcp-provision/internal/engine/pluginhost"
	"github.com/gcp-provision/gcp-provision/internal/registry"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// serveArgument makes this program one of its built-in plugins.
const serveArgument = "__plugin"

// Builtins returns the plugins that are part of this program.
func Builtins() []companions.Builtin {
	return append([]companions.Builtin{{Description: gcpprovision.Description(), New: gcpprovision.Plugin}}, companions.Builtins()...)
}

// RunSubprocess acts as a built-in plugin or as a script's ctx command, if that is
// what args (os.Args) ask for.
func RunSubprocess(args []string) (exitCode int, handled bool) {
	if len(args) == 3 && args[1] == serveArgument {
		for _, builtin := range Builtins() {
			if builtin.Description.Name == args[2] {
				plugin.Serve(builtin.New())
				return 0, true
			}
		}
	}
	if len(args) == 2 && args[1] == keepFolderArgument {
		return keepFolder(), true
	}
	return companions.RunHelper(args)
}

func (w *Workspace) launch(ctx context.Context, declared *blueprint.Plugin, dir string) (pluginhost.Client, error) {
	if declared.PackageName == blueprint.CompositionPackage {
		return composer{w}, nil
	}
	ctx, cancel := UntilStopped(ctx, w.config.Stop)
	defer cancel()
	options := plugin.LaunchOptions{Env: append(pluginEnvironment(), w.rehearsalVariable()), FixedValues: true}
	if w.config.Trace != nil {
		options.Stderr = w.config.Trace(declared.Name)
	}
	path, err := os.Executable()
	if declared.Builtin {
		options.Args = []string{serveArgument, declared.PackageName}
	} else {
		path, err = thirdParty(ctx, declared, dir, w.config.NoFetch)
	}
	if err != nil {
		return nil, err
	}
	return plugin.Launch(ctx, path, options)
}

func thirdParty(ctx context.Context, declared *blueprint.Plugin, dir string, offline bool) (string, error) {
	installed, err := registry.Open()
	if err != nil {
		return "", err
	}
	path, err := installed.Resolve(ctx, declared, dir, !offline)
	switch {
	case err != nil && ctx.Err() == nil:
		return "", blueprint.Diagnostics{{Severity: blueprint.SeverityError, Pos: declared.Pos, Message: err.Error()}}
	case err != nil:
		return "", fmt.Errorf("fetch plugin %s: %w", declared.Name, err)
	case path == "":
		return "", pluginhost.ErrUnavailable
	default:
		return path, nil
	}
}

// pluginEnvironment keeps from plugins, and so from scripts, the secrets that
// the blueprint has not given them.
func pluginEnvironment() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, secretPrefix) || strings.HasPrefix(entry, "PROVISION_STATE_KEY=")
	})
}

// warmEarly starts the GCP plugin while a blueprint that mentions it loads,
// since starting its process takes as long as that.
func warmEarly(ctx context.Context, plugins *pluginhost.Host, path string) {
	file, err := userfile.Open(path)
	if err != nil {
		return // loading reports it, or it is a pipe that can be read only once
	}
	defer file.Close()
	if start, _ := io.ReadAll(io.LimitReader(file, 16<<10)); bytes.Contains(start, []byte("gcp")) {
		plugins.Warm(ctx, gcpPlugin, "")
	}
}

// warm starts the built-in plugins that a model uses, while other things load.
func warm(ctx context.Context, plugins *pluginhost.Host, model *blueprint.Model) {
	used := map[string]bool{}
	for _, node := range model.Nodes {
		for _, operation := range node.Operations {
			used[operation.Plugin] = true
		}
	}
	for name := range used {
		if declared := model.Plugins[name]; declared != nil && declared.Builtin {
			plugins.Warm(ctx, declared, model.Dir)
		}
	}
}
