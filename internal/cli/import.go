package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/cli/view"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

type importFlags struct {
	project, network, name, zone, out string
	own                               bool
}

func (a *app) importCommand() *cobra.Command {
	var f importFlags
	cmd := &cobra.Command{
		Use:   "import --project PROJECT --out FILE",
		Short: "Write a blueprint of what a project already holds",
		Long: `Write a blueprint of what a project already holds. Its nodes are external, so
nothing that you do with it deletes them. With --own the deployment takes them
over, and will update and delete them as if it had made them.`,
		Example: `  provision import --project my-project --out blueprint.yaml
  provision import --project my-project --network prod --out prod.yaml --own`,
		Args: arguments(0, 0),
		RunE: a.inSession(func(ctx context.Context, s *session, _ []string) error { return s.importProject(ctx, f) }),
	}
	set := cmd.Flags()
	set.StringVar(&f.project, "project", "", "the `PROJECT` to read")
	set.StringVar(&f.out, "out", "", "the `FILE` to write, which must not exist")
	set.StringVar(&f.network, "network", "", "only what is on this `NETWORK`")
	set.StringVar(&f.name, "name", "", "only resources whose name matches a `GLOB`")
	set.StringVar(&f.zone, "zone", "", "of zonal resources, only those in `ZONE`")
	set.BoolVar(&f.own, "own", false, "take the resources into the deployment")
	return cmd
}

func (s *session) importProject(ctx context.Context, f importFlags) error {
	if f.out == "" {
		return errors.New("say where the blueprint goes, with --out FILE")
	}
	out := importFile{path: f.out}
	if !f.own && out.exists() {
		return out.clash()
	}
	need := planning
	if f.own {
		need = changing
	}
	if err := s.open(ctx, need); err != nil {
		return err
	}
	environment, err := s.environment(ctx, need)
	if err != nil {
		return err
	}
	out.note = filepath.Join(environment.WorkDir, "import")
	inUse := f.own && len(s.engine.Records()) > 0
	errInUse := fmt.Errorf("deployment %q is in use; import into a new one with -d NAME", s.flags.deployment)
	if inUse && !out.unfinished() {
		return errInUse
	}
	filters := plugin.Values{"project": f.project, "network": f.network, "name": f.name, "zone": f.zone}
	maps.DeleteFunc(filters, func(_ string, value any) bool { return value == "" })
	reading, cancel := s.untilStopped(ctx)
	defer cancel()
	found, err := s.plugins.Discover(reading, gcpPlugin, plugin.Query{Environment: environment, Parameters: filters, Own: f.own})
	if err != nil {
		return err
	}
	for _, warning := range found.Warnings {
		s.view.Warn("%s", warning)
	}
	if len(found.Templates) == 0 {
		return errors.New("nothing was found to import; check --project, --network and --name")
	}
	text, err := blueprintText(found)
	switch {
	case err != nil:
	case inUse && !s.ownsAll(found.Templates):
		err = errInUse
	case inUse: // a killed run got as far as taking them over
	case f.own:
		err = s.takeOver(ctx, out, text, found)
	default:
		if err = out.write(text); err != nil {
			err = fmt.Errorf("write the blueprint: %w", err)
		}
	}
	if err != nil {
		return err
	}
	if f.own {
		defer os.Remove(out.note)
	}
	if s.view.JSON {
		return s.view.Out.JSON(map[string]any{"file": f.out, "nodes": len(found.Templates), "owned": f.own}, true)
	}
	s.view.Out.Linef("Wrote %s with %s.", f.out, view.Plural(len(found.Templates), "node"))
	if f.own {
		s.view.Out.Linef("Deployment %q now owns their resources, but for the external ones.", s.flags.deployment)
	}
	return nil
}

// takeOver writes the blueprint, and records its resources as the deployment's.
func (s *session) takeOver(ctx context.Context, out importFile, text []byte, found plugin.Discovery) error {
	if out.exists() && !out.unfinished() && !out.holds(text) {
		return out.clash()
	}
	s.warnOfOtherOwners(ctx, found.Templates)
	if !s.flags.yes && !s.flags.rehearsal() {
		for _, template := range found.Templates {
			s.view.Note("  %s (%s)", template.Name, view.ShortType(template.Type))
		}
		s.view.Note("Deployment %q will own %s, and uninstall will delete them.", s.flags.deployment, view.Plural(len(found.Templates), "resource"))
		if err := s.confirm(); err != nil {
			return err
		}
	}
	err := out.begin(text)
	if err == nil {
		err = out.write(text)
	}
	if err != nil {
		return fmt.Errorf("write the blueprint: %w", err)
	}
	if err := s.adopt(ctx, out.path, found); err != nil {
		return fmt.Errorf("%s was written, but nothing was taken over: %w", out.path, err)
	}
	return nil
}

// ownsAll reports whether the deployment has already taken over these templates.
func (s *session) ownsAll(templates []plugin.Template) bool {
	claims := map[string]string{}
	for _, record := range s.engine.Records() {
		claims[record.Node] = record.Claim
	}
	return !slices.ContainsFunc(templates, func(template plugin.Template) bool {
		claim, recorded := claims[template.Name]
		return !recorded || template.State.Claim != nil && *template.State.Claim != claim
	})
}

// warnOfOtherOwners names the deployments in this state that hold what is about
// to be taken over. One that cannot be read is passed over.
func (s *session) warnOfOtherOwners(ctx context.Context, templates []plugin.Template) {
	taken := map[string]bool{}
	for _, template := range templates {
		if claim := template.State.Claim; claim != nil && *claim != "" {
			taken[*claim] = true
		}
	}
	where, err := s.findPlace(ctx, s.flags.state)
	if err != nil {
		return
	}
	deployments, _ := where.deployments(ctx)
	for _, name := range deployments {
		recorded, err := state.Read(ctx, where.location(name), s.stateOptions())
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
			s.view.Warn("deployment %q also owns %s, and either could delete them; release them there with `provision forget -d %s`",
				name, strings.Join(view.Abridge(slices.Compact(nodes)), ", "), name)
		}
	}
}

func (s *session) adopt(ctx context.Context, path string, found plugin.Discovery) error {
	l, err := s.load(ctx, path, false)
	if err != nil {
		return err
	}
	if l.diagnostics.HasErrors() {
		return l.diagnostics
	}
	return s.engine.Adopt(ctx, l.model, l.inputs, found.Templates)
}
