package state

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gcp-provision/gcp-provision/internal/secret"
)

const policyKey = "deletion_policy"

// readers are the functions whose arguments are names.
var readers = strings.Fields("get_input get_secret get_property get_attribute get_attributes_list get_attributes_dict get_label get_sys")

// fieldKey leaves in the clear a key that is spelt as the name of a field.
func (s *sealer) fieldKey(key string) string {
	if strings.Trim(key, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$") == "" {
		return key
	}
	return s.hide(key)
}

// writeName writes texts as they are. A map among them holds more than names.
func (s *sealer) writeName(out *jsontext.Encoder, value any) error {
	switch value := value.(type) {
	case string:
		s.sawMarker = s.sawMarker || secret.IsSealed(value)
		return out.WriteToken(jsontext.String(value))
	case []any:
		return writeList(out, value, s.writeName)
	}
	return s.writeAuthored(out, value)
}

// writeAuthored writes a value from a blueprint or its inputs. No function makes
// a key there, so a secret is in one only by chance.
func (s *sealer) writeAuthored(out *jsontext.Encoder, value any) error {
	switch value := value.(type) {
	case []any:
		return writeList(out, value, s.writeAuthored)
	case Values:
		return writeObject(out, value, s.fieldKey, func(key string, item any) error {
			if slices.Contains(readers, key) && len(value) == 1 || key == policyKey && (item == "delete" || item == "keep" || item == "protect") {
				return s.writeName(out, item)
			}
			return s.writeAuthored(out, item)
		})
	}
	return s.writeValue(out, value)
}

// writeRevision leaves the names of the declared inputs in the clear, as the model does.
func (s *sealer) writeRevision(out *jsontext.Encoder, r Revision) error {
	declared := namesOf(r.Model["inputs"])
	inputKey := func(key string) string {
		if slices.Contains(declared, key) {
			return key
		}
		return s.hide(key)
	}
	fields := Values{"model": nil}
	if len(r.Inputs) > 0 {
		fields["inputs"] = nil
	}
	return writeObject(out, fields, func(key string) string { return key }, func(key string, _ any) error {
		if key == "model" {
			return s.writeRecords(out, Values(r.Model), modelOutline)
		}
		return writeObject(out, r.Inputs, inputKey, func(_ string, value any) error { return s.writeAuthored(out, value) })
	})
}

// writeMemos writes the memos of one record, by plugin.
func (s *sealer) writeMemos(out *jsontext.Encoder, memos map[string]Values) error {
	return writeObject(out, memos, func(plugin string) string { return plugin }, func(_ string, memo Values) error {
		clearPaths := func(key string) (string, bool) {
			entry, _ := memo[key].(Values)
			paths, found := entry[secret.ClearKey].(string)
			return paths, found
		}
		entryKey := func(key string) string {
			if _, found := clearPaths(key); found && !secret.IsSealed(key) {
				return key
			}
			return s.hide(key)
		}
		return writeObject(out, memo, entryKey, func(key string, entry any) error {
			if paths, found := clearPaths(key); found {
				return s.writeEntry(out, entry, "", append(strings.Fields(paths), secret.ClearKey))
			}
			return s.writeValue(out, entry)
		})
	})
}

// writeEntry writes a part of a memo's entry that has a [secret.ClearKey].
func (s *sealer) writeEntry(out *jsontext.Encoder, value any, at string, paths []string) error {
	switch value := value.(type) {
	case []any:
		return writeList(out, value, func(out *jsontext.Encoder, item any) error { return s.writeEntry(out, item, at, paths) })
	case Values:
		return writeObject(out, value, s.fieldKey, func(key string, item any) error {
			if slices.Contains(paths, at+key) {
				return s.writeName(out, item)
			}
			return s.writeEntry(out, item, at+key+".", paths)
		})
	}
	return s.writeValue(out, value)
}
