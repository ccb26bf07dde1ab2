package workspace

import (
	"context"
	"fmt"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// These workflows are a Manager's own in Cloudify.

// Sequel is a workflow that follows another, in the same deployment or a further one.
type Sequel struct {
	Deployment *Deployment
	Workflow   Workflow
}

// Reports says that the workflow's plan is its whole result, and is not applied.
func (w Workflow) Reports() bool { return w.reports }

// Sequels returns what is to be planned and applied after the workflow has succeeded.
func (w Workflow) Sequels(ctx context.Context, d *Deployment) ([]Sequel, error) {
	if w.next == nil {
		return nil, nil
	}
	return w.next(ctx, d)
}

// checkChosen refuses a misspelt node or instance, for which a workflow would report that all is well.
func (d *Deployment) checkChosen(p parameters) error {
	model, _, err := d.engine.Stored()
	if err != nil {
		return err
	}
	var known []string
	for _, node := range model.Nodes {
		known = append(known, node.Name)
	}
	for _, record := range d.Records() {
		known = append(known, record.Node, record.ID)
	}
	for _, name := range slices.Concat(p.NodeIDs, p.InstanceIDs) {
		if !slices.Contains(known, name) {
			return fmt.Errorf("the deployment has no node or instance %q%s", name, spelling.Suggest(name, known))
		}
	}
	return nil
}

// checkDrift is the plan of the stored blueprint.
func checkDrift(p parameters) (Workflow, error) {
	return Workflow{
		reports: true,
		plan: func(ctx context.Context, d *Deployment) (*engine.Plan, error) {
			plan, err := d.engine.PlanStored(ctx, nil, engine.Options{})
			if err == nil {
				err = d.checkChosen(p)
			}
			if err != nil {
				return nil, err
			}
			model, _ := plan.Target()
			plan.Changes = slices.DeleteFunc(plan.Changes, func(c engine.Change) bool {
				node := model.Node(c.Node)
				return len(p.TypeNames) > 0 && (node == nil || !slices.ContainsFunc(p.TypeNames, node.Is)) ||
					len(p.NodeIDs) > 0 && !slices.Contains(p.NodeIDs, c.Node) || len(p.InstanceIDs) > 0 && !slices.Contains(p.InstanceIDs, c.Instance)
			})
			return plan, nil
		},
	}, nil
}

// update converges on the stored blueprint, with any inputs that the command gives.
func update(p parameters) (Workflow, error) {
	skipped := map[plugin.Action]bool{plugin.ActionCreate: p.SkipInstall, plugin.ActionDelete: p.SkipUninstall, plugin.ActionReplace: p.SkipReinstall}
	return Workflow{
		hasOutputs: true, reports: p.Preview,
		plan: func(ctx context.Context, d *Deployment) (*engine.Plan, error) {
			model, _, err := d.engine.Stored()
			if err != nil {
				return nil, err
			}
			options := engine.Options{Replace: p.ReinstallList}
			if p.ForceReinstall {
				options.Replace = d.nodesAmong(model)
			}
			return d.engine.PlanStored(ctx, nil, options)
		},
		review: func(_ context.Context, plan *Plan) error {
			for _, c := range plan.Changes {
				if skipped[c.Action] {
					plan.Refusals = append(plan.Refusals, refusal(fmt.Sprintf(
						"node %q: the update has to %s it, which a skip_ parameter rules out; leave that out, or take other nodes with `install --only`", c.Node, c.Verb())))
				}
			}
			return nil
		},
	}, nil
}

// rollBackUnfinished removes the instances that are half made, and then stops those that were starting.
func rollBackUnfinished(p parameters) (Workflow, error) {
	if p.FullRollback {
		return Uninstall(false), nil
	}
	among := p.execution(true, engine.StopPass(nil))
	return Workflow{
		plan: func(ctx context.Context, d *Deployment) (*engine.Plan, error) {
			if err := d.checkChosen(p); err != nil {
				return nil, err
			}
			return d.engine.PlanRemovalOfUnfinished(ctx, among)
		},
		next: func(_ context.Context, d *Deployment) ([]Sequel, error) {
			stopping := among
			stopping.Instances = nil
			for _, record := range d.Records() {
				if record.State == "starting" && (len(among.Instances) == 0 || slices.Contains(among.Instances, record.ID)) {
					stopping.Instances = append(stopping.Instances, record.ID)
				}
			}
			if len(stopping.Instances) == 0 {
				return nil, nil
			}
			return []Sequel{{d, execute(stopping)}}, nil
		},
	}, nil
}
