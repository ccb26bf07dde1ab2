package lifecycle

import (
	"slices"

	"github.com/gcp-provision/gcp-provision/plugin"
)

// mayNotApply reports whether an unknown input that was read so far could make
// a problem with another one void.
func (s *Spec) mayNotApply(level plugin.Level, input string) bool {
	if slices.Contains(s.Unknown, "use_external_resource") { // an external node's description is not read
		return true
	}
	// Settings are read last, so what follows judges the whole body, and they may supply what it lacks.
	lacking := !s.Has(input) && (input != "" || level == plugin.LevelWarning)
	return lacking && slices.Contains(s.Unknown, settingsInput)
}

// describeForPlan is describe, less the problems that go away with another option
// of an unknown input. A rule with no sources, say, is fine if its direction
// turns out to be egress.
func (s *Spec) describeForPlan(t *Type) *resource {
	earlier := slices.Clone(s.Diagnostics)
	main := s.describe(t)
	for input, options := range s.Choices {
		for _, option := range options[1:] {
			if len(s.Diagnostics) == 0 {
				return main
			}
			other := *s
			config := *s.Config
			other.startReading()
			other.Config, config.spec = &config, &other
			other.Diagnostics, other.Assumed = slices.Clone(earlier), map[string]string{input: option}
			other.public, other.secrets = nil, nil
			other.describe(t)
			s.Diagnostics = slices.DeleteFunc(s.Diagnostics, func(d plugin.Diagnostic) bool { return !other.Reported(d.Message) })
		}
	}
	return main
}
