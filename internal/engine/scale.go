package engine

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
	"github.com/gcp-provision/gcp-provision/internal/state"
)

// Scaling asks for another count of a node or a scaling group.
type Scaling struct {
	Options
	Unit string
	// Count is the new count, or with Relative what to add to the present one.
	Count    int
	Relative bool
	// Host scales the Compute node that the named node is inside.
	Host bool
	// Shed and Spare name the instances to remove first and last.
	Shed, Spare []string
}

// PlanScale plans to converge on the stored model with one count changed.
func (e *Engine) PlanScale(ctx context.Context, scaling Scaling) (*Plan, error) {
	current, err := e.currentRevision()
	if err != nil {
		return nil, err
	}
	model, unit := current.model, scaling.Unit
	if node := model.Node(unit); node != nil && scaling.Host && node.Host != "" {
		unit = node.Host
	}
	bounds := scaleOf(model, unit)
	if bounds == nil {
		return nil, fmt.Errorf("the deployment has no node or scaling group %q%s", unit, spelling.Suggest(unit, unitNames(model)))
	}
	base, lowest, highest, err := current.evaluator.Count(*bounds)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", unit, err)
	}
	c := e.newConvergence(current, scaling.Options)
	if slices.Contains(c.forgotten, unit) {
		return nil, fmt.Errorf("%s was forgotten; install the blueprint to have it again", unit)
	}
	target, present := state.Scaled{Count: scaling.Count, Base: base, Shed: scaling.Shed, Spare: scaling.Spare}, c.count(unit)
	unfinished := c.scaled[unit]
	resumes := scaling.Relative && unfinished.By == scaling.Count && unfinished.By != 0
	if resumes {
		target.By, target.Count = scaling.Count, present
	} else if scaling.Relative {
		target.By, target.Count = scaling.Count, present+scaling.Count
	}
	count := target.Count
	switch {
	case count < lowest:
		return nil, fmt.Errorf("%s cannot have %d instances: its min_instances is %d", unit, count, lowest)
	case count > highest:
		return nil, fmt.Errorf("%s cannot have %d instances: its max_instances is %d", unit, count, highest)
	}
	for _, id := range slices.Concat(scaling.Shed, scaling.Spare) {
		if c.recorded.Instances[id] == nil && !slices.Contains(unfinished.Shed, id) {
			return nil, fmt.Errorf("the deployment has no instance %q; `provision status` lists them", id)
		}
	}
	c.scaled[unit] = target
	plan, err := e.converge(ctx, c)
	if err == nil && resumes {
		plan.Notes = append(plan.Notes, fmt.Sprintf("Finishing the interrupted scale of %s to %d.", unit, count))
	}
	return plan, err
}

// finishScaling notes that every count is reached, so that the next relative scale starts from there.
func finishScaling(tx *stateTx) {
	reached := map[string]state.Scaled{}
	for unit, scaled := range tx.base.Deployment.Scaled {
		reached[unit] = state.Scaled{Count: scaled.Count, Base: scaled.Base}
	}
	if len(reached) > 0 && !reflect.DeepEqual(reached, tx.base.Deployment.Scaled) {
		tx.deployment().Scaled = reached
	}
}

func unitNames(model *blueprint.Model) []string {
	var names []string
	for _, node := range model.Nodes {
		names = append(names, node.Name)
	}
	for name, group := range model.Groups {
		if group.Scale != nil {
			names = append(names, name)
		}
	}
	return names
}
