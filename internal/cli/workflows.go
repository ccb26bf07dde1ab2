package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/cli/view"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
)

// parameters are those of all built-in workflows, under Cloudify's names.
type parameters struct {
	Operation       string         `json:"operation"`
	OperationKwargs map[string]any `json:"operation_kwargs"`
	AllowOverride   bool           `json:"allow_kwargs_override"`
	OperationParms  map[string]any `json:"operation_parms"`
	StopParms       map[string]any `json:"stop_parms"`
	StartParms      map[string]any `json:"start_parms"`
	ByDependency    *bool          `json:"run_by_dependency_order"`
	TypeNames       names          `json:"type_names"`
	NodeIDs         names          `json:"node_ids"`
	InstanceIDs     names          `json:"node_instance_ids"`

	Entity       string `json:"scalable_entity_name"`
	NodeID       string `json:"node_id"`
	Delta        *int   `json:"delta"`
	ScaleCompute bool   `json:"scale_compute"`
	Include      names  `json:"include_instances"`
	Exclude      names  `json:"exclude_instances"`

	InstanceID     names `json:"node_instance_id"`
	ForceReinstall bool  `json:"force_reinstall"`
	AllowReinstall *bool `json:"allow_reinstall"`
	IgnoreFailure  bool  `json:"ignore_failure"`
}

// names is a list that may also be written as one name, or several with commas.
type names []string

func (n *names) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*n = strings.FieldsFunc(one, func(r rune) bool { return r == ',' || r == ' ' })
		return nil
	}
	return json.Unmarshal(data, (*[]string)(n))
}

// workflow is a built-in workflow. Some parameters that it takes have no field:
// they steer Cloudify's own bookkeeping, and mean nothing here.
type workflow struct {
	takes string
	run   func(context.Context, *session, parameters) error
}

const selectors = " run_by_dependency_order type_names node_ids node_instance_ids"

var workflows = map[string]workflow{
	"execute_operation": {"operation operation_kwargs allow_kwargs_override" + selectors, func(ctx context.Context, s *session, p parameters) error {
		if p.Operation == "" {
			return errors.New("execute_operation needs -p operation=NAME")
		}
		x := p.execution(false, engine.Pass{Operation: p.Operation, Inputs: p.OperationKwargs})
		x.Strict = !p.AllowOverride
		return s.execute(ctx, x)
	}},
	"start": {"operation_parms" + selectors, func(ctx context.Context, s *session, p parameters) error {
		return s.execute(ctx, p.execution(true, engine.StartPass(p.OperationParms)))
	}},
	"stop": {"operation_parms" + selectors, func(ctx context.Context, s *session, p parameters) error {
		return s.execute(ctx, p.execution(true, engine.StopPass(p.OperationParms)))
	}},
	"restart": {"stop_parms start_parms" + selectors, func(ctx context.Context, s *session, p parameters) error {
		return s.execute(ctx, p.execution(true, engine.StopPass(p.StopParms), engine.StartPass(p.StartParms)))
	}},
	"check_status": {selectors, func(ctx context.Context, s *session, p parameters) error {
		return s.execute(ctx, p.execution(false, engine.Pass{Operation: "check_status"}))
	}},
	"scale": {
		"scalable_entity_name node_id delta scale_compute include_instances exclude_instances ignore_failure rollback_if_failed abort_started",
		func(ctx context.Context, s *session, p parameters) error {
			scaling := engine.Scaling{Unit: p.Entity + p.NodeID, Count: 1, Relative: true, Host: p.ScaleCompute, Shed: p.Include, Spare: p.Exclude}
			if (p.Entity == "") == (p.NodeID == "") {
				return errors.New("scale needs -p scalable_entity_name=NAME")
			}
			if p.Delta != nil {
				scaling.Count = *p.Delta
			}
			return s.scale(ctx, scaling)
		},
	},
	"heal": {
		"node_instance_id force_reinstall diagnose_value ignore_failure check_status allow_reinstall",
		func(ctx context.Context, s *session, p parameters) error {
			healing := engine.Healing{Names: p.InstanceID, Reinstall: p.ForceReinstall}
			if p.AllowReinstall != nil && !*p.AllowReinstall {
				return s.healInPlace(ctx, healing)
			}
			return s.heal(ctx, healing)
		},
	},
	"install": {"", func(ctx context.Context, s *session, _ parameters) error { return s.heal(ctx, engine.Healing{}) }},
	"uninstall": {"ignore_failure", func(ctx context.Context, s *session, p parameters) error {
		return s.uninstall(ctx, p.IgnoreFailure)
	}},
}

