package engine

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/state"
)

// A link's label is its relationship's type. Relationships with the same type
// and target are told apart as TYPE, TYPE#2 and so on.

type relationshipKey struct{ typeName, target string }

func (x *expansion) linksByNode() map[string][]*state.Link {
	byNode := map[string][]*state.Link{}
	for _, record := range x.recorded.Links {
		byNode[record.Node] = append(byNode[record.Node], record)
	}
	return byNode
}

// labels returns the label of each of a node's relationships, and "" for one that
// merely repeats another.
func (x *expansion) labels(node *blueprint.Node, established []*state.Link) []string {
	labels, positions := make([]string, len(node.Relationships)), map[relationshipKey][]int{}
	for position, declared := range node.Relationships {
		key := relationshipKey{declared.Types[0], declared.Target}
		labels[position], positions[key] = key.typeName, append(positions[key], position)
	}
	numbered := slices.ContainsFunc(established, func(record *state.Link) bool { return labelOf(record) != record.Type })
	if !numbered && len(positions) == len(labels) {
		return labels
	}
	recorded := x.recordedEffects(established)
	for key, duplicates := range positions {
		effects := make([]string, len(duplicates))
		for n, position := range duplicates {
			effects[n] = effectOf(node.Relationships[position])
		}
		for n, label := range assignLabels(key.typeName, effects, recorded[key]) {
			labels[duplicates[n]] = label
		}
	}
	return labels
}

// assignLabels leaves a recorded label with the relationship that does the same,
// so that removing one of several unlinks the right one. The others take the
// remaining recorded labels, as edits, and then new ones.
func assignLabels(typeName string, effects []string, recorded map[string]string) []string {
	labels, spare := make([]string, len(effects)), slices.Sorted(maps.Keys(recorded))
	var unmatched []int
	for n, effect := range effects {
		if slices.Contains(effects[:n], effect) {
			continue
		}
		if at := slices.IndexFunc(spare, func(label string) bool { return recorded[label] == effect }); at >= 0 {
			labels[n] = spare[at]
			spare = slices.Delete(spare, at, at+1)
		} else {
			unmatched = append(unmatched, n)
		}
	}
	for number, label := 2, typeName; len(spare) < len(unmatched); number++ {
		if _, taken := recorded[label]; !taken {
			spare = append(spare, label)
		}
		label = fmt.Sprintf("%s#%d", typeName, number)
	}
	for at, n := range unmatched {
		labels[n] = spare[at]
	}
	return labels
}

func labelOf(record *state.Link) string {
	return strings.TrimSuffix(strings.TrimPrefix(record.Key, record.Source+" "), " "+record.Target)
}

// recordedEffects returns what the recorded links do, by label. A damaged one is
// left for the recorded topology to report.
func (x *expansion) recordedEffects(records []*state.Link) map[relationshipKey]map[string]string {
	effects := map[relationshipKey]map[string]string{}
	for _, record := range records {
		_, node, err := x.storedNode(record.Revision, record.Node)
		if err != nil || record.Position < 0 || record.Position >= len(node.Relationships) {
			continue
		}
		declared := node.Relationships[record.Position]
		key := relationshipKey{record.Type, declared.Target}
		if effects[key] == nil {
			effects[key] = map[string]string{}
		}
		effects[key][labelOf(record)] = effectOf(declared)
	}
	return effects
}

// effectOf spells what a relationship does, alike for a loaded model and a stored one.
func effectOf(declared *blueprint.Relationship) string {
	type part struct {
		Plugin, Task string
		Values       map[string]any `json:",omitempty"`
	}
	parts := map[string]part{"": {Values: declared.Properties}}
	for side, operations := range []map[string]*blueprint.Operation{declared.SourceOperations, declared.TargetOperations} {
		for name, operation := range operations {
			parts[fmt.Sprint(side, name)] = part{operation.Plugin, operation.Task, operation.Inputs}
		}
	}
	text, _ := json.Marshal(parts) // a model holds only what JSON can
	return string(text)
}
