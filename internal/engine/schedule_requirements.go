package engine

import (
	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine/taskgraph"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// requirements are those of one proposal.
type requirements struct {
	of  subject
	all []plugin.Requirement
}

// requiredFirst has a change wait for the creations and deletions that it requires, and refuses it if the run lacks one.
func (s *scheduler) requiredFirst() {
	if len(s.planner.required) == 0 {
		return
	}
	created, deleted := map[string]*taskgraph.Task{}, map[string]*taskgraph.Task{}
	for _, i := range s.desired.instances {
		if plan := s.plans[i.key]; plan.action >= plugin.ActionCreate {
			created[plan.claim] = s.installEnd(i.key)
		}
	}
	for _, i := range s.recorded.instances {
		if uninstall := s.uninstalls[i.key]; uninstall.HasWork() && !s.plans[i.key].keeps() {
			deleted[s.engine.ledger.instance(i.key).Claim] = uninstall
		}
	}
	delete(created, "")
	delete(deleted, "")
	var edges []taskgraph.Edge
	refused := map[string]bool{}
	for _, required := range s.planner.required {
		i := required.of.instance
		for _, each := range required.all {
			var edge taskgraph.Edge
			if each.Deleted {
				edge.From, edge.To = deleted[each.Claim], s.uninstalls[i.key]
			} else if edge.From = created[each.Claim]; s.installs[i.key] != nil {
				edge.To = s.installStart(i.key)
			}
			if edge.From == nil && each.Refusal != "" && !refused[i.key] {
				refused[i.key] = true
				s.planner.refusals = append(s.planner.refusals, blueprint.NodeError(i.node.Name, required.of.where(), "%s", each.Refusal))
			} else if edge.From != nil && edge.To != nil {
				edges = append(edges, edge)
			}
		}
	}
	s.graph.Prefer(edges)
}
