package plugin

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/plugin/pluginpb"
)

// Values is a JSON object. What arrives over the wire holds nil, bool, int64,
// float64, string, []any, map[string]any and, while planning, [Unknown]. What
// is sent may also be other numbers, slices, maps and structs, but unknown and secret
// values are found only inside map[string]any and []any.
type Values = map[string]any

// Unknown stands for a value that is only known once earlier operations ran.
type Unknown struct{}

// MarshalJSON writes null; the wire carries the unknown paths beside the JSON.
func (Unknown) MarshalJSON() ([]byte, error) { return []byte("null"), nil }

func (Unknown) String() string { return "(known later)" }

// Known reports whether value is free of [Unknown] at every depth.
func Known(value any) bool {
	switch value := value.(type) {
	case Unknown:
		return false
	case map[string]any:
		for _, item := range value {
			if !Known(item) {
				return false
			}
		}
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !Known(item) })
	}
	return true
}

// marshaling is as tolerant as encoding/json, at a fraction of its cost for maps.
var marshaling = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), json.FormatNilMapAsNull(true))

// encoder turns values into their wire form. It keeps its first error, so that
// a message can be built in one expression.
type encoder struct {
	peers   *peerCache
	secrets []string
	err     error
}

func (e *encoder) values(values Values) *pluginpb.Value {
	if len(values) == 0 {
		return nil
	}
	return e.value(values)
}

func (e *encoder) value(value any) *pluginpb.Value {
	if value == nil {
		return nil
	}
	text, err := json.Marshal(value, marshaling)
	if err != nil && e.err == nil {
		e.err = fmt.Errorf("encode a value: %w", err)
	}
	wire := &pluginpb.Value{Json: text}
	if len(e.secrets) > 0 || bytes.Contains(text, []byte("null")) {
		e.mark(wire, value, make([]string, 0, 8))
	}
	return wire
}

func (e *encoder) mark(wire *pluginpb.Value, value any, path []string) {
	switch value := value.(type) {
	case Unknown:
		wire.Unknown = append(wire.Unknown, &pluginpb.Path{Steps: slices.Clone(path)})
	case string:
		if slices.Contains(e.secrets, value) {
			wire.Sensitive = append(wire.Sensitive, &pluginpb.Path{Steps: slices.Clone(path)})
		}
	case map[string]any:
		for key, item := range value {
			e.mark(wire, item, append(path, key))
		}
	case []any:
		for i, item := range value {
			e.mark(wire, item, append(path, strconv.Itoa(i)))
		}
	}
}

// decoder is the reverse of encoder. It gathers the strings marked sensitive.
type decoder struct {
	peers   *peerCache
	secrets []string
	err     error
}

func (d *decoder) values(wire *pluginpb.Value) Values {
	value := d.value(wire)
	values, isObject := value.(Values)
	if value != nil && !isObject && d.err == nil {
		d.err = fmt.Errorf("decode a value: got %T in place of an object", value)
	}
	return values
}

func (d *decoder) value(wire *pluginpb.Value) any {
	if len(wire.GetJson()) == 0 {
		return nil
	}
	value, err := jsontree.Parse(wire.GetJson())
	if err != nil {
		if d.err == nil {
			d.err = fmt.Errorf("decode a value: %w", err)
		}
		return nil
	}
	for _, path := range wire.GetUnknown() {
		value = edit(value, path.GetSteps(), func(any) any { return Unknown{} })
	}
	for _, path := range wire.GetSensitive() {
		edit(value, path.GetSteps(), d.gather)
	}
	return value
}

func (d *decoder) gather(value any) any {
	switch value := value.(type) {
	case string:
		if !slices.Contains(d.secrets, value) {
			d.secrets = append(d.secrets, value)
		}
	case map[string]any:
		for _, item := range value {
			d.gather(item)
		}
	case []any:
		for _, item := range value {
			d.gather(item)
		}
	}
	return value
}

// edit replaces the value at a path. A path that leads nowhere changes nothing.
func edit(value any, path []string, change func(any) any) any {
	if len(path) == 0 {
		return change(value)
	}
	switch value := value.(type) {
	case map[string]any:
		if item, found := value[path[0]]; found {
			value[path[0]] = edit(item, path[1:], change)
		}
	case []any:
		if i, err := strconv.Atoi(path[0]); err == nil && i >= 0 && i < len(value) {
			value[i] = edit(value[i], path[1:], change)
		}
	}
	return value
}
