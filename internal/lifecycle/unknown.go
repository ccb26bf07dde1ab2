package lifecycle

import (
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// isVague reports whether an input is unknown, and notes it if so.
func (s *Spec) isVague(input string) bool {
	if s.String(input) != fields.Unknown {
		return false
	}
	if !slices.Contains(s.vague, input) {
		s.vague = append(s.vague, input)
	}
	return true
}

// assume returns the option to go on with for an unknown input.
func (s *Spec) assume(input string, options ...string) string {
	if option, found := s.assumed[input]; found {
		return option
	}
	if s.choices == nil {
		s.choices = map[string][]string{}
	}
	s.choices[input] = options
	return options[0]
}

// mayNotApply reports whether an unknown input that was read so far could make
// a problem with another one void.
func (s *Spec) mayNotApply(level plugin.Level, input string) bool {
	if slices.Contains(s.vague, "use_external_resource") { // an external node's description is not read
		return true
	}
	// Settings are read last, so what follows judges the whole body, and they may supply what it lacks.
	lacking := !s.Has(input) && (input != "" || level == plugin.LevelWarning)
	return lacking && slices.Contains(s.vague, "additional_settings")
}

// describeForPlan is describe, less the problems that go away with another option
// of an unknown input. A rule with no sources, say, is fine if its direction
// turns out to be egress.
func (s *Spec) describeForPlan(t *Type) *resource {
	earlier := slices.Clone(s.diagnostics)
	main := s.describe(t)
	for input, options := range s.choices {
		for _, option := range options[1:] {
			if len(s.diagnostics) == 0 {
				return main
			}
			other := &Spec{
				Subject: s.Subject, values: s.values, place: s.place, records: s.records, planning: s.planning, diagnostics: slices.Clone(earlier),
				assumed: map[string]string{input: option}, extras: extras{presets: Object{}, attributes: Object{}},
			}
			other.describe(t)
			s.diagnostics = slices.DeleteFunc(s.diagnostics, func(d plugin.Diagnostic) bool { return !other.reported(d.Message) })
		}
	}
	return main
}
