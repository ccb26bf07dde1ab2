package discovery

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// A Flaw is a way in which a request or an answer departs from the documents.
type Flaw string

// The flaws.
const (
	Unknown    Flaw = "is unknown"
	OutputOnly Flaw = "is output only"
	Missing    Flaw = "is required"
	BadEnum    Flaw = "is not one of the allowed values"
	BadType    Flaw = "has the wrong type"
	LooseType  Flaw = "has a type that the API must convert"
)

// A Problem is a flaw at one field or parameter.
type Problem struct {
	Flaw  Flaw
	Path  string // such as disks[0].mode
	Value any
}

func (p Problem) String() string { return p.Path + " " + string(p.Flaw) }

// CheckQuery lists what is wrong with a call's query parameters.
func (m *Method) CheckQuery(query url.Values) []Problem {
	var problems []Problem
	own := Fields(m.ID)
	for name, values := range query {
		f, ok := own[name]
		if !ok {
			f, ok = Fields(m.API())[name]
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

// Conform checks a body, decoded with json.Number, against a schema. It respells scalars in place as the API would,
// and removes each field for which drop, if given, returns true. It returns the problems of the fields that remain.
func Conform(schema string, body map[string]any, drop func(Problem) bool) []Problem {
	c := conformer{drop: drop}
	c.value(Field{Type: schema}, "", body)
	return sorted(c.problems)
}

func sorted(problems []Problem) []Problem {
	slices.SortFunc(problems, func(a, b Problem) int { return strings.Compare(a.Path, b.Path) })
	return problems
}

type conformer struct {
	drop     func(Problem) bool
	problems []Problem
}

// keep reports a problem, unless the field is to be dropped instead.
func (c *conformer) keep(p Problem) bool {
	if c.drop != nil && c.drop(p) {
		return false
	}
	c.problems = append(c.problems, p)
	return true
}

func (c *conformer) value(f Field, path string, v any) (result any, keep bool) {
	if v == nil || f.Type == "any" {
		return v, true
	}
	if element, isList := strings.CutPrefix(f.Type, "[]"); isList {
		items, ok := v.([]any)
		if !ok || slices.Contains(items, nil) {
			return v, c.keep(Problem{BadType, path, v})
		}
		for i, item := range items {
			items[i], _ = c.value(Field{Type: element, Enum: f.Enum}, path+"["+strconv.Itoa(i)+"]", item)
		}
		return v, true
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

func (c *conformer) members(schema, path string, members map[string]any) {
	element, isMap := strings.CutPrefix(schema, "{}")
	fields := Fields(schema)
	if path != "" {
		path += "."
	}
	for name, v := range members {
		f, known := fields[name]
		if isMap {
			f, known = Field{Type: element}, true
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

// convert respells a scalar in the JSON form of the given type.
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
