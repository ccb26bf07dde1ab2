package picture

import (
	"embed"
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
)

//go:embed templates
var templates embed.FS

// SVG returns the picture as an image, with its legend.
func (p *Picture) SVG() (string, error) { return p.render("image.svg") }

// HTML returns the picture as a page that needs nothing else.
func (p *Picture) HTML() (string, error) { return p.render("page.html") }

func (p *Picture) render(name string) (string, error) {
	var out strings.Builder
	parsed, err := template.ParseFS(templates, "templates/*")
	if err == nil {
		err = parsed.ExecuteTemplate(&out, name, p.draw())
	}
	if err != nil {
		return "", fmt.Errorf("draw the picture: %w", err)
	}
	return out.String(), nil
}

// drawing is what the templates see.
type drawing struct {
	Title, Caption string
	Width, Height  float64
	Shapes         []shape
	Arrows         []arrow
	Legend         []legendEntry
	LegendWidth    float64
}

// ImageWidth and ImageHeight have room for the legend below the boxes.
func (d drawing) ImageWidth() float64  { return max(d.Width, d.LegendWidth) }
func (d drawing) ImageHeight() float64 { return d.Height + 34 }

type shape struct {
	// Parent is -1 for none.
	Number, Parent      int
	X, Y, Width, Height float64
	Class               string
	Name, Type          string
	// Label and Kind are the name and the type as they fit.
	Label, Kind, Count, Note string
}

type arrow struct {
	From, To           int
	Path, Class, Label string
}

type legendEntry struct {
	X           float64
	Line        bool
	Class, Text string
}

func (p *Picture) draw() drawing {
	root, t := layOut(p), p.tree()
	frames, paths := root.flatten()
	d := drawing{Title: printable(p.Title), Caption: printable(p.Caption), Width: root.width, Height: root.height}
	for _, f := range frames {
		box, parent := f.box, -1
		if f.parent != root {
			parent = t.number[f.parent.box]
		}
		d.Shapes = append(d.Shapes, shape{
			Number: t.number[box], Parent: parent, X: f.x, Y: f.y, Width: f.width, Height: f.height, Class: box.class(),
			Name: printable(box.Name), Type: printable(box.Type),
			Label: fitted(box.Name), Kind: fitted(lastPart(box.Type)), Count: box.Count, Note: fitted(box.Note),
		})
	}
	for _, edge := range p.Edges {
		d.Arrows = append(d.Arrows, arrow{t.number[edge.From], t.number[edge.To], curve(paths[edge]), edge.class(), printable(edge.label())})
	}
	d.addLegend(t.all, p.Edges)
	return d
}

func (b *Box) class() string {
	switch {
	case b.Group:
		return "group"
	case len(b.Children) > 0:
		return strings.TrimSpace("container " + string(b.Status.Colour))
	default:
		return string(b.Status.Colour)
	}
}

func (e *Edge) class() string {
	if e.Relationship == "" {
		return "reads"
	}
	return "related"
}

// addLegend explains only what the picture holds.
func (d *drawing) addLegend(boxes []*Box, edges []*Edge) {
	d.LegendWidth = padding
	add := func(line bool, class, text string) {
		if !slices.ContainsFunc(d.Legend, func(e legendEntry) bool { return e.Text == text }) {
			d.Legend = append(d.Legend, legendEntry{d.LegendWidth, line, class, text})
			d.LegendWidth += 50 + textWidth(text, smallFont)
		}
	}
	for _, edge := range edges {
		if edge.Relationship == "" {
			add(true, edge.class(), "reads an attribute of")
		} else {
			add(true, edge.class(), "has a relationship to")
		}
	}
	for _, box := range boxes {
		if box.Group {
			add(false, "group", "scaling group")
		} else if len(box.Children) > 0 {
			add(false, "container", "contains")
		}
	}
	for _, box := range boxes {
		if box.Status.Colour != "" {
			add(false, string(box.Status.Colour), box.Status.Meaning)
		}
	}
}

// curve joins points with lines that are level at each of them. The last few
// pixels are straight, for the arrowhead.
func curve(points []point) string {
	const head = 7
	var path strings.Builder
	points = slices.Compact(points)
	at, last := points[0], len(points)-1
	fmt.Fprintf(&path, "M%.0f %.0f", at.x, at.y)
	for i, next := range points {
		if next.y == points[max(i-1, 0)].y {
			continue
		}
		if from := points[i-1]; from != at {
			at = from
			fmt.Fprintf(&path, "H%.0f", at.x)
		}
		if i == last {
			next.x -= math.Copysign(head, next.x-at.x)
		}
		middle := (at.x + next.x) / 2
		fmt.Fprintf(&path, "C%.0f %.0f %.0f %.0f %.0f %.0f", middle, at.y, middle, next.y, next.x, next.y)
		at = next
	}
	fmt.Fprintf(&path, "H%.0f", points[last].x)
	return path.String()
}

// The sizes of drawing.css, with room for bold type.
const (
	nameFont  = 15.0
	smallFont = 11.5
)

func fitted(text string) string { return runewidth.Truncate(printable(text), 44, "…") }

// textWidth is a generous guess, since the reader's fonts are unknown.
func textWidth(text string, font float64) float64 {
	var ems float64
	for _, r := range text {
		switch {
		case strings.ContainsRune("ijlft.,:/ -", r):
			ems += 0.38
		case strings.ContainsRune("mwMW@%", r):
			ems += 0.98
		case 'A' <= r && r <= 'Z':
			ems += 0.74
		default:
			ems += 0.62 * float64(runewidth.RuneWidth(r))
		}
	}
	return math.Ceil(ems * font)
}

func labelSize(b *Box) (width, height float64) {
	width = max(64, textWidth(fitted(b.Name)+" "+b.Count, nameFont), textWidth(fitted(lastPart(b.Type)), smallFont), textWidth(fitted(b.Note), smallFont))
	if height = 50; b.Note != "" {
		height = 66
	}
	return width + 24, height
}
