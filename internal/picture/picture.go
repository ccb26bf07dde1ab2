// Package picture draws a blueprint's nodes, what contains them and what they
// depend on, as Mermaid, DOT, SVG or a self-contained HTML page.
package picture

import (
	"strings"
	"unicode"
)

// Picture is what there is to draw.
type Picture struct {
	Title, Caption string
	// Boxes are those that nothing contains, each after those that it depends on.
	Boxes []*Box
	Edges []*Edge
}

// Box is a node or a scaling group.
type Box struct {
	Name, Type string
	// Count is the number of instances, such as ×3, and empty for one.
	Count string
	// Note says in words what Status says in colour.
	Note     string
	Status   Status
	Group    bool
	Children []*Box
}

// Edge says that From depends on To.
type Edge struct {
	From, To *Box
	// Relationship is the type's name, and empty where From only reads To's attributes.
	Relationship string
}

// Status is a colour and its meaning. The zero value is no colour.
type Status struct {
	Meaning string
	Colour  Colour
}

// Colour is one of the palette.
type Colour string

// The colours.
const (
	Grey   Colour = "grey"
	Green  Colour = "green"
	Amber  Colour = "amber"
	Violet Colour = "violet"
	Red    Colour = "red"
)

// palette has the fill and the line of each colour, for the formats that have no style sheet.
var palette = map[Colour]struct{ fill, line string }{
	"":     {"#eff5ff", "#6b93d6"},
	Grey:   {"#f3f4f6", "#9aa3af"},
	Green:  {"#e6f7ec", "#2f9e5b"},
	Amber:  {"#fff5dc", "#c98a0b"},
	Violet: {"#f3edff", "#8659d9"},
	Red:    {"#feecec", "#d64545"},
}

func (e *Edge) label() string {
	if e.Relationship == "" {
		return "get_attribute"
	}
	return lastPart(e.Relationship)
}

func lastPart(dotted string) string { return dotted[strings.LastIndex(dotted, ".")+1:] }

// lines are a box's label.
func (b *Box) lines() []string {
	lines := []string{strings.TrimSpace(b.Name + " " + b.Count), lastPart(b.Type)}
	if b.Note != "" {
		lines = append(lines, b.Note)
	}
	return lines
}

// printable replaces what no format can show, and what XML refuses.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}

// tree numbers the boxes, so that no name is ever an identifier, and knows
// their parents.
type tree struct {
	all    []*Box
	number map[*Box]int
	parent map[*Box]*Box
}

func (p *Picture) tree() *tree {
	t := &tree{number: map[*Box]int{}, parent: map[*Box]*Box{}}
	var add func(boxes []*Box, parent *Box)
	add = func(boxes []*Box, parent *Box) {
		for _, box := range boxes {
			t.number[box], t.parent[box] = len(t.all), parent
			t.all = append(t.all, box)
			add(box.Children, box)
		}
	}
	add(p.Boxes, nil)
	return t
}

// inside reports whether outer contains box, at any depth.
func (t *tree) inside(box, outer *Box) bool {
	for box != nil {
		if box = t.parent[box]; box == outer {
			return true
		}
	}
	return false
}
