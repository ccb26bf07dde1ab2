package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/state"
)

type statusJSON struct {
	Deployment string         `json:"deployment"`
	Instances  []instanceJSON `json:"instances"`
}

type instanceJSON struct {
	ID                string `json:"id"`
	Node              string `json:"node"`
	Type              string `json:"type"`
	State             string `json:"state"`
	Resource          string `json:"resource,omitempty"`
	Retired           bool   `json:"retired,omitempty"`
	InFlight          bool   `json:"in_flight,omitempty"`
	RuntimeProperties any    `json:"runtime_properties"`
}

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "List the deployment's instances, even during a run",
		Example: `  provision status
  provision status -d staging --json`,
		Args: arguments(0, 0),
		RunE: a.inSession(func(ctx context.Context, s *session, _ []string) error {
			if err := s.open(ctx, reading); err != nil {
				return err
			}
			return s.printStatus(s.engine.Records())
		}),
	}
}

func (s *session) printStatus(records []*state.Instance) error {
	if s.flags.json {
		status := statusJSON{s.flags.deployment, make([]instanceJSON, len(records))}
		for i, r := range records {
			status.Instances[i] = instanceJSON{r.Key, r.Node, r.Type, r.State, s.hidden.Redact(r.Claim), r.Retired, r.Pending != "", s.out.shown(r.Attributes)}
		}
		return s.out.json(status, true)
	}
	if len(records) == 0 {
		s.note("The %s.", s.absence())
		return nil
	}
	rows := [][]string{{"INSTANCE", "TYPE", "STATE", "NAME", "ADDRESS"}}
	for _, r := range records {
		first := func(names ...string) string {
			for _, name := range names {
				if text, _ := r.Attributes[name].(string); text != "" {
					return text
				}
			}
			return ""
		}
		condition := r.State
		if r.Retired {
			condition = "retired"
		}
		if r.Pending != "" {
			condition += ", in flight"
		}
		rows = append(rows, []string{r.Key, shortType(r.Type), condition, first("name"), first("public_ip_address", "ip", "address", "IPAddress")})
	}
	s.out.table(rows)
	return nil
}

// table prints rows in aligned columns.
func (p *printer) table(rows [][]string) {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = p.clean(cell)
		}
		fmt.Fprintln(columns, strings.Join(cells, "\t"))
	}
	_ = columns.Flush() // a strings.Builder cannot fail
	for line := range strings.Lines(text.String()) {
		p.raw(strings.TrimRight(line, " \n") + "\n")
	}
}

func (a *app) outputsCommand() *cobra.Command {
	var reveal bool
	cmd := &cobra.Command{
		Use:   "outputs [NAME]",
		Short: "Show the deployment's outputs and capabilities",
		Example: `  provision outputs --json
  curl "$(provision outputs url)"
  provision outputs private_key --show-secrets`,
		Args: arguments(0, 1),
		RunE: a.inSession(func(ctx context.Context, s *session, args []string) error { return s.outputs(ctx, args, reveal) }),
	}
	cmd.Flags().BoolVar(&reveal, "show-secrets", false, "show secret values too")
	return cmd
}

func (s *session) outputs(ctx context.Context, names []string, reveal bool) error {
	if err := s.open(ctx, reading); err != nil {
		return err
	}
	if reveal && s.engine.Sealed() {
		return engine.ErrSealed
	}
	outputs, err := s.engine.Outputs()
	if errors.Is(err, engine.ErrNotInstalled) && len(names) == 0 {
		s.note("The %s.", s.absence())
		outputs, err = map[string]any{}, nil
	}
	if err != nil {
		return err
	}
	var value any = outputs
	if len(names) > 0 {
		var found bool
		if value, found = outputs[names[0]]; !found {
			return fmt.Errorf("there is no output %q%s", names[0], blueprint.Suggest(names[0], slices.Sorted(maps.Keys(outputs))))
		}
	} else if !s.flags.json {
		s.printOutputs(outputs, reveal)
		return nil
	}
	if !reveal {
		value = s.out.shown(value)
	}
	if text, isText := value.(string); isText && !s.flags.json {
		s.out.raw(strings.TrimSuffix(text, "\n") + "\n")
		return nil
	}
	return s.out.json(value, true)
}

func (s *session) printOutputs(outputs map[string]any, reveal bool) {
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		value := outputs[name]
		if !reveal {
			value = s.out.shown(value)
		}
		text, isText := value.(string)
		if !isText || text == "" || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' }) {
			text = inline(value)
		}
		s.out.raw(name + ": " + text + "\n")
	}
}

type deploymentJSON struct {
	Name      string `json:"name"`
	Sandbox   bool   `json:"sandbox"`
	Instances int    `json:"instances"`
	Started   int    `json:"started"`
	Blueprint string `json:"blueprint_dir"`
	Error     string `json:"error,omitempty"`
}

func (a *app) listCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the deployments in the state",
		Example: `  provision list
  provision list --state gs://my-bucket/prod`,
		Args: arguments(0, 0),
		RunE: a.inSession(func(ctx context.Context, s *session, _ []string) error { return s.list(ctx) }),
	}
}

func (s *session) list(ctx context.Context) error {
	where, err := s.findPlace(ctx, s.flags.state)
	if err != nil {
		return err
	}
	deployments, err := s.describeDeployments(ctx, where, s.flags.rehearsal())
	if err != nil {
		return err
	}
	if where.service == nil && !s.flags.rehearsal() {
		rehearsed, err := s.describeDeployments(ctx, place{dir: localDir(s.flags.state, true)}, true)
		if err != nil {
			return err
		}
		deployments = append(deployments, rehearsed...)
	}
	if s.flags.json {
		return s.out.json(map[string]any{"deployments": deployments}, true)
	}
	if len(deployments) == 0 {
		s.note("There are no deployments in %s.", s.flags.state)
		return nil
	}
	rows := [][]string{{"DEPLOYMENT", "CLOUD", "STARTED", "BLUEPRINT"}}
	for _, d := range deployments {
		cloud := "gcp"
		if d.Sandbox {
			cloud = "sandbox"
		}
		rows = append(rows, []string{d.Name, cloud, fmt.Sprintf("%d/%d", d.Started, d.Instances), d.Blueprint + d.Error})
	}
	s.out.table(rows)
	return nil
}

func (s *session) describeDeployments(ctx context.Context, where place, rehearsed bool) ([]deploymentJSON, error) {
	names, err := where.deployments(ctx)
	deployments := make([]deploymentJSON, len(names))
	for i, name := range names {
		d := &deployments[i]
		d.Name, d.Sandbox = name, rehearsed
		recorded, err := state.Read(ctx, where.location(name), s.stateOptions())
		if err != nil {
			d.Error = err.Error()
			continue
		}
		d.Instances, d.Blueprint = len(recorded.Instances), recorded.Deployment.BlueprintDir
		for _, record := range recorded.Instances {
			if record.State == "started" {
				d.Started++
			}
		}
	}
	return deployments, err
}
