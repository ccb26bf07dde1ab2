// Package conform matches requests to the methods in package apispec, and checks them as an API would.
package conform

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
)

// A Kind is a way in which a request or an answer differs from the documents.
type Kind string

// The kinds of problem.
const (
	Unknown    Kind = "is unknown"
	OutputOnly Kind = "is output only"
	Missing    Kind = "is required"
	BadEnum    Kind = "is not one of the allowed values"
	BadType    Kind = "has the wrong type"
	LooseType  Kind = "has a type that the API must convert"
	Respelled  Kind = "is not spelled as documented"
)

// A Problem is what is wrong with one field or parameter.
type Problem struct {
	Kind  Kind
	Path  string // such as disks[0].mode
	Value any
}

func (p Problem) String() string { return p.Path + " " + string(p.Kind) }

// Query lists what is wrong with a call's query parameters.
func Query(m *apispec.Method, query url.Values) []Problem {
	var problems []Problem
	own := m.Query()
	for name, values := range query {
		f, ok := own[name]
		if !ok {
			f, ok = m.Document.Query()[name]
		}
		switch _, converts := convert(f.Type, values[0]); {
		case !ok:
			problems = append(problems, Problem{Unknown, name, values[0]})
		case name == "alt" && values[0] == "media": // Storage's document omits its own download form.
		case f.Enum != nil && !slices.Contains(f.Enum, values[0]):
			problems = append(problems, Problem{BadEnum, name, values[0]})
		case !converts:
			problems = append(problems, Problem{BadType, name, values[0]})
		}
	}
	for name, f := range own {
		if f.Required && query.Get(name) == "" {
			problems = append(problems, Problem{Missing, name, ""})
		}
	}
	return sorted(problems)
}

// Body checks a body, decoded with json.Number, against a schema. It converts scalars in place as the API would,
// and removes each field for which drop, if given, returns true. It returns the problems of the fields that remain.
func Body(schema string, body map[string]any, drop func(Problem) bool) []Problem {
	c := checker{drop: drop, proto: IsProto(schema[:max(0, strings.IndexAny(schema, "./"))])}
	c.value(apispec.Field{Type: schema}, "", body)
	return sorted(c.problems)
}

func sorted(problems []Problem) []Problem {
	slices.SortFunc(problems, func(a, b Problem) int { return strings.Compare(a.Path, b.Path) })
	return problems
}

type checker struct {
	drop     func(Problem) bool
	proto    bool
	problems []Problem
}

// keep reports a problem, unless the field is to be dropped instead.
func (c *checker) keep(p Problem) bool {
	if c.drop != nil && c.drop(p) {
		return false
	}
	c.problems = append(c.problems, p)
	return true
}

func (c *checker) value(f apispec.Field, path string, v any) (result any, keep bool) {
	if v == nil || f.Type == "any" {
		return v, true
	}
	if element, isList := strings.CutPrefix(f.Type, "[]"); isList {
		items, ok := v.([]any)
		if !ok {
			return v, c.keep(Problem{BadType, path, v})
		}
		if slices.Contains(items, nil) { // The APIs skip them. The Terraform provider sends [null] for no node affinity.
			c.keep(Problem{LooseType, path, v})
			items = slices.DeleteFunc(items, func(item any) bool { return item == nil })
		}
		for i, item := range items {
			items[i], _ = c.value(apispec.Field{Type: element, Enum: f.Enum}, path+"["+strconv.Itoa(i)+"]", item)
		}
		return items, true
	}
	if strings.ContainsAny(f.Type, ".{") {
		members, ok := v.(map[string]any)
		if !ok {
			return v, c.keep(Problem{BadType, path, v})
		}
		c.members(f.Type, path, members)
		return v, true
	}
	converted, ok := convert(f.Type, v)
	text, _ := converted.(string)
	if upper := strings.ToUpper(text); c.proto && !slices.Contains(f.Enum, text) && slices.Contains(f.Enum, upper) {
		converted, text = upper, upper
	}
	_, isNumber := v.(json.Number)
	switch {
	case !ok:
		return v, c.keep(Problem{BadType, path, v})
	case f.Enum != nil && !slices.Contains(f.Enum, text):
		return v, c.keep(Problem{BadEnum, path, v})
	case converted != v && (f.Type != "int64" || !isNumber): // JSON has both spellings for a 64-bit integer.
		return converted, c.keep(Problem{LooseType, path, v})
	}
	return converted, true
}

func (c *checker) members(schema, path string, members map[string]any) {
	element, isMap := strings.CutPrefix(schema, "{}")
	fields := apispec.Fields(schema)
	if path != "" {
		path += "."
	}
	for _, name := range slices.Collect(maps.Keys(members)) {
		v := members[name]
		f, known := fields[name]
		if !known && !isMap && c.proto && fields[CamelCase(name)].Type != "" {
			c.keep(Problem{Respelled, path + name, v})
			delete(members, name)
			name = CamelCase(name)
			f, known = fields[name]
		}
		if isMap {
			f, known = apispec.Field{Type: element}, true
		}
		var keep bool
		if !known {
			keep = c.keep(Problem{Unknown, path + name, v})
		} else if keep = !f.OutputOnly || c.keep(Problem{OutputOnly, path + name, v}); keep {
			members[name], keep = c.value(f, path+name, v)
		}
		if !keep {
			delete(members, name)
		}
	}
}

// convert gives a scalar in the JSON form of the given type.
func convert(typ string, v any) (any, bool) {
	var text string
	switch v := v.(type) {
	case string:
		text = v
	case json.Number, bool:
		text = fmt.Sprint(v)
	default:
		return v, false
	}
	switch typ {
	case "boolean":
		return strings.EqualFold(text, "true"), strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
	case "int64":
		_, err := strconv.ParseUint(strings.TrimPrefix(text, "-"), 10, 64)
		return text, err == nil
	case "integer":
		_, err := strconv.ParseInt(text, 10, 64)
		return json.Number(text), err == nil && json.Valid([]byte(text))
	case "number":
		_, err := strconv.ParseFloat(text, 64)
		return json.Number(text), err == nil && json.Valid([]byte(text))
	}
	return text, true
}
