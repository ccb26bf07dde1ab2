package blueprint

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// contents is what a file is for.
type contents uint8

const (
	holdsBlueprint contents = iota
	holdsInputs
	holdsSecrets
)

// lineBreaks are those by which the YAML library counts lines.
var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")

// checkQuoting reports values of which YAML silently drops all or a part, as it
// does of the password &Tr0ub4dor.
func (p *parser) checkQuoting(document *yaml.Node, text []byte) {
	lines := strings.Split(lineBreaks.Replace(string(text)), "\n")
	aliased := map[*yaml.Node]bool{}
	eachValue(document, func(_, value *yaml.Node) { aliased[value.Alias] = true })
	eachValue(document, func(parent, value *yaml.Node) {
		// The library keeps no trace of a lone !, and moves comments about.
		var written string
		if parent.Style&yaml.FlowStyle == 0 && value.Line <= len(lines) {
			line := []rune(lines[value.Line-1])
			written = strings.TrimSpace(string(line[min(value.Column-1, len(line)):]))
		}
		meaning, isError := misreading(value, written, aliased[value], p.file.holds == holdsSecrets)
		report := p.diags.warnf
		if isError {
			report = p.diags.errorf
		}
		if meaning != "" {
			report(p.pos(value), "YAML reads %s; if that is part of the value, quote it", meaning)
		}
	})
}

// misreading says what YAML made of a value that may have been meant as text.
// What has an ordinary use too is no error.
func misreading(value *yaml.Node, written string, aliased, secret bool) (meaning string, isError bool) {
	isScalar := value.Kind == yaml.ScalarNode
	empty := isScalar && value.Value == "" && value.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) == 0
	after, whole := strings.CutPrefix(written, value.Value)
	after = strings.TrimSpace(after)
	switch {
	case secret && value.Kind == yaml.MappingNode && len(value.Content) > 1 && value.Content[0].Kind == yaml.ScalarNode &&
		strings.HasPrefix(written, "{") && strings.Contains(written, "}") && !strings.Contains(written, ":"):
		return "{ as the start of a map", true
	case !isScalar:
	case value.Anchor != "" && !aliased:
		return "a word that starts with & as an anchor, and drops it", empty
	case strings.HasPrefix(written, "!") && (value.Style&yaml.TaggedStyle == 0 || secret && empty && slices.Contains(knownTags, value.Tag)):
		return "! as a tag, and drops it", empty
	case empty && value.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		return "| and > as the start of a block of lines, and this one is empty", secret
	case value.Style == 0 && strings.IndexAny(value.Value, "“‘„") == 0 && strings.TrimRight(value.Value, "”’“") != value.Value:
		return "a curly quote as text, and keeps it", false
	case !whole || !strings.HasPrefix(after, "#"):
	case empty && (secret || !isRemark(after)):
		return "# as the start of a comment, so the value is empty", secret && !isRemark(after)
	case secret && !isRemark(after):
		return "# after a space as the start of a comment, and drops the rest", false
	}
	return "", false
}

// isRemark reports whether a comment looks like one, with a space after its #.
func isRemark(comment string) bool { return strings.HasPrefix(strings.TrimLeft(comment, "#"), " ") }

// eachValue visits all below a node but the keys of maps.
func eachValue(parent *yaml.Node, visit func(parent, value *yaml.Node)) {
	for i, child := range parent.Content {
		if parent.Kind == yaml.MappingNode && i%2 == 0 {
			continue
		}
		if parent.Kind != yaml.DocumentNode {
			visit(parent, child)
		}
		eachValue(child, visit)
	}
}
