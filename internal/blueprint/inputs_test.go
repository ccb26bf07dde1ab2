package blueprint

import (
	"testing"

	"github.com/gcp-provision/gcp-provision/plugin"
)

// bindOne declares the input x, and gives it a value.
func bindOne(t *testing.T, declaration string, given Given) (any, Diagnostics) {
	t.Helper()
	m := mustLoad(t, header+"data_types: {Login: {properties: {user: {}, port: {type: integer, default: 22}}}}\n"+
		"node_templates: {n: {type: any}}\ninputs: {x: {"+declaration+"}}")
	bound, diags := m.BindInputs(map[string]Given{"x": given}, false)
	return bound["x"], diags
}

func TestFlagsTakeTheDeclaredType(t *testing.T) {
	for _, c := range [][3]string{
		{"type: integer", "3", "3"}, {"type: integer", "010", "10"}, {"type: float", "1e3", "1000.0"}, {"type: boolean", "Yes", "true"},
		{"type: string", "3", "'3'"}, {"type: string", "{a: 1}", "'{a: 1}'"}, {"type: secret_key", "true", "'true'"},
		{"type: list", "[a, 2]", "[a, 2]"}, {"type: list, item_type: string", "a, 2", "[a, '2']"}, {"type: list", "", "[]"},
		{"type: dict", `{"a": 1}`, "{a: 1}"}, {"type: Login", "{user: me}", "{user: me, port: 22}"},
		{"", "3", "3"}, {"", "0123", "'0123'"}, {"", "{a: 1}", "{a: 1}"}, {"hidden: true", "1234", "'1234'"},
		{"default: text", "3", "'3'"}, {"default: false", "yes", "true"}, {"type: string, default: []", "[a]", "[a]"},
	} {
		t.Run(c[0]+" "+c[1], func(t *testing.T) {
			got, diags := bindOne(t, c[0], Given{Value: c[1], Text: true})
			expectFindings(t, diags)
			expectEqual(t, got, yamlValue(t, c[2]))
		})
	}
}

func TestTypesAndConstraintsOfInputs(t *testing.T) {
	for _, c := range []struct{ declaration, good, bad, want string }{
		{"type: integer", "{get_secret: s}", "'3'", "must be an integer, not text; remove the quotes"},
		{"type: integer", "3.0", "3.5", "must be an integer, not a decimal number"},
		{"type: integer, constraints: [less_than: 3]", "2.0", "3.0", "must stay below 3"},
		{"type: string", "''", "null", `warning: input "x" is given with no value`},
		{"type: float", "1", "true", "must be a number, not a boolean"},
		{"type: regex", "'a+'", "'('", "must be a regular expression"},
		{"type: list, item_type: integer", "[1]", "[1, b]", `input "x.1" must be an integer`},
		{"type: Login", "{user: me}", "{port: 1}", "lacks required fields; add x.user"},
		{"constraints: [equal: 1]", "1.0", "2", "must equal 1"},
		{"constraints: [greater_than: 1]", "2", "1", "must exceed 1"},
		{"constraints: [greater_or_equal: 1]", "1", "0.5", "must reach at least 1"},
		{"constraints: [less_or_equal: 1]", "1", "text", "must stay at or below 1"},
		{"constraints: [in_range: [1, 3]]", "3", "4", `must lie between 1 and 3, and "4" does not`},
		{"constraints: [valid_values: [a, b]]", "b", "c", "must match one of ['a', 'b']"},
		{"constraints: [length: 2]", "éé", "[1]", "must have a length of 2"},
		{"constraints: [min_length: 1, max_length: 2]", "{a: 1}", "abc", "must have a length of at most 2"},
		{"constraints: [pattern: 'b+']", "bba", "abb", "must match the pattern b+"},
		{`constraints: [{pattern: '(?=.*\d)(?P<all>.+)', error_message: Use a digit.}], hidden: true`, "a1", "hunter", `(?P<all>.+): Use a digit.`},
	} {
		t.Run(c.declaration, func(t *testing.T) {
			_, diags := bindOne(t, c.declaration, Given{Value: yamlValue(t, c.good)})
			expectFindings(t, diags)
			_, diags = bindOne(t, c.declaration, Given{Value: yamlValue(t, c.bad)})
			expectFindings(t, diags, c.want)
		})
	}
}

func TestMissingAndUndeclaredInputs(t *testing.T) {
	m := mustLoad(t, header+"node_templates: {n: {type: any}}\ninputs: {zone: , nothing: {default: null, required: false}, size: {default: 1}}")
	_, diags := m.BindInputs(map[string]Given{"zoen": {Value: "a", Pos: Position{"inputs.yaml", 3, 1}}}, false)
	expectFindings(t, diags,
		`inputs.yaml:3:1: error: input "zoen" is given but not declared in the blueprint (did you mean "zone"?)`,
		`main.yaml:6:10: error: input "zone" is required`)

	bound, diags := m.BindInputs(nil, true)
	expectFindings(t, diags, `warning: input "zone" is required`)
	expectEqual(t, bound, map[string]any{})
	got, err := (&Evaluator{Model: m}).Eval(yamlValue(t, "[get_input: zone, get_input: nothing, get_input: size]"), Scope{})
	expectEqual(t, []any{got, err}, []any{[]any{plugin.Unknown{}, nil, int64(1)}, nil})
}
