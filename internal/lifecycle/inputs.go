package lifecycle

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// Value returns an input as it is. Like all readers here, it takes a dotted path.
func (s *Spec) Value(input string) any { return fields.Get(s.values, input) }

// Has reports whether an input is set to more than a zero.
func (s *Spec) Has(input string) bool { return !fields.IsZero(s.Value(input)) }

// String returns a scalar input as text.
func (s *Spec) String(input string) string { return fields.Text(s.Value(input)) }

// Text is [Spec.String] for an input that must not be a map or a list.
func (s *Spec) Text(input string) string {
	text := s.String(input)
	if text == "" && s.Has(input) {
		s.Errorf(input, "%s must be one value, not a map or a list", input)
	}
	return text
}

// Require reports each of the inputs that is not set, in itself or as the API
// field that follows it after a colon.
func (s *Spec) Require(inputs ...string) {
	for _, input := range inputs {
		input, field, _ := strings.Cut(input, ":")
		if !s.Has(input) && (field == "" || s.Setting(field) == nil) {
			s.Errorf(input, "%s is not set; give it a value", input)
		}
	}
}

// Setting returns a top-level field of additional_settings, in either spelling.
func (s *Spec) Setting(field string) any { return Field(s.Value("additional_settings"), field) }

// Field returns a field of settings that have yet to be respelt.
func Field(settings any, field string) any {
	if settings == fields.Unknown {
		return settings
	}
	given, _ := settings.(Object)
	for name, value := range given {
		if strings.EqualFold(strings.ReplaceAll(name, "_", ""), field) {
			return value
		}
	}
	return nil
}

// Strings returns a list of scalars. One item stands for a list of one.
func (s *Spec) Strings(input string) []string {
	texts := s.Sentences(input)
	for _, text := range texts {
		s.hideWords(text)
	}
	return texts
}

// Sentences is [Spec.Strings] for items that are never split into words. What
// is made of one must go through [Spec.Derived].
func (s *Spec) Sentences(input string) []string {
	texts := fields.Texts(s.Value(input))
	if slices.Contains(texts, "") && s.Has(input) {
		s.Errorf(input, "%s must be a list of plain values", input)
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// Items returns the paths of a list's entries, to read each of them by.
func (s *Spec) Items(input string) []string {
	list, isList := s.Value(input).([]any)
	if !isList && s.Has(input) && !s.isVague(input) {
		return []string{input}
	}
	paths := make([]string, len(list))
	for i := range list {
		paths[i] = input + "." + strconv.Itoa(i)
	}
	return paths
}

// Map returns a map input.
func (s *Spec) Map(input string) Object {
	object, isObject := s.Value(input).(Object)
	if !isObject && !s.isVague(input) && s.Has(input) {
		s.Errorf(input, "%s must be a map", input)
	}
	return object
}

// StringMap returns a map of scalars.
func (s *Spec) StringMap(input string) map[string]string {
	texts := map[string]string{}
	for key, value := range s.Map(input) {
		if texts[key] = fields.Text(value); texts[key] == "" && !fields.IsZero(value) {
			s.Errorf(input, "%s.%s must be text, not a map or a list", input, key)
		}
	}
	return texts
}

// Bool returns a boolean input, or the fallback if it is not set.
func (s *Spec) Bool(input string, fallback bool) bool {
	if s.isVague(input) {
		return s.assume(input, strconv.FormatBool(fallback), strconv.FormatBool(!fallback)) == "true"
	}
	if s.Text(input) == "" {
		return fallback
	}
	truth := fields.ParseBool(s.String(input))
	if truth == nil {
		s.Errorf(input, "%s must be true or false", input)
		return fallback
	}
	return *truth
}

// Int returns a whole number from 0 to most, or the fallback if it is not set.
func (s *Spec) Int(input string, fallback, most int64) int64 {
	if s.isVague(input) || s.Text(input) == "" {
		return fallback
	}
	number, err := strconv.ParseInt(s.String(input), 10, 64)
	if err != nil || number < 0 || number > most {
		s.Errorf(input, "%s is %q, and must be a whole number from 0 to %d", input, s.String(input), most)
		return fallback
	}
	return number
}

// Choice returns the option that an input names, in any case. The first is the default.
func (s *Spec) Choice(input string, options ...string) string {
	if s.isVague(input) {
		return s.assume(input, options...)
	}
	if s.Text(input) == "" {
		return options[0]
	}
	for _, option := range options {
		if strings.EqualFold(option, s.String(input)) {
			return option
		}
	}
	s.Errorf(input, "%s is %q, and must be one of %s", input, s.String(input), strings.Join(options, ", "))
	return options[0]
}
