package blueprint

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/plugin"
)

const functionsBlueprint = header + `
inputs:
  name: {default: web}
  deep: {default: {list: [a, b], indirect: {get_property: [SELF, a]}}}
  login: {hidden: true, default: {user: me, pass: hunter2}}
  given: {default: 1}
labels: {Team: {values: [ops, {get_input: name}]}}
node_templates:
  self:
    type: any
    properties:
      a: {x: 1, y: {get_property: [SELF, a, x]}}
      b: {get_attribute: [SELF, b]}
  vm: {type: any, properties: {a: {id: {get_attribute: [SELF, node_instance_id]}}}}
  many: {type: any}
`

func testEvaluator(t testing.TB) (*Evaluator, Scope) {
	secrets := map[string]string{"token": "Ab-Cd", "key": `{"id": 7, "parts": ["p0"]}`}
	e := &Evaluator{
		Model: mustLoad(t, functionsBlueprint), Deployment: "prod", Inputs: map[string]any{"given": yamlValue(t, "get_input: name")},
		Secret: func(name string) (string, bool) { return secrets[name], secrets[name] != "" },
	}
	vm := fakeInstance{"vm", "vm_1", 1, map[string]any{
		"nics": yamlValue(t, "[{ip: 10.0.0.2}]"), "later": plugin.Unknown{}, "data": yamlValue(t, "get_secret: token"),
	}}
	return e, Scope{
		Self: fakeInstance{node: "self", id: "self_1"},
		One: func(node string) (Instance, error) {
			if node != "vm" {
				return nil, errors.New("there are several")
			}
			return vm, nil
		},
		All: func(string) []Instance { return []Instance{vm, fakeInstance{node: "vm", id: "vm_2"}} },
	}
}

var functionResults = map[string]string{
	"get_input: given":                                      "web",
	"{get_input: name, type: string}":                       "web",
	"{get_input: name, other: 1}":                           "{get_input: name, other: 1}",
	"get_input: [deep, list, -1]":                           "b",
	"get_input: [deep, indirect, y]":                        "1",
	"get_input: {concat: [na, me]}":                         "web",
	"get_property: [vm, a]":                                 "id: vm_1",
	"get_property: [vm, b]":                                 "null",
	"get_attribute: [vm, nics, 0, ip]":                      "10.0.0.2",
	"get_attribute: [vm, nics, 1, ip]":                      "null",
	"get_attribute: [vm, a, id]":                            "vm_1",
	"get_attribute: [vm, a, absent]":                        "null",
	"get_attribute: [vm, node_instance_index]":              "1",
	"get_attribute: [vm, data]":                             "get_secret: token",
	"get_attribute: [SELF, b]":                              "null",
	"get_attributes_list: [vm, nics, 0, ip]":                "[10.0.0.2, null]",
	"get_attributes_dict: [vm, [nics, 0, ip], absent]":      "{vm_1: {nics.0.ip: 10.0.0.2, absent: null}, vm_2: {nics.0.ip: null, absent: null}}",
	"get_secret: [key, id]":                                 "7",
	"get_label: team":                                       "[ops, web]",
	"get_label: [Team, 0]":                                  "ops",
	"[get_sys: [tenant, name], get_sys: [deployment, id]]":  "[default_tenant, prod]",
	"concat: [true, null, 1.0, 2, [a, \"it's\"], {k: 0.5}]": `"TrueNone1.02['a', \"it's\"]{'k': 0.5}"`,
	"merge: [{a: {x: 1}, b: 1}, {a: {y: 2}}]":               "{a: {y: 2}, b: 1}",
	"[string_find: [héllo, l], string_find: [a, b]]":        "[2, -1]",
	"string_replace: [aaa, a, b, 2]":                        "bba",
	"string_split: [a-b-c, '-']":                            "[a, b, c]",
	"string_split: [a-b-c, '-', -1]":                        "c",
	"[string_lower: Ab, string_upper: {get_input: name}]":   "[ab, WEB]",
}

func TestFunctions(t *testing.T) {
	e, scope := testEvaluator(t)
	for text, want := range functionResults {
		t.Run(text, func(t *testing.T) {
			value := yamlValue(t, text)
			got, err := e.Eval(value, scope)
			expectEqual(t, []any{got, err}, []any{yamlValue(t, want), nil})
			expectEqual(t, value, yamlValue(t, text))
		})
	}
}

