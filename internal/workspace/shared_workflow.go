package workspace

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// A relationship to a SharedResource may run a workflow in that one's deployment, as it is established and as it ends.

// sharedWorkflow returns the deployment and the workflow that an operation names. The name is "" if it names none.
func sharedWorkflow(s *plugin.Subject, operation plugin.Operation) (target *component, name string, workflow Workflow, err error) {
	target = readComponent(&plugin.Subject{Node: s.Link.Peer})
	given := map[string]blueprint.Given{}
	for key, value := range fields.As[plugin.Values](operation.Inputs["parameters"]) {
		given[key] = blueprint.Given{Value: value}
	}
	if name = fields.Text(operation.Inputs["workflow_id"]); name != "" && plugin.Known(operation.Inputs) {
		workflow, err = Named(name, given)
	}
	return target, name, workflow, err
}

// proposeWorkflow says what will run. What that changes depends on the moment, so it is planned and checked again then.
func (d *Deployment) proposeWorkflow(ctx context.Context, s *plugin.Subject, goal plugin.Goal) (proposal plugin.Proposal, _ error) {
	for _, operation := range s.Link.Operations {
		target, name, workflow, err := sharedWorkflow(s, operation)
		if err != nil {
			proposal.Diagnostics = append(proposal.Diagnostics, plugin.Diagnostic{Level: plugin.LevelError, Message: err.Error()})
		}
		due := operation.Phase == plugin.PhaseInstall && s.Link.Memo[ranKey] == nil
		if goal == plugin.GoalDelete {
			due = operation.Phase == plugin.PhaseUninstall
		}
		if name == "" || !due {
			continue
		}
		proposal.Action, proposal.Operations = plugin.ActionCreate, []string{operation.Key()}
		proposal.Reason = fmt.Sprintf("it runs workflow %s in deployment %q", name, target.id)
		if workflow.plan != nil && fields.Known(target.id) {
			if err := d.preview(ctx, s, operation, target.id, workflow); err != nil {
				return proposal, fmt.Errorf("workflow %s in deployment %q: %w", name, target.id, err)
			}
		}
	}
	return proposal, nil
}

// preview has the plan show what an operation's workflow would now do in another deployment.
func (d *Deployment) preview(ctx context.Context, s *plugin.Subject, operation plugin.Operation, name string, workflow Workflow) error {
	other, err := d.workspace.open(ctx, name, opening{mode: ModePlan, aside: true, foreign: true})
	if err != nil || !other.installed() { // the target reports that
		return err
	}
	if s.Link == nil { // it is the node's own child
		other.secrets.parent = d
	}
	plan, err := other.Plan(ctx, workflow, nil)
	if err != nil {
		return err
	}
	for i, c := range plan.Changes {
		if c.New { // the run draws another id, which a saved plan must not hold against it
			plan.Changes[i].Instance, plan.Changes[i].Resource, plan.Changes[i].Fields = c.Node, "", nil
		}
	}
	d.family.note(s.Node.ID, func(ch *child) {
		if ch.node = s.Node.Name; ch.previews == nil {
			ch.previews = map[string]*Plan{}
		}
		ch.previews[name+" "+operation.Key()] = plan
	})
	return nil
}

// ranKey marks the memo of a relationship whose workflow has run.
const ranKey = "ran"

// runWorkflow returns the target's runtime properties afterwards.
func (d *Deployment) runWorkflow(ctx context.Context, call *plugin.Invocation) (plugin.Values, error) {
	w := d.workspace
	target, name, workflow, err := sharedWorkflow(&call.Subject, call.Operation)
	if name == "" || err != nil {
		return nil, err
	}
	w.visiting.Lock()
	defer w.visiting.Unlock()
	other := find(&w.roster.active, target.id)
	if d.descendsFrom(target.id) {
		return nil, fmt.Errorf("deployment %q is running this very change, so it can run no other workflow", target.id)
	} else if other == nil || other.store == nil {
		seconds, _ := strconv.Atoi(fields.Text(call.Operation.Inputs["timeout"])) // anything else is no wait
		if other, err = w.open(ctx, target.id, opening{mode: ModeApply, foreign: true, patience: time.Duration(seconds) * time.Second}); err != nil {
			if _, locked := errors.AsType[*state.LockedError](err); locked {
				err = &plugin.RetryableError{Err: err}
			}
			return nil, err
		}
		defer other.Close() // the run has made its changes durable
	}
	if !other.installed() && call.Operation.Phase == plugin.PhaseUninstall {
		return nil, nil
	}
	plan, err := other.Plan(ctx, workflow, childUI{d, target.id})
	if err != nil {
		return nil, err
	}
	d.root().deny(ctx, plan.Plan)
	if err := d.applyChild(ctx, other, plan); err != nil || !other.installed() {
		return nil, err
	}
	return target.attributes(other)
}
