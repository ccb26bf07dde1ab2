package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Import asks for a blueprint of what a project already holds.
type Import struct {
	// Source has the file to write, which must not exist.
	Source
	// Filters are the GCP plugin's parameters, such as project and network.
	Filters plugin.Values
	// Own takes the resources into the deployment, if Confirm returns nil.
	Own     bool
	Confirm func(Takeover) error
}

// Takeover is what an import is about to own.
type Takeover struct {
	Templates []plugin.Template
	// OtherOwners lists, by deployment, the nodes that own some of it already.
	OtherOwners map[string][]string
}

// Import writes the blueprint for the named deployment, and counts its nodes.
func (w *Workspace) Import(ctx context.Context, name string, request Import) (nodes int, err error) {
	out, mode := importFile{path: request.Path}, ModePlan
	if request.Own {
		mode = ModeApply
	} else if out.exists() {
		return 0, out.clash()
	}
	d, err := w.Open(ctx, name, mode)
	if err != nil {
		return 0, err
	}
	defer func() {
		if failure := d.Close(); !errors.Is(err, failure) {
			err = join(err, failure)
		}
	}()
	out.marker = filepath.Join(d.environment.WorkDir, "import")
	inUse := request.Own && len(d.Records()) > 0
	errInUse := fmt.Errorf("deployment %q is in use; import into a new one with -d NAME", name)
	if inUse && !out.unfinished() {
		return 0, errInUse
	}
	found, err := d.discover(ctx, request)
	if err != nil {
		return 0, err
	}
	text, err := blueprintText(found)
	switch {
	case err != nil:
	case inUse && !d.ownsAll(found.Templates):
		err = errInUse
	case inUse: // a killed run got as far as taking them over
	case request.Own:
		err = d.takeOver(ctx, request, out, text, found.Templates)
	default:
		if err = out.write(text); err != nil {
			err = fmt.Errorf("write the blueprint: %w", err)
		}
	}
	if err == nil && request.Own {
		_ = os.Remove(out.marker) // if it stays, a repeat only finds nothing to do
	}
	return len(found.Templates), err
}

func (d *Deployment) discover(ctx context.Context, request Import) (plugin.Discovery, error) {
	w := d.workspace
	ctx, cancel := UntilStopped(ctx, w.config.Stop)
	defer cancel()
	found, err := w.plugins.Discover(ctx, gcpPlugin, plugin.Query{Environment: d.environment, Parameters: request.Filters, Own: request.Own})
	if err != nil {
		return found, err
	}
	for _, warning := range found.Warnings {
		w.log.Warn("%s", warning)
	}
	if len(found.Templates) == 0 {
		return found, errors.New("nothing was found to import; check --project, --network and --name")
	}
	return found, nil
}

// takeOver writes the blueprint, and records its resources as the deployment's.
func (d *Deployment) takeOver(ctx context.Context, request Import, out importFile, text []byte, templates []plugin.Template) error {
	if out.exists() && !out.unfinished() && !out.holds(text) {
		return out.clash()
	}
	if err := request.Confirm(Takeover{templates, d.workspace.owners(ctx, claimsOf(templates))}); err != nil {
		return err
	}
	err := out.begin(text)
	if err == nil {
		err = out.write(text)
	}
	if err != nil {
		return fmt.Errorf("write the blueprint: %w", err)
	}
	if err := d.adopt(ctx, request.Source, templates); err != nil {
		return fmt.Errorf("%s was written, but nothing was taken over: %w", out.path, err)
	}
	return nil
}

func (d *Deployment) adopt(ctx context.Context, source Source, templates []plugin.Template) error {
	b, err := d.workspace.Load(ctx, source)
	if err != nil {
		return err
	}
	if b.Diagnostics.HasErrors() {
		return b.Diagnostics
	}
	if err := d.engine.Adopt(ctx, b.Model, b.Inputs, templates); err != nil {
		return err
	}
	return d.recordEdit(ctx, d.nodesAmong(b.Model), "it was imported")
}

// ownsAll reports whether the deployment has already taken over these templates.
func (d *Deployment) ownsAll(templates []plugin.Template) bool {
	claims := map[string]string{}
	for _, record := range d.Records() {
		claims[record.Node] = record.Claim
	}
	return !slices.ContainsFunc(templates, func(template plugin.Template) bool {
		claim, recorded := claims[template.Name]
		return !recorded || template.State.Claim != nil && *template.State.Claim != claim
	})
}

func claimsOf(templates []plugin.Template) map[string]bool {
	taken := map[string]bool{}
	for _, template := range templates {
		if claim := template.State.Claim; claim != nil && *claim != "" {
			taken[*claim] = true
		}
	}
	return taken
}

// owners returns, by deployment, the nodes that have one of the claims. A
// state that cannot be read is skipped.
func (w *Workspace) owners(ctx context.Context, taken map[string]bool) map[string][]string {
	backend, err := w.backend(ctx, w.config.State)
	if err != nil {
		return nil
	}
	owners := map[string][]string{}
	deployments, _ := backend.deployments(ctx)
	for _, name := range deployments {
		recorded, err := state.Read(ctx, backend.location(name), w.stateOptions())
		if err != nil {
			continue
		}
		var nodes []string
		for _, record := range recorded.Instances {
			if taken[record.Claim] {
				nodes = append(nodes, record.Node)
			}
		}
		if slices.Sort(nodes); len(nodes) > 0 {
			owners[name] = slices.Compact(nodes)
		}
	}
	return owners
}
