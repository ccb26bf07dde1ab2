package blueprint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// eachCall visits the outermost functions in a value, in a fixed order.
func eachCall(value any, visit func(call map[string]any)) {
	switch typed := value.(type) {
	case map[string]any:
		if isCall(value) {
			visit(typed)
		} else if holdsCall(value) {
			for _, key := range sortedKeys(typed) {
				eachCall(typed[key], visit)
			}
		}
	case []any:
		for _, item := range typed {
			eachCall(item, visit)
		}
	}
}

// callSite is where a function is written.
type callSite struct {
	what string
	pos  Position // for a function whose own is not known
	frame
	// anywhere is set for an input's default that is checked by itself, where
	// SELF may yet mean any node.
	anywhere bool
	// inDefault is set inside an input's default, which a given value may replace.
	inDefault bool
}

// reach is what the functions in a value come to depend on.
type reach struct {
	// needs are the nodes whose attributes are read.
	needs []string
	// relative is set when SELF, SOURCE or TARGET is used.
	relative bool
	// particular is set when nodes of one type may differ in what is found.
	particular bool
}

func (r *reach) add(other *reach) {
	r.needs = append(r.needs, other.needs...)
	r.relative = r.relative || other.relative
}

// visit is a reference as read from one place. An input's default that uses
// SELF comes to something else in each; a property is the same everywhere.
type visit struct {
	reference
	frame
	from visitor
}

type visitor uint8

const (
	fromEverywhere visitor = iota
	fromFrame
	fromNowhere
)

type sharedOperation struct {
	operation              *Operation
	sourceType, targetType string
}

// referenceChecker checks every function that needs no evaluation to be wrong,
// and finds what each node needs.
type referenceChecker struct {
	*loader
	done map[visit]*reach
	// open are the references being followed, outermost first.
	open []visit
	// checked operations give the same result on every node of a type.
	checked map[sharedOperation]bool
}

func (l *loader) checkFunctions() {
	c := &referenceChecker{loader: l, done: map[visit]*reach{}, checked: map[sharedOperation]bool{}}
	m := l.model
	for _, def := range l.section("inputs").entries {
		c.readInput([]any{def.key}, callSite{anywhere: true}, new(reach))
	}
	for _, n := range m.Nodes {
		c.checkNode(n)
	}
	for _, name := range sortedKeys(m.Groups) {
		if scale := m.Groups[name].Scale; scale != nil {
			c.checkCounts(*scale, callSite{what: fmt.Sprintf("group %q", name), pos: scale.Pos})
		}
	}
	for _, name := range sortedKeys(m.Outputs) {
		c.scan(m.Outputs[name].Value, callSite{what: fmt.Sprintf("output %q", name), pos: m.Outputs[name].Pos}, new(reach))
	}
	for _, name := range sortedKeys(m.Plugins) {
		c.scanEach(m.Plugins[name].Properties, callSite{what: fmt.Sprintf("plugin %q", name), pos: m.Plugins[name].Pos}, new(reach))
	}
}

func nodeSite(n *Node) callSite {
	return callSite{what: fmt.Sprintf("node %q", n.Name), pos: n.Pos, frame: frame{self: subject{node: n.Name}}}
}

func (c *referenceChecker) checkNode(n *Node) {
	defer c.about(n.Name)()
	var found reach
	at := nodeSite(n)
	for _, name := range n.kind.names {
		if value := n.Properties[name]; holdsCall(value) {
			c.follow(visit{reference: reference{n.Name, name}}, value, at, &found)
		}
	}
	c.checkCounts(n.Scale, at)
	c.checkOperations(n.Operations, at, n.Types[0], "", &found)
	awaited := map[string]bool{n.Name: true}
	for _, r := range n.Relationships {
		awaited[r.Target] = awaited[r.Target] || r.WaitsFor != ""
		at := callSite{what: at.what, pos: r.Pos, frame: frame{source: subject{node: n.Name}, target: subject{node: r.Target}}}
		c.scanEach(r.Properties, at, &found)
		targetType := c.model.byName[r.Target].Types[0]
		c.checkOperations(r.SourceOperations, at, n.Types[0], targetType, &found)
		c.checkOperations(r.TargetOperations, at, n.Types[0], targetType, &found)
	}
	// A relationship that waits for one operation has said how much is needed.
	found.needs = slices.DeleteFunc(found.needs, func(name string) bool { return awaited[name] })
	if len(found.needs) > 0 {
		slices.Sort(found.needs)
		n.Needs = slices.Compact(found.needs)
	}
}

func (c *referenceChecker) checkCounts(scale Scale, at callSite) {
	var found reach
	for _, value := range [...]any{scale.Default, scale.Min, scale.Max} {
		c.scan(value, at, &found)
	}
	if len(found.needs) > 0 {
		c.errorf(scale.Pos, "%s: the number of instances cannot come from an attribute, since it is needed first; use an input", at.what)
	}
}

func (c *referenceChecker) checkOperations(operations map[string]*Operation, at callSite, sourceType, targetType string, out *reach) {
	for _, op := range operations {
		key := sharedOperation{op, sourceType, targetType}
		if c.checked[key] {
			continue
		}
		var found reach
		c.scanEach(op.Inputs, at, &found)
		out.add(&found)
		c.checked[key] = !found.particular
	}
}

