package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
)

// topology is a set of linked instances: those that a model calls for, or those
// that the state records.
type topology struct {
	instances []*instance
	byKey     map[string]*instance
	byNode    map[string][]*instance
	// retired are the retired objects, by their instance's ID.
	retired map[string][]*instance

	// described holds the last *description of each instance that has many neighbours.
	described sync.Map

	mu sync.Mutex
	// nearby indexes a node's instances by their slots in some enclosing units.
	nearby map[string]map[string][]*instance
}

// instance is one copy of a node.
type instance struct {
	key, id  string
	index    int
	slot     slot
	node     *blueprint.Node
	revision *revision
	topology *topology
	host     *instance
	// links are in declared order; incoming are others' links to this instance.
	links, incoming []*link
	// needs are the instances whose attributes this one reads.
	needs []*instance
}

// link is one copy of a relationship.
type link struct {
	key            string
	source, target *instance
	declared       *blueprint.Relationship
	position       int
	revision       *revision
}

// linkKey takes as label the relationship's type, numbered if another has the same type and target.
func linkKey(sourceKey, label, targetID string) string {
	return sourceKey + " " + label + " " + targetID
}

// keyFrom returns the key that a link has once its source has another.
func (l *link) keyFrom(sourceKey string) string {
	return sourceKey + strings.TrimPrefix(l.key, l.source.key)
}

func retiredKey(id string, generation int) string { return fmt.Sprintf("%s~%d", id, generation) }

func (i *instance) isRetired() bool { return i.key != i.id }

func newTopology() *topology {
	return &topology{
		byKey: map[string]*instance{}, byNode: map[string][]*instance{}, retired: map[string][]*instance{},
		nearby: map[string]map[string][]*instance{},
	}
}

func (t *topology) add(i *instance) {
	i.topology = t
	t.instances = append(t.instances, i)
	t.byKey[i.key] = i
	if i.isRetired() {
		t.retired[i.id] = append(t.retired[i.id], i)
	} else {
		t.byNode[i.node.Name] = append(t.byNode[i.node.Name], i)
	}
}

// nodes returns the nodes that have instances, in the order of those.
func (t *topology) nodes() []*blueprint.Node {
	var nodes []*blueprint.Node
	for _, i := range t.instances {
		if first := t.byNode[i.node.Name]; len(first) > 0 && first[0] == i {
			nodes = append(nodes, i.node)
		}
	}
	return nodes
}

func connect(l *link) {
	l.source.links = append(l.source.links, l)
	l.target.incoming = append(l.target.incoming, l)
}

// dependencies returns each instance that i waits for, once, by id.
func (i *instance) dependencies() []*instance {
	all := slices.Clone(i.needs)
	for _, l := range i.links {
		all = append(all, l.target)
	}
	slices.SortFunc(all, func(a, b *instance) int { return strings.Compare(a.id, b.id) })
	return slices.Compact(all)
}

func (i *instance) step(verb string) Step {
	return Step{Node: i.node.Name, Instance: i.key, Verb: verb, Word: verb}
}

// near returns the instances of a node that are in the same copy as i of each
// unit around both. With groupsOnly, containers do not count.
func (t *topology) near(i *instance, node string, groupsOnly bool) []*instance {
	candidates := t.byNode[node]
	if len(candidates) < 2 {
		return candidates
	}
	model := i.revision.model
	theirs := unitsAround(model, node)
	common := slices.DeleteFunc(unitsAround(model, i.node.Name), func(unit string) bool {
		return !slices.Contains(theirs, unit) || (groupsOnly && model.Node(unit) != nil)
	})

	t.mu.Lock()
	defer t.mu.Unlock()
	name := node + "\x00" + strings.Join(common, "\x00")
	if t.nearby[name] == nil {
		t.nearby[name] = map[string][]*instance{}
		for _, candidate := range candidates {
			key := candidate.slot.key(common)
			t.nearby[name][key] = append(t.nearby[name][key], candidate)
		}
	}
	return t.nearby[name][i.slot.key(common)]
}

// one picks the instance of a node that get_attribute means, seen from the
// given instances: the only one, the only one related, or the only one nearby.
func (t *topology) one(node string, from ...*instance) (*instance, error) {
	candidates := t.byNode[node]
	if len(candidates) == 1 {
		return candidates[0], nil
	}
	for _, i := range from {
		if i.node.Name == node {
			return i, nil
		}
	}
	for _, i := range from {
		if related := i.onlyTarget(node); related != nil {
			return related, nil
		}
		if near := t.near(i, node, false); len(near) == 1 {
			return near[0], nil
		}
	}
	if len(candidates) == 0 {
		return nil, fmt.Errorf("node %q has no instance to read an attribute from; get_attributes_list gives an empty list instead", node)
	}
	return nil, fmt.Errorf("node %q has %d instances, and nothing tells which is meant; use get_attributes_list, or put both nodes in one scaling group", node, len(candidates))
}

func (i *instance) onlyTarget(node string) (only *instance) {
	for _, l := range i.links {
		if l.target.node.Name != node || l.target == only {
			continue
		}
		if only != nil {
			return nil
		}
		only = l.target
	}
	return only
}

func (t *topology) counts(model *blueprint.Model) map[string]int {
	counts := make(map[string]int, len(model.Nodes))
	for _, node := range model.Nodes {
		counts[node.Name] = len(t.byNode[node.Name])
	}
	return counts
}

// named returns the instances that the names of nodes and instances stand for.
func (t *topology) named(names []string) ([]*instance, error) {
	var instances []*instance
	for _, name := range names {
		switch {
		case len(t.byNode[name]) > 0:
			instances = append(instances, t.byNode[name]...)
		case t.byKey[name] != nil:
			instances = append(instances, t.byKey[name])
		default:
			return nil, fmt.Errorf("the deployment has no node or instance %q%s", name, spelling.Suggest(name, slices.Sorted(maps.Keys(t.byNode))))
		}
	}
	return instances, nil
}
