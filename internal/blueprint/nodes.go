package blueprint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/spelling"
)

var (
	nodeKeys         = []string{"type", "properties", "interfaces", "relationships", "capabilities", "instances", "description"}
	relationshipKeys = []string{"type", "target", "properties", "source_interfaces", "target_interfaces"}
	// awaitable are the operations that depends_on_lifecycle_operation can wait for.
	awaitable = []string{"precreate", "create", "configure", "start", "poststart"}
)

// template is a node or relationship whose operations are still to be mapped,
// which needs the hosts to be known.
type template struct {
	def          field
	what         string
	t            *typeDef
	node         *Node
	relationship *Relationship
}

func (l *loader) readNodes() {
	defs := l.section("node_templates").entries
	if len(defs) > MaxInstances {
		l.errorf(defs[MaxInstances].pos(), "the blueprint has more than the limit of %d nodes", MaxInstances)
		l.incomplete = true
		return
	}
	if len(defs) == 0 && !l.HasErrors() {
		l.warnf(l.files[0].root.pos(), "the blueprint has no node_templates, so it makes nothing")
	}
	templates := make([]template, 0, len(defs))
	for _, def := range defs {
		templates = append(templates, l.readNode(def))
	}
	for _, source := range templates[:len(defs)] {
		templates = append(templates, l.readRelationships(source.node, source.def.value, source.what)...)
	}
	for _, def := range l.extensions {
		templates = append(templates, l.readRelationships(l.model.byName[def.key], def.value, fmt.Sprintf("node %q", def.key))...)
	}
	l.breakCycles()
	l.findHosts()
	for _, tpl := range templates {
		hasHost := func(n *Node) bool {
			return n.Host != "" || n.refused || n.Container != "" && l.model.byName[n.Container].refused
		}
		end := l.about(tpl.node.Name)
		switch r := tpl.relationship; {
		case tpl.t == nil:
		case r == nil:
			tpl.node.Operations = l.operations(tpl.t, tpl.def, "interfaces", hasHost(tpl.node), tpl.what)
		default:
			r.SourceOperations = l.operations(tpl.t, tpl.def, "source_interfaces", hasHost(tpl.node), tpl.what)
			r.TargetOperations = l.operations(tpl.t, tpl.def, "target_interfaces", hasHost(l.model.byName[r.Target]), tpl.what)
		}
		end()
	}
}

func (l *loader) readNode(def field) template {
	defer l.about(def.key)()
	what := fmt.Sprintf("node %q", def.key)
	n := &Node{Name: def.key, Pos: def.pos(), source: def.value}
	l.model.Nodes = append(l.model.Nodes, n)
	l.model.byName[n.Name] = n
	if n.Name == "" || isRelative(n.Name) {
		l.errorf(n.Pos, "%q cannot be a node's name; rename it", n.Name)
	}
	l.only(def.value, what, nodeKeys...)
	n.Scale = l.nodeScale(n, what)
	t := l.typeOf(nodeTypes, def, what)
	if t == nil {
		n.refused = true
		n.Types, n.Properties, n.Operations = []string{def.value.get("type").String()}, map[string]any{}, map[string]*Operation{}
	} else {
		n.precedes, n.namings = t.precedes, t.namings
		n.Types, n.kind, n.Properties = t.lineage, *t.kind, l.applyProperties(t, def, what)
	}
	return template{def: def, what: what, t: t, node: n}
}

func (l *loader) readRelationships(n *Node, body *element, owner string) (templates []template) {
	defer l.about(n.Name)()
	for _, def := range l.list(body.get("relationships"), owner+": relationships") {
		what := owner + ": relationship"
		l.only(def.value, what, relationshipKeys...)
		target := l.targetOf(n, def, what)
		if target != nil {
			what += fmt.Sprintf(" to %q", target.Name)
		}
		t := l.typeOf(relationshipTypes, def, what)
		if t == nil || target == nil {
			continue
		}
		r := &Relationship{Pos: def.pos(), Types: t.lineage, Target: target.Name, Properties: l.applyProperties(t, def, what), source: def.value}
		if !r.Is(dependsOn) && !r.Is(connectedTo) && !r.Is(containedIn) {
			l.errorf(r.Pos, "%s: type %s must derive from %s, connected_to or contained_in", what, t.name(), dependsOn)
		}
		if r.Is(containedIn) {
			if n.Container != "" {
				l.errorf(r.Pos, "%s: the node is already contained in %q; make one of the two a connected_to or depends_on", what, n.Container)
				continue
			}
			n.Container = r.Target
		}
		l.readConnection(r, what)
		n.Relationships = append(n.Relationships, r)
		templates = append(templates, template{def, what, t, n, r})
	}
	return templates
}

func (l *loader) targetOf(n *Node, def field, what string) *Node {
	name := l.text(def.value, "target", what)
	written := def.value.get("target")
	if name == "" {
		if def.value.isMap() && (written == nil || written.kind == scalarElement) {
			l.errorf(def.pos(), "%s has no target; add \"target: NODE\"", what)
		}
		return nil
	}
	target := cmp.Or(l.model.byName[written.file.qualify(name)], l.model.byName[name])
	switch target {
	case nil:
		l.undefined(written.pos(), "%s: the target %q is not a node%s", what, name, suggestKey(l, name, l.model.byName))
	case n:
		l.errorf(written.pos(), "%s: a node cannot be its own target; name another", what)
		return nil
	}
	return target
}

// readConnection reads the properties that say what a relationship links and waits for.
func (l *loader) readConnection(r *Relationship, what string) {
	switch connection, _ := r.Properties["connection_type"].(string); {
	case connection == "all_to_one":
		r.AllToOne = !r.Is(containedIn)
	case connection != "all_to_all" && r.Properties["connection_type"] != nil:
		l.errorf(r.Where("connection_type"), "%s: connection_type must be all_to_all or all_to_one", what)
	}
	if operation := r.Properties["operation"]; r.Is(dependsOnOperation) && operation != nil {
		name := strings.TrimPrefix(pythonText(operation), lifecycle)
		if !slices.Contains(awaitable, name) {
			l.errorf(r.Where("operation"), "%s: operation must be one of %s%s", what, strings.Join(awaitable, ", "), spelling.Suggest(name, awaitable))
			return
		}
		r.WaitsFor = lifecycle + name
	}
}

func (l *loader) findHosts() {
	for _, n := range l.model.inOrder() {
		if n.Is(computeType) {
			n.Host = n.Name
		} else if n.Container != "" {
			n.Host = l.model.byName[n.Container].Host
		}
	}
}
