package blueprint

import (
	"path"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/digraph"
)

// dependencies returns the nodes that n follows.
func (m *Model) dependencies(n *Node) []*Node {
	nodes := make([]*Node, 0, len(n.Relationships)+len(n.Needs))
	for _, r := range n.Relationships {
		nodes = append(nodes, m.byName[r.Target])
	}
	for _, name := range n.Needs {
		nodes = append(nodes, m.byName[name])
	}
	return nodes
}

// inOrder returns the nodes with each after its dependencies, and otherwise as they are.
func (m *Model) inOrder() []*Node {
	ordered := make([]*Node, 0, len(m.Nodes))
	seen := make(map[*Node]bool, len(m.Nodes))
	var visit func(*Node)
	visit = func(n *Node) {
		if seen[n] {
			return
		}
		seen[n] = true
		for _, dependency := range m.dependencies(n) {
			visit(dependency)
		}
		ordered = append(ordered, n)
	}
	for _, n := range m.Nodes {
		visit(n)
	}
	return ordered
}

// breakCycles reports and drops each relationship that closes a cycle, so that
// the other checks can go on.
func (l *loader) breakCycles() {
	const done = -1
	depth := make(map[string]int, len(l.model.Nodes)) // in path, from 1
	var path []string
	var visit func(*Node)
	visit = func(n *Node) {
		if depth[n.Name] != 0 {
			return
		}
		path = append(path, n.Name)
		depth[n.Name] = len(path)
		n.Relationships = slices.DeleteFunc(n.Relationships, func(r *Relationship) bool {
			start := depth[r.Target]
			if start <= 0 {
				visit(l.model.byName[r.Target])
				return false
			}
			l.add(NodeError(n.Name, r.Pos, "relationships form a cycle: %s; remove one of them", showCycle(path[start-1:])))
			if r.Is(containedIn) {
				n.Container = ""
			}
			return true
		})
		path, depth[n.Name] = path[:len(path)-1], done
	}
	for _, n := range l.model.Nodes {
		visit(n)
	}
}

func showCycle(names []string) string {
	const longest = 20
	if len(names) > longest {
		names = slices.Concat(names[:longest/2], []string{"..."}, names[len(names)-longest/2:])
	}
	return strings.Join(names, " -> ") + " -> " + names[0]
}

// orderNodes drops the needs that would make a cycle, and sorts the nodes. Only
// a need inside a strongly connected component can make one, so only those are
// searched, in the order written.
func (l *loader) orderNodes() {
	m := l.model
	component := digraph.Components(m.Nodes, m.dependencies)
	forward, backward, doubtful := edges{}, edges{}, edges{}
	link := func(from, to *Node) {
		forward[from], backward[to] = append(forward[from], to), append(backward[to], from)
	}
	for _, n := range m.Nodes {
		n.Needs = slices.DeleteFunc(n.Needs, func(name string) bool {
			inside := component[m.byName[name]] == component[n]
			if inside {
				doubtful[n] = append(doubtful[n], m.byName[name])
			}
			return inside
		})
		for _, target := range m.dependencies(n) {
			if component[target] == component[n] {
				link(n, target)
			}
		}
	}
	for _, n := range m.Nodes {
		for _, needed := range doubtful[n] {
			if !connects(newSearch(forward, needed), newSearch(backward, n)) {
				n.Needs = append(n.Needs, needed.Name)
				link(n, needed)
			}
		}
		slices.Sort(n.Needs)
	}
	m.orderByType()
	m.orderByName()
	m.Nodes = m.inOrder()
}

// installBefore is the key of a node type that lists, as patterns, the types whose nodes follow its own
// with no relationship. A pattern that starts with ! makes an exception.
const installBefore = "install_before"

// orderByType adds the needs that [installBefore] asks for, where they make no cycle.
func (m *Model) orderByType() {
	for _, first := range m.Nodes {
		if len(first.precedes) == 0 {
			continue
		}
		earlier := map[*Node]bool{}
		for _, n := range digraph.Reachable([]*Node{first}, m.dependencies) {
			earlier[n] = true
		}
		for _, n := range m.Nodes {
			if !earlier[n] && n.matches(first.precedes) {
				n.need(first)
			}
		}
	}
}

func (n *Node) need(first *Node) {
	if at, found := slices.BinarySearch(n.Needs, first.Name); !found {
		n.Needs, n.Follows = slices.Insert(n.Needs, at, first.Name), append(n.Follows, first.Name)
	}
}

// matches reports whether the last of the patterns that fits one of the node's types is no exception.
func (n *Node) matches(patterns []string) (matched bool) {
	for _, pattern := range patterns {
		pattern, isException := strings.CutPrefix(pattern, "!")
		if slices.ContainsFunc(n.Types, func(name string) bool {
			fits, _ := path.Match(pattern, name) // a malformed pattern fits nothing
			return fits
		}) {
			matched = !isException
		}
	}
	return matched
}

type edges map[*Node][]*Node

// search walks a graph one edge at a time.
type search struct {
	edges
	seen    map[*Node]bool
	pending [][]*Node
}

func newSearch(along edges, start *Node) *search {
	return &search{along, map[*Node]bool{start: true}, [][]*Node{along[start]}}
}

// next follows one more edge, and returns nil when there is none.
func (s *search) next() *Node {
	for len(s.pending) > 0 && len(s.pending[0]) == 0 {
		s.pending = s.pending[1:]
	}
	if len(s.pending) == 0 {
		return nil
	}
	n := s.pending[0][0]
	s.pending[0] = s.pending[0][1:]
	if !s.seen[n] {
		s.seen[n], s.pending = true, append(s.pending, s.edges[n])
	}
	return n
}

// connects searches a path from both ends in turn, so that it costs no more than
// the smaller side: a hub or a long ring would otherwise take quadratic time.
func connects(one, other *search) bool {
	for n := one.next(); n != nil; n = one.next() {
		if other.seen[n] {
			return true
		}
		one, other = other, one
	}
	return false
}
