package engine

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/state"
)

// expansion turns a model into instances, reusing the recorded ones.
type expansion struct {
	revision *revision
	recorded *state.State
	// scaled are the counts that override the model's. Stale ones are removed.
	scaled map[string]state.Scaled
	// forgotten nodes get no instances.
	forgotten []string
	// renamed maps the key of a record to the node that now describes it.
	renamed map[string]string
	// ids are those of [Options.IDs].
	ids map[string][]string
	// storedNode finds what a record was made from.
	storedNode func(revisionID, name string) (*revision, *blueprint.Node, error)

	topology    *topology
	diagnostics blueprint.Diagnostics
	records     map[string][]*state.Instance // by node
	// inUse holds, by unit and enclosing copy, the priority of keeping each copy.
	inUse  map[string]map[string]map[int]int
	copies map[string][]slot
	// dependencies counts the links and needs so far.
	dependencies int
}

func (x *expansion) expand() {
	x.topology, x.diagnostics, x.dependencies = newTopology(), nil, 0
	x.copies = map[string][]slot{"": {nil}}
	x.readRecords()
	for _, node := range x.revision.model.Nodes {
		if !slices.Contains(x.forgotten, node.Name) {
			x.addInstances(node)
			x.checkForgotten(node)
		}
	}
	if x.diagnostics.HasErrors() {
		return
	}
	chosen, established := x.chosenTargets(), x.linksByNode()
	for _, node := range x.revision.model.Nodes {
		x.addRelationships(node, x.labels(node, established[node.Name]), chosen)
		x.addNeeds(node)
		if x.dependencies > maxDependencies {
			x.diagnostics = append(x.diagnostics, blueprint.NodeError(node.Name, node.Pos,
				"a deployment may have %d dependencies between instances; use all_to_one or a scaling group", maxDependencies))
			return
		}
	}
}

func (x *expansion) fail(pos blueprint.Position, format string, args ...any) {
	x.diagnostics = append(x.diagnostics, problem(pos, format, args...))
}

func problem(pos blueprint.Position, format string, args ...any) blueprint.Diagnostic {
	return blueprint.Diagnostic{Severity: blueprint.SeverityError, Pos: pos, Message: fmt.Sprintf(format, args...)}
}

func (x *expansion) readRecords() {
	x.records, x.inUse = map[string][]*state.Instance{}, map[string]map[string]map[int]int{}
	for _, record := range sortedRecords(x.recorded) {
		node := cmp.Or(x.renamed[record.Key], record.Node)
		if record.Retired || x.revision.model.Node(node) == nil {
			continue
		}
		x.records[node] = append(x.records[node], record)
		units := unitsAround(x.revision.model, node)
		for depth, unit := range units {
			around := slot(record.Slot).key(units[depth+1:])
			if x.inUse[unit] == nil {
				x.inUse[unit] = map[string]map[int]int{}
			}
			if x.inUse[unit][around] == nil {
				x.inUse[unit][around] = map[int]int{}
			}
			x.inUse[unit][around][record.Slot[unit]] += keepPriority(record, x.scaled[unit])
		}
	}
}

// keepPriority ranks copies for a scale-in: what the user named goes first or last,
// and what is half created or half deleted goes before what runs.
func keepPriority(record *state.Instance, scaled state.Scaled) int {
	switch {
	case slices.Contains(scaled.Shed, record.ID):
		return -2 * blueprint.MaxInstances
	case slices.Contains(scaled.Spare, record.ID):
		return 2 * blueprint.MaxInstances
	case record.State != started:
		return -1
	default:
		return 0
	}
}

func (x *expansion) count(unit string) int {
	scale := scaleOf(x.revision.model, unit)
	count, lowest, highest, err := x.revision.evaluator.Count(*scale)
	if err != nil {
		x.fail(scale.Pos, "%s: %v", unit, err)
		return 0
	}
	if scaled, found := x.scaled[unit]; found && scaled.Base == count && lowest <= scaled.Count && scaled.Count <= highest {
		return scaled.Count
	}
	delete(x.scaled, unit)
	return count
}

