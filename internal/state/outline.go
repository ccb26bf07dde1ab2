package state

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// outline names the fields of a kind of record that are never sealed. Any field
// that it does not name is sealed as usual, key and all.
type outline struct {
	// names are stored as they are, and of values only the key is.
	names, values []string
	// lists are the fields that hold further records.
	lists map[string]outline
}

func fields(names, values string, lists map[string]outline) outline {
	return outline{strings.Fields(names), strings.Fields(values), lists}
}

// modelOutline is the names and numbers that hold a model together. A secret
// such as "postgres" or "1" may equal one by chance. Sealing that would give the
// secret away, and leave nothing to uninstall by if the key is lost.
var modelOutline = fields("version lineages interfaces groups", "labels", map[string]outline{
	"inputs":  fields("name type hidden required", "default", nil),
	"outputs": fields("name section", "value", nil),
	"kinds":   fields("types names", "defaults", nil),
	"nodes": fields("name kind operations container host needs groups scaling_group scale", "properties", map[string]outline{
		"relationships": fields("types target all_to_one waits_for source_operations target_operations", "properties", nil),
	}),
	"operations": fields("plugin task on_host max_retries retry_interval_ns timeout_ns timeout_recoverable", "inputs", nil),
	"plugins": fields("name builtin on_host install package_name package_version supported_platform "+
		"distribution distribution_version distribution_release", "source checksum install_arguments properties", nil),
	"workflows": fields("name operation node_types types", "parameters", nil),
	"scripts":   fields("name", "text", nil),
})

// writeRecords writes a record, or a list of them.
func (s *sealer) writeRecords(out *jsontext.Encoder, records any, o outline) error {
	switch records := records.(type) {
	case []any:
		return writeList(out, records, func(out *jsontext.Encoder, record any) error { return s.writeRecords(out, record, o) })
	case Values:
		if err := out.WriteToken(jsontext.BeginObject); err != nil {
			return err
		}
		for key, value := range records {
			if err := s.writeField(out, key, value, o); err != nil {
				return err
			}
		}
		return out.WriteToken(jsontext.EndObject)
	}
	return s.writeValue(out, records)
}

func (s *sealer) writeField(out *jsontext.Encoder, key string, value any, o outline) error {
	inner, isList := o.lists[key]
	isName := slices.Contains(o.names, key)
	if !isList && !isName && !slices.Contains(o.values, key) {
		key = s.hide(key)
	}
	if err := out.WriteToken(jsontext.String(key)); err != nil {
		return err
	}
	switch {
	case isList:
		return s.writeRecords(out, value, inner)
	case isName:
		text, err := json.Marshal(value, lenient)
		if err != nil {
			return err
		}
		return out.WriteValue(text)
	case slices.Contains(o.values, key):
		return s.writeAuthored(out, value)
	}
	return s.writeValue(out, value)
}
