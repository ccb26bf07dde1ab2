package blueprint

import (
	"strings"
	"testing"
)

func TestASecretThatYAMLWouldChangeMustBeQuoted(t *testing.T) {
	for value, severity := range map[string]Severity{
		"&Tr0ub4dor": SeverityError, "#Tr0ub4dor": SeverityError, "*Tr0ub4dor": SeverityError, "!Tr0ub4dor": SeverityError,
		"&Tr0ub4dor!": SeverityError, "&Tr0ub4dor&3": SeverityError, "*Tr0ub$4dor": SeverityError, "!Tr0ub^4dor": SeverityError,
		"@Tr0ub4dor": SeverityError, "%Tr0ub4dor": SeverityError, "`Tr0ub4dor": SeverityError, ",Tr0ub4dor": SeverityError,
		"|Tr0ub4dor": SeverityError, ">Tr0ub4dor": SeverityError, "{Tr0ub4dor}": SeverityError, "[Tr0ub]4dor": SeverityError,
		"{Tr0ub4dor": SeverityError, "[Tr0ub4dor": SeverityError, "'Tr0ub4dor": SeverityError, "- Tr0ub4dor": SeverityError,
		"Tr0ub4dor:": SeverityError, "Tr0ub: 4dor": SeverityError, "&Tr0ub:4dor": SeverityWarning, "##Tr0ub4dor": SeverityError,
		"!": SeverityError, "|": SeverityError, ">2": SeverityError, "!!str": SeverityError, "{pw: &Tr0ub4dor }": SeverityError,
		"&Tr0ub 4dor": SeverityWarning, "! Tr0ub4dor": SeverityWarning, "Tr0ub #4dor": SeverityWarning, "# Tr0ub4dor": SeverityWarning,
		"“Tr0ub4dor”": SeverityWarning, "‘Tr0ub4dor’": SeverityWarning,
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			t.Run(value, func(t *testing.T) {
				writeFiles(t, strings.ReplaceAll("user: ada\nzoë: x\npw: "+value+"\nlast: x\n", "\n", newline))
				_, diags := ReadSecrets("main.yaml")
				if len(diags) != 1 || diags[0].Severity != severity || diags[0].Pos.Line != 3 ||
					!strings.Contains(diags[0].Message, "quote ") || strings.Contains(diags[0].Message, "Tr0ub") {
					t.Errorf("got %v, want one %s on line 3 that says to quote and shows no secret", diags, severity)
				}
			})
		}
	}
}

func TestAnInputThatYAMLWouldEmptyIsReported(t *testing.T) {
	writeFiles(t, "a: &x\nb: #x\nc:\n  - #x\n  - y #note\nd: # unset\n")
	_, diags := ReadValues("main.yaml")
	expectFindings(t, diags, "main.yaml:1:4: error: YAML reads a word that starts with &", "main.yaml:2:3: warning: YAML reads #", "main.yaml:4:4: warning: YAML reads #")
}

func TestOrdinaryYAMLInSecretsIsNotReported(t *testing.T) {
	writeFiles(t, `a: &shared x#y # a remark
b: *shared
c: '&x' #remark
d: "" #remark
e:
f: #remark
  g: [1, {h: 2}]
i: | #remark
  #!/bin/sh
j: !!str 12
k: {}
`)
	secrets, diags := ReadSecrets("main.yaml")
	expectFindings(t, diags)
	expectEqual(t, []string{secrets["b"], secrets["c"], secrets["i"]}, []string{"x#y", "&x", "#!/bin/sh\n"})
}
