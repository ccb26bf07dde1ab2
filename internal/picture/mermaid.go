package picture

import (
	"fmt"
	"strings"
	"unicode"
)

// Mermaid returns the picture as a flowchart.
func (p *Picture) Mermaid() (string, error) {
	var out strings.Builder
	t := p.tree()
	out.WriteString("flowchart RL\n")
	writeMermaidBoxes(&out, t, p.Boxes, "  ")
	for _, edge := range p.Edges {
		arrow := "-->"
		if edge.Relationship == "" {
			arrow = "-.->"
		}
		fmt.Fprintf(&out, "  n%d %s|\"%s\"| n%d\n", t.number[edge.From], arrow, mermaidText(edge.label()), t.number[edge.To])
	}
	for _, box := range t.all {
		if colours := palette[box.Status.Colour]; box.Group {
			fmt.Fprintf(&out, "  style n%d fill:none,stroke:%s,stroke-dasharray:6 4\n", t.number[box], colours.line)
		} else if box.Status.Colour != "" {
			fmt.Fprintf(&out, "  style n%d fill:%s,stroke:%s,color:#1c2430\n", t.number[box], colours.fill, colours.line)
		}
	}
	return out.String(), nil
}

func writeMermaidBoxes(out *strings.Builder, t *tree, boxes []*Box, indent string) {
	for _, box := range boxes {
		lines := box.lines()
		for i, line := range lines {
			lines[i] = mermaidText(line)
		}
		if len(box.Children) == 0 {
			fmt.Fprintf(out, "%sn%d[\"%s\"]\n", indent, t.number[box], strings.Join(lines, "<br>"))
			continue
		}
		// Mermaid leaves room for only one line of a subgraph's title.
		fmt.Fprintf(out, "%ssubgraph n%d[\"%s\"]\n", indent, t.number[box], strings.Join(lines, " · "))
		writeMermaidBoxes(out, t, box.Children, indent+"  ")
		fmt.Fprintf(out, "%send\n", indent)
	}
}

// mermaidText writes punctuation as entity codes, since a label may hold
// Markdown, HTML, icons and directives.
func mermaidText(text string) string {
	var out strings.Builder
	for i, r := range printable(text) {
		if r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) || (i > 0 && strings.ContainsRune(" _-,/", r)) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
