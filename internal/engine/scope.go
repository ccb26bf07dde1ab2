package engine

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"

	"github.com/gcp-provision/gcp-provision/internal/digraph"
)

// Scope is the part of a deployment that a run examines. The zero value is all of it.
type Scope struct {
	// Names are nodes and instances. The scope also holds all that they depend
	// on, and all that depends on them.
	Names []string

	// only leaves out what depends on them.
	only bool
	// added are the keys of instances that an earlier planning pass found to be needed.
	added []string
	keys  map[string]bool
}

func (s Scope) whole() bool               { return len(s.Names) == 0 }
func (s Scope) includes(i *instance) bool { return s.whole() || s.keys[i.key] }

// resolved returns the scope with its instances in a topology.
func (s Scope) resolved(t *topology, recorded *state.State) (Scope, error) {
	names := s.Names
	for _, record := range recorded.Instances {
		if s.only && len(t.byNode[record.Node]) == 0 { // it is named to be removed
			names = without(names, record.Node)
		}
	}
	named, err := t.named(names)
	if err != nil || s.whole() {
		return s, err
	}
	dependents := map[*instance][]*instance{}
	for _, i := range t.instances {
		for _, needed := range i.dependencies() {
			if !s.only {
				dependents[needed] = append(dependents[needed], i)
			}
		}
	}
	s.keys = map[string]bool{}
	for _, i := range slices.Concat(
		digraph.Reachable(named, (*instance).dependencies),
		digraph.Reachable(named, func(i *instance) []*instance { return dependents[i] }),
	) {
		s.keys[i.key] = true
	}
	for _, key := range s.added {
		s.keys[key] = true
	}
	return s, nil
}

// widened returns the scope with further instances, and whether any of them is new to it.
func (s Scope) widened(keys []string) (_ Scope, grew bool) {
	lacking := without(keys, s.added...)
	s.added = slices.Concat(s.added, lacking)
	return s, len(lacking) > 0
}

// affectedByReplacement reports whether an instance depends on one that is recreated, as an
// app does on a rebuilt VM. A relationship that only orders the two does not count.
func (p *planner) affectedByReplacement(i *instance) bool {
	replaced := func(needed *instance) bool {
		plan := p.planOf(needed)
		return plan.recreated() || plan.dependencyReplaced
	}
	return slices.ContainsFunc(i.needs, replaced) || slices.ContainsFunc(i.links, func(l *link) bool {
		onlyOrders := l.declared.Types[0] == "cloudify.relationships.depends_on" && len(l.subject().bindings()) == 0
		return !onlyOrders && replaced(l.target)
	})
}

// unexamined returns the unexamined dependencies of the instances that a replacement affects.
func (p *planner) unexamined() (keys []string) {
	affected := slices.DeleteFunc(slices.Clone(p.topology.instances), func(i *instance) bool {
		return !p.plans[i.key].dependencyReplaced || !p.plans[i.key].examined
	})
	for _, i := range digraph.Reachable(affected, (*instance).dependencies) {
		if !p.plans[i.key].examined {
			keys = append(keys, i.key)
		}
	}
	return keys
}

// removes reports whether a recorded instance that is no longer wanted is in the scope.
func (s Scope) removes(i *instance) bool {
	return s.whole() || s.keys[i.id] || s.only && slices.Contains(s.Names, i.node.Name)
}

// refuseOutsideScope keeps --only from deleting what it was not given.
func (p *planner) refuseOutsideScope(changes []Change) {
	for _, c := range changes {
		id, _, _ := strings.Cut(c.Instance, "~")
		outside := !p.scope.keys[id] || slices.Contains(p.scope.added, id)
		if p.scope.only && !p.scope.whole() && c.Action >= plugin.ActionReplace && outside && !slices.Contains(p.scope.Names, c.Node) {
			p.refusals = append(p.refusals, problem(blueprint.Position{}, "node %q would be deleted too, since it uses what is replaced; add --only %[1]s", c.Node))
		}
	}
}

// noteRemaining lists what the plan of the whole deployment has beyond this one.
func (p *Plan) noteRemaining(whole *Plan, failure error) {
	if failure != nil {
		p.Notes = append(p.Notes, "What remains cannot be told, since the other nodes have errors; a plan without --only shows them.")
		return
	}
	taken := map[string]bool{}
	for _, c := range p.Changes {
		taken[c.Instance], taken[c.Node] = true, c.New
	}
	p.Remaining = slices.DeleteFunc(whole.Changes, func(c Change) bool { return taken[c.Instance] || c.New && taken[c.Node] })
}
