package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
)

// maxDependencies bounds what all_to_all relationships and reads of all of a
// node's instances may multiply to. docs/language.md states it.
const maxDependencies = 250_000

// admit counts dependencies, and reports whether they are within the limit.
func (x *expansion) admit(targets []*instance) bool {
	x.dependencies += len(targets)
	return x.dependencies <= maxDependencies
}

// choice is a relationship of any instance of a node to one target instance.
type choice struct{ node, typeName, target string }

// chosenTargets returns the recorded links without their sources, so that an
// all_to_one relationship keeps its target as the source scales.
func (x *expansion) chosenTargets() map[choice]bool {
	chosen := map[choice]bool{}
	for _, record := range x.recorded.Links {
		chosen[choice{record.Node, record.Type, record.Target}] = true
	}
	return chosen
}

// addRelationships links a node's instances, by the relationships that have a label.
func (x *expansion) addRelationships(node *blueprint.Node, labels []string, chosen map[choice]bool) {
	for position, declared := range node.Relationships {
		label := labels[position]
		if label == "" {
			continue
		}
		targets := x.targetsOf(node, declared, chosen)
		for _, source := range x.topology.byNode[node.Name] {
			linked := targets(source)
			if !x.admit(linked) {
				return
			}
			for _, target := range linked {
				connect(&link{linkKey(source.key, label, target.id), source, target, declared, position, x.revision})
			}
		}
	}
}

// targetsOf returns what gives each source instance its targets.
func (x *expansion) targetsOf(node *blueprint.Node, declared *blueprint.Relationship, chosen map[choice]bool) func(*instance) []*instance {
	candidates, contains := x.topology.byNode[declared.Target], declared.Target == node.Container
	if !declared.AllToOne || contains || len(candidates) == 0 {
		return func(source *instance) []*instance { return x.topology.near(source, declared.Target, !contains) }
	}
	kept := slices.DeleteFunc(slices.Clone(candidates), func(i *instance) bool { return !chosen[choice{node.Name, declared.Types[0], i.id}] })
	if len(kept) > 0 {
		candidates = kept
	}
	only := []*instance{slices.MinFunc(candidates, func(a, b *instance) int { return strings.Compare(a.id, b.id) })}
	return func(*instance) []*instance { return only }
}

// addNeeds makes each instance wait for those whose attributes it reads.
func (x *expansion) addNeeds(node *blueprint.Node) {
	var readWhole map[string]bool
	for _, needed := range node.Needs {
		all := x.topology.byNode[needed]
		if len(all) > 1 && readWhole == nil {
			readWhole = x.readWhole(node)
		}
		for _, i := range x.topology.byNode[node.Name] {
			awaited := all
			if meant, err := x.topology.one(needed, i); err == nil && !readWhole[needed] {
				awaited = []*instance{meant}
			}
			if !x.admit(awaited) {
				return
			}
			i.needs = append(i.needs, awaited...)
		}
	}
}

// readWhole returns the nodes of which a node reads every instance.
func (x *expansion) readWhole(node *blueprint.Node) map[string]bool {
	found := map[string]bool{}
	scope := blueprint.Scope{
		Self: unknownInstance(node.Name), Source: unknownInstance(node.Name),
		One: func(name string) (blueprint.Instance, error) { return unknownInstance(name), nil },
		All: func(name string) []blueprint.Instance {
			found[name] = true
			return []blueprint.Instance{unknownInstance(name)}
		},
	}
	probe := func(values map[string]any, operations ...map[string]*blueprint.Operation) {
		trees := slices.Collect(maps.Values(values))
		for _, byName := range operations {
			for _, operation := range byName {
				trees = slices.AppendSeq(trees, maps.Values(operation.Inputs))
			}
		}
		for _, tree := range trees {
			_, _ = x.revision.evaluator.Eval(tree, scope) // planning reports the errors
		}
	}
	probe(node.Properties, node.Operations)
	for _, declared := range node.Relationships {
		scope.Target = unknownInstance(declared.Target)
		probe(declared.Properties, declared.SourceOperations, declared.TargetOperations)
	}
	return found
}
