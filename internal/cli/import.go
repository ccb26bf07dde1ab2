package cli

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/cli/view"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/project"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
	"github.com/gcp-provision/gcp-provision/plugin"
)

type importFlags struct {
	project, network, name, zone, out string
	location, parent                  string
	kinds                             []string
	own, grants, projects             bool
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
  provision import --project my-project --network prod --out prod.yaml --own
  provision import --project my-project --kind redis/instances --out caches.yaml
  provision import --project my-project --parent folders/123 --out logs.yaml`,
		Args: arguments(0, 0),
		RunE: a.inSession(func(ctx context.Context, s *session, _ []string) error { return s.importProject(ctx, f) }),
	}
	set := cmd.Flags()
	set.StringVar(&f.project, "project", "", "the `PROJECT` to read")
	set.StringVar(&f.out, "out", "", "the `FILE` to write, which must not exist")
	set.StringVar(&f.network, "network", "", "only what is on this `NETWORK`")
	set.StringVar(&f.name, "name", "", "only resources whose name matches a `GLOB`")
	set.StringVar(&f.zone, "zone", "", "of zonal resources, only those in `ZONE`")
	set.StringSliceVar(&f.kinds, "kind", nil, "only this `KIND`, as Resource nodes; repeatable")
	set.StringVar(&f.location, "location", "", "with --kind, only those in this `LOCATION`")
	set.StringVar(&f.parent, "parent", "", "only those under this `PATH`, such as folders/123")
	set.BoolVar(&f.grants, "grants", false, "also the IAM grants on the project, or on --parent")
	set.BoolVar(&f.projects, "projects", false, "also the project itself, or those in --parent")
	set.BoolVar(&f.own, "own", false, "take the resources into the deployment")
	return cmd
}

var aboveProjects = lazy.Compile(`^(folder|organization|billingAccount)s/[^/]+$`)

func (s *session) importProject(ctx context.Context, f importFlags) error {
	if f.out == "" {
		return errors.New("say where the blueprint goes, with --out FILE")
	}
	if len(f.kinds) == 0 && (f.location != "" || f.parent != "" && !aboveProjects.MatchString(f.parent)) {
		return errors.New("--location and --parent narrow --kind; name a kind too, or use --zone. Alone, --parent takes folders/ID, organizations/ID or billingAccounts/ID")
	}
	request := workspace.Import{
		Source: workspace.Source{Path: f.out}, Own: f.own, Confirm: s.confirmTakeover,
		Filters: plugin.Values{
			"project": f.project, "network": f.network, "name": f.name, "zone": f.zone,
			"location": f.location, "parent": f.parent, "grants": f.grants, "projects": f.projects,
		},
	}
	for _, kind := range f.kinds {
		kinds, _ := request.Filters["kinds"].([]any)
		request.Filters["kinds"] = append(kinds, kind)
	}
	maps.DeleteFunc(request.Filters, func(_ string, value any) bool { return value == "" })
	if f.own {
		if err := s.checkListed(ctx, s.flags.deployment); err != nil {
			return err
		}
		s.settings = project.Settings{} // they are for another blueprint
		request.Source = s.source(f.out)
	}
	nodes, err := s.workspace.Import(ctx, s.flags.deployment, request)
	if err != nil {
		return err
	}
	if s.view.JSON {
		return s.view.Out.JSON(map[string]any{"file": f.out, "nodes": nodes, "owned": f.own}, true)
	}
	s.view.Out.Linef("Wrote %s with %s.", f.out, view.Plural(nodes, "node"))
	if f.own {
		s.view.Out.Linef("Deployment %q now owns their resources, except the external ones.", s.flags.deployment)
	}
	return nil
}

func (s *session) warnOfOwners(owners map[string][]string) {
	for _, name := range slices.Sorted(maps.Keys(owners)) {
		s.view.Warn("deployment %q also owns %s, and either could delete them; release them there with `provision forget -d %s`",
			name, strings.Join(view.Abridge(owners[name]), ", "), name)
	}
}

func (s *session) confirmTakeover(takeover workspace.Takeover) error {
	if s.warnOfOwners(takeover.OtherOwners); s.flags.mustAsk() {
		owned, unless := 0, ""
		for _, template := range takeover.Templates {
			if template.Properties["use_external_resource"] == true {
				continue
			}
			kept := ""
			if owned++; template.Properties["deletion_policy"] == "keep" {
				kept, unless = " [kept]", " Those marked [kept] stay."
			}
			s.view.Note("  %s (%s)%s", template.Name, view.ShortType(template.Type), kept)
		}
		s.view.Note("Deployment %q will own %s, and uninstall will delete them.%s", s.flags.deployment, view.Plural(owned, "resource"), unless)
	}
	return s.Confirm()
}
