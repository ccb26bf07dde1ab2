// Package input reads the loosely typed inputs and properties of an operation,
// and gathers what is wrong with them.
package input

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/shlex"

	"github.com/gcp-provision/gcp-provision/plugin"
)

// Reader reads one map. A value that is absent, unknown or of the wrong kind
// reads as the default, and the last is also reported. No report quotes a value.
type Reader struct {
	Values   plugin.Values
	path     []string
	problems *[]plugin.Diagnostic
}

// New returns a reader of values.
func New(values plugin.Values) Reader {
	return Reader{Values: values, problems: new([]plugin.Diagnostic)}
}

// With returns a reader of other values that reports to the same place.
func (r Reader) With(values plugin.Values) Reader {
	return Reader{Values: values, problems: r.problems}
}

// Errorf reports a fault in the value of key. The message continues its name.
func (r Reader) Errorf(key, format string, args ...any) {
	r.report(plugin.LevelError, key, fmt.Sprintf(format, args...))
}

// Warnf is like Errorf, for what does not stop the operation.
func (r Reader) Warnf(key, format string, args ...any) {
	r.report(plugin.LevelWarning, key, fmt.Sprintf(format, args...))
}

func (r Reader) report(level plugin.Level, key, message string) {
	path := append(slices.Clone(r.path), key)
	*r.problems = append(*r.problems, plugin.Diagnostic{Level: level, Path: path, Message: strings.Join(path, ".") + " " + message})
}

// Err joins the errors reported so far, by this reader and those derived from it.
func (r Reader) Err() error {
	var all []error
	for _, problem := range *r.problems {
		if problem.Level == plugin.LevelError {
			all = append(all, errors.New(problem.Message))
		}
	}
	return errors.Join(all...)
}

// ReportTo adds what was reported to a proposal, leaving out repeats.
func (r Reader) ReportTo(proposal *plugin.Proposal) {
	for _, problem := range *r.problems {
		if !slices.ContainsFunc(proposal.Diagnostics, func(d plugin.Diagnostic) bool { return d.Message == problem.Message }) {
			proposal.Diagnostics = append(proposal.Diagnostics, problem)
		}
	}
}

// Has reports whether key has a value that is not empty. An unknown one counts.
func (r Reader) Has(key string) bool { return !Empty(r.Values[key]) }

// Known reports whether the values of all the keys are known.
func (r Reader) Known(keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return !plugin.Known(r.Values[key]) })
}

// String reads a scalar as text.
func (r Reader) String(key string) string {
	switch value := r.Values[key].(type) {
	case nil, plugin.Unknown:
	case map[string]any, []any:
		if !Empty(value) {
			r.Errorf(key, "must be a single value, not a list or a map")
		}
	default:
		return Text(value)
	}
	return ""
}

// Bool reads a boolean, which may be spelled as text.
func (r Reader) Bool(key string, fallback bool) bool {
	switch strings.ToLower(r.String(key)) {
	case "":
	case "true", "yes", "on", "1":
		return true
	case "false", "no", "off", "0":
		return false
	default:
		r.Errorf(key, "must be true or false")
	}
	return fallback
}

// Int reads a whole number between least and most.
func (r Reader) Int(key string, fallback, least, most int) int {
	text := r.String(key)
	if text == "" {
		return fallback
	}
	number, err := strconv.Atoi(text)
	if err != nil || number < least || number > most {
		r.Errorf(key, "must be a whole number from %d to %d", least, most)
		return fallback
	}
	return number
}

// List reads a list, for which a single value may stand.
func (r Reader) List(key string) []any {
	value := r.Values[key]
	if list, isList := value.([]any); isList || Empty(value) || value == (plugin.Unknown{}) {
		return list
	}
	return []any{value}
}

// Strings reads a list of scalars, less those that are not yet known.
func (r Reader) Strings(key string) []string {
	var texts []string
	for i, item := range r.List(key) {
		switch item.(type) {
		case nil, plugin.Unknown:
		case map[string]any, []any:
			r.Errorf(key, "must be a list of texts, and item %d is not; quote it if it holds a colon", i+1)
		default:
			texts = append(texts, Text(item))
		}
	}
	return texts
}

// Words reads a list of words, or a text that it splits as a shell would,
// though with nothing expanded.
func (r Reader) Words(key string) []string {
	if _, isList := r.Values[key].([]any); isList {
		return r.Strings(key)
	}
	words, err := shlex.Split(r.String(key))
	if err != nil {
		r.Errorf(key, "has a quote that is never closed")
	}
	return words
}

// Map returns a reader of the map under key.
func (r Reader) Map(key string) Reader {
	value := r.Values[key]
	values, isMap := value.(map[string]any)
	if !isMap && !Empty(value) && value != (plugin.Unknown{}) {
		r.Errorf(key, "must be a map")
	}
	return Reader{Values: values, path: append(slices.Clone(r.path), key), problems: r.problems}
}

// Env reads a map of environment variables.
func (r Reader) Env(key string) map[string]string {
	env := map[string]string{}
	for name, value := range r.Map(key).Values {
		env[name] = Text(value)
	}
	return env
}

// Empty reports whether value is null, or an empty text, list or map.
func Empty(value any) bool {
	switch value := value.(type) {
	case string:
		return value == ""
	case []any:
		return len(value) == 0
	case map[string]any:
		return len(value) == 0
	}
	return value == nil
}

// Text is a value as scripts expect it in their environment: a string as it
// is, null as None, and anything else as JSON.
func Text(value any) string {
	switch value := value.(type) {
	case nil:
		return "None"
	case string:
		return value
	}
	return JSON(value)
}

// JSON encodes a value that arrived as JSON, and so cannot fail to.
func JSON(value any) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n")
}

// Any is a JSON value that decodes as those of [plugin.Values] do, with whole
// numbers as int64.
type Any struct{ Value any }

// UnmarshalJSON implements [json.Unmarshaler].
func (a *Any) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(&a.Value)
	a.Value = Clone(a.Value)
	return err
}

// Walk calls visit for each scalar in a tree, with the nearest key above it.
func Walk(key string, value any, visit func(key string, scalar any)) {
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			Walk(key, item, visit)
		}
	case []any:
		for _, item := range value {
			Walk(key, item, visit)
		}
	default:
		visit(key, value)
	}
}

// Clone copies a tree of maps and lists, making its numbers plain.
func Clone[T any](tree T) T {
	switch value := any(tree).(type) {
	case map[string]any:
		copied := make(map[string]any, len(value))
		for key, item := range value {
			copied[key] = Clone(item)
		}
		return any(copied).(T)
	case []any:
		copied := make([]any, len(value))
		for i, item := range value {
			copied[i] = Clone(item)
		}
		return any(copied).(T)
	case json.Number:
		if whole, err := value.Int64(); err == nil {
			return any(whole).(T)
		} else if fraction, err := value.Float64(); err == nil {
			return any(fraction).(T)
		}
	}
	return tree
}
