package cli

import (
	"context"
	"os"
	"path/filepath"

	gcpprovision "github.com/gcp-provision/gcp-provision"
	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/registry"
)

// gcpPlugin stands for the GCP plugin where no blueprint declares it.
var gcpPlugin = &blueprint.Plugin{Name: "gcp_plugin", Builtin: true, PackageName: gcpprovision.Description().Name}

// loaded is a blueprint with the inputs given for it.
type loaded struct {
	model       *blueprint.Model
	inputs      map[string]any
	diagnostics blueprint.Diagnostics
}

// blueprintOptions lists the plugins that a blueprint may import.
func blueprintOptions() (blueprint.Options, error) {
	var options blueprint.Options
	for _, builtin := range builtins() {
		d := builtin.Description
		options.Packages = append(options.Packages, blueprint.Package{Name: d.Name, Version: d.Version, Schema: d.Schema, Builtin: true})
	}
	installed, err := registry.Open()
	if err != nil {
		return options, nil // with no folder for plugins, none is installed
	}
	list, err := installed.List()
	for _, p := range list {
		options.Packages = append(options.Packages, blueprint.Package{Name: p.Name, Version: p.Version, Distribution: p.Distribution, Schema: p.Schema})
	}
	return options, err
}

// blueprintFile lets a folder stand for the blueprint in it.
func blueprintFile(argument string) string {
	if info, err := os.Stat(argument); err == nil && info.IsDir() {
		return filepath.Join(argument, "blueprint.yaml")
	}
	return argument
}

// load reads a blueprint and binds the inputs of the command line to it. The
// model is nil if the blueprint could not be made out at all.
func (a *app) load(ctx context.Context, path string, allowMissing bool) (loaded, error) {
	options, err := blueprintOptions()
	if err != nil {
		return loaded{}, err
	}
	ctx, cancel := a.untilStopped(ctx)
	defer cancel()
	var l loaded
	l.model, l.diagnostics = blueprint.Load(ctx, path, options)
	if l.model != nil && !l.diagnostics.HasErrors() { // an operation that was refused is not in the model
		l.diagnostics = append(l.diagnostics, l.model.IdleNodes()...)
	}
	given, problems := readGiven("-i", a.flags.inputs)
	l.diagnostics = append(l.diagnostics, problems...)
	if l.model != nil {
		// A file that did not parse may hold the inputs that seem to be missing.
		l.inputs, problems = l.model.BindInputs(given, allowMissing || problems.HasErrors())
		l.diagnostics = append(l.diagnostics, problems...)
	}
	return l, nil
}
