package blueprint

import (
	"fmt"
	"maps"
	"reflect"
	"strings"
)

var outputKeys = []string{"value", "description", "type", "display_label"}

func (l *loader) readOutputs() {
	for _, from := range [][2]string{{SectionOutputs, "output"}, {SectionCapabilities, "capability"}} {
		for _, def := range l.section(from[0]).entries {
			what := fmt.Sprintf("%s %q", from[1], def.key)
			if def.value.get("value") == nil {
				l.errorf(def.pos(), "%s has no value; write it under \"value:\"", what)
				continue
			}
			l.only(def.value, what, outputKeys...)
			output := &Output{def.pos(), def.value.get("value").plain(), from[0]}
			if other := l.model.Outputs[def.key]; other == nil {
				l.model.Outputs[def.key] = output
			} else if other.Section = ""; !reflect.DeepEqual(other.Value, output.Value) {
				l.warnf(def.pos(), "%s is hidden by the output of the same name; rename one of them", what)
			}
		}
	}
}

// readLabels keeps the deployment's labels, for get_label.
func (l *loader) readLabels() {
	for _, def := range l.section("labels").entries {
		key := strings.ToLower(def.key)
		if _, repeated := l.model.Labels[key]; !repeated {
			l.only(def.value, fmt.Sprintf("label %q", def.key), "values")
			l.model.Labels[key] = def.value.get("values").plain()
		}
	}
}

// WithLabels returns the model with further labels, which take the place of its own of the same key.
func (m *Model) WithLabels(labels map[string]any) *Model {
	labelled := *m
	labelled.Labels = maps.Clone(m.Labels)
	maps.Copy(labelled.Labels, labels)
	return &labelled
}