// scanEach scans a map whose keys are names, and never a function's.
func (c *referenceChecker) scanEach(values map[string]any, at callSite, out *reach) {
	for _, value := range values {
		c.scan(value, at, out)
	}
}

func (c *referenceChecker) scan(value any, at callSite, out *reach) {
	eachCall(value, func(call map[string]any) { c.checkCall(call, at, out) })
}

func (c *referenceChecker) checkCall(call map[string]any, at callSite, out *reach) {
	name, argument, _ := asCall(call)
	f, written := functions[name], c.calls[identity(call)]
	if written != nil && !written.file.packaged {
		at.pos = written.pos()
	}
	if c.version < f.since {
		c.gate(written, f.since, name)
	}
	c.scan(argument, at, out)
	if isCall(argument) {
		return
	}
	arguments, err := argumentsOf(name, argument)
	if err != nil {
		c.report(at, err)
		return
	}
	// Only what comes before the first function among the arguments is known.
	known := arguments
	if i := slices.IndexFunc(arguments, isCall); i >= 0 {
		known = arguments[:i]
	}
	switch {
	case len(known) == 0:
	case f.reads == readsInput:
		out.particular = true
		c.readInput(known, at, out)
	case f.reads != readsNothing:
		c.readNode(name, known, at, out)
	case name == "get_sys" && len(known) == len(arguments):
		if _, err := system("", known); err != nil {
			c.report(at, err)
		}
	case name == "get_label" && !at.inDefault:
		if key := strings.ToLower(pythonText(known[0])); c.model.Labels[key] == nil && (c.options.HasLabel == nil || !c.options.HasLabel(key)) {
			c.report(at, unknownLabel(key, c.model))
		}
	}
}

func (c *referenceChecker) report(at callSite, err error) { c.errorf(at.pos, "%s: %v", at.what, err) }

func (c *referenceChecker) readInput(path []any, at callSite, out *reach) {
	name := pythonText(path[0])
	input := c.model.Inputs[name]
	if input == nil {
		c.undefined(at.pos, "%s: %v", at.what, unknownInput(name, suggestKey(c.loader, name, c.model.Inputs)))
		return
	}
	value, steps := descend(input.Default, path[1:])
	if steps+1 < len(path) && !isCall(value) || !holdsCall(value) {
		return
	}
	at.what, at.pos, at.inDefault = fmt.Sprintf("input %q", name), input.Pos, true
	v := visit{reference{"", dotted(path[:steps+1])}, at.frame, fromFrame}
	if at.anywhere {
		v.from = fromNowhere
	}
	c.follow(v, value, at, out)
}

func (c *referenceChecker) readNode(function string, arguments []any, at callSite, out *reach) {
	name, path := pythonText(arguments[0]), arguments[1:]
	n := c.model.byName[at.resolve(name).node]
	out.relative = out.relative || isRelative(name)
	out.particular = out.particular || !isRelative(name) || function == "get_property" && (len(path) > 1 || name == targetNode)
	switch {
	case n == nil && isRelative(name):
		if !at.anywhere {
			c.report(at, misplaced(name))
		}
	case n == nil:
		c.undefined(at.pos, "%s: %v", at.what, unknownNode(function, name, suggestKey(c.loader, name, c.model.byName)))
	case function != "get_property":
		if name != targetNode || at.inDefault {
			out.needs = append(out.needs, n.Name)
		}
	case len(path) > 0 && !n.refused:
		c.readProperty(n, path, at, out)
	}
}

func (c *referenceChecker) readProperty(n *Node, path []any, at callSite, out *reach) {
	name := pythonText(path[0])
	if !n.kind.declares(name) {
		c.report(at, n.unknownProperty(name))
		return
	}
	value, steps := descend(n.Properties[name], path[1:])
	ref := reference{n.Name, dotted(path[:steps+1])}
	if steps+1 < len(path) && !isCall(value) {
		c.report(at, fmt.Errorf("get_property: %s %s", ref, missingStep(value, path[steps+1])))
	} else if holdsCall(value) {
		defer c.about(n.Name)()
		var found reach
		c.follow(visit{reference: ref}, value, nodeSite(n), &found)
		out.needs = append(out.needs, found.needs...) // its SELF is its own node, wherever it is read
	}
}

// follow scans the value that a reference leads to, once.
func (c *referenceChecker) follow(v visit, value any, at callSite, out *reach) {
	everywhere := visit{reference: v.reference}
	if found := cmp.Or(c.done[everywhere], c.done[v]); found != nil {
		out.add(found)
		return
	}
	if start := slices.Index(c.open, v); start >= 0 {
		cycle := make([]reference, 0, len(c.open)-start)
		for _, open := range c.open[start:] {
			cycle = append(cycle, open.reference)
		}
		c.errorf(cmp.Or(c.positionOf(value), at.pos), "%v", cycleError(cycle))
		return
	}
	if len(c.open) >= maxReferences {
		c.report(at, fmt.Errorf("it is at the end of a chain of more than %d references; shorten it", maxReferences))
		return
	}
	found := new(reach)
	c.open = append(c.open, v)
	c.scan(value, at, found)
	c.open = c.open[:len(c.open)-1]
	slices.Sort(found.needs)
	found.needs = slices.Compact(found.needs)
	if !found.relative {
		v = everywhere
	}
	c.done[v] = found
	out.add(found)
}

func (c *referenceChecker) positionOf(value any) Position {
	call, _ := value.(map[string]any)
	return c.calls[identity(call)].pos()
}
