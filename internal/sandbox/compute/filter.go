package compute

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// A candidate is a resource under a filter's test. It is decoded only if the filter looks past its name.
type candidate struct {
	cloud    *cloud
	resource *resource
	body     object
}

func (c *candidate) values(field string) []string {
	if field == "name" {
		return []string{lastSegment(c.resource.Path)}
	}
	if field == "status" && strings.HasSuffix(c.resource.Parent, "/operations") { // Clients poll thousands by it.
		if c.resource.Work != nil {
			return []string{"RUNNING"}
		}
		return []string{"DONE"}
	}
	if c.body == nil {
		c.body = core.Decode(core.Encode(c.cloud.view(c.resource)))
	}
	return valuesAt(c.body, strings.Split(field, "."))
}

func valuesAt(v any, path []string) (values []string) {
	switch list, isList := v.([]any); {
	case v == nil:
		return nil
	case isList:
		for _, item := range list {
			values = append(values, valuesAt(item, path)...)
		}
		return values
	case len(path) == 0:
		return []string{fmt.Sprint(v)}
	}
	return valuesAt(core.AsObject(v)[path[0]], path[1:])
}

type filter func(*candidate) bool

var comparisonPattern = lazy.Compile(`^([\w.-]+)(?:\s+(eq|ne)\s+|\s*(!=|<=|>=|=|<|>|:)\s*)("(?:\\.|[^"\\])*"|'[^']*'|(?:[^\s()]|\([^\s()]*\))+)`)

// A filterParser reads Compute's two filter languages. In both, OR binds tighter than AND, and AND may be left out.
type filterParser struct {
	rest           string
	depth          int
	regex, compare bool
}

func parseFilter(text string) (filter, error) {
	p := filterParser{rest: strings.TrimSpace(text)}
	f, err := p.conjunction()
	switch {
	case err != nil:
	case p.rest != "":
		err = errors.New("a parenthesis is not opened")
	case p.regex && p.compare:
		err = errors.New("eq and ne cannot be mixed with other operators")
	default:
		return f, nil
	}
	return nil, core.BadRequest("invalid", "Invalid value for field 'filter': '%s'. Invalid list filter expression: %v.", text, err)
}

func (p *filterParser) accept(token string) bool {
	rest, ok := strings.CutPrefix(p.rest, token)
	p.rest = strings.TrimSpace(rest)
	return ok
}

func (p *filterParser) conjunction() (filter, error) {
	var clauses [][]filter
	for p.rest != "" && p.rest[0] != ')' {
		if len(clauses) == 0 || !p.accept("OR") {
			p.accept("AND")
			clauses = append(clauses, nil)
		}
		f, err := p.term()
		if err != nil {
			return nil, err
		}
		clauses[len(clauses)-1] = append(clauses[len(clauses)-1], f)
	}
	return func(c *candidate) bool {
		for _, alternatives := range clauses {
			if !slices.ContainsFunc(alternatives, func(f filter) bool { return f(c) }) {
				return false
			}
		}
		return true
	}, nil
}

func (p *filterParser) term() (filter, error) {
	if p.depth++; p.depth > 100 {
		return nil, errors.New("it is nested too deeply")
	}
	defer func() { p.depth-- }()
	if p.accept("NOT ") {
		f, err := p.term()
		return func(c *candidate) bool { return !f(c) }, err
	}
	if p.accept("(") {
		f, err := p.conjunction()
		if err == nil && !p.accept(")") {
			err = errors.New("a parenthesis is not closed")
		}
		return f, err
	}
	match := comparisonPattern.FindStringSubmatch(p.rest)
	if match == nil {
		return nil, fmt.Errorf("expected a comparison at %q", p.rest)
	}
	p.accept(match[0])
	field, operator, literal := match[1], match[2]+match[3], match[4]
	if len(literal) > 1 && strings.ContainsAny(literal[:1], `"'`) {
		literal = strings.ReplaceAll(literal[1:len(literal)-1], `\"`, `"`)
	}
	test, err := p.test(operator, literal)
	negated := operator == "ne" || operator == "!="
	return func(c *candidate) bool { return slices.ContainsFunc(c.values(field), test) != negated }, err
}

var plainAlternatives = lazy.Compile(`^\([-\w|]*\)$`)

// textsOf gives the texts of a pattern such as (a|b), for which a set is far quicker, and nil for any other.
func textsOf(pattern string) map[string]bool {
	if !plainAlternatives.MatchString(pattern) {
		return nil
	}
	texts := map[string]bool{}
	for text := range strings.SplitSeq(strings.Trim(pattern, "()"), "|") {
		texts[text] = true
	}
	return texts
}

func (p *filterParser) test(operator, literal string) (func(string) bool, error) {
	if operator == "eq" || operator == "ne" {
		p.regex = true
		if names := textsOf(literal); names != nil {
			return func(value string) bool { return names[value] }, nil
		}
		pattern, err := regexp.Compile("^(?:" + literal + ")$")
		return func(value string) bool { return pattern.MatchString(value) }, err
	}
	p.compare = true
	prefix, wild := strings.CutSuffix(literal, "*")
	return func(value string) bool {
		order := strings.Compare(value, literal)
		if a, err := strconv.ParseInt(value, 10, 64); err == nil {
			if b, err := strconv.ParseInt(literal, 10, 64); err == nil {
				order = cmp.Compare(a, b)
			}
		}
		if operator[0] == '<' || operator[0] == '>' {
			return order < 0 && operator[0] == '<' || order > 0 && operator[0] == '>' || order == 0 && len(operator) == 2
		}
		return order == 0 || wild && strings.HasPrefix(value, prefix)
	}, nil
}
