// Package plain turns the values of a blueprint into what scripts and programs
// expect, and edits runtime properties.
package plain

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/google/shlex"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/inputs"
)

// Words reads a list of words, or a text that it splits as a shell would,
// though with nothing expanded.
func Words(r inputs.Reader, key string) []string {
	if _, isList := r.Value(key).([]any); isList {
		return r.Strings(key)
	}
	words, err := shlex.Split(r.Text(key))
	if err != nil {
		r.Rejectf(key, "has a quote that is never closed")
	}
	return words
}

// Env reads a map of environment variables.
func Env(r inputs.Reader, key string) map[string]string {
	env := map[string]string{}
	for name, value := range r.Map(key) {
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
	a.Value = jsontree.Rewrite(a.Value, func(part any, _ []string) (any, bool) {
		number, isNumber := part.(json.Number)
		if whole, err := number.Int64(); err == nil {
			return whole, true
		}
		fraction, err := number.Float64()
		return fraction, isNumber && err == nil
	})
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
