package engine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/cfy"
	"github.com/gcp-provision/gcp-provision/internal/state"
)

// layout finds out which copy of each unit Cloudify's instances are in.
type layout struct {
	model  *blueprint.Model
	byID   map[string]*cfy.Instance
	byNode map[string][]*cfy.Instance
	// joined leads from an instance of a scaling group towards the one that stands for its copy, by group.
	joined map[string]map[string]string
}

// layOut has an expansion give Cloudify's instances their ids, places and counts.
func layOut(x *expansion, records []*cfy.Instance) error {
	l := &layout{model: x.revision.model, byID: map[string]*cfy.Instance{}, byNode: map[string][]*cfy.Instance{}, joined: map[string]map[string]string{}}
	for _, record := range records {
		l.byID[record.ID], l.byNode[record.Node] = record, append(l.byNode[record.Node], record)
	}
	// numbers holds the number of each copy, by unit and by the copies around it.
	numbers := map[string]map[string]map[string]int{}
	x.recorded = state.New()
	for _, record := range records {
		var at slot
		units := unitsAround(l.model, record.Node)
		for depth, unit := range slices.Backward(units) {
			id, err := l.copyOf(x, unit, record)
			if err != nil {
				return err
			}
			around := at.key(units[depth+1:])
			if numbers[unit] == nil {
				numbers[unit] = map[string]map[string]int{}
			}
			if numbers[unit][around] == nil {
				numbers[unit][around] = map[string]int{}
			}
			if _, seen := numbers[unit][around][id]; !seen {
				numbers[unit][around][id] = len(numbers[unit][around])
			}
			at = at.with(unit, numbers[unit][around][id])
		}
		x.recorded.Instances[record.ID] = &state.Instance{Key: record.ID, ID: record.ID, Node: record.Node, Slot: at, Index: l.indexOf(record), State: started}
		l.noteTargets(x.recorded, record)
	}
	for _, unit := range slices.Sorted(maps.Keys(numbers)) {
		count := 0
		for _, copies := range numbers[unit] {
			if count != 0 && count != len(copies) {
				return fmt.Errorf("%s has %d copies in one place and %d in another; scale it evenly in Cloudify, or check that the records are complete",
					unit, min(count, len(copies)), max(count, len(copies)))
			}
			count = len(copies)
		}
		if base := x.count(unit); base != count {
			x.scaled[unit] = state.Scaled{Count: count, Base: base}
		}
	}
	return nil
}

// indexOf numbers the instances of a local run, which has no index, in their order.
func (l *layout) indexOf(record *cfy.Instance) int {
	if record.Index > 0 {
		return record.Index
	}
	return slices.Index(l.byNode[record.Node], record) + 1
}

// noteTargets has an all_to_one relationship keep the target that Cloudify chose.
func (l *layout) noteTargets(recorded *state.State, record *cfy.Instance) {
	for _, declared := range l.model.Node(record.Node).Relationships {
		if target := l.targetOf(record, declared.Target); declared.AllToOne && target != nil {
			key := linkKey(record.ID, declared.Types[0], target.ID)
			recorded.Links[key] = &state.Link{Key: key, Source: record.ID, Target: target.ID, Type: declared.Types[0], Node: record.Node}
		}
	}
}

// targetOf returns the first instance of a node that a record is related to, or nil.
func (l *layout) targetOf(record *cfy.Instance, node string) *cfy.Instance {
	for _, id := range append(slices.Clip(record.Targets), record.Host) {
		if target := l.byID[id]; target != nil && target.Node == node {
			return target
		}
	}
	return nil
}

// copyOf returns what tells the copy of a unit that holds a record from the others.
func (l *layout) copyOf(x *expansion, unit string, record *cfy.Instance) (string, error) {
	for inner := record; inner != nil; inner = l.targetOf(inner, l.model.Node(inner.Node).Container) {
		if inner.Node == unit {
			return inner.ID, nil
		} else if id := inner.Groups[unit]; id != "" {
			return id, nil
		}
	}
	switch candidates := l.byNode[unit]; {
	case l.model.Node(unit) == nil:
		return l.copyOfGroup(x, unit, record), nil
	case l.targetOf(record, unit) != nil:
		return l.targetOf(record, unit).ID, nil
	case len(candidates) == 1:
		return candidates[0].ID, nil
	case len(candidates) == 0:
		return "", nil
	}
	return "", fmt.Errorf("the records do not say which instance of %q holds %q; get them from the REST API, which includes relationships", unit, record.ID)
}

// copyOfGroup is for records that name no scaling groups. Unless one copy has room for them all, instances are in the same one if they are related.
func (l *layout) copyOfGroup(x *expansion, group string, record *cfy.Instance) string {
	root := func(id string) string {
		for l.joined[group][id] != "" {
			id = l.joined[group][id]
		}
		return id
	}
	if l.joined[group] != nil {
		return root(record.ID)
	}
	l.joined[group] = map[string]string{}
	var members []*cfy.Instance
	single := true
	for _, node := range l.model.Nodes {
		if units := unitsAround(l.model, node.Name); slices.Contains(units, group) {
			room := 1
			for _, unit := range units[:slices.Index(units, group)] {
				room *= x.count(unit)
			}
			members, single = append(members, l.byNode[node.Name]...), single && len(l.byNode[node.Name]) <= room
		}
	}
	for _, member := range members {
		related := append(slices.Clip(member.Targets), member.Host)
		if single {
			related = []string{members[0].ID}
		}
		for _, id := range related {
			if other := l.byID[id]; other != nil && slices.Contains(unitsAround(l.model, other.Node), group) && root(id) != root(member.ID) {
				l.joined[group][root(member.ID)] = root(id)
			}
		}
	}
	return root(record.ID)
}
