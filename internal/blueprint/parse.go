package blueprint

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

// parse sets the file's root, which is nil for an empty file, and reports
// whether the file could be read. No message quotes a value: it may be a secret.
func (f *file) parse(data []byte, diags *Diagnostics) bool {
	text := userfile.Decode(data)
	if !checkText(f.name, text, diags) {
		return false
	}
	p := parser{file: f, diags: diags, anchors: map[*yaml.Node]*element{}, isJSON: json.Valid(text)}
	if p.isJSON {
		text = jsonAsYAML(text)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for !p.failed {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return true
		} else if err != nil {
			*diags = append(*diags, explainSyntax(f, text, err))
			return false
		}
		if f.holds != holdsBlueprint && !p.isJSON {
			p.checkQuoting(&document, text)
		}
		for _, node := range document.Content {
			switch root := p.convert(node, 0); {
			case root.isNull():
			case f.root == nil:
				f.root = root
			default:
				p.fail(node, "the file holds a second YAML document; remove the --- above it")
			}
		}
	}
	return false
}

// parser turns the library's nodes into elements. The library's own decoder
// would refuse a repeated <<, and read scalars by YAML 1.2.
type parser struct {
	file   *file
	diags  *Diagnostics
	isJSON bool
	failed bool
	// anchors holds nil while an anchored node is being converted.
	anchors map[*yaml.Node]*element
}

func (p *parser) pos(node *yaml.Node) Position { return Position{p.file.name, node.Line, node.Column} }

func (p *parser) fail(node *yaml.Node, message string) {
	if !p.failed {
		p.diags.errorf(p.pos(node), "%s", message)
	}
	p.failed = true
}

func (p *parser) convert(node *yaml.Node, depth int) *element {
	if node.Kind == yaml.AliasNode {
		if anchored := p.anchors[node.Alias]; anchored != nil {
			return anchored
		}
		p.fail(node, "this alias is inside the value that it names; move it out")
	}
	e := &element{file: p.file, line: int32(node.Line), column: int32(node.Column), size: 1}
	if depth > maxNesting {
		p.fail(node, nestingMessage)
	}
	if node.Style&yaml.TaggedStyle != 0 && !slices.Contains(knownTags, node.Tag) {
		p.fail(node, "this YAML tag is not supported; remove it, or quote a text that starts with !")
	}
	switch {
	case p.failed:
	case node.Kind == yaml.MappingNode:
		p.mapping(e, node, depth)
	case node.Kind == yaml.SequenceNode:
		e.kind, e.fields = listElement, make([]field, 0, len(node.Content))
		for _, item := range node.Content {
			e.fields = append(e.fields, field{"", int32(item.Line), int32(item.Column), p.child(e, item, depth)})
		}
	default:
		e.text, e.value, e.size = node.Value, p.scalar(node), int32(weigh(node.Value))
		// Only blueprints have a location; files of inputs and secrets may hold keys.
		if p.file.location != "" && strings.Contains(node.Value, "PRIVATE KEY-----") && privateKey.MatchString(node.Value) {
			p.diags.warnf(p.pos(node), "a private key is written into the blueprint, where all its readers can take it; use get_secret")
		}
	}
	if node.Anchor != "" {
		p.anchors[node] = e
	}
	node.Content = nil // the library's tree is several times the size of ours
	return e
}

// privateKey wants some key material, since a script may only mention the heading.
var privateKey = lazy.Compile(`BEGIN [A-Z ]*PRIVATE KEY-----(\s|\\n)*([A-Za-z0-9+/]{16}|Proc-Type)`)

var knownTags = []string{"!", "!!str", "!!int", "!!float", "!!bool", "!!null", "!!map", "!!seq", "!!merge", "!!timestamp"}

