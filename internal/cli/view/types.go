package view

import (
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
)

const referenceWidth = 80

// Types lists the types.
func (v *View) Types(types Catalog) error {
	if !v.JSON {
		printTypeList(v.Out, types)
		return nil
	}
	list := make([]typeJSON, len(types))
	for i, t := range types {
		list[i] = t.json()
	}
	return v.Out.JSON(map[string]any{"types": list}, true)
}

// Type describes the type of a full or short name.
func (v *View) Type(types Catalog, name string) error {
	t, err := types.find(name)
	if err != nil {
		return err
	}
	if v.JSON {
		return v.Out.JSON(t.json(), true)
	}
	printType(v.Out, t, types)
	return nil
}

func printTypeList(p *Printer, types Catalog) {
	const column = 24
	margin := strings.Repeat(" ", column)
	for i, t := range types {
		if i == 0 || t.section() != types[i-1].section() {
			if i > 0 {
				p.Raw("\n")
			}
			p.Linef("%s", p.paint(color.Bold, p.Clean(t.section())))
		}
		name := "  " + p.Clean(ShortType(t.Name))
		summary, _, _ := strings.Cut(oneLine(t.Description), ". ")
		lines := WrapWords(p.Clean(strings.TrimSuffix(summary, ".")), referenceWidth-column)
		if len(lines) > 0 && len(name)+2 <= column {
			lines[0] = runewidth.FillRight(name, column) + lines[0]
		} else {
			lines = append([]string{name}, lines...)
		}
		p.Linef("%s", strings.Join(lines, "\n"+margin))
	}
	p.Raw("\n`provision types NAME` shows a type's full name, properties and operations.\n")
}

func printType(p *Printer, t *catalogType, types Catalog) {
	p.Linef("%s", p.paint(color.Bold, p.Clean(t.Name)))
	p.paragraph("  ", t.Description)
	p.Raw("\n")
	for _, fact := range [][2]string{{"Derived from", t.Parent}, {"Also spelt", strings.Join(t.aliases, ", ")}, {"Import", t.importLine()}} {
		if fact[1] != "" {
			p.paragraph("  ", fact[0]+": "+fact[1])
		}
	}
	// The base types' many properties for agents would bury those that matter.
	sections := map[bool][]blueprint.PropertyInfo{}
	for _, property := range t.Properties {
		fromBase := t.Package != "" && property.Inherited && types.isBase(property.From)
		sections[fromBase] = append(sections[fromBase], property)
	}
	if own := sections[false]; len(own) > 0 {
		p.Linef("\n%s", p.paint(color.Bold, "Properties"))
		printProperties(p, "  ", own)
	}
	if base := sections[true]; len(base) > 0 {
		p.Linef("\n%s", p.paint(color.Bold, "Properties of the base types"))
		printProperties(p, "  ", base)
	}
	if len(t.Operations) > 0 {
		p.Linef("\n%s", p.paint(color.Bold, "Operations"))
	}
	for _, o := range t.Operations {
		if p.paragraph("  ", operationName(o)); len(o.Inputs) > 0 {
			p.paragraph("      ", "Inputs: "+strings.Join(propertyNames(o.Inputs), ", "))
		}
	}
}

func (t *catalogType) importLine() string {
	if t.Package == "" {
		return ""
	}
	return "plugin:" + t.Package
}

func printProperties(p *Printer, indent string, properties []blueprint.PropertyInfo) {
	for _, property := range properties {
		var facts []string
		if property.Type != "" {
			facts = append(facts, property.Type)
		}
		if property.Required {
			facts = append(facts, "required")
		} else if property.HasDefault && len(property.Fields) == 0 && !slices.Contains([]string{`""`, "{}", "[]"}, inline(property.Default)) {
			facts = append(facts, "default "+inline(property.Default))
		}
		heading := property.Name
		if len(facts) > 0 {
			heading += " (" + strings.Join(facts, ", ") + ")"
		}
		p.paragraph(indent, heading)
		p.paragraph(indent+"    ", property.Description)
		printProperties(p, indent+"    ", property.Fields)
	}
}
