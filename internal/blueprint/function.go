package blueprint

import (
	"fmt"
	"math"
)

// reading says what the first argument of a function names.
type reading uint8

const (
	readsNothing reading = iota
	readsInput
	readsProperty
	readsAttribute
)

// function is the signature of an intrinsic function.
type function struct {
	// form shows the arguments.
	form        string
	least, most int
	// bare says that one argument may stand without a list.
	bare  bool
	reads reading
	since dslVersion
}

const anyNumber = math.MaxInt

var functions = map[string]function{
	"get_input":           {form: "NAME or [NAME, KEY...]", least: 1, most: anyNumber, bare: true, reads: readsInput},
	"get_property":        {form: "[NODE, PROPERTY, KEY...]", least: 2, most: anyNumber, reads: readsProperty},
	"get_attribute":       {form: "[NODE, ATTRIBUTE, KEY...]", least: 2, most: anyNumber, reads: readsAttribute},
	"get_attributes_list": {form: "[NODE, ATTRIBUTE, KEY...]", least: 2, most: anyNumber, reads: readsAttribute},
	"get_attributes_dict": {form: "[NODE, ATTRIBUTE or [ATTRIBUTE, KEY...]...]", least: 2, most: anyNumber, reads: readsAttribute},
	"get_secret":          {form: "NAME or [NAME, KEY...]", least: 1, most: anyNumber, bare: true},
	"get_label":           {form: "KEY or [KEY, INDEX]", least: 1, most: 2, bare: true},
	"get_sys":             {form: "[tenant, name] or [deployment, id, name, blueprint or owner]", least: 2, most: 2},
	"concat":              {form: "a list of values", most: anyNumber, since: dsl11},
	"merge":               {form: "a list of maps", most: anyNumber, since: dsl13},
	"string_find":         {form: "[TEXT, PART]", least: 2, most: 2},
	"string_replace":      {form: "[TEXT, OLD, NEW] or [TEXT, OLD, NEW, COUNT]", least: 3, most: 4},
	"string_split":        {form: "[TEXT, SEPARATOR] or [TEXT, SEPARATOR, INDEX]", least: 2, most: 3},
	"string_lower":        {form: "a text", least: 1, most: 1, bare: true},
	"string_upper":        {form: "a text", least: 1, most: 1, bare: true},

	"get_capability":             {form: "[DEPLOYMENT, CAPABILITY, KEY...]", least: 2, most: anyNumber},
	"get_environment_capability": {form: "CAPABILITY or [CAPABILITY, KEY...]", least: 1, most: anyNumber, bare: true},
	"get_group_capability":       {form: "[GROUP, CAPABILITY or a list of them, KEY...]", least: 2, most: anyNumber},
	"get_consumers":              {form: "ids, names or count", least: 1, most: 1, bare: true},
}

// asCall recognises a map whose only key, apart from "type", names a function.
func asCall(value any) (name string, argument any, ok bool) {
	entries, _ := value.(map[string]any)
	if len(entries) == 0 || len(entries) > 2 {
		return "", nil, false
	}
	if _, typed := entries["type"]; len(entries) == 2 && !typed {
		return "", nil, false
	}
	for key, argument := range entries {
		if _, known := functions[key]; known {
			return key, argument, true
		}
	}
	return "", nil, false
}

func isCall(value any) bool {
	_, _, ok := asCall(value)
	return ok
}

// holdsCall reports whether a function occurs anywhere in value.
func holdsCall(value any) bool {
	switch typed := value.(type) {
	case map[string]any:
		for _, item := range typed {
			if holdsCall(item) {
				return true
			}
		}
	case []any:
		for _, item := range typed {
			if holdsCall(item) {
				return true
			}
		}
	}
	return isCall(value)
}

// argumentsOf checks the number of a function's arguments, and lists them.
func argumentsOf(name string, argument any) ([]any, error) {
	f := functions[name]
	arguments, isList := argument.([]any)
	if !isList && f.bare && argument != nil {
		return []any{argument}, nil
	}
	if !isList || len(arguments) < f.least || len(arguments) > f.most {
		return nil, misuse(name)
	}
	return arguments, nil
}

func misuse(name string) error { return fmt.Errorf("%s takes %s", name, functions[name].form) }

// The names that stand for a node of the running operation.
const (
	selfNode   = "SELF"
	sourceNode = "SOURCE"
	targetNode = "TARGET"
)

func isRelative(node string) bool {
	return node == selfNode || node == sourceNode || node == targetNode
}

func misplaced(relative string) error {
	if relative == selfNode {
		return fmt.Errorf("%s means something only in a node's properties and operations; name the node, or in a relationship use SOURCE or TARGET", relative)
	}
	return fmt.Errorf("%s means something only in a relationship's operations; name the node", relative)
}
