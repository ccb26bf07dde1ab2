package workspace

import (
	"context"
	"slices"

	gcpprovision "github.com/gcp-provision/gcp-provision"
	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/registry"
)

// gcpPlugin is the GCP plugin where no blueprint declares it.
var gcpPlugin = &blueprint.Plugin{Name: "gcp_plugin", Builtin: true, PackageName: gcpprovision.Description().Name}

// BlueprintOptions lists the plugins that a blueprint may import.
func BlueprintOptions() (blueprint.Options, error) {
	var options blueprint.Options
	for _, builtin := range Builtins() {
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

// Source is a blueprint file, with the inputs given for it.
type Source struct {
	Path   string
	Inputs map[string]blueprint.Given
	// InputProblems are those found in reading the inputs.
	InputProblems blueprint.Diagnostics
	// AllowMissing only warns of inputs and secrets that are not given.
	AllowMissing bool
	// StartPlugins saves time by starting the built-in plugins during the load.
	StartPlugins bool
}

// Blueprint is a loaded Source.
type Blueprint struct {
	// Model is nil if the file could not be parsed at all.
	Model       *blueprint.Model
	Inputs      map[string]any
	Diagnostics blueprint.Diagnostics

	allowMissing bool
	path         string
}

// Load reads a blueprint and binds its inputs. Mistakes in either are among the
// diagnostics, and are not an error.
func (w *Workspace) Load(ctx context.Context, source Source) (*Blueprint, error) {
	if source.StartPlugins {
		warmEarly(ctx, w.plugins, source.Path)
	}
	options, err := BlueprintOptions()
	if err != nil {
		return nil, err
	}
	ctx, cancel := UntilStopped(ctx, w.config.Stop)
	defer cancel()
	b := &Blueprint{allowMissing: source.AllowMissing, path: source.Path}
	b.Model, b.Diagnostics = blueprint.Load(ctx, source.Path, options)
	if b.Model != nil && !b.Diagnostics.HasErrors() { // an operation that was refused is not in the model
		b.Diagnostics = append(b.Diagnostics, b.Model.IdleNodes()...)
	}
	if b.Diagnostics = append(b.Diagnostics, source.InputProblems...); b.Model == nil {
		return b, nil
	}
	// A file that did not parse may hold the inputs that seem to be missing.
	inputs, problems := b.Model.BindInputs(source.Inputs, source.AllowMissing || source.InputProblems.HasErrors())
	b.Inputs, b.Diagnostics = inputs, append(b.Diagnostics, problems...)
	if source.StartPlugins {
		warm(ctx, w.plugins, b.Model)
	}
	return b, nil
}

// Validate adds the plugins' offline findings to the loader's, so that all is
// reported at once. It also counts each node's instances in the named deployment.
func (w *Workspace) Validate(ctx context.Context, name string, b *Blueprint) (map[string]int, blueprint.Diagnostics, error) {
	if b.Model == nil {
		return nil, b.Diagnostics.Sorted(), nil
	}
	d, err := w.Open(ctx, name, ModeOffline)
	if err != nil {
		return nil, nil, err
	}
	missing := blueprint.SeverityError
	if b.allowMissing {
		missing = blueprint.SeverityWarning
	}
	counts, found, err := d.engine.Validate(ctx, b.Model, b.Inputs, missing)
	if err != nil && !b.Diagnostics.HasErrors() {
		return nil, nil, err
	}
	// The loader and a plugin may report the same mistake; the loader says it best.
	found = slices.DeleteFunc(found, func(later blueprint.Diagnostic) bool {
		return slices.ContainsFunc(b.Diagnostics, func(earlier blueprint.Diagnostic) bool {
			return earlier.Severity == blueprint.SeverityError && (earlier.Pos == later.Pos || later.Restates(earlier))
		})
	})
	return counts, slices.Concat(b.Diagnostics, found).Sorted(), nil
}
