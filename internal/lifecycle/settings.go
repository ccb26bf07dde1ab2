package lifecycle

import (
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// settingsInput is merged over every generated body.
const settingsInput = "additional_settings"

// Setting returns a top-level field of additional_settings, in either spelling.
func (s *Spec) Setting(field string) any { return Field(s.Value(settingsInput), field) }

// Field returns a field of settings that have yet to be respelt.
func Field(settings any, field string) any {
	if settings == fields.Unknown {
		return settings
	}
	for name, value := range fields.As[Object](settings) {
		if fields.FoldName(name) == fields.FoldName(field) {
			return value
		}
	}
	return nil
}

// RequireUnlessSet reports an input that is not set, unless additional_settings has the API's field for it.
func (s *Spec) RequireUnlessSet(input, field string) {
	if s.Setting(field) == nil {
		s.Require(input)
	}
}

// Conform respells fields from an input as the API's struct has them.
func (s *Spec) Conform(input string, given Object, model any) Object {
	conformed, problems := fields.Conform(given, fields.SchemaOf(model))
	for _, problem := range problems {
		if at := input + "." + strings.Join(problem.Path, "."); problem.Fatal {
			s.Errorf(at, "%s: %s", input, problem.Message)
		} else {
			s.Warnf(at, "%s: %s; it is sent all the same", input, problem.Message)
		}
	}
	return conformed
}

// warnOfOutputs reports the settings that GCP would ignore, and that no method sets.
func (s *Spec) warnOfOutputs(want *resource, input string, given Object) {
	for _, name := range fields.Keys(given) {
		if field, _ := want.schema.Field(name); field.OutputOnly && given[name] != nil && want.kind.ClassOf(field.Name).Listed == "" {
			s.Warnf(input+"."+name, "%s: %s is output only, so GCP ignores it; remove it", input, field.Name)
		}
	}
}
