package blueprint

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
)

const noBreakMessage = "this is a no-break space, as pasting from a web page leaves; replace it with an ordinary space"

var (
	nestingMessage = fmt.Sprintf("values are nested deeper than the limit of %d levels", maxNesting)

	syntaxMessage = lazy.Compile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)
	unknownAnchor = lazy.Compile(`^unknown anchor '(.*)' referenced`)
)

// commonMistakes are usual causes of a syntax error. Each pattern's group is the culprit.
var commonMistakes = []struct {
	pattern *regexp.Regexp
	message string
}{
	{regexp.MustCompile(`^[ -]*(\t)\s*([^\s#]|$)`), "this line is indented with a tab, which YAML forbids; use spaces"},
	{regexp.MustCompile(`(?:^[ -]*|:)(\x{a0})`), noBreakMessage},
	{regexp.MustCompile("^ *(```)"), "this is a Markdown code fence; remove it and the one that matches it"},
	{regexp.MustCompile(`^\s*(//|/\*)`), "a comment starts with #; change or remove this one"},
}

// explainSyntax gives an error of the YAML library a position and a hint.
func explainSyntax(f *file, text []byte, err error) Diagnostic {
	parts := syntaxMessage.FindStringSubmatch(err.Error())
	lines, problem := strings.Split(string(text), "\n"), parts[2]
	number, _ := strconv.Atoi(parts[1]) // the library omits line 1
	named := min(max(number, 1), len(lines)) - 1
	at := func(line, offset int, message string) Diagnostic {
		return Diagnostic{Severity: SeverityError, Pos: Position{f.name, line + 1, utf8.RuneCountInString(lines[line][:offset]) + 1}, Message: message}
	}
	if anchor := unknownAnchor.FindStringSubmatch(problem); anchor != nil {
		line := max(slices.IndexFunc(lines, func(l string) bool { return strings.Contains(l, "*"+anchor[1]) }), 0)
		return at(line, max(strings.Index(lines[line], "*"+anchor[1]), 0),
			"this alias names no anchor above it in the same file; define the anchor, or quote a text that starts with *")
	}
	if strings.Contains(problem, "exceeded max depth") {
		return at(named, 0, nestingMessage)
	}
	// The library names a line near the cause, or where the broken value starts.
	end := named + 2
	if strings.Contains(problem, "tab character") {
		end = len(lines)
	}
	for line := max(named-2, 0); line < min(end, len(lines)); line++ {
		for _, mistake := range commonMistakes {
			if match := mistake.pattern.FindStringSubmatchIndex(lines[line]); match != nil {
				return at(line, match[2], mistake.message)
			}
		}
	}
	// A password that is not quoted makes a line that is wrong by itself.
	for line := named; f.holds != holdsBlueprint && line < min(named+2, len(lines)); line++ {
		if key, _, isEntry := strings.Cut(lines[line], ": "); isEntry && isBrokenLine(lines[line]) {
			return at(line, len(key)+2, "invalid YAML in this value: "+problem+"; if it is text, quote it, and otherwise check its quotes and brackets")
		}
	}
	return at(named, len(lines[named])-len(strings.TrimLeft(lines[named], " ")),
		"invalid YAML at or after this line: "+problem+"; check the indentation, quotes and brackets")
}

func isBrokenLine(line string) bool {
	err := yaml.Unmarshal([]byte(line), new(yaml.Node))
	return err != nil && !strings.Contains(err.Error(), "unknown anchor")
}
