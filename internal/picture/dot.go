package picture

import (
	"fmt"
	"strings"
)

// DOT returns the picture in Graphviz's language.
func (p *Picture) DOT() (string, error) {
	var out strings.Builder
	t := p.tree()
	out.WriteString(`digraph blueprint {
  graph [rankdir=RL, compound=true, fontname="Helvetica", fontsize=12]
  node [shape=box, style="rounded,filled", fontname="Helvetica", fontsize=12]
  edge [color="#6b7686", fontcolor="#566171", fontname="Helvetica", fontsize=9]
`)
	writeDOTBoxes(&out, t, p.Boxes, "  ")
	for _, edge := range p.Edges {
		from, to := t.number[edge.From], t.number[edge.To]
		attributes := "label=" + dotText(edge.label())
		if edge.Relationship == "" {
			attributes += ", style=dashed"
		}
		if len(edge.From.Children) > 0 && !t.inside(edge.To, edge.From) {
			attributes += fmt.Sprintf(", ltail=cluster_n%d", from)
		}
		if len(edge.To.Children) > 0 && !t.inside(edge.From, edge.To) {
			attributes += fmt.Sprintf(", lhead=cluster_n%d", to)
		}
		fmt.Fprintf(&out, "  n%d -> n%d [%s]\n", from, to, attributes)
	}
	out.WriteString("}\n")
	return out.String(), nil
}

func writeDOTBoxes(out *strings.Builder, t *tree, boxes []*Box, indent string) {
	for _, box := range boxes {
		colours := palette[box.Status.Colour]
		attributes := fmt.Sprintf("label=%s, color=%q, fillcolor=%q", dotText(box.lines()...), colours.line, colours.fill)
		if len(box.Children) == 0 {
			fmt.Fprintf(out, "%sn%d [%s]\n", indent, t.number[box], attributes)
			continue
		}
		style := "rounded,filled"
		if box.Group {
			style = "rounded,dashed"
		}
		fmt.Fprintf(out, "%ssubgraph cluster_n%d {\n", indent, t.number[box])
		fmt.Fprintf(out, "%s  graph [%s, style=%q]\n", indent, attributes, style)
		// An edge cannot end at a cluster, only at a node in it.
		fmt.Fprintf(out, "%s  n%d [shape=point, style=invis]\n", indent, t.number[box])
		writeDOTBoxes(out, t, box.Children, indent+"  ")
		fmt.Fprintf(out, "%s}\n", indent)
	}
}

var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func dotText(lines ...string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = dotEscapes.Replace(printable(line))
	}
	return `"` + strings.Join(escaped, `\n`) + `"`
}
