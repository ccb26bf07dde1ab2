package workspace

import (
	"context"
	"maps"
	"slices"

	gcpprovision "github.com/gcp-provision/gcp-provision"
	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/registry"
	"github.com/gcp-provision/gcp-provision/plugin"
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
	// Labels are given beside the blueprint's. They last until they are given again, and one with no values is removed.
	Labels map[string][]string
	// Deployment is the one that it is for, and KeepInputs has an input that is left out keep its value there.
	Deployment string
	KeepInputs bool
	// Stored takes that deployment's own blueprint in place of a file.
	Stored bool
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

	// Labels are all that the deployment is to have beside the model's.
	Labels map[string]any

	allowMissing bool
	path         string
	// unbound is set until a deployment has completed the inputs and labels.
	unbound *Source
	// stored says that the model is the deployment's own.
	stored bool
}

// Load reads a blueprint and binds its inputs. Mistakes in either are among the
// diagnostics, and are not an error.
func (w *Workspace) Load(ctx context.Context, source Source) (*Blueprint, error) {
	if source.Stored {
		d, err := w.peer(ctx, source.Deployment)
		if err != nil {
			return nil, err
		}
		model, _, err := d.engine.Stored()
		return &Blueprint{Model: model, Diagnostics: source.InputProblems, unbound: &source}, err
	}
	if source.StartPlugins {
		warmEarly(ctx, w.plugins, source.Path)
	}
	b, err := w.read(ctx, source.Path, func(key string) bool {
		if source.Labels[key] != nil || source.Deployment == "" {
			return source.Labels[key] != nil
		}
		d, err := w.Open(ctx, source.Deployment, ModeOffline) // which cannot tell with a bucket
		return inBucket(w.config.State) || err == nil && d.engine.Deployment().Labels[key] != nil
	})
	if err != nil {
		return nil, err
	}
	b.allowMissing, b.unbound = source.AllowMissing, &source
	if b.Diagnostics = append(b.Diagnostics, source.InputProblems...); b.Model == nil {
		return b, nil
	}
	// A file that did not parse may hold the inputs that seem to be missing.
	inputs, problems := b.Model.BindInputs(source.Inputs, source.AllowMissing || source.InputProblems.HasErrors())
	if b.Inputs = inputs; !source.KeepInputs { // otherwise the state may supply some
		b.Diagnostics = append(b.Diagnostics, problems...)
	}
	if source.StartPlugins {
		warm(ctx, w.plugins, b.Model)
	}
	return b, nil
}

// read loads a blueprint, with no inputs.
func (w *Workspace) read(ctx context.Context, path string, hasLabel func(key string) bool) (*Blueprint, error) {
	options, err := BlueprintOptions()
	if err != nil {
		return nil, err
	}
	ctx, cancel := UntilStopped(ctx, w.config.Stop)
	defer cancel()
	options.HasLabel, options.Blueprint = hasLabel, func(id string) (string, error) { return w.imported(ctx, id) }
	b := &Blueprint{path: path}
	b.Model, b.Diagnostics = blueprint.Load(ctx, path, options)
	if b.Model != nil && !b.Diagnostics.HasErrors() { // an operation that was refused is not in the model
		b.Diagnostics = append(b.Diagnostics, b.Model.IdleNodes()...)
	}
	return b, nil
}

// complete returns a copy of a blueprint with the inputs and labels that it keeps from the deployment.
// That comes after the lock is taken, since a run that held it may have changed them.
func (d *Deployment) complete(loaded *Blueprint) *Blueprint {
	b, source := new(*loaded), loaded.unbound
	if b.unbound = nil; source == nil || b.Model == nil {
		return b
	}
	b.Labels = maps.Collect(maps.All(d.engine.Deployment().Labels))
	for key, values := range source.Labels {
		if b.Labels[key] = fields.FromTexts(values); len(values) == 0 {
			delete(b.Labels, key)
		}
	}
	if !source.KeepInputs {
		return b
	}
	given, sealed := map[string]blueprint.Given{}, map[string]any{}
	_, stored, _ := d.engine.Stored() // with nothing stored, nothing is kept
	for name, value := range stored {
		if _, again := source.Inputs[name]; b.Model.Inputs[name] != nil && !again {
			if given[name] = (blueprint.Given{Value: value}); d.Sealed() { // a marker would fail the input's checks
				given[name], sealed[name] = blueprint.Given{Value: plugin.Unknown{}}, value
			}
		}
	}
	maps.Copy(given, source.Inputs)
	unread := d.mode == ModeOffline && inBucket(d.workspace.config.State)
	inputs, problems := b.Model.BindInputs(given, source.AllowMissing || source.InputProblems.HasErrors() || unread)
	maps.Copy(inputs, sealed)
	b.Inputs, b.Diagnostics = inputs, slices.Concat(b.Diagnostics, problems)
	return b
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
	return d.validate(ctx, b)
}

// Whole returns a blueprint's model with the nodes of its components inside them, as far as those are known offline.
func (w *Workspace) Whole(ctx context.Context, name string, b *Blueprint) (*blueprint.Model, error) {
	if !slices.ContainsFunc(b.Model.Nodes, func(n *blueprint.Node) bool {
		return n.Is("cloudify.nodes.Component") || n.Is("cloudify.nodes.DeploymentProxy")
	}) {
		return b.Model, nil
	}
	if _, _, err := w.Validate(ctx, name, b); err != nil {
		return nil, err
	}
	return find(&w.roster.offline, name).Whole(b.Model), nil
}

func (d *Deployment) validate(ctx context.Context, b *Blueprint) (map[string]int, blueprint.Diagnostics, error) {
	b = d.complete(b)
	d.family.origin, d.family.allowMissing = b.path, b.allowMissing
	missing := blueprint.SeverityError
	if b.allowMissing {
		missing = blueprint.SeverityWarning
	}
	counts, found, err := d.engine.Validate(ctx, b.Model.WithLabels(b.Labels), b.Inputs, missing)
	if err != nil && !b.Diagnostics.HasErrors() {
		return nil, nil, err
	}
	// The loader and a plugin may report the same mistake; the loader says it best.
	found = slices.DeleteFunc(found, func(later blueprint.Diagnostic) bool {
		return slices.ContainsFunc(b.Diagnostics, func(earlier blueprint.Diagnostic) bool {
			return earlier.Severity == blueprint.SeverityError && (earlier.Pos == later.Pos || later.Restates(earlier))
		})
	})
	for _, ch := range d.family.all() {
		found = append(found, inComponent(ch.node, ch.found)...)
	}
	return counts, slices.Concat(b.Diagnostics, found).Sorted(), nil
}
