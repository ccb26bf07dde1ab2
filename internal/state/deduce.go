package state

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/secret"
)

// deduce works out, without the key, the markers that stand inside names which
// the state also holds in the clear: "gcp_(sealed)" can only be the declared
// property gcp_config. Early versions sealed such names, and an uninstall needs them.
func deduce(s *State) map[string]string {
	d := deduction{}
	for _, instance := range s.Instances {
		for _, memo := range instance.Memos {
			jsontree.EachLeaf(memo, func(leaf any) {
				// With less of a path around it, a marker could fit by chance.
				if text, _ := leaf.(string); strings.Count(text, "/") >= 3 {
					d.fit(text, instance.Claim)
				}
			})
		}
	}
	for _, revision := range s.Revisions {
		d.revision(revision)
	}
	return d
}

// deduction maps markers to their texts.
type deduction map[string]string

func (d deduction) revision(r *Revision) {
	inputs, scripts := namesOf(r.Model["inputs"]), namesOf(r.Model["scripts"])
	d.fitKeys(r.Inputs, inputs)
	for _, kind := range records(r.Model["kinds"]) {
		defaults, _ := kind["defaults"].(Values)
		d.fitKeys(defaults, texts(kind["names"]))
		if types := texts(kind["types"]); len(types) > 0 && strings.HasPrefix(types[0], "cloudify.") {
			d.fit(defaults[policyKey], "delete") // the default of every built-in type
		}
	}
	jsontree.Rewrite(Values(r.Model), func(value any, _ []string) (any, bool) {
		if entries, isMap := value.(Values); isMap {
			d.fit(entries["get_input"], inputs...)
			if path, _ := entries["script_path"].(string); strings.Join(secret.Pieces(path), "") != "" {
				d.fit(path, scripts...)
			}
		}
		return nil, false
	})
}

func (d deduction) fitKeys(entries Values, names []string) {
	absent := slices.DeleteFunc(slices.Clone(names), func(name string) bool { _, found := entries[name]; return found })
	for key := range entries {
		// A whole key might also be one that has no name among these.
		if strings.Join(secret.Pieces(key), "") != "" {
			d.fit(key, absent...)
		}
	}
}

// fit learns the markers of a text that can be just one of the names.
func (d deduction) fit(value any, names ...string) {
	text, _ := value.(string)
	if !secret.IsSealed(text) {
		return
	}
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !secret.Fits(text, name) })
	if len(names) != 1 {
		return
	}
	pieces := secret.Pieces(text)
	for i, piece := range pieces {
		pieces[i] = regexp.QuoteMeta(piece)
	}
	pattern, err := regexp.Compile("^" + strings.Join(pieces, "([^/]{4,})") + "$")
	if err != nil {
		return
	}
	if found := pattern.FindStringSubmatch(names[0]); found != nil {
		secret.ReplaceMarkers(text, func(marker string) string {
			found = found[1:]
			d[marker] = found[0]
			return ""
		})
	}
}

func listOf[T any](list any) (items []T) {
	all, _ := list.([]any)
	for _, item := range all {
		if typed, ok := item.(T); ok {
			items = append(items, typed)
		}
	}
	return items
}

func records(list any) []Values { return listOf[Values](list) }
func texts(list any) []string   { return listOf[string](list) }

func namesOf(list any) (names []string) {
	for _, record := range records(list) {
		if name, isText := record["name"].(string); isText {
			names = append(names, name)
		}
	}
	return names
}
