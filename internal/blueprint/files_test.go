package blueprint

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/gcp-provision/gcp-provision/internal/spelling"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

func TestYAMLIsReadAsCloudifyReadsIt(t *testing.T) {
	for text, want := range map[string]any{
		"yes": true, "Off": false, "y": "y", "n": "n", "~": nil, "'yes'": "yes", "!!str 12": "12", "!!float 2": 2.0,
		"0644": int64(420), "0o17": "0o17", "089": "089", "1_000": int64(1000), "0x1F": int64(31), "-0b11": int64(-3),
		"22:22": int64(1342), "80:80": "80:80", "1e3": "1e3", "1.0e+3": 1000.0, "1.10": 1.1, "10.0.0.1": "10.0.0.1",
		"2020-01-02": "2020-01-02", ".inf": ".inf", "100000000000000000000": "100000000000000000000",
		"[a, -, b]": []any{"a", "-", "b"},
		"{80: x}":   map[string]any{"80": "x"},
	} {
		t.Run(text, func(t *testing.T) {
			expectEqual(t, yamlValue(t, "v: "+text), map[string]any{"v": want})
		})
	}
}

func TestMergeKeys(t *testing.T) {
	got := yamlValue(t, `
one: &one {a: 1, b: 1, deep: {x: 1}}
two: &two {b: 2, c: 2, deep: {y: 2}}
written: {a: 0, <<: *one}
listed: {<<: [*one, *two]}
repeated: {<<: *one, <<: *two}
`).(map[string]any)
	expectEqual(t, got["written"], yamlValue(t, "{a: 0, b: 1, deep: {x: 1}}"))
	expectEqual(t, got["listed"], yamlValue(t, "{a: 1, b: 1, c: 2, deep: {x: 1}}"))
	expectEqual(t, got["repeated"], yamlValue(t, "{a: 1, b: 2, c: 2, deep: {y: 2}}"))
}

// asSaved returns a text in the forms that editors give it.
func asSaved(t *testing.T, text string) map[string]string {
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	forms := map[string]string{"BOM": "\ufeff" + text, "CRLF": windows, "markers": "---\n" + text + "---\n", "no final newline": strings.TrimSuffix(text, "\n")}
	for name, order := range map[string]unicode.Endianness{"UTF-16LE": unicode.LittleEndian, "UTF-16BE": unicode.BigEndian} {
		var err error
		if forms[name], err = unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(windows); err != nil {
			t.Fatal(err)
		}
	}
	return forms
}

func TestBlueprintsAsPeopleSaveThem(t *testing.T) {
	const clean = `tosca_definitions_version: cloudify_dsl_1_3
outputs:
  # Grüße
  script:
    value: |
      echo a/b 🚀
      echo 東京
  size: {value: 1500.0}
node_templates: {nœud: {type: cloudify.nodes.Root}}
`
	want := mustLoad(t, clean).Freeze()
	forms := asSaved(t, clean)
	forms["JSON"] = "{\n\t\"tosca_definitions_version\":\"cloudify_dsl_1_3\",\n\t" + `"node_templates": {"n\u0153ud": {"type": "cloudify.nodes.Root"}},
	"outputs": {"size": {"value": 1.5e3}, "script": {"value": "echo a\/b \ud83d\ude80\necho 東京\n"}}}`
	for name, text := range forms {
		t.Run(name, func(t *testing.T) { expectEqual(t, mustLoad(t, text).Freeze(), want) })
	}
}

func TestInputsAndSecretsAsPeopleSaveThem(t *testing.T) {
	const clean = "pin: 0123\nword: no\nname: Zoë\nkey: {id: 7, url: 'a?b&c'}\nempty:\n"
	for name, text := range asSaved(t, clean) {
		t.Run(name, func(t *testing.T) {
			writeFiles(t, text)
			secrets, diags := ReadSecrets("main.yaml")
			expectFindings(t, diags)
			expectEqual(t, secrets, map[string]string{"pin": "0123", "word": "no", "name": "Zoë", "key": `{"id":7,"url":"a?b&c"}`, "empty": ""})
			values, diags := ReadValues("main.yaml")
			expectFindings(t, diags)
			expectEqual(t, []any{values["word"].Value, values["name"].Value}, []any{false, "Zoë"})
		})
	}
}

