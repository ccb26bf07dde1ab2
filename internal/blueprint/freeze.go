package blueprint

import (
	"encoding/json"
	"math"
	"reflect"
	"strconv"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
)

const frozenVersion = 1

// Keys that mark what JSON would otherwise lose: a number that would come back
// as another, and a map that happens to look like one of these two.
const (
	numberMark = "$number"
	mapMark    = "$map"
)

// Freeze returns the model as a self-contained tree of plain values, which
// survives JSON. It holds no positions and not Dir, so equal blueprints give
// equal trees wherever they are. The tree shares values with the model.
func (m *Model) Freeze() map[string]any {
	f := freezer{operationIndex: map[*Operation]int64{}, setIndex: map[uintptr]int64{}, kindIndex: map[string]int64{}}
	nodes := make([]any, len(m.Nodes))
	for i, n := range m.Nodes {
		nodes[i] = f.node(n)
	}
	return compact(map[string]any{
		"version":    int64(frozenVersion),
		"inputs":     freezeAll(m.Inputs, freezeInput),
		"nodes":      nodes,
		"kinds":      f.kinds.items,
		"lineages":   f.lineages.items,
		"operations": f.operations.items,
		"interfaces": f.sets.items,
		"groups":     freezeAll(m.Groups, freezeGroup),
		"outputs":    freezeAll(m.Outputs, freezeOutput),
		"plugins":    freezeAll(m.Plugins, freezePlugin),
		"workflows":  freezeAll(m.Workflows, freezeWorkflow),
		"scripts":    freezeAll(m.Scripts, func(text string) map[string]any { return map[string]any{"text": text} }),
		"labels":     escape(m.Labels),
	})
}

// FreezeInputs returns bound inputs in a form that survives JSON.
func FreezeInputs(inputs map[string]any) map[string]any { return escape(inputs).(map[string]any) }

// table numbers distinct records in the order in which they come.
type table struct {
	items []any
	index map[string]int64
}

func (t *table) add(item any) int64 {
	text, _ := json.Marshal(item) // escaped values always marshal
	i, found := t.index[string(text)]
	if !found {
		if t.index == nil {
			t.index = map[string]int64{}
		}
		i = int64(len(t.items))
		t.index[string(text)], t.items = i, append(t.items, item)
	}
	return i
}

// freezer writes what nodes share only once.
type freezer struct {
	kinds, lineages, operations, sets table
	// These spare encoding again what is already in a table.
	kindIndex      map[string]int64
	operationIndex map[*Operation]int64
	setIndex       map[uintptr]int64
}

func (f *freezer) node(n *Node) map[string]any {
	own := map[string]any{}
	for name, value := range n.Properties {
		if usual, found := n.kind.defaults[name]; !found || !reflect.DeepEqual(value, usual) {
			own[name] = value
		}
	}
	relationships := make([]any, len(n.Relationships))
	for i, r := range n.Relationships {
		relationships[i] = compact(map[string]any{
			"types": f.lineages.add(anyList(r.Types)), "target": r.Target, "properties": escape(r.Properties),
			"all_to_one": r.AllToOne, "waits_for": r.WaitsFor,
			"source_operations": f.set(r.SourceOperations), "target_operations": f.set(r.TargetOperations),
		})
	}
	return compact(map[string]any{
		"name": n.Name, "kind": f.kind(n), "properties": escape(own), "operations": f.set(n.Operations),
		"relationships": relationships, "container": n.Container, "host": n.Host, "needs": anyList(n.Needs), "follows": anyList(n.Follows),
		"groups": anyList(n.Groups), "scaling_group": n.ScalingGroup, "scale": freezeScale(n.Scale),
	})
}

func (f *freezer) kind(n *Node) int64 {
	i, found := f.kindIndex[n.Types[0]]
	if !found {
		i = f.kinds.add(compact(map[string]any{"types": anyList(n.Types), "names": anyList(n.kind.names), "defaults": escape(n.kind.defaults)}))
		f.kindIndex[n.Types[0]] = i
	}
	return i
}

