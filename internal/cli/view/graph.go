package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/picture"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

var actionColours = map[plugin.Action]picture.Colour{
	plugin.ActionCreate: picture.Green, plugin.ActionUpdate: picture.Amber,
	plugin.ActionReplace: picture.Violet, plugin.ActionDelete: picture.Red,
}

// PlannedConditions colours each node by the most destructive action on its instances.
func PlannedConditions(plan *engine.Plan) map[string]picture.Condition {
	conditions := map[string]picture.Condition{}
	for node, count := range plan.Instances {
		conditions[node] = picture.Condition{Instances: count, Note: "no change", Status: picture.Status{Meaning: "no change", Colour: picture.Grey}}
	}
	changes := map[string][]engine.Change{}
	for _, change := range plan.Changes {
		node := within(change.Component, change.Node)
		changes[node] = append(changes[node], change)
	}
	for node, own := range changes {
		slices.SortStableFunc(own, func(a, b engine.Change) int { return cmp.Compare(b.Action, a.Action) })
		actions := make([]string, len(own))
		for i, change := range own {
			actions[i] = "to " + change.Verb()
		}
		conditions[node] = picture.Condition{
			Type: own[0].Type, Instances: plan.Instances[node], Note: countWords(actions, plan.Instances[node] > 1),
			Status: picture.Status{Meaning: actions[0], Colour: actionColours[own[0].Action]},
		}
	}
	return conditions
}

// RecordedConditions colours each node by the state of its instances.
func RecordedConditions(model *blueprint.Model, records []*state.Instance) map[string]picture.Condition {
	conditions := map[string]picture.Condition{}
	for _, node := range model.Nodes {
		conditions[node.Name] = picture.Condition{Note: "not installed", Status: picture.Status{Meaning: "not installed", Colour: picture.Grey}}
	}
	states, types := map[string][]string{}, map[string]string{}
	for _, record := range records {
		if !record.Retired {
			states[record.Node], types[record.Node] = append(states[record.Node], record.State), record.Type
		}
	}
	for node, own := range states {
		c := picture.Condition{Type: types[node], Instances: len(own), Note: countWords(own, false)}
		switch distinct := strings.Join(slices.Compact(own), " "); {
		case model.Node(node) == nil:
			c.Status = picture.Status{Meaning: "not in the blueprint", Colour: picture.Red}
		case distinct == "started":
			c.Status = picture.Status{Meaning: distinct, Colour: picture.Green}
		case distinct == "stopped":
			c.Status = picture.Status{Meaning: distinct, Colour: picture.Violet}
		case distinct == "uninitialized":
			c.Status = conditions[node].Status
		default:
			c.Status = picture.Status{Meaning: "unfinished", Colour: picture.Amber}
		}
		conditions[node] = c
	}
	return conditions
}

// countWords counts equal words: "2 started, 1 stopped". A lone word has no number,
// unless it is about one instance of several.
func countWords(words []string, ofSeveral bool) string {
	if len(words) == 1 && !ofSeveral {
		return words[0]
	}
	counts := map[string]int{}
	for _, word := range words {
		counts[word]++
	}
	var parts []string
	for _, word := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[word], word))
	}
	return strings.Join(parts, ", ")
}
