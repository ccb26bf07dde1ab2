package importer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func (d *Describer) rules() fields.Rules { return d.kind.of.Rules }

// usual reports whether the server gives a field that value, and whether it has a known default at all.
func (d *Describer) usual(pattern string, value any) (is, known bool) {
	if own, found := d.kind.Defaults[pattern]; found {
		return fields.Text(own) == fields.Text(value), true
	}
	return d.rules().IsDefault(pattern, value), d.rules().Defaults[pattern] != nil
}

// trivial reports whether leaving a value out of an insert gives the same. A number
// counts unless it is a known default, since 0 often means something.
func (d *Describer) trivial(pattern string, value any) bool {
	switch value := value.(type) {
	case object:
		return len(value) == 0 || !d.isMap(pattern) && !slices.ContainsFunc(fields.Keys(value), func(name string) bool { return !d.trivial(pattern+"."+name, value[name]) })
	case []any:
		usual, _ := d.usual(pattern, fields.Get(value, "0"))
		return len(value) == 0 || len(value) == 1 && usual
	}
	usual, known := d.usual(pattern, value)
	return usual || value == nil || value == "" || value == false && !known
}

// prune takes out of a value what goes without saying. Where the node generates a
// field, it stays, to be compared.
func (d *Describer) prune(pattern string, value, generated any) any {
	switch value := value.(type) {
	case object:
		kept := object{}
		for name, item := range value {
			within, made := strings.TrimPrefix(pattern+"."+name, "."), fields.As[object](generated)[name]
			// In an object that the node does not generate, GCP may take a missing flag for true.
			needed := generated == nil && item == false && !d.isListedDefault(within, item) || d.isMap(pattern)
			if made != nil || needed || !d.trivial(within, item) {
				kept[name] = d.prune(within, item, made)
			}
		}
		return kept
	case []any:
		items, key := make([]any, len(value)), d.rules().ListKeys[pattern]
		for i, item := range value {
			made := fields.Get(generated, strconv.Itoa(i))
			if key != nil && made != nil && key(made, i) != key(item, i) {
				made = object{}
			}
			items[i] = d.prune(pattern, item, made)
		}
		return items
	}
	return value
}

func (d *Describer) isListedDefault(pattern string, value any) bool {
	usual, _ := d.usual(pattern, value)
	return usual
}

func (d *Describer) isMap(pattern string) bool {
	return slices.Contains(d.rules().Maps, pattern[strings.LastIndex(pattern, ".")+1:])
}