// copiesOf returns the slots of all copies of a unit.
func (x *expansion) copiesOf(unit string) []slot {
	if known, found := x.copies[unit]; found {
		return known
	}
	model := x.revision.model
	outer := unitsAround(model, unit)[1:]
	enclosing, count := x.copiesOf(enclosingUnit(model, unit)), x.count(unit)
	if count > blueprint.MaxInstances || len(x.topology.instances)+count*len(enclosing) > blueprint.MaxInstances {
		x.fail(scaleOf(model, unit).Pos, "%s: a deployment may have %d instances in all; lower the counts, or split it into several deployments",
			unit, blueprint.MaxInstances)
		enclosing = nil
	}
	var slots []slot
	for _, around := range enclosing {
		for _, number := range chooseCopies(x.inUse[unit][around.key(outer)], count) {
			slots = append(slots, around.with(unit, number))
		}
	}
	x.copies[unit] = slots
	return slots
}

// chooseCopies keeps the existing copies of highest priority, oldest first, and fills
// up with the lowest free numbers.
func chooseCopies(keepPriority map[int]int, count int) []int {
	numbers := slices.SortedFunc(maps.Keys(keepPriority), func(a, b int) int {
		return cmp.Or(cmp.Compare(keepPriority[b], keepPriority[a]), cmp.Compare(a, b))
	})
	numbers = numbers[:min(count, len(numbers))]
	for number := 0; len(numbers) < count; number++ {
		if _, taken := keepPriority[number]; !taken {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers
}

// checkForgotten fails a node that cannot be planned, since one that it needs is no longer known.
func (x *expansion) checkForgotten(node *blueprint.Node) {
	for _, name := range x.forgotten {
		reads := slices.Contains(node.Needs, name) && !slices.Contains(node.Follows, name)
		if reads || slices.ContainsFunc(node.Relationships, func(r *blueprint.Relationship) bool { return r.Target == name }) {
			x.fail(node.Pos, "node %q needs %q, which was forgotten; remove that from the blueprint or mark it use_external_resource, and install", node.Name, name)
		}
	}
}

func (x *expansion) addInstances(node *blueprint.Node) {
	units, slots := unitsAround(x.revision.model, node.Name), x.copiesOf(node.Name)
	matched := matchRecords(x.records[node.Name], slots, units)
	taken, free, pinned := map[int]bool{}, 1, x.ids[node.Name]
	for _, record := range matched {
		if record != nil {
			taken[record.Index] = true
		}
	}
	for n, at := range slots {
		i := &instance{slot: at, node: node, revision: x.revision}
		if record := matched[n]; record != nil {
			i.id, i.index = record.ID, record.Index
		} else {
			for taken[free] {
				free++
			}
			i.id, pinned = x.newID(node.Name, pinned)
			i.index, taken[free] = free, true
		}
		i.key = i.id
		x.topology.add(i)
		if node.Host == node.Name {
			i.host = i
		} else if hosts := x.topology.near(i, node.Host, false); len(hosts) > 0 {
			i.host = hosts[0]
		}
	}
}

// matchRecords finds each slot its record. Where the nesting has changed,
// records that fit no slot take the slots that found no record.
func matchRecords(records []*state.Instance, slots []slot, units []string) []*state.Instance {
	matched, slotIndex := make([]*state.Instance, len(slots)), make(map[string]int, len(slots))
	for n, at := range slots {
		slotIndex[at.key(units)] = n
	}
	var left []*state.Instance
	for _, record := range records {
		if n, fits := slotIndex[slot(record.Slot).key(units)]; fits && matched[n] == nil {
			matched[n] = record
		} else {
			left = append(left, record)
		}
	}
	for n := range matched {
		if matched[n] == nil && len(left) > 0 {
			matched[n], left = left[0], left[1:]
		}
	}
	return matched
}

// newID returns the first unused one of the pinned ids, or else a random one.
func (x *expansion) newID(node string, pinned []string) (id string, rest []string) {
	for id == "" || x.topology.byKey[id] != nil || x.recorded.Instances[id] != nil {
		if len(pinned) > 0 {
			id, pinned = pinned[0], pinned[1:]
		} else {
			id = randomID(node)
		}
	}
	return id, pinned
}

func randomID(node string) string {
	const alphabet = "abcdefghijklmnopqrstuvwxyz0123456789"
	id := []byte(node + "_")
	for range 6 {
		id = append(id, alphabet[rand.IntN(len(alphabet))])
	}
	return string(id)
}
