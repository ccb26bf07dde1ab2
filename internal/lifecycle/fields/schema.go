package fields

import (
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
)

// Schema lists the fields of one of an API's objects.
type Schema interface {
	// Name is the object's, for messages.
	Name() string
	// Field finds one by any spelling that [FoldName] makes the same.
	Field(name string) (Field, bool)
	FieldNames() []string
}

// Type is the JSON type of a field.
type Type int

// The types. A quoted number travels as text.
const (
	TypeAny Type = iota
	TypeText
	TypeBool
	TypeNumber
	TypeQuotedNumber
	TypeObject
	TypeList
	TypeMap
)

// Field describes a value.
type Field struct {
	Name string
	Type Type
	// Whole says that a number takes no fraction.
	Whole bool
	// OutputOnly says that the API ignores the field in a request.
	OutputOnly bool
	// These are known only from a discovery document's marks.
	InputOnly, Immutable, Required bool
	Enum                           []string
	// Schema is set for an object, and Item for a list or a map.
	Schema Schema
	Item   *Field
}

// Inner returns the field itself or, for a list, its item.
func (f Field) Inner() Field {
	if f.Type == TypeList {
		return f.Item.Inner()
	}
	return f
}

// Lookup finds the field that a pattern leads to. All that lies within a field that
// is output only, input only or immutable is so too.
func Lookup(schema Schema, pattern string) (field Field, found bool) {
	field = Field{Type: TypeObject, Schema: schema}
	for name := range strings.SplitSeq(pattern, ".") {
		outer := field
		if field.Inner().Type != TypeObject { // the rest is a key of a map
			break
		}
		if field, found = field.Inner().Schema.Field(name); !found {
			return Field{}, false
		}
		field.OutputOnly, field.InputOnly, field.Immutable = field.OutputOnly || outer.OutputOnly, field.InputOnly || outer.InputOnly, field.Immutable || outer.Immutable
	}
	return field, true
}

// FoldName makes natIP, natIp and nat_ip one name.
func FoldName(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// SchemaOf returns the schema of one of the client library's structs. A schema is its own.
func SchemaOf(model any) Schema {
	if schema, isSchema := model.(Schema); isSchema {
		return schema
	}
	return fieldOfType(reflect.TypeOf(model), false).Schema
}

type structSchema struct{ model reflect.Type }

func (s structSchema) Name() string { return s.model.Name() }

func (s structSchema) Field(name string) (Field, bool) {
	field, found := s.fields()[FoldName(name)]
	return field, found
}

func (s structSchema) FieldNames() (names []string) {
	for _, field := range s.fields() {
		names = append(names, field.Name)
	}
	slices.Sort(names)
	return names
}

var structFields sync.Map // reflect.Type to map[string]Field

// fields returns the struct's JSON fields by their folded names.
func (s structSchema) fields() map[string]Field {
	if cached, found := structFields.Load(s.model); found {
		return cached.(map[string]Field)
	}
	known := map[string]Field{}
	// The struct's package is API/VERSION, and only the discovery document says what is output only.
	documented := apispec.Fields(path.Base(path.Dir(s.model.PkgPath())) + "." + s.model.Name())
	for declared := range s.model.Fields() {
		if name, options, _ := strings.Cut(declared.Tag.Get("json"), ","); name != "" && name != "-" {
			field := fieldOfType(declared.Type, strings.Contains(options, "string"))
			field.Name, field.OutputOnly = name, documented[name].OutputOnly
			known[FoldName(name)] = field
		}
	}
	structFields.Store(s.model, known)
	return known
}

func fieldOfType(model reflect.Type, quoted bool) Field {
	switch model.Kind() {
	case reflect.Pointer:
		return fieldOfType(model.Elem(), quoted)
	case reflect.Struct:
		return Field{Type: TypeObject, Schema: structSchema{model}}
	case reflect.Slice:
		return Field{Type: TypeList, Item: new(fieldOfType(model.Elem(), quoted))}
	case reflect.Map:
		return Field{Type: TypeMap, Item: new(fieldOfType(model.Elem(), false))}
	case reflect.Interface:
		return Field{Type: TypeAny}
	case reflect.String:
		return Field{Type: TypeText}
	case reflect.Bool:
		return Field{Type: TypeBool}
	}
	if quoted {
		return Field{Type: TypeQuotedNumber, Whole: true}
	}
	return Field{Type: TypeNumber, Whole: model.Kind() != reflect.Float64}
}
