package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
)

const referenceIntroduction = `# Types

<!-- Generated from the plugins' plugin.yaml files: provision types --markdown > docs/types.md -->

The node and relationship types that a blueprint can use. ` + "`provision types NAME`" + ` prints one in full, with all that it
inherits. A plugin's types come with its import, such as ` + "`plugin:cloudify-gcp-plugin`" + `; the base types are always there.
Operations are named without their prefix ` + "`cloudify.interfaces.`" + `, with their inputs in brackets.
A type also has the properties and operations of the one that it derives from.
`

const (
	// sharedBy is how many types must have a property for it to be listed once, as shared.
	sharedBy = 4
	// repeatedRows is how many rows a type must repeat of an earlier one's to refer to that instead.
	repeatedRows = 5
)

// reference writes the catalog as one page.
type reference struct {
	strings.Builder
	types Catalog
	// shared holds the table rows of the shared properties, by name.
	shared map[string]string
}

// Markdown returns the whole type reference.
func (c Catalog) Markdown() string {
	r := &reference{types: c, shared: c.sharedRows()}
	r.WriteString(referenceIntroduction)
	r.writeIndex()
	r.writeSpellings()
	r.WriteString("\n## Shared properties\n\nEach type below says which of these it has.\n")
	r.writeTable(slices.Sorted(maps.Values(r.shared)))
	for i, t := range c {
		if i == 0 || t.section() != c[i-1].section() {
			fmt.Fprintf(r, "\n## %s\n", t.section())
		}
		r.writeType(t, c[:i])
	}
	return r.String()
}

func (r *reference) writeIndex() {
	r.WriteString("\n| Section | Types |\n|---|---|\n")
	var links []string
	for i, t := range r.types {
		if links = append(links, typeLink(ShortType(t.Name), t.Name)); i == len(r.types)-1 || t.section() != r.types[i+1].section() {
			fmt.Fprintf(r, "| %s | %s |\n", t.section(), strings.Join(links, ", "))
			links = nil
		}
	}
}

func (r *reference) writeSpellings() {
	type spelling struct{ usual, other string }
	var order []spelling
	aliased, counts := map[spelling][]string{}, map[string]int{}
	for _, t := range r.types {
		short := ShortType(t.Name)
		usual := strings.TrimSuffix(t.Name, short)
		counts[usual]++
		for _, alias := range t.aliases {
			s := spelling{usual, strings.TrimSuffix(alias, short)}
			if aliased[s] = append(aliased[s], short); len(aliased[s]) == 1 {
				order = append(order, s)
			}
		}
	}
	r.WriteString("\n## Other spellings\n\n| Type | Also spelt | For |\n|---|---|---|\n")
	for _, s := range order {
		scope := "all"
		if len(aliased[s]) < counts[s.usual] {
			scope = codeList(aliased[s])
		}
		fmt.Fprintf(r, "| `%sNAME` | `%sNAME` | %s |\n", s.usual, s.other, scope)
	}
}

// sharedRows finds the properties that many types declare alike.
func (c Catalog) sharedRows() map[string]string {
	shared, uses := map[string]string{}, map[string]int{}
	for _, t := range c {
		for _, p := range t.Properties {
			if row := propertyRow("", p); !p.Inherited {
				if uses[row]++; uses[row] >= sharedBy && uses[row] > uses[shared[p.Name]] {
					shared[p.Name] = row
				}
			}
		}
	}
	return shared
}

// split returns the names of a type's shared properties, and its other declared ones.
func (r *reference) split(t *catalogType) (shared []string, own []blueprint.PropertyInfo) {
	for _, p := range t.Properties {
		if !p.Inherited && r.shared[p.Name] == propertyRow("", p) {
			shared = append(shared, p.Name)
		} else if !p.Inherited {
			own = append(own, p)
		}
	}
	return shared, own
}

func (r *reference) writeType(t *catalogType, earlier Catalog) {
	fmt.Fprintf(r, "\n### %s\n", t.Name)
	text := markdownText(t.Description)
	if t.Parent != "" {
		text += " Derived from " + typeLink(t.Parent, t.Parent) + "."
	}
	r.writeParagraph(text)
	shared, own := r.split(t)
	if len(shared) > 0 {
		r.writeParagraph("[Shared properties](#shared-properties): " + codeList(shared) + ".")
	}
	for _, other := range earlier {
		_, theirs := r.split(other)
		alike := func(p blueprint.PropertyInfo) bool {
			return slices.ContainsFunc(theirs, func(q blueprint.PropertyInfo) bool {
				return p.Name == q.Name && propertyRow("", p) == propertyRow("", q)
			})
		}
		if repeated := slices.DeleteFunc(slices.Clone(own), func(p blueprint.PropertyInfo) bool { return !alike(p) }); len(repeated) >= repeatedRows {
			r.writeParagraph("As on " + typeLink(ShortType(other.Name), other.Name) + ": " + codeList(propertyNames(repeated)) + ".")
			own = slices.DeleteFunc(own, alike)
		}
	}
	r.writeTable(propertyRows("", own))
	r.writeOperations(t)
}

func (r *reference) writeOperations(t *catalogType) {
	var items []string
	for _, o := range t.Operations {
		item := "`" + operationName(o) + "`"
		if len(o.Inputs) > 0 {
			item += " (" + markdownText(strings.Join(propertyNames(o.Inputs), ", ")) + ")"
		}
		if !o.Inherited {
			items = append(items, item)
		}
	}
	if len(items) > 0 {
		r.writeParagraph("Operations: " + strings.Join(items, ", ") + ".")
	}
}

func (r *reference) writeParagraph(text string) {
	if text = strings.TrimSpace(text); text != "" {
		fmt.Fprintf(r, "\n%s\n", text)
	}
}

func (r *reference) writeTable(rows []string) {
	if len(rows) > 0 {
		r.WriteString("\n| Property | Type | Default | Description |\n|---|---|---|---|\n" + strings.Join(rows, ""))
	}
}

func propertyRows(prefix string, properties []blueprint.PropertyInfo) (rows []string) {
	for _, p := range properties {
		rows = append(append(rows, propertyRow(prefix, p)), propertyRows(prefix+p.Name+".", p.Fields)...)
	}
	return rows
}

func propertyRow(prefix string, p blueprint.PropertyInfo) string {
	var fallback string
	if p.Required {
		fallback = "required"
	} else if p.HasDefault && len(p.Fields) == 0 {
		fallback = "`" + strings.ReplaceAll(inline(p.Default), "|", `\|`) + "`"
	}
	return fmt.Sprintf("| `%s%s` | %s | %s | %s |\n", prefix, p.Name, cmp.Or(ShortType(p.Type), "any"), fallback, markdownText(p.Description))
}

var markdownEscapes = strings.NewReplacer("|", `\|`, "*", `\*`, "<", `\<`, "[", `\[`)

func markdownText(text string) string { return markdownEscapes.Replace(oneLine(text)) }

func codeList(names []string) string { return "`" + strings.Join(names, "`, `") + "`" }

// typeLink leads to the anchor that GitHub gives a type's heading.
func typeLink(text, name string) string {
	return fmt.Sprintf("[%s](#%s)", text, strings.ToLower(strings.ReplaceAll(name, ".", "")))
}
