package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/cli/view"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

func (a *app) runCommand() *cobra.Command {
	builtin := workspace.BuiltinWorkflows()
	cmd := &cobra.Command{
		Use:   "run WORKFLOW",
		Short: "Run a workflow by its Cloudify name",
		Long:  "Run a workflow that a plugin declares, or one of these:\n  " + strings.Join(view.WrapWords(strings.Join(builtin, ", "), 78), "\n  "),
		Example: `  provision run restart -p node_ids=web
  provision run execute_operation -p operation=resize -p node_ids=web \
    -p 'operation_kwargs={machine_type: e2-medium}' \
    -p allow_kwargs_override=true`,
		Args:              arguments(1, 1),
		ValidArgsFunction: cobra.FixedCompletions(builtin, cobra.ShellCompDirectiveNoFileComp),
		RunE: a.inSession(func(ctx context.Context, s *session, name []string) error {
			given, found := readGiven("-p", a.flags.parameters)
			if found.HasErrors() {
				return found
			}
			s.view.Diagnostics(found)
			workflow, err := workspace.Named(name[0], given)
			if err != nil {
				return err
			}
			if workflow.Reports() {
				return s.planStored(ctx, workflow, planFlags{})
			}
			s.retry = "the workflow"
			return s.runStored(ctx, workflow)
		}),
	}
	cmd.Flags().StringArrayVarP(&a.flags.parameters, "parameters", "p", nil, "a parameter as `K=V`, a file or a JSON object")
	return cmd
}
