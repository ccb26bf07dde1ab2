package engine

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine/taskgraph"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Execution asks to run operations by name on some instances.
type Execution struct {
	// Passes run one after the other.
	Passes []Pass
	// Types, Nodes and Instances each narrow the choice, if not empty.
	Types, Nodes, Instances []string
	// Ordered follows the dependencies, and Serial takes one instance at a time.
	Ordered, Serial bool
	// Strict refuses inputs that would override an operation's own.
	Strict bool
}

// Pass is one operation, run on all the chosen instances.
type Pass struct {
	Operation string
	Inputs    map[string]any
	// Defaults are further inputs, for nodes with no input or property of their name.
	Defaults map[string]any
	// Reverse takes dependents before what they depend on.
	Reverse bool
}

// StartPass starts instances.
func StartPass(inputs map[string]any) Pass { return Pass{Operation: opStart, Inputs: inputs} }

// StopPass stops instances. The next install or heal starts them again.
func StopPass(inputs map[string]any) Pass {
	return Pass{Operation: opStop, Inputs: inputs, Reverse: true}
}

// Workflows returns the workflows that the stored model declares.
func (e *Engine) Workflows() (map[string]*blueprint.Workflow, error) {
	current, err := e.currentRevision()
	if err != nil {
		return nil, err
	}
	return current.model.Workflows, nil
}

// PlanExecution plans to run operations on recorded instances.
func (e *Engine) PlanExecution(ctx context.Context, x Execution) (*Plan, error) {
	recorded, err := e.installedTopology()
	if err != nil {
		return nil, err
	}
	if _, err := recorded.named(slices.Concat(x.Nodes, x.Instances)); err != nil {
		return nil, err
	}
	r := e.newRun(recorded, nil)
	plan, gate := &Plan{run: r}, r.graph.Add(nil)
	for _, pass := range x.Passes {
		if gate, err = plan.addPass(ctx, x, pass, gate); err != nil {
			return nil, err
		}
	}
	if len(plan.Changes) == 0 && len(x.Passes) > 0 && !strings.HasPrefix(x.Passes[0].Operation, lifecycle) {
		return nil, unmapped(recorded, x)
	}
	return plan, nil
}

func (x Execution) chooses(i *instance) bool {
	return !i.isRetired() &&
		(len(x.Types) == 0 || slices.ContainsFunc(x.Types, i.node.Is)) &&
		(len(x.Nodes) == 0 || slices.Contains(x.Nodes, i.node.Name)) &&
		(len(x.Instances) == 0 || slices.Contains(x.Instances, i.id))
}

func unmapped(t *topology, x Execution) error {
	known := map[string]bool{}
	for _, i := range t.instances {
		if x.chooses(i) {
			for name := range i.node.Operations {
				known[name] = true
			}
		}
	}
	operation := x.Passes[0].Operation
	return fmt.Errorf("no chosen instance has the operation %q%s", operation, spelling.Suggest(operation, slices.Sorted(maps.Keys(known))))
}

// addPass adds a pass after a gate, and returns the gate that follows it.
func (p *Plan) addPass(ctx context.Context, x Execution, pass Pass, gate *taskgraph.Task) (*taskgraph.Task, error) {
	r := p.run
	end, tasks := r.graph.Add(nil), map[*instance]*taskgraph.Task{}
	r.graph.Order(gate, end)
	var previous *taskgraph.Task
	for _, i := range r.desired.instances {
		name, err := resolveOperation(i.node, pass.Operation)
		if err != nil && x.chooses(i) {
			return nil, err
		}
		if name == "" || !x.chooses(i) || !begun(r.engine.ledger.instance(i.key)) {
			tasks[i] = r.graph.Add(nil)
			continue
		}
		if err := x.checkOverrides(i, name, pass.Inputs); err != nil {
			return nil, err
		}
		change, err := r.engine.operationChange(ctx, i.subject(), name)
		if err != nil {
			return nil, err
		}
		step := p.addChange(change, i.step("run"))
		step.Target = shortName(name)
		tasks[i] = r.addStep(step, func(ctx context.Context) error {
			return r.callEach(ctx, step, i, []string{name}, pass.inputsFor(i.node, name))
		})[0]
		r.graph.Order(gate, tasks[i])
		r.graph.Order(tasks[i], end)
		if x.Serial && previous != nil {
			r.graph.Order(previous, tasks[i])
		}
		previous = tasks[i]
	}
	if x.Ordered {
		var edges []taskgraph.Edge
		for _, i := range r.desired.instances {
			for _, needed := range i.dependencies() {
				if pass.Reverse {
					edges = append(edges, taskgraph.Edge{From: tasks[i], To: tasks[needed]})
				} else {
					edges = append(edges, taskgraph.Edge{From: tasks[needed], To: tasks[i]})
				}
			}
		}
		r.graph.Prefer(edges)
	}
	return end, nil
}

