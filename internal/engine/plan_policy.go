package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// policyProperty says what becomes of an object when its instance goes. No call
// changes it, so no plugin would plan that.
const policyProperty = "deletion_policy"

// policies are in the order of the protection that they give.
var policies = []any{"delete", "keep", "protect"}

// planPolicy adds a change of policy, since the instance was last installed, to its plan.
func (p *planner) planPolicy(i *instance, plan *instancePlan) error {
	record := p.engine.ledger.instance(i.key)
	if _, has := i.node.Properties[policyProperty]; !has || record.Claim == "" {
		return nil
	}
	last, node, err := p.engine.storedNode(record.Revision, record.Node)
	if err != nil {
		return err
	}
	policy := func(evaluator *blueprint.Evaluator, node *blueprint.Node, v view) any {
		scope := scopeIn(i.topology, v, i)
		scope.Self = viewed{i, v}
		value, _ := evaluator.Eval(node.Properties[policyProperty], scope) // the plugin's question reports a failure
		if text, isText := value.(string); isText || value == nil {
			return cmp.Or(strings.ToLower(text), "delete")
		}
		return plugin.Unknown{}
	}
	before, after := policy(last.installed, node, &run{engine: p.engine}), policy(i.revision.evaluator, i.node, p)
	if before != after && slices.Contains(policies, before) {
		plan.action = max(plan.action, plugin.ActionUpdate)
		plan.fields = append(plan.fields, plugin.FieldChange{Path: policyProperty, Old: before, New: after})
		plan.losesProtection = slices.Index(policies, after) < slices.Index(policies, before)
	}
	return nil
}
