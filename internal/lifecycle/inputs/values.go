package inputs

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Value returns an input as it is.
func (r Reader) Value(input string) any { return fields.Get(r.Values, input) }

// Has reports whether an input is set to more than a zero. An unknown one is.
func (r Reader) Has(input string) bool { return !fields.IsZero(r.Value(input)) }

// Known reports whether all the inputs are known, at every depth.
func (r Reader) Known(inputs ...string) bool {
	return !slices.ContainsFunc(inputs, func(input string) bool { return !fields.Known(fields.FromContract(r.Value(input))) })
}

// Require reports each of the inputs that is not set.
func (r Reader) Require(inputs ...string) {
	for _, input := range inputs {
		if !r.Has(input) {
			r.Rejectf(input, "is not set; give it a value")
		}
	}
}

// String returns a scalar input as text, and "" for any other.
func (r Reader) String(input string) string { return fields.Text(r.Value(input)) }

// Text is [Reader.String] for an input that must not be a map or a list.
func (r Reader) Text(input string) string {
	text := r.String(input)
	if text == "" && r.Has(input) && !isUnknown(r.Value(input)) {
		r.Rejectf(input, "must be one value, not a map or a list")
	}
	return text
}

// Strings returns a list of scalars. One item stands for a list of one.
func (r Reader) Strings(input string) (texts []string) {
	for _, item := range fields.List(r.Value(input)) {
		if text := fields.Text(item); text != "" {
			texts = append(texts, text)
		} else if r.Has(input) && !isUnknown(item) {
			r.Rejectf(input, "must be a list of plain values; quote an item that holds a colon")
		}
	}
	return texts
}

// Items returns the paths of a list's entries, to read each of them by.
func (r Reader) Items(input string) []string {
	list, isList := r.Value(input).([]any)
	if !isList && r.Has(input) && !r.noteUnknown(input) {
		return []string{input}
	}
	paths := make([]string, len(list))
	for i := range list {
		paths[i] = input + "." + strconv.Itoa(i)
	}
	return paths
}

// Map returns a map input.
func (r Reader) Map(input string) fields.Object {
	object, isObject := r.Value(input).(fields.Object)
	if !isObject && !r.noteUnknown(input) && r.Has(input) {
		r.Rejectf(input, "must be a map")
	}
	return object
}

// StringMap returns a map of scalars.
func (r Reader) StringMap(input string) map[string]string {
	texts := map[string]string{}
	for key, value := range r.Map(input) {
		if texts[key] = fields.Text(value); texts[key] == "" && !fields.IsZero(value) {
			r.Errorf(input, "%s%s.%s must be text, not a map or a list", r.prefix, input, key)
		}
	}
	return texts
}

// Bool returns a boolean input, or the fallback if it is not set.
func (r Reader) Bool(input string, fallback bool) bool {
	if r.noteUnknown(input) {
		return r.assume(input, strconv.FormatBool(fallback), strconv.FormatBool(!fallback)) == "true"
	}
	switch text := r.Text(input); {
	case text == "0", text == "1":
		return text == "1"
	case fields.ParseBool(text) != nil:
		return *fields.ParseBool(text)
	case text != "":
		r.Rejectf(input, "must be true or false")
	}
	return fallback
}

// Int returns a whole number from 0 to most, or the fallback if it is not set.
func (r Reader) Int(input string, fallback, most int64) int64 {
	return r.Between(input, fallback, 0, most)
}

// Between is [Reader.Int] with another lower bound.
func (r Reader) Between(input string, fallback, least, most int64) int64 {
	if r.noteUnknown(input) || r.Text(input) == "" {
		return fallback
	}
	number, err := strconv.ParseInt(r.String(input), 10, 64)
	if err != nil || number < least || number > most {
		r.Rejectf(input, "is %q, and must be a whole number from %d to %d", r.String(input), least, most)
		return fallback
	}
	return number
}

// Choice returns the option that an input names, in any case. The first is the default.
func (r Reader) Choice(input string, options ...string) string {
	if r.noteUnknown(input) {
		return r.assume(input, options...)
	}
	for _, option := range options {
		if r.Text(input) == "" || strings.EqualFold(option, r.String(input)) {
			return option
		}
	}
	r.Rejectf(input, "is %q, and must be one of %s", r.String(input), strings.Join(options, ", "))
	return options[0]
}

func isUnknown(value any) bool { return value == fields.Unknown || value == plugin.Unknown{} }

// noteUnknown reports whether an input is unknown, and notes it if so.
func (r Reader) noteUnknown(input string) bool {
	if !isUnknown(r.Value(input)) {
		return false
	}
	if !slices.Contains(r.Unknown, r.prefix+input) {
		r.Unknown = append(r.Unknown, r.prefix+input)
	}
	return true
}

// assume returns the option to go on with for an unknown input.
func (r Reader) assume(input string, options ...string) string {
	if option, found := r.Assumed[r.prefix+input]; found {
		return option
	}
	if r.Choices == nil {
		r.Choices = map[string][]string{}
	}
	r.Choices[r.prefix+input] = options
	return options[0]
}