// operationChange describes a call by name, with the marks that its plugin gives it.
func (e *Engine) operationChange(ctx context.Context, of subject, name string) (Change, error) {
	change, p := of.instance.newChange(), e.newPlanner(of.instance.topology)
	defer p.closeSessions()
	change.Operation, change.Resource = shortName(name), e.ledger.instance(of.instance.key).Claim
	for _, b := range of.bind(name) {
		inspects, err := e.inspects(ctx, b)
		var answer plugin.Proposal
		switch {
		case err != nil, of.link != nil:
		case inspects:
			answer, err = p.ask(ctx, question{operations: []binding{b}, goal: plugin.GoalOperate})
		case name == opDelete:
			answer, err = p.ask(ctx, question{operations: of.forPlugin(b.pluginID()), goal: plugin.GoalDelete})
		default:
			answer.Disruptive = name == opStop && change.Machine
		}
		if err != nil {
			return change, err
		}
		change.mark(answer)
	}
	return change, nil
}

func (p Pass) inputsFor(node *blueprint.Node, operation string) map[string]any {
	inputs := map[string]any{}
	for name, value := range p.Defaults {
		_, isInput := node.Operations[operation].Inputs[name]
		if _, isProperty := node.Properties[name]; value != nil && !isInput && !isProperty {
			inputs[name] = value
		}
	}
	maps.Copy(inputs, p.Inputs)
	return inputs
}

// resolveOperation finds a node's operation by its full name or a tail of it.
func resolveOperation(node *blueprint.Node, name string) (string, error) {
	for _, full := range []string{name, lifecycle + name} {
		if node.Operations[full] != nil {
			return full, nil
		}
	}
	matches := slices.DeleteFunc(slices.Sorted(maps.Keys(node.Operations)), func(full string) bool { return !strings.HasSuffix(full, "."+name) })
	switch {
	case len(matches) == 0 || stageIndex(allStages, lifecycle+name) >= 0:
		return "", nil
	case len(matches) > 1:
		return "", fmt.Errorf("node %q has several operations called %s; write one of %s", node.Name, name, strings.Join(matches, ", "))
	default:
		return matches[0], nil
	}
}

func (x Execution) checkOverrides(i *instance, operation string, inputs map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		if own, has := i.node.Operations[operation].Inputs[name]; x.Strict && has && !reflect.DeepEqual(own, inputs[name]) {
			return fmt.Errorf("%s of node %q has its own input %q; add -p allow_kwargs_override=true to override it", shortName(operation), i.node.Name, name)
		}
	}
	return nil
}

// callEach runs operations of an instance outside install and uninstall.
func (r *run) callEach(ctx context.Context, step Step, i *instance, operations []string, inputs map[string]any) error {
	for _, name := range operations {
		for _, b := range i.subject().bind(name) {
			c := call{binding: b, step: step, inputs: inputs, after: func(tx *stateTx, _ bool) {
				switch record := tx.base.Instances[i.key]; {
				case name == opStop && record.State == started:
					tx.setState(i.key, stopped)
					tx.instance(i.key).Done = without(record.Done, opStart)
				case name == opStart && record.State == stopped && len(record.Undone) == 0:
					tx.setState(i.key, started)
					tx.instance(i.key).Done = with(record.Done, opStart)
				}
			}}
			if err := r.invoke(ctx, c); err != nil {
				return err
			}
		}
	}
	return nil
}
