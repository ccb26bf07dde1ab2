package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/state"
)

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
	if s.view.JSON {
		return s.view.Out.JSON(map[string]any{"deployments": deployments}, true)
	}
	if len(deployments) == 0 {
		s.view.Note("There are no deployments in %s.", s.flags.state)
		return nil
	}
	rows := [][]string{{"DEPLOYMENT", "CLOUD", "STARTED", "FOLDER"}}
	for _, d := range deployments {
		cloud := "gcp"
		if d.Sandbox {
			cloud = "sandbox"
		}
		rows = append(rows, []string{d.Name, cloud, fmt.Sprintf("%d/%d", d.Started, d.Instances), d.Blueprint + d.Error})
	}
	s.view.Out.Table(rows)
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
