package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/cli/view"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/picture"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

var (
	graphFormats = map[string]func(*picture.Picture) (string, error){
		"mermaid": (*picture.Picture).Mermaid, "dot": (*picture.Picture).DOT,
		"html": (*picture.Picture).HTML, "svg": (*picture.Picture).SVG,
	}
	graphExtensions = map[string]string{".dot": "dot", ".gv": "dot", ".html": "html", ".htm": "html", ".svg": "svg"}
)

type graphFlags struct {
	format, out string
	plan        bool
}

func (a *app) graphCommand() *cobra.Command {
	var f graphFlags
	cmd := &cobra.Command{
		Use:   "graph [BLUEPRINT]",
		Short: "Draw the nodes, what contains them and what they depend on",
		Long: `Draw the nodes, what contains them and what they depend on.

Nodes are coloured by their state, if the deployment is installed. Only --plan
needs inputs and credentials.`,
		Example: `  provision graph blueprint.yaml
  provision graph blueprint.yaml --plan --out plan.html
  provision graph blueprint.yaml --format dot | dot -Tpng -o graph.png`,
		Args:              arguments(0, 1),
		ValidArgsFunction: completeBlueprints,
		RunE: a.inSession(func(ctx context.Context, s *session, args []string) error {
			source, err := s.sourceOf(ctx, args)
			if err != nil {
				return err
			}
			return s.graph(ctx, source, f)
		}),
	}
	cmd.Flags().StringVar(&f.format, "format", "", "the `FORMAT`: mermaid (default), dot, html or svg")
	cmd.Flags().StringVarP(&f.out, "out", "o", "", "write to `FILE`, whose extension may choose the format")
	cmd.Flags().BoolVar(&f.plan, "plan", false, "colour by what install would do")
	formats := cobra.FixedCompletions(slices.Sorted(maps.Keys(graphFormats)), cobra.ShellCompDirectiveNoFileComp)
	_ = cmd.RegisterFlagCompletionFunc("format", formats) // the flag was just made
	return cmd
}

func (f graphFlags) chosenFormat() (string, error) {
	extension := strings.ToLower(filepath.Ext(f.out))
	format := cmp.Or(f.format, graphExtensions[extension], "mermaid")
	switch {
	case graphFormats[format] == nil:
		return "", fmt.Errorf("--format takes mermaid, dot, html or svg, not %q", format)
	case slices.Contains([]string{".yaml", ".yml", ".json"}, extension):
		return "", fmt.Errorf("--out %s could overwrite a blueprint; end the name with .mmd, .dot, .html or .svg", f.out)
	case f.format == "" && slices.Contains([]string{".png", ".jpg", ".pdf"}, extension):
		return "", fmt.Errorf("graph writes no %s files; write .svg, or pipe --format dot into Graphviz", extension)
	default:
		return format, nil
	}
}

func (s *session) graph(ctx context.Context, source workspace.Source, f graphFlags) error {
	format, err := f.chosenFormat()
	if err != nil {
		return err
	}
	drawn, err := s.draw(ctx, source, f.plan)
	if err != nil {
		return err
	}
	text, err := graphFormats[format](drawn)
	if err != nil {
		return err
	}
	if f.out == "" || f.out == "-" {
		s.view.Out.Raw(text)
		return nil
	}
	if err := os.WriteFile(f.out, []byte(text), 0o666); err != nil {
		return fmt.Errorf("write the graph: %w", err)
	}
	s.view.Note("Wrote %s.", f.out)
	return nil
}

func (s *session) draw(ctx context.Context, source workspace.Source, byPlan bool) (*picture.Picture, error) {
	mode := workspace.ModePlan
	if !byPlan {
		source.AllowMissing, source.StartPlugins, mode = true, false, workspace.ModeRead
	}
	b, err := s.workspace.Load(ctx, source)
	if err != nil {
		return nil, err
	}
	if b.Diagnostics.HasErrors() {
		return nil, view.ErrorsOf(b.Diagnostics.Sorted())
	}
	d, err := s.open(ctx, mode)
	if err != nil {
		return nil, err
	}
	var conditions map[string]picture.Condition
	var model *blueprint.Model
	caption := view.Plural(len(b.Model.Nodes), "node")
	if byPlan {
		plan, err := d.Plan(ctx, workspace.Install(b, engine.Options{}), nil)
		if err != nil {
			return nil, err
		}
		s.view.Diagnostics(slices.Concat(plan.Warnings, plan.Refusals))
		conditions, caption = view.PlannedConditions(plan.Plan), caption+" · the plan for deployment "+s.flags.deployment
		model = d.Whole(b.Model)
	} else if model, err = s.workspace.Whole(ctx, d.Name(), b); err != nil {
		return nil, err
	} else if records := d.Records(); len(records) > 0 {
		conditions, caption = view.RecordedConditions(b.Model, records), caption+" · the state of deployment "+s.flags.deployment
	}
	drawn := picture.New(model, b.Inputs, conditions)
	drawn.Title, drawn.Caption = path.Join(filepath.Base(b.Model.Dir), filepath.Base(source.Path)), caption
	return drawn, nil
}