func TestBadFilesAreExplained(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 20; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	for name, c := range map[string]struct{ text, want string }{
		"tab":              {"a:\n\tb: 1\n", "main.yaml:2:1: error: this line is indented with a tab"},
		"tab after a text": {"a:\n  b: hunter2\n  \tc: 1\n", "main.yaml:3:3: error: this line is indented with a tab"},
		"no-break space":   {"a:\u00a0hunter2\nb: 1\n", "main.yaml:1:3: error: this is a no-break space"},
		"no-break indent":  {"a:\n\u00a0\u00a0b: 1\n", "main.yaml:2:1: error: this is a no-break space"},
		"code fence":       {"```yaml\na: 1\n```\n", "main.yaml:1:1: error: this is a Markdown code fence"},
		"JSON comment":     {"{\n  // why\n  \"a\": 1\n}\n", "main.yaml:2:3: error: a comment starts with #"},
		"JSON heading":     {"// why\n{\n  \"a\": 1\n}\n", "main.yaml:1:1: error: a comment starts with #"},
		"repeated key":     {"a: 1\nb: 2\na: 3\n", `main.yaml:3:1: warning: key "a" is repeated, so the one on line 1 is ignored`},
		"base 60":          {"ports: 22:22\n", "main.yaml:1:8: warning: YAML reads digits with colons"},
		"open quote":       {"a: 1\nb: 'hunter2\n", "error: invalid YAML"},
		"Latin-1":          {"a: 1\nb: caf\xe9\n", "main.yaml:2:7: error: the file is neither UTF-8 nor UTF-16"},
		"control":          {"a: x\x1b\n", "main.yaml:1:5: error: the control character U+001B"},
		"alias":            {"a: 1\nb: *hunter2\n", "main.yaml:2:4: error: this alias names no anchor"},
		"tag":              {"a: !hunter2\n", "main.yaml:1:4: error: this YAML tag is not supported"},
		"alias in itself":  {"a: &a [*a]\n", "main.yaml:1:8: error: this alias is inside the value that it names"},
		"merge of a text":  {"a: {<<: x}\n", "<< merges a map"},
		"template braces":  {"a: {{ name }}\n", "a key must be a single value"},
		"two documents":    {"a: 1\n---\nb: 2\n", "main.yaml:3:1: error: the file holds a second YAML document"},
		"not a map":        {"password=hunter2\n", `the file holds text; write one "name: value" a line`},
		"alias expansion":  {bomb, "aliases expand the file past the limit"},
		"nesting":          {"a: " + strings.Repeat("[", 300) + strings.Repeat("]", 300), "nested deeper than the limit"},
		"extreme nesting":  {"a: " + strings.Repeat("[", 20000), "nested deeper than the limit"},
	} {
		t.Run(name, func(t *testing.T) {
			writeFiles(t, c.text)
			_, diags := ReadSecrets("main.yaml")
			expectFindings(t, diags, c.want)
			if strings.Contains(diags.Error(), "hunter2") {
				t.Errorf("the finding shows a secret: %v", diags)
			}
		})
	}
}

func TestUnreadableBlueprints(t *testing.T) {
	writeFiles(t, "# nothing\n-- list.yaml --\n[a]\n-- huge.yaml --\n")
	if err := os.Truncate("huge.yaml", userfile.MaxSize+1); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"main.yaml": "the blueprint is empty", "list.yaml": "the file holds a list", "huge.yaml": "larger than the limit of 8 MiB",
		"absent.yaml": "absent.yaml: error: cannot read the blueprint", ".": "cannot read the blueprint",
	} {
		m, diags := Load(t.Context(), path, Options{})
		expectFindings(t, diags, want)
		expectEqual(t, m, (*Model)(nil))
	}
}

func TestParseFlagValue(t *testing.T) {
	for text, want := range map[string]any{
		"3": int64(3), "1.5": 1.5, "true": true, "": "", "no": "no", "007": "007", "1.10": "1.10", "a: b": "a: b", "#x": "#x",
		"'3'": "3", "[a, 1]": []any{"a", int64(1)}, `{"a": null}`: map[string]any{"a": nil}, "[open": "[open",
	} {
		expectEqual(t, ParseFlagValue(text), want)
	}
}

func TestSuggest(t *testing.T) {
	known := []string{"zone", "region", "cloudify.nodes.Compute", "cloudify.nodes.Port"}
	for word, want := range map[string]string{
		"zoen": "zone", "Region": "region", "Compute": "cloudify.nodes.Compute", "cloudify.nodes.Comptue": "cloudify.nodes.Compute",
		"cloudify.nodes.Disk": "", "size": "", "x": "", "": "",
	} {
		expectEqual(t, spelling.Nearest(word, known), want)
	}
	expectEqual(t, spelling.Suggest("regoin", known), ` (did you mean "region"?)`)
}

func TestSecretsAsCloudifyExportsThem(t *testing.T) {
	for text, want := range map[string]string{
		`[{"key": "a", "value": "007", "encrypted": false}, {"key": "b", "value": {"c": 1}}]`: `map[a:007 b:{"c":1}]`,
		`[{"key": "a", "value": "gAAAA", "encrypted": true}]`:                                 "again with --non-encrypted",
		`[{"key": "a", "value": "x"}, {"key": "a", "value": "y"}]`:                            "of one tenant",
		`[{"key": "a"}]`: "lacks its key or its value",
	} {
		path := filepath.Join(t.TempDir(), "secrets.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(ReadSecrets(path)); !strings.Contains(got, want) {
			t.Errorf("%s gave %s, want %s", text, got, want)
		}
	}
}
