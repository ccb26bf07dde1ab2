package blueprint

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

// Given is a value that the user supplied for an input or a parameter.
type Given struct {
	Value any
	Pos   Position
	// Text says that Value is the raw string of a K=V flag, to be read as the
	// declared type.
	Text bool
}

// ReadValues reads a YAML or JSON file of inputs or parameters.
func ReadValues(path string) (map[string]Given, Diagnostics) {
	entries, diags := readEntries(path, holdsInputs)
	values := make(map[string]Given, len(entries))
	for _, entry := range entries {
		values[entry.key] = Given{Value: entry.value.plain(), Pos: entry.pos()}
	}
	return values, diags
}

// ReadSecrets reads a YAML or JSON file of secrets. Scalars stay as typed, and
// maps and lists become JSON text.
func ReadSecrets(path string) (map[string]string, Diagnostics) {
	entries, diags := readEntries(path, holdsSecrets)
	secrets := make(map[string]string, len(entries))
	for _, entry := range entries {
		if entry.value.kind == scalarElement {
			secrets[entry.key] = entry.value.text
			continue
		}
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(entry.value.plain()); err != nil {
			diags.errorf(entry.pos(), "secret %q cannot be written as JSON; quote it", entry.key)
			continue
		}
		secrets[entry.key] = strings.TrimSuffix(text.String(), "\n")
	}
	return secrets, diags
}

func readEntries(path string, holds contents) (entries []field, diags Diagnostics) {
	data, err := userfile.ReadOnce(path)
	if err != nil {
		diags.errorf(Position{File: path}, "cannot read the file: %v", err)
		return nil, diags
	}
	f := &file{name: path, holds: holds}
	if !f.parse(data, &diags) {
		return nil, diags
	}
	if holds == holdsSecrets && f.root != nil && len(f.root.fields) > 0 && !f.root.isMap() && f.root.fields[0].value.get("key") != nil {
		entries = exportedSecrets(f.root, &diags)
		return entries, diags
	}
	if f.root != nil && !f.root.isMap() {
		diags.errorf(f.root.pos(), "the file holds %s; write one \"name: value\" a line, with a space after the colon", describe(f.root.plain()))
	}
	return f.root.entries(), diags
}

// exportedSecrets reads the list that `cfy secrets export` writes.
func exportedSecrets(list *element, diags *Diagnostics) (entries []field) {
	seen := map[string]any{}
	for _, item := range list.fields {
		entry, hasValue := item.value.field("value")
		entry.key = item.value.get("key").String()
		if !hasValue || entry.key == "" {
			diags.errorf(item.pos(), "a secret lacks its key or its value; write the file with `cfy secrets export --non-encrypted`")
			break
		}
		if item.value.get("encrypted").plain() == true {
			diags.errorf(item.pos(), "the secrets are encrypted; export them again with --non-encrypted")
			break
		}
		if earlier, again := seen[entry.key]; again && !reflect.DeepEqual(earlier, entry.value.plain()) {
			diags.errorf(item.pos(), "secret %q has several values; export the secrets of one tenant", entry.key)
		}
		seen[entry.key], entries = entry.value.plain(), append(entries, entry)
	}
	return entries
}

// ParseFlagValue reads the V of a K=V flag whose type is not declared: a YAML
// flow value, true, false, null or a number in its usual form, or else the text.
func ParseFlagValue(text string) any {
	if text != "" && strings.ContainsRune(`[{"'`, rune(text[0])) {
		var diags Diagnostics
		if f := new(file); f.parse([]byte(text), &diags) {
			return f.root.plain()
		}
		return text
	}
	switch strings.ToLower(text) {
	case "true", "false", "null":
		return resolveScalar(text)
	}
	switch number := resolveScalar(text).(type) {
	case int64:
		if strconv.FormatInt(number, 10) == text {
			return number
		}
	case float64:
		if pythonFloat(number) == text {
			return number
		}
	}
	return text
}

// Setting is a part of a file of settings, with its place.
type Setting struct {
	Key string
	Given
	element *element
}

// ReadSettings reads a YAML or JSON file as a blueprint is read.
func ReadSettings(path string) (root Setting, diags Diagnostics) {
	data, err := userfile.Read(path)
	if err != nil {
		diags.errorf(Position{File: path}, "cannot read the file: %v", err)
		return root, diags
	}
	if f := (&file{name: path, holds: holdsInputs}); f.parse(data, &diags) && f.root != nil {
		root = Setting{Given: Given{Value: f.root.plain(), Pos: f.root.pos()}, element: f.root}
	}
	return root, diags
}

// Parts returns the entries of a map, or the items of a list.
func (s Setting) Parts() (parts []Setting) {
	if s.element == nil {
		return nil
	}
	for _, part := range s.element.fields {
		parts = append(parts, Setting{part.key, Given{Value: part.value.plain(), Pos: part.pos()}, part.value})
	}
	return parts
}

// Scalar returns a single value as it was typed, and "" for any other.
func (s Setting) Scalar() string {
	if s.Value == nil || s.element.kind != scalarElement {
		return ""
	}
	return s.element.text
}
