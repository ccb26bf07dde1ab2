package acceptance

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

type script = testscript.TestScript

// commands are those of a scenario. docs/testing.md describes them.
func commands() e2e.Commands {
	all := e2e.Commands{"provision": e2e.RunProvision, "converged": e2e.CheckConverged}
	for name, command := range map[string]struct {
		least int
		run   func(*script, []string)
	}{
		"expect": {1, checkExpectations}, "diagnoses": {1, checkDiagnoses},
		"api": {2, callAPI}, "mutations": {0, printMutations}, "generate": {2, generate},
	} {
		all[name] = func(ts *script, negated bool, args []string) {
			if negated || len(args) < command.least {
				ts.Fatalf("%s takes at least %d arguments, and no !", name, command.least)
			}
			command.run(ts, args)
		}
	}
	return all
}

func scenarioOf(ts *script) *scenario { return ts.Value(scenarioKey{}).(*scenario) }

func provisionJSON(ts *script, fails bool, into any, args ...string) {
	e2e.RunProvision(ts, fails, append([]string{"--json"}, args...))
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), into))
}

func callAPI(ts *script, args []string) {
	_, err := scenarioOf(ts).call(args[0], args[1], strings.Join(args[2:], ""))
	ts.Check(err)
}

func printMutations(ts *script, _ []string) {
	cloud, out := scenarioOf(ts).sandbox, ts.Stdout()
	if cloud == nil {
		ts.Fatalf("mutations needs the condition [sandbox]")
	}
	for _, request := range cloud.Requests() {
		if request.Mutation {
			fmt.Fprintf(out, "%s %s %s\n", request.Method, request.Path, request.Body)
		}
	}
}

var annotation = regexp.MustCompile(`^\s*# (error|warning): (.+)`)

// checkDiagnoses validates a blueprint in which a comment predicts each
// diagnostic of the lines between it and the next blank line.
func checkDiagnoses(ts *script, args []string) {
	text := ts.ReadFile(args[0])
	type diagnostic struct {
		Severity, Message string
		Line              int
	}
	var result struct{ Diagnostics []diagnostic }
	provisionJSON(ts, strings.Contains(text, "# error: "), &result, append([]string{"validate"}, args...)...)
	var problems []string
	lines, rest := append(strings.Split(text, "\n"), ""), result.Diagnostics
	for i, line := range lines {
		match := annotation.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		end, count := i+slices.Index(lines[i:], ""), len(rest)
		rest = slices.DeleteFunc(rest, func(d diagnostic) bool {
			return d.Severity == match[1] && d.Line > i && d.Line <= end && matchesGlob("*"+match[2]+"*", d.Message)
		})
		if len(rest) == count {
			problems = append(problems, fmt.Sprintf("line %d: missing %s: %s", i+1, match[1], match[2]))
		}
	}
	for _, d := range rest {
		problems = append(problems, fmt.Sprintf("line %d: unexpected %s: %s", d.Line, d.Severity, d.Message))
	}
	failOn(ts, problems)
}

func failOn(ts *script, problems []string) {
	if len(problems) > 0 {
		ts.Fatalf("\n\t%s", strings.Join(problems, "\n\t"))
	}
}
