package apikind

import (
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// schema is a [fields.Schema] from the table, by its name there.
type schema struct{ name string }

func (s schema) Name() string { return s.name[strings.Index(s.name, ".")+1:] }

func (s schema) FieldNames() []string { return slices.Sorted(maps.Keys(apispec.Fields(s.name))) }

func (s schema) Field(name string) (fields.Field, bool) {
	all := apispec.Fields(s.name)
	documented, found := all[name]
	if !found {
		for _, spelt := range s.FieldNames() {
			if fields.FoldName(spelt) == fields.FoldName(name) {
				return s.Field(spelt)
			}
		}
		return fields.Field{}, false
	}
	field := ofType(documented.Type, documented.Enum)
	field.Name, field.Required = name, documented.Required
	field.OutputOnly, field.InputOnly, field.Immutable = documented.OutputOnly, documented.InputOnly, documented.Immutable
	return field, true
}

var plainTypes = map[string]fields.Type{
	"any": fields.TypeAny, "string": fields.TypeText, "boolean": fields.TypeBool,
	"integer": fields.TypeNumber, "number": fields.TypeNumber, "int64": fields.TypeQuotedNumber,
}

func ofType(name string, enum []string) fields.Field {
	if item, isList := strings.CutPrefix(name, "[]"); isList {
		return fields.Field{Type: fields.TypeList, Item: new(ofType(item, enum))}
	}
	if item, isMap := strings.CutPrefix(name, "{}"); isMap {
		return fields.Field{Type: fields.TypeMap, Item: new(ofType(item, nil))}
	}
	if plain, isPlain := plainTypes[name]; isPlain {
		return fields.Field{Type: plain, Enum: enum, Whole: name == "integer" || name == "int64"}
	}
	return fields.Field{Type: fields.TypeObject, Schema: schema{name}}
}

// SchemaNamed returns one of the table's, such as monitoring/v3.Group.
func SchemaNamed(name string) fields.Schema { return schema{name} }

// Parameters returns the schema of a method's request, for what goes beside the object in it.
func Parameters(m *apispec.Method) fields.Schema { return schema{m.Request} }
