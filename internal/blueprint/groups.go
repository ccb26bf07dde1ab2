package blueprint

import (
	"cmp"
	"fmt"
	"slices"
)

const scalingPolicy = "cloudify.policies.scaling"

var (
	groupKeys  = []string{"members", "policies", "description"}
	policyKeys = []string{"type", "targets", "properties", "description"}
)

func (l *loader) readGroups() {
	defs := l.section("groups").entries
	for _, def := range defs {
		if l.model.byName[def.key] != nil {
			l.errorf(def.pos(), "group %q has the name of a node; rename one of them", def.key)
			continue
		}
		l.model.Groups[def.key] = &Group{Name: def.key, Pos: def.pos()}
	}
	var groups []*Group
	for _, def := range defs {
		if g := l.model.Groups[def.key]; g != nil {
			l.readMembers(g, def.value)
			groups = append(groups, g)
		}
	}
	for _, def := range l.section("policies").entries {
		l.readPolicy(def)
	}
	l.breakGroupCycles(groups)
	groups = slices.DeleteFunc(groups, func(g *Group) bool { return g.Scale == nil })
	if len(groups) > 0 {
		l.nestScalingGroups(groups)
	}
}

// readMembers reads a group. Its own policies are monitoring rules, and inert.
func (l *loader) readMembers(g *Group, body *element) {
	what := fmt.Sprintf("group %q", g.Name)
	l.only(body, what, groupKeys...)
	members := l.list(body.get("members"), what+": members")
	if len(members) == 0 {
		l.errorf(g.Pos, "%s has no members; list nodes or groups under members", what)
	}
	listed := map[string]bool{}
	for _, member := range members {
		name := member.value.file.qualify(member.value.String())
		n := l.model.byName[name]
		switch {
		case listed[name]:
			continue
		case n != nil:
			n.Groups = append(n.Groups, g.Name)
		case l.model.Groups[name] == nil:
			l.undefined(member.pos(), "%s: the member %q is not a node or a group%s", what, name,
				cmp.Or(suggestKey(l, name, l.model.byName), suggestKey(l, name, l.model.Groups)))
			continue
		}
		listed[name] = true
		g.Members = append(g.Members, name)
	}
}

func (l *loader) readPolicy(def field) {
	body, what := def.value, fmt.Sprintf("policy %q", def.key)
	l.only(body, what, policyKeys...)
	if name := l.text(body, "type", what); name != scalingPolicy {
		if _, declared := l.section("policy_types").find(name, body.file); !declared {
			l.undefined(cmp.Or(body.get("type").pos(), def.pos()), "%s: unknown policy type %q; use %s", what, name, scalingPolicy)
		}
		return
	}
	scale := singleScale(def.pos(), "")
	l.readScale(&scale, body.get("properties"), what)
	targets := l.list(body.get("targets"), what+": targets")
	if len(targets) == 0 {
		l.errorf(def.pos(), "%s has no targets; list groups under targets", what)
	}
	for _, target := range targets {
		name := body.file.qualify(target.value.String())
		switch g := l.model.Groups[name]; {
		case g == nil && l.model.byName[name] != nil:
			l.errorf(target.pos(), "%s: the target %q is a node; put it in a group, or give it capabilities.scalable", what, name)
		case g == nil:
			l.undefined(target.pos(), "%s: the target %q is not a group%s", what, name, suggestKey(l, name, l.model.Groups))
		case g.Scale != nil && g.Scale != &scale:
			l.errorf(target.pos(), "%s: group %q already has a scaling policy; keep one", what, name)
		default:
			g.Scale = &scale
		}
	}
}

func (l *loader) breakGroupCycles(groups []*Group) {
	done := map[*Group]bool{}
	var visit func(g *Group, path []string)
	visit = func(g *Group, path []string) {
		if g == nil || done[g] {
			return
		}
		path = append(path, g.Name)
		g.Members = slices.DeleteFunc(g.Members, func(member string) bool {
			switch start := slices.Index(path, member); {
			case start >= 0:
				l.errorf(g.Pos, "group %q: groups contain each other: %s; remove one from the members", g.Name, showCycle(path[start:]))
			case len(path) > maxNesting:
				l.errorf(g.Pos, "group %q: groups are nested deeper than the limit of %d levels", g.Name, maxNesting)
			default:
				visit(l.model.Groups[member], path)
				return false
			}
			return true
		})
		done[g] = true
	}
	for _, g := range groups {
		visit(g, nil)
	}
}

// nesting says which scaling groups replicate what.
type nesting struct {
	*Model
	// owner maps a node or group to the scaling group that lists it, directly or
	// through groups that do not scale.
	owner map[string]string
	// around maps a node to every scaling group that replicates it.
	around map[string][]string
}

func (l *loader) nestScalingGroups(groups []*Group) {
	nest := nesting{l.model, map[string]string{}, map[string][]string{}}
	for _, g := range groups {
		l.claimMembers(nest, g, g.Members)
	}
	for _, g := range groups {
		g.Parent = nest.owner[g.Name]
	}
	first := map[*Group]*Node{} // the member that decided a group's container
	for _, n := range l.model.inOrder() {
		around := nest.around[n.Container]
		if n.Container != "" {
			n.ScalingGroup = l.model.byName[n.Container].ScalingGroup
		}
		for name := nest.owner[n.Name]; name != "" && !slices.Contains(nest.around[n.Container], name); name = nest.owner[name] {
			if name == nest.owner[n.Name] {
				n.ScalingGroup = name
			}
			around = append(slices.Clip(around), name)
			if g := l.model.Groups[name]; first[g] == nil {
				first[g], g.Container = n, n.Container
			} else if g.Container != n.Container {
				l.errorf(g.Pos, "group %q scales as a unit, but %s and %s; add the container to the group, or give both the same one",
					g.Name, containment(first[g]), containment(n))
			}
		}
		nest.around[n.Name] = around
		l.checkLinksInGroups(nest, n)
	}
}

func containment(n *Node) string {
	if n.Container == "" {
		return fmt.Sprintf("%q is contained in nothing", n.Name)
	}
	return fmt.Sprintf("%q is contained in %q", n.Name, n.Container)
}

func (l *loader) claimMembers(nest nesting, g *Group, members []string) {
	for _, member := range members {
		if other := nest.owner[member]; other != "" {
			if other != g.Name {
				l.errorf(g.Pos, "group %q overlaps group %q: both scale %q; keep it in one, or make one group a member of the other", g.Name, other, member)
			}
			continue
		}
		nest.owner[member] = g.Name
		if inner := nest.Groups[member]; inner != nil && inner.Scale == nil {
			l.claimMembers(nest, g, inner.Members)
		}
	}
}

func (l *loader) checkLinksInGroups(nest nesting, n *Node) {
	for _, r := range n.Relationships {
		shared := slices.IndexFunc(nest.around[n.Name], func(name string) bool { return slices.Contains(nest.around[r.Target], name) })
		if r.AllToOne && shared >= 0 {
			l.add(NodeError(n.Name, r.Where("connection_type"), "the relationship to %q cannot be all_to_one, since both are in the scaling group %q; use all_to_all",
				r.Target, nest.around[n.Name][shared]))
		}
	}
}
