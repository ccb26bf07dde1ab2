package blueprint

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/plugin"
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
	// form shows the arguments, and is empty for a function that needs a Manager.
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

	"get_capability":             {},
	"get_environment_capability": {},
	"get_group_capability":       {},
	"get_consumers":              {},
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

// holdsCall reports whether a function stands anywhere in value.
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

func needsManager(name string) error {
	return fmt.Errorf("%s is not supported: it reads other deployments through a Cloudify Manager; pass the value as an input", name)
}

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

// reference names a part of an input, or of a node's properties.
type reference struct {
	node string // empty for an input
	path string
}

func (r reference) String() string {
	if r.node == "" {
		return "input " + r.path
	}
	return "property " + r.node + "." + r.path
}

func cycleError(cycle []reference) error {
	names := make([]string, 0, len(cycle)+1)
	for _, r := range cycle {
		names = append(names, r.String())
	}
	return fmt.Errorf("these values read each other in a cycle: %s -> %s; give one of them a plain value", strings.Join(names, " -> "), cycle[0])
}

// step picks a key of a map, or an index of a list. As in Python, a negative
// index counts from the end.
func step(value, key any) (any, bool) {
	switch value := value.(type) {
	case map[string]any:
		item, found := value[pythonText(key)]
		return item, found
	case []any:
		i, ok := asInteger(key)
		if i < 0 {
			i += len(value)
		}
		if ok && i >= 0 && i < len(value) {
			return value[i], true
		}
	}
	return nil, false
}

// descend follows a path until it ends, leads nowhere or meets a function, and
// returns how many steps it took.
func descend(value any, path []any) (reached any, steps int) {
	for steps < len(path) && !isCall(value) {
		item, found := step(value, path[steps])
		if !found {
			break
		}
		value, steps = item, steps+1
	}
	return value, steps
}

// missingStep explains why key leads nowhere in value.
func missingStep(value, key any) string {
	switch value := value.(type) {
	case map[string]any:
		return fmt.Sprintf("has no key %q%s", pythonText(key), Suggest(pythonText(key), sortedKeys(value)))
	case []any:
		return fmt.Sprintf("is a list of %d, which has no index %s", len(value), pythonText(key))
	}
	return fmt.Sprintf("is %s, which has no key %q", describe(value), pythonText(key))
}

func dotted(path []any) string {
	if len(path) == 1 {
		return pythonText(path[0])
	}
	steps := make([]string, len(path))
	for i, key := range path {
		steps[i] = pythonText(key)
	}
	return strings.Join(steps, ".")
}

// asInteger also takes digits as text, which is all that a secret can be.
func asInteger(value any) (int, bool) {
	switch value := value.(type) {
	case int64:
		return int(value), int64(int(value)) == value
	case int:
		return value, true
	case float64:
		return int(value), value == math.Trunc(value) && math.Abs(value) < math.MaxInt32
	case string:
		number, err := strconv.Atoi(strings.TrimSpace(value))
		return number, err == nil
	}
	return 0, false
}

// describe names the kind of a value, and never shows it.
func describe(value any) string {
	switch value.(type) {
	case nil:
		return "null"
	case bool:
		return "a boolean"
	case int64:
		return "an integer"
	case float64:
		return "a decimal number"
	case string:
		return "text"
	case []any:
		return "a list"
	case plugin.Unknown, Missing:
		return "not known yet"
	}
	if isCall(value) {
		return "a function"
	}
	return "a map"
}
