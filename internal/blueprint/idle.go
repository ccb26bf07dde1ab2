package blueprint

import "slices"

// These base types name a thing to be made, and have no operation that makes it.
// The rest are also used to group nodes, hold values or stand for a host.
var (
	resourceTypes = typeNames(`nodes\.(?:Volume|Network|Subnet|Port|Router|LoadBalancer|VirtualIP|SecurityGroup|ObjectStorage)`)
	// On a host, one of these may describe what the host's image or startup script provides.
	serviceTypes = typeNames(`nodes\.(?:Database|DBMS|MessageBusServer|WebServer|ApplicationServer)`)
)

// IdleNodes warns of the nodes that look like a resource, but make nothing.
func (m *Model) IdleNodes() (diags Diagnostics) {
	var inUse map[string]bool
	for _, n := range m.Nodes {
		if len(n.Operations) > 0 || !n.namesResource() || n.standsForExisting() {
			continue
		}
		if inUse == nil {
			inUse = m.nodesInUse()
		}
		if !inUse[n.Name] {
			end := diags.about(n.Name)
			diags.warnf(n.Pos, "node %q: it makes nothing, since type %s has no operations; use a plugin's type, map its create operation, "+
				"or set use_external_resource: true if it exists already", n.Name, n.Types[0])
			end()
		}
	}
	return diags
}

func (n *Node) namesResource() bool {
	return slices.ContainsFunc(n.Types, resourceTypes.MatchString) || n.Host == "" && slices.ContainsFunc(n.Types, serviceTypes.MatchString)
}

func (n *Node) standsForExisting() bool {
	external, id := n.Properties["use_external_resource"], n.Properties["resource_id"]
	return external != nil && external != false || id != nil && id != ""
}

// nodesInUse returns the nodes whose properties are read, or that a
// relationship's operations may work on.
func (m *Model) nodesInUse() map[string]bool {
	used := map[string]bool{}
	var note func(value any)
	note = func(value any) {
		eachCall(value, func(call map[string]any) {
			name, argument, _ := asCall(call)
			if path, _ := argument.([]any); len(path) > 1 && functions[name].reads != readsNothing && name != "get_input" {
				if n := m.byName[pythonText(path[0])]; n != nil && n.kind.declares(pythonText(path[1])) {
					used[n.Name] = true
				}
			}
			note(argument)
		})
	}
	for _, n := range m.Nodes {
		note(n.Properties)
		for _, op := range n.Operations {
			note(op.Inputs)
		}
		for _, r := range n.Relationships {
			if len(r.SourceOperations)+len(r.TargetOperations) > 0 {
				used[n.Name], used[r.Target] = true, true
			}
		}
	}
	for _, output := range m.Outputs {
		note(output.Value)
	}
	for _, input := range m.Inputs {
		note(input.Default)
	}
	return used
}
