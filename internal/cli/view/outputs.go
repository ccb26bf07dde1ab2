package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
)

// Outputs prints all the outputs, with their secrets only if reveal is set.
func (v *View) Outputs(outputs engine.Outputs, reveal bool) error {
	defer v.warnOfOutputs(outputs)
	if v.JSON {
		return v.Out.JSON(v.Out.redactUnless(reveal, outputs.Values), true)
	}
	v.printOutputs(outputs.Values, reveal)
	return nil
}

// Output writes one value for a script to use, so a failure is not a value.
func (v *View) Output(outputs engine.Outputs, name string, reveal bool) error {
	value, found := outputs.Values[name]
	if !found {
		return fmt.Errorf("there is no output %q%s", name, spelling.Suggest(name, slices.Sorted(maps.Keys(outputs.Values))))
	}
	if reason, failed := outputs.Failures[name]; failed {
		return fmt.Errorf("output %q: %s", name, reason)
	}
	if warning := outputs.Warnings[name]; warning != "" {
		v.Warn("output %q: %s", name, warning)
	}
	value = v.Out.redactUnless(reveal, value)
	if text, isText := value.(string); isText && !v.JSON {
		v.Out.Raw(strings.TrimSuffix(text, "\n") + "\n")
		return nil
	}
	return v.Out.JSON(value, true)
}

func (v *View) warnOfOutputs(outputs engine.Outputs) {
	for _, name := range slices.Sorted(maps.Keys(outputs.Values)) {
		if reason := cmp.Or(outputs.Failures[name], outputs.Warnings[name]); reason != "" {
			v.Warn("output %q: %s", name, reason)
		}
	}
}

func (p *Printer) redactUnless(reveal bool, value any) any {
	if reveal {
		return value
	}
	return p.redact(value)
}

func (v *View) printOutputs(outputs map[string]any, reveal bool) {
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		value := v.Out.redactUnless(reveal, outputs[name])
		text, isText := value.(string)
		if !isText || text == "" || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' }) {
			text = inline(value)
		}
		v.Out.Raw(name + ": " + text + "\n")
	}
}