func (f *freezer) set(operations map[string]*Operation) int64 {
	i, found := f.setIndex[identity(operations)]
	if !found {
		set := make(map[string]any, len(operations))
		for _, name := range sortedKeys(operations) {
			set[name] = f.operation(operations[name])
		}
		i = f.sets.add(set)
		f.setIndex[identity(operations)] = i
	}
	return i
}

func (f *freezer) operation(op *Operation) int64 {
	if i, found := f.operationIndex[op]; found {
		return i
	}
	record := compact(map[string]any{
		"plugin": op.Plugin, "task": op.Task, "inputs": escape(op.Inputs), "on_host": op.OnHost, "timeout_recoverable": op.TimeoutRecoverable,
	})
	if op.MaxRetries != nil {
		record["max_retries"] = escape(int64(*op.MaxRetries))
	}
	if op.RetryInterval != nil {
		record["retry_interval_ns"] = escape(int64(*op.RetryInterval))
	}
	if op.Timeout != 0 {
		record["timeout_ns"] = escape(int64(op.Timeout))
	}
	f.operationIndex[op] = f.operations.add(record)
	return f.operationIndex[op]
}

// freezeAll lists records in the order of their names.
func freezeAll[V any](items map[string]V, freeze func(V) map[string]any) []any {
	records := make([]any, 0, len(items))
	for _, name := range sortedKeys(items) {
		record := freeze(items[name])
		record["name"] = name
		records = append(records, record)
	}
	return records
}

// freezeScale returns nil for the scale of a node that says nothing.
func freezeScale(s Scale) []any {
	if s.Default == int64(1) && s.Min == int64(0) && s.Max == unbounded {
		return nil
	}
	return []any{escape(s.Default), escape(s.Min), escape(s.Max)}
}

func freezeInput(i *Input) map[string]any {
	record := compact(map[string]any{"type": i.Type, "hidden": i.Hidden, "required": i.Required})
	record["default"] = escape(i.Default)
	return record
}

func freezeOutput(o *Output) map[string]any {
	return map[string]any{"value": escape(o.Value), "section": o.Section}
}

func freezeGroup(g *Group) map[string]any {
	record := map[string]any{"members": anyList(g.Members), "parent": g.Parent, "container": g.Container, "scales": g.Scale != nil}
	if g.Scale != nil {
		record["scale"] = freezeScale(*g.Scale)
	}
	return compact(record)
}

func freezePlugin(p *Plugin) map[string]any {
	record := map[string]any{"builtin": p.Builtin, "on_host": p.OnHost, "install": p.Install, "properties": escape(p.Properties)}
	for key, text := range p.texts() {
		record[key] = *text
	}
	return compact(record)
}

func freezeWorkflow(w *Workflow) map[string]any {
	return compact(map[string]any{
		"operation": w.Operation, "node_types": anyList(w.NodeTypes),
		"parameters": escape(w.Parameters), "types": escape(w.types),
	})
}

// compact drops the fields of a record that are empty or false.
func compact(record map[string]any) map[string]any {
	kept := map[string]any{}
	for key, value := range record {
		if length, measurable := lengthOf(value); value != false && (!measurable || length > 0) {
			kept[key] = value
		}
	}
	return kept
}

// escape makes a value safe from JSON, which has one kind of number.
func escape(value any) any {
	const exact = 1 << 53
	return jsontree.Rewrite(value, func(value any, _ []string) (any, bool) {
		switch value := value.(type) {
		case float64:
			if value == math.Trunc(value) {
				return map[string]any{numberMark: value}, true // still a number, so that a hidden one is sealed
			}
		case int64:
			if value > exact || value < -exact {
				return map[string]any{numberMark: strconv.FormatInt(value, 10)}, true
			}
		case map[string]any:
			for _, mark := range [...]string{numberMark, mapMark} {
				if item, found := value[mark]; found && len(value) == 1 {
					return map[string]any{mapMark: []any{mark, escape(item)}}, true
				}
			}
		}
		return nil, false
	})
}