func (p parameters) execution(ordered bool, passes ...engine.Pass) engine.Execution {
	if p.ByDependency != nil {
		ordered = *p.ByDependency
	}
	return engine.Execution{Passes: passes, Types: p.TypeNames, Nodes: p.NodeIDs, Instances: p.InstanceIDs, Ordered: ordered}
}

func (s *session) execute(ctx context.Context, x engine.Execution) error {
	return s.changeStored(ctx, ending{}, func(ctx context.Context) (*engine.Plan, error) { return s.engine.PlanExecution(ctx, x) })
}

func (a *app) runCommand() *cobra.Command {
	builtin := slices.Sorted(maps.Keys(workflows))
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
			return s.runWorkflow(ctx, name[0], given)
		}),
	}
	cmd.Flags().StringArrayVarP(&a.flags.parameters, "parameters", "p", nil, "a parameter as `K=V`, a file or a JSON object")
	return cmd
}

func (s *session) runWorkflow(ctx context.Context, name string, given map[string]blueprint.Given) error {
	values := plainValues(given)
	if builtin, found := workflows[name]; found {
		if err := checkNames(name, values, strings.Fields(builtin.takes)); err != nil {
			return err
		}
		p, err := readParameters(values)
		if err != nil {
			return err
		}
		return builtin.run(ctx, s, p)
	}
	return s.changeStored(ctx, ending{}, func(ctx context.Context) (*engine.Plan, error) {
		declared, err := s.engine.Workflows()
		if err != nil {
			return nil, err
		}
		w := declared[name]
		if w == nil {
			known := slices.AppendSeq(slices.Collect(maps.Keys(workflows)), maps.Keys(declared))
			return nil, fmt.Errorf("there is no workflow %q%s; see `provision run --help`", name, spelling.Suggest(name, known))
		}
		if w.Operation == "" {
			return nil, fmt.Errorf("workflow %q is Python code for a Cloudify Manager, which cannot run here; execute_operation runs single operations", name)
		}
		filters := []string{"node_ids", "node_instance_ids"}
		if err := checkNames(name, values, slices.AppendSeq(filters, maps.Keys(w.Parameters))); err != nil {
			return nil, err
		}
		// Only the filters mean here what they mean to the built-in workflows.
		maps.DeleteFunc(values, func(key string, _ any) bool { return !slices.Contains(filters, key) })
		p, err := readParameters(values)
		if err != nil {
			return nil, err
		}
		pass := engine.Pass{Operation: w.Operation, Defaults: maps.Clone(w.Parameters)}
		for _, filter := range filters {
			delete(given, filter)
			delete(pass.Defaults, filter)
		}
		var found blueprint.Diagnostics
		if pass.Inputs, found = w.Bind(given); found.HasErrors() {
			return nil, found
		}
		x := p.execution(false, pass)
		x.Types, x.Serial = w.NodeTypes, true
		return s.engine.PlanExecution(ctx, x)
	})
}

func checkNames(workflow string, values map[string]any, takes []string) error {
	takes = slices.Compact(slices.Sorted(slices.Values(takes)))
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(takes, key) {
			return fmt.Errorf("workflow %s has no parameter %q%s; it takes: %s", workflow, key, spelling.Suggest(key, takes), strings.Join(takes, ", "))
		}
	}
	return nil
}

func readParameters(values map[string]any) (p parameters, err error) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		text, err := json.Marshal(map[string]any{key: values[key]})
		if err == nil {
			err = json.Unmarshal(text, &p)
		}
		if wrong, is := errors.AsType[*json.UnmarshalTypeError](err); is {
			return p, fmt.Errorf("parameter %s takes %s, not a %s", key, kindNames[wrong.Type.Kind().String()], wrong.Value)
		}
		if err != nil {
			return p, fmt.Errorf("parameter %s: %w", key, err)
		}
	}
	return p, nil
}

var kindNames = map[string]string{
	"string": "text", "bool": "true or false", "int": "a whole number", "slice": "a list of names", "map": "a map such as {key: value}",
}