func TestUnknownAndMissingSpread(t *testing.T) {
	e, scope := testEvaluator(t)
	const later, absent = "{get_attribute: [vm, later, x]}", "{get_secret: absent}"
	for text, want := range map[string]any{
		"concat: [a, [" + later + "]]":            plugin.Unknown{},
		"concat: [" + later + ", " + absent + "]": Missing{"absent"},
		"string_upper: " + absent:                 Missing{"absent"},
		"merge: [{a: 1}, " + later + "]":          plugin.Unknown{},
		"merge: [{a: 1}, {b: " + later + "}]":     map[string]any{"a": int64(1), "b": plugin.Unknown{}},
	} {
		got, err := e.Eval(yamlValue(t, text), scope)
		expectEqual(t, []any{got, err}, []any{want, nil})
	}
	got, err := e.Eval(yamlValue(t, "get_attribute: [vm, nics]"), Scope{})
	expectEqual(t, []any{got, err}, []any{plugin.Unknown{}, nil})
}

func TestWhatComesFromSecretsIsHidden(t *testing.T) {
	e, scope := testEvaluator(t)
	for text, want := range map[string][2]string{
		"get_input: [login, pass]":                         {"[{user: me, pass: hunter2}, hunter2]", "[]"},
		"get_secret: [key, parts, 0]":                      {`['{"id": 7, "parts": ["p0"]}', p0]`, "[p0]"},
		"string_split: [{get_secret: token}, '-', 1]":      {"[Ab-Cd, Cd]", "[Ab-Cd, Cd]"},
		"[get_secret: token, string_upper: plain]":         {"[Ab-Cd]", "[Ab-Cd]"},
		"string_upper: {get_attribute: [vm, nics, 0, ip]}": {"[]", "[10.0.0.2, 10.0.0.2]"},
	} {
		hidden, literal := []any{}, []any{}
		e.Hide = func(value any) { hidden = append(hidden, value) }
		scope.Literal = func(value any) { literal = append(literal, value) }
		_, err := e.Eval(yamlValue(t, text), scope)
		expectEqual(t, []any{hidden, literal, err}, []any{yamlValue(t, want[0]), yamlValue(t, want[1]), nil})
	}
}

func TestEvalErrors(t *testing.T) {
	e, scope := testEvaluator(t)
	e.Inputs["name"] = yamlValue(t, "get_input: given")
	for text, want := range map[string]string{
		"{z: {get_input: z}, a: [1, {get_input: [deep, lsit]}]}": `a.1: input deep has no key "lsit" (did you mean "list"?)`,
		"get_input: [deep, list, 2]":                             "input deep.list is a list of 2, which has no index 2",
		"get_input: given":                                       "cycle: input given -> input name -> input given",
		"get_property: [SOURCE, a]":                              "SOURCE means something only in a relationship",
		"get_attribute: [many, x]":                               "there are several",
		"get_secret: [token, x]":                                 `secret "token" is not JSON`,
		"get_secret: [key, x]":                                   `secret "key" has nothing at x`,
		"merge: [{get_secret: token}]":                           "item 1 is text",
		"string_split: [{get_secret: token}, '-', 2]":            "the text has 2 parts",
		"string_split: [a, '']":                                  "needs a separator",
	} {
		_, err := e.Eval(yamlValue(t, text), scope)
		if failure, ok := errors.AsType[*EvalError](err); !ok || !strings.Contains(failure.Error(), want) || strings.Contains(failure.Error(), "Ab-Cd") {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestRunawayFunctionsAreStopped(t *testing.T) {
	text := header + "node_templates: {n: {type: any}}\ninputs:\n  i0: {default: x}\n"
	for i := 1; i <= 60; i++ {
		text += fmt.Sprintf("  i%d: {default: {concat: [get_input: i%d, get_input: i%[2]d]}}\n", i, i-1)
	}
	_, err := (&Evaluator{Model: mustLoad(t, text)}).Eval(yamlValue(t, "get_input: i60"), Scope{})
	expectEqual(t, err, error(&EvalError{Message: errRunaway.Error()}))
}

func TestCount(t *testing.T) {
	m := mustLoad(t, scalingBlueprint)
	count := func(scale Scale, copies any) string {
		def, least, most, err := (&Evaluator{Model: m, Inputs: map[string]any{"copies": copies}}).Count(scale)
		return fmt.Sprint(def, least, most, err)
	}
	group := *m.Groups["outer"].Scale
	expectEqual(t, count(m.Node("module").Scale, nil), "4 0 9 <nil>")
	expectEqual(t, count(m.Node("agent").Scale, nil), fmt.Sprint(2, 0, math.MaxInt, nil))
	expectEqual(t, count(group, "5"), fmt.Sprint(5, 1, math.MaxInt, nil))
	expectEqual(t, count(group, plugin.Unknown{}), fmt.Sprint(1, 1, math.MaxInt, nil))
	expectEqual(t, count(group, int64(0)), "0 0 0 default_instances (0) is below min_instances (1)")
	expectEqual(t, count(group, Missing{"n"}), `0 0 0 default_instances needs the secret "n", which is not set`)
}
