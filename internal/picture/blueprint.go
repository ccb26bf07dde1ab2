package picture

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
)

// Condition is what a state or a plan says of a node.
type Condition struct {
	Type      string
	Instances int
	Status    Status
	Note      string
}

// New returns the picture of a model. Conditions, by node, replace the
// blueprint's counts, and may name nodes that it no longer has.
func New(model *blueprint.Model, inputs map[string]any, conditions map[string]Condition) *Picture {
	noSecret := func(string) (string, bool) { return "", false }
	b := builder{
		model: model, conditions: conditions, picture: &Picture{}, nodes: map[string]*placed{}, groups: map[string]*placed{},
		evaluator: &blueprint.Evaluator{Model: model, Inputs: inputs, Secret: noSecret, Hide: func(any) {}},
	}
	for _, node := range model.Nodes {
		b.node(node.Name)
	}
	for _, node := range model.Nodes {
		b.addEdges(node)
	}
	for _, name := range slices.Sorted(maps.Keys(conditions)) {
		if c := conditions[name]; model.Node(name) == nil {
			b.picture.Boxes = append(b.picture.Boxes, &Box{Name: name, Type: c.Type, Status: c.Status, Note: c.Note})
		}
	}
	return b.picture
}

type builder struct {
	model         *blueprint.Model
	evaluator     *blueprint.Evaluator
	conditions    map[string]Condition
	picture       *Picture
	nodes, groups map[string]*placed
}

// placed is a box in its container.
type placed struct {
	*Box
	parent *placed
	// copies counts its instances in all copies of its container, and is NaN if unknown.
	copies float64
}

func (p *placed) within(outer *placed) bool {
	return p != nil && (p == outer || p.parent.within(outer))
}

func (b *builder) place(box *Box, parent *placed, scale blueprint.Scale) *placed {
	p := &placed{box, parent, math.NaN()}
	if count, _, _, err := b.evaluator.Count(scale); err == nil {
		p.copies = float64(count)
	}
	if parent == nil {
		b.picture.Boxes = append(b.picture.Boxes, box)
	} else {
		parent.Children, p.copies = append(parent.Children, box), p.copies*parent.copies
	}
	return p
}

// innermost chooses between a container and a scaling group, as either may hold the other.
func (b *builder) innermost(container, group string) *placed {
	if node := b.node(container); group == "" || node.within(b.group(group)) {
		return node
	}
	return b.group(group)
}

func (b *builder) node(name string) *placed {
	if name == "" || b.nodes[name] != nil {
		return b.nodes[name]
	}
	node := b.model.Node(name)
	p := b.place(&Box{Name: name, Type: node.Types[0]}, b.innermost(node.Container, node.ScalingGroup), node.Scale)
	count := p.copies
	if c, known := b.conditions[name]; known {
		if p.Status, p.Note = c.Status, c.Note; c.Instances > 0 {
			count = float64(c.Instances)
		}
	}
	if math.IsNaN(count) {
		p.Count = "×?"
	} else if count != 1 {
		p.Count = fmt.Sprintf("×%.0f", count)
	}
	b.nodes[name] = p
	return p
}

func (b *builder) group(name string) *placed {
	if b.groups[name] != nil {
		return b.groups[name]
	}
	group := b.model.Groups[name]
	box := &Box{Name: name, Type: "scaling group", Group: true}
	if count, least, most, err := b.evaluator.Count(*group.Scale); err == nil {
		if box.Note = fmt.Sprintf("default %d", count); least > 0 {
			box.Note += fmt.Sprintf(", min %d", least)
		}
		if most < math.MaxInt {
			box.Note += fmt.Sprintf(", max %d", most)
		}
	}
	b.groups[name] = b.place(box, b.innermost(group.Container, group.Parent), *group.Scale)
	return b.groups[name]
}

// addEdges leaves out what nesting or another edge already shows.
func (b *builder) addEdges(node *blueprint.Node) {
	from, related := b.nodes[node.Name], map[string]bool{}
	for _, r := range node.Relationships {
		if related[r.Target] = true; !r.Is("cloudify.relationships.contained_in") || r.Target != node.Container {
			b.picture.Edges = append(b.picture.Edges, &Edge{from.Box, b.nodes[r.Target].Box, r.Types[0]})
		}
	}
	for _, name := range node.Needs {
		if to := b.nodes[name]; !related[name] && !from.within(to) {
			b.picture.Edges = append(b.picture.Edges, &Edge{From: from.Box, To: to.Box})
		}
	}
}
