package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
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

	FullRollback  bool    `json:"full_rollback"`
	Preview       bool    `json:"preview"`
	ReinstallList names   `json:"reinstall_list"`
	SkipInstall   bool    `json:"skip_install"`
	SkipUninstall bool    `json:"skip_uninstall"`
	SkipReinstall bool    `json:"skip_reinstall"`
	BlueprintID   *string `json:"blueprint_id"`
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

// builtinWorkflow is one that Cloudify has too. Some parameters that it takes have no field:
// they control Cloudify's own bookkeeping, and mean nothing here.
type builtinWorkflow struct {
	takes string
	build func(parameters) (Workflow, error)
}

const selectors = " run_by_dependency_order type_names node_ids node_instance_ids"

var builtinWorkflows = map[string]builtinWorkflow{
	"execute_operation": {"operation operation_kwargs allow_kwargs_override" + selectors, func(p parameters) (Workflow, error) {
		if p.Operation == "" {
			return Workflow{}, errors.New("execute_operation needs -p operation=NAME")
		}
		x := p.execution(false, engine.Pass{Operation: p.Operation, Inputs: p.OperationKwargs})
		x.Strict = !p.AllowOverride
		return execute(x), nil
	}},
	"start": {"operation_parms" + selectors, func(p parameters) (Workflow, error) {
		return execute(p.execution(true, engine.StartPass(p.OperationParms))), nil
	}},
	"stop": {"operation_parms" + selectors, func(p parameters) (Workflow, error) {
		return execute(p.execution(true, engine.StopPass(p.OperationParms))), nil
	}},
	"restart": {"stop_parms start_parms" + selectors, func(p parameters) (Workflow, error) {
		return execute(p.execution(true, engine.StopPass(p.StopParms), engine.StartPass(p.StartParms))), nil
	}},
	"check_status": {selectors, func(p parameters) (Workflow, error) {
		return execute(p.execution(false, engine.Pass{Operation: "check_status"})), nil
	}},
	"scale": {
		"scalable_entity_name node_id delta scale_compute include_instances exclude_instances ignore_failure rollback_if_failed abort_started",
		func(p parameters) (Workflow, error) {
			scaling := engine.Scaling{Unit: p.Entity + p.NodeID, Count: 1, Relative: true, Host: p.ScaleCompute, Shed: p.Include, Spare: p.Exclude}
			if (p.Entity == "") == (p.NodeID == "") {
				return Workflow{}, errors.New("scale needs -p scalable_entity_name=NAME")
			}
			if p.Delta != nil {
				scaling.Count = *p.Delta
			}
			return Scale(scaling), nil
		},
	},
	"heal": {
		"node_instance_id force_reinstall diagnose_value ignore_failure check_status allow_reinstall",
		func(p parameters) (Workflow, error) {
			healing := engine.Healing{Names: p.InstanceID, Reinstall: p.ForceReinstall}
			if p.AllowReinstall != nil && !*p.AllowReinstall {
				return healInPlace(healing), nil
			}
			return Heal(healing), nil
		},
	},
	"check_drift": {selectors, checkDrift},
	"pull": {"operation_parms" + selectors, func(p parameters) (Workflow, error) {
		return execute(p.execution(true, engine.Pass{Operation: "cloudify.interfaces.lifecycle.pull", Inputs: p.OperationParms})), nil
	}},
	"rollback": {"full_rollback type_names node_ids node_instance_ids", rollBackUnfinished},
	"update": {
		"update_id workflow_id reinstall_list preview ignore_failure skip_install skip_uninstall skip_reinstall skip_drift_check skip_heal force_reinstall",
		update,
	},
	"reinstall":           {"ignore_failure", func(parameters) (Workflow, error) { return update(parameters{ForceReinstall: true}) }},
	"discover_and_deploy": {"node_id resource_types blueprint_id", discoverAndDeploy},
	"install":             {"", func(_ parameters) (Workflow, error) { return Heal(engine.Healing{}), nil }},
	"uninstall": {"ignore_failure", func(p parameters) (Workflow, error) {
		return Uninstall(p.IgnoreFailure), nil
	}},
}

func (p parameters) execution(ordered bool, passes ...engine.Pass) engine.Execution {
	if p.ByDependency != nil {
		ordered = *p.ByDependency
	}
	return engine.Execution{Passes: passes, Types: p.TypeNames, Nodes: p.NodeIDs, Instances: p.InstanceIDs, Ordered: ordered}
}

// BuiltinWorkflows returns the names that [Named] knows without a blueprint.
func BuiltinWorkflows() []string { return slices.Sorted(maps.Keys(builtinWorkflows)) }

// Named returns a workflow by its Cloudify name: a built-in one, or else one that
// the stored blueprint must declare.
func Named(name string, given map[string]blueprint.Given) (Workflow, error) {
	builtin, found := builtinWorkflows[name]
	if !found {
		return declaredWorkflow(name, given), nil
	}
	values := plainValues(given)
	if err := checkNames(name, values, strings.Fields(builtin.takes)); err != nil {
		return Workflow{}, err
	}
	p, err := readParameters(values)
	if err != nil {
		return Workflow{}, err
	}
	return builtin.build(p)
}

func declaredWorkflow(name string, given map[string]blueprint.Given) Workflow {
	return Workflow{plan: func(ctx context.Context, d *Deployment) (*engine.Plan, error) {
		given, values := maps.Clone(given), plainValues(given)
		declared, err := d.engine.Workflows()
		if err != nil {
			return nil, err
		}
		w := declared[name]
		if w == nil {
			known := slices.AppendSeq(slices.Collect(maps.Keys(builtinWorkflows)), maps.Keys(declared))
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
		return d.engine.PlanExecution(ctx, x)
	}}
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

// plainValues parses the values given as text, for which no type is declared.
func plainValues(given map[string]blueprint.Given) map[string]any {
	values := make(map[string]any, len(given))
	for name, g := range given {
		if values[name] = g.Value; g.Text {
			values[name] = blueprint.ParseFlagValue(fmt.Sprint(g.Value))
		}
	}
	return values
}
