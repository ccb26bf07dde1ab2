package view

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
)

type kindJSON struct {
	Kind    string          `json:"kind"`
	Tier    int             `json:"tier"`
	Refusal string          `json:"refusal,omitempty"`
	Parent  string          `json:"parent,omitempty"`
	Mark    string          `json:"mark,omitempty"`
	Updates bool            `json:"updates"`
	Fields  []kindFieldJSON `json:"fields,omitempty"`
}

type kindFieldJSON struct {
	Path       string   `json:"path"`
	Type       string   `json:"type"`
	Enum       []string `json:"enum,omitempty"`
	Required   bool     `json:"required,omitempty"`
	Immutable  bool     `json:"immutable,omitempty"`
	InputOnly  bool     `json:"input_only,omitempty"`
	OutputOnly bool     `json:"output_only,omitempty"`
}

func describeKind(k *apikind.Kind) kindJSON {
	return kindJSON{Kind: k.String(), Tier: int(k.Tier()), Refusal: k.Refusal, Parent: k.Parent, Mark: k.Mark, Updates: k.Update != nil}
}

// Kinds lists the kinds that a search for a word has found.
func (v *View) Kinds(word string, kinds []*apikind.Kind) error {
	if len(kinds) == 0 {
		return fmt.Errorf("no kind has %q in its name%s; `provision types --kinds` lists them all", word, spelling.Suggest(word, apispec.APIs()))
	}
	list, counts := []kindJSON{}, map[apikind.Tier]int{}
	for _, k := range kinds {
		list = append(list, describeKind(k))
		counts[k.Tier()]++
	}
	if v.JSON {
		return v.Out.JSON(map[string]any{"kinds": list}, true)
	}
	for _, k := range list {
		v.Out.Linef("tier %d  %s", k.Tier, k.Kind)
	}
	v.Out.Raw("\n")
	for _, tier := range slices.Sorted(maps.Keys(counts)) {
		v.Out.Linef("%4d in tier %d: %s", counts[tier], tier, tier)
	}
	v.Out.Raw("`provision types KIND` shows a kind's fields.\n")
	return nil
}

// Kind describes a kind.
func (v *View) Kind(k *apikind.Kind) error {
	described := describeKind(k)
	if k.Refusal == "" {
		described.Fields = listFields(k.Schema())
	}
	if v.JSON {
		return v.Out.JSON(described, true)
	}
	p := v.Out
	p.Linef("%s", p.paint(color.Bold, described.Kind))
	if p.paragraph("  ", strings.TrimSuffix(fmt.Sprintf("Tier %d: %s: %s", k.Tier(), k.Tier(), k.Refusal), ": ")); k.Refusal != "" {
		return nil
	}
	updates := "none, so any change is a replacement"
	if k.Update != nil {
		updates = "in place, by " + k.Update.Verb()
	}
	for _, fact := range [][2]string{{"Parent", k.Parent}, {"Marked in", k.Mark}, {"Updates", updates}, {"Parameters", strings.Join(k.UserParameters(), ", ")}} {
		if fact[1] != "" {
			p.paragraph("  ", fact[0]+": "+fact[1])
		}
	}
	for heading, isOutput := range []bool{false, true} {
		p.Linef("\n%s", p.paint(color.Bold, []string{"Fields of body", "Output only, as attributes"}[heading]))
		for _, field := range described.Fields {
			if field.OutputOnly == isOutput {
				printKindField(p, field)
			}
		}
	}
	return nil
}

func printKindField(p *Printer, f kindFieldJSON) {
	facts := []string{f.Type}
	for i, applies := range []bool{f.Required, f.Immutable, f.InputOnly} {
		if applies {
			facts = append(facts, []string{"required", "immutable", "input only"}[i])
		}
	}
	p.Linef("  %s (%s)", f.Path, strings.Join(facts, ", "))
	p.paragraph("      ", strings.Join(f.Enum, ", "))
}

// listFields lists a schema's fields by their paths. One that recurs is spelt out only where it first comes.
func listFields(root fields.Schema) (list []kindFieldJSON) {
	seen := map[string]string{root.Name(): "the whole object"}
	var add func(schema fields.Schema, prefix string, outputOnly bool)
	add = func(schema fields.Schema, prefix string, outputOnly bool) {
		for _, name := range schema.FieldNames() {
			f, _ := schema.Field(name)
			inner, words := f, ""
			for ; inner.Item != nil; inner = *inner.Item {
				words += typeWords[inner.Type] + " of "
			}
			entry := kindFieldJSON{prefix + name, words + typeWords[inner.Type], inner.Enum, f.Required, f.Immutable, f.InputOnly, outputOnly || f.OutputOnly}
			if inner.Schema != nil && seen[inner.Schema.Name()] != "" {
				entry.Type, inner.Schema = entry.Type+", as "+seen[inner.Schema.Name()], nil
			}
			if list = append(list, entry); inner.Schema != nil {
				seen[inner.Schema.Name()] = entry.Path
				add(inner.Schema, entry.Path+".", entry.OutputOnly)
			}
		}
	}
	add(root, "", false)
	return list
}

var typeWords = map[fields.Type]string{
	fields.TypeAny: "anything", fields.TypeText: "string", fields.TypeBool: "boolean", fields.TypeNumber: "number",
	fields.TypeQuotedNumber: "number", fields.TypeObject: "object", fields.TypeList: "list", fields.TypeMap: "map",
}