// child converts a part of parent, and holds parent to the limits.
func (p *parser) child(parent *element, node *yaml.Node, depth int) *element {
	e := p.convert(node, depth+1)
	if p.failed {
		return e
	}
	parent.size += e.size
	parent.depth = max(parent.depth, e.depth+1)
	if parent.size > maxValues {
		p.fail(node, fmt.Sprintf("values and aliases expand the file past the limit of %d values; make it smaller", maxValues))
	} else if parent.depth > maxNesting {
		p.fail(node, nestingMessage)
	}
	return e
}

func (p *parser) scalar(node *yaml.Node) any {
	tagged := node.Style&yaml.TaggedStyle != 0
	switch {
	case tagged && (node.Tag == "!!str" || node.Tag == "!"), !tagged && node.Style != 0:
		return node.Value
	case tagged && node.Tag == "!!float":
		if number, ok := parseFloat(node.Value); ok {
			return number
		}
	case p.isJSON && strings.ContainsAny(node.Value, "0123456789"):
		return resolveJSONNumber(node.Value)
	}
	value := resolveScalar(node.Value)
	if _, isNumber := value.(int64); isNumber && strings.Contains(node.Value, ":") {
		p.diags.warnf(p.pos(node), "YAML reads digits with colons as a number in base 60; quote the value if it is text")
	}
	return value
}

// mapping applies YAML's merges: written keys win, then later merges, and
// within a list of merges the first.
func (p *parser) mapping(e *element, node *yaml.Node, depth int) {
	e.kind, e.fields = mapElement, make([]field, 0, len(node.Content)/2)
	index := map[string]int{}
	var merged []*element // the weakest first
	for i := 0; i+1 < len(node.Content) && !p.failed; i += 2 {
		keyNode := node.Content[i]
		key, value := p.child(e, keyNode, depth), p.child(e, node.Content[i+1], depth)
		entry := field{key.text, int32(keyNode.Line), int32(keyNode.Column), value}
		earlier, repeated := index[key.text]
		switch {
		case key.kind != scalarElement:
			p.fail(keyNode, "a key must be a single value; quote a text that starts with {{, and put a function in single braces")
		case keyNode.Style == 0 && strings.HasPrefix(key.text, "\u00a0"):
			p.fail(keyNode, noBreakMessage)
		case keyNode.Tag == "!!merge":
			merged = append(merged, p.mergeSources(keyNode, value)...)
		case repeated:
			p.diags.warnf(p.pos(keyNode), "key %q is repeated, so the one on line %d is ignored; remove one of them", key.text, e.fields[earlier].line)
			e.fields[earlier] = entry
		default:
			index[key.text] = len(e.fields)
			e.fields = append(e.fields, entry)
		}
	}
	if len(e.fields) == 1 {
		p.warnOfMisspeltCall(e.fields[0])
	}
	for _, source := range slices.Backward(merged) {
		for _, entry := range source.fields {
			if _, taken := index[entry.key]; !taken {
				index[entry.key] = len(e.fields)
				e.fields = append(e.fields, entry)
			}
		}
	}
}

// warnOfMisspeltCall points out a map that was meant as a function, and would
// be passed on as it is.
func (p *parser) warnOfMisspeltCall(only field) {
	if _, known := functions[only.key]; known || !strings.HasPrefix(only.key, "get") && !strings.HasPrefix(only.key, "concat") {
		return
	}
	name, _, _ := strings.Cut(only.key, ":")
	if _, known := functions[name]; known {
		p.diags.warnf(only.pos(), "this is a plain map, not a function; put a space after %q", name+":")
	} else if hint := spelling.Suggest(name, sortedKeys(functions)); hint != "" {
		p.diags.warnf(only.pos(), "this is a plain map, since %q is not a function%s", name, hint)
	}
}

func (p *parser) mergeSources(key *yaml.Node, value *element) []*element {
	sources := []*element{value}
	if value.kind == listElement {
		sources = nil
		for _, item := range slices.Backward(value.fields) {
			sources = append(sources, item.value)
		}
	}
	if slices.ContainsFunc(sources, func(source *element) bool { return !source.isMap() }) {
		p.fail(key, "<< merges a map or a list of maps; give it an alias of one, such as *defaults")
		return nil
	}
	return sources
}
