package fields

import (
	"reflect"
	"slices"
	"strings"
	"sync"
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
	// Schema is set for an object, and Item for a list or a map.
	Schema Schema
	Item   *Field
}

// FoldName makes natIP, natIp and nat_ip one name.
func FoldName(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// SchemaOf returns the schema of one of the client library's structs.
func SchemaOf(model any) Schema { return fieldOfType(reflect.TypeOf(model), false).Schema }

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
	for declared := range s.model.Fields() {
		if name, options, _ := strings.Cut(declared.Tag.Get("json"), ","); name != "" && name != "-" {
			field := fieldOfType(declared.Type, strings.Contains(options, "string"))
			field.Name = name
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
		return Field{Type: TypeQuotedNumber}
	}
	return Field{Type: TypeNumber}
}
