package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/state"
)

// sortedRecords returns the instances' records by node, then index.
func sortedRecords(s *state.State) []*state.Instance {
	return slices.SortedFunc(maps.Values(s.Instances), func(a, b *state.Instance) int {
		return cmp.Or(strings.Compare(a.Node, b.Node), cmp.Compare(a.Index, b.Index), strings.Compare(a.Key, b.Key))
	})
}

// recordedTopology builds the topology that the state describes.
func (e *Engine) recordedTopology() (*topology, error) {
	t, recorded := newTopology(), e.ledger.snapshot()
	records := sortedRecords(recorded)
	for _, record := range records {
		revision, node, err := e.storedNode(record.Revision, record.Node)
		if err != nil {
			return nil, err
		}
		t.add(&instance{key: record.Key, id: record.ID, index: record.Index, slot: record.Slot, node: node, revision: revision})
	}
	for _, record := range records {
		i := t.byKey[record.Key]
		i.host = t.byKey[record.Host]
		for _, id := range record.DependsOn {
			if needed := t.byKey[id]; needed != nil {
				i.needs = append(i.needs, needed)
			}
		}
	}
	for _, record := range slices.SortedFunc(maps.Values(recorded.Links), func(a, b *state.Link) int {
		return cmp.Or(cmp.Compare(a.Position, b.Position), strings.Compare(a.Key, b.Key))
	}) {
		revision, node, err := e.storedNode(record.Revision, record.Node)
		if err != nil {
			return nil, err
		}
		if record.Position < 0 || record.Position >= len(node.Relationships) {
			return nil, fmt.Errorf("the state is damaged: its model lacks the relationship %q", record.Key)
		}
		if source, target := t.byKey[record.Source], t.byKey[record.Target]; source != nil && target != nil {
			connect(&link{record.Key, source, target, node.Relationships[record.Position], record.Position, revision})
		}
	}
	return t, nil
}

// installedTopology is recordedTopology for a workflow that needs a deployment.
func (e *Engine) installedTopology() (*topology, error) {
	if e.ledger.deployment().Revision == "" {
		return nil, ErrNotInstalled
	}
	return e.recordedTopology()
}

func (e *Engine) storedNode(revisionID, name string) (*revision, *blueprint.Node, error) {
	revision, err := e.storedRevision(revisionID)
	if err != nil {
		return nil, nil, err
	}
	node := revision.model.Node(name)
	if node == nil {
		return nil, nil, fmt.Errorf("the state is damaged: its model lacks the node %q", name)
	}
	return revision, node, nil
}
