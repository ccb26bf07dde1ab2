package fields

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/spelling"
)

// Problem is something wrong with a setting.
type Problem struct {
	Path    []string
	Message string
	// Fatal is false if it may only be newer than the schema, and is kept.
	Fatal bool
}

// Conform respells settings as the API wants them, going by a schema:
// snake_case names become the API's, one item becomes a list
// of one, and scalars take their field's type. Keys of free maps stay as typed.
func Conform(settings Object, schema Schema) (Object, []Problem) {
	var c conformer
	conformed, _ := c.value(nil, settings, Field{Type: TypeObject, Schema: schema}).(Object)
	return conformed, c.problems
}

type conformer struct{ problems []Problem }

func (c *conformer) value(path []string, value any, model Field) any {
	if value == nil || value == Unknown {
		return value
	}
	switch model.Type {
	case TypeObject, TypeMap:
		return c.object(path, value, model)
	case TypeList:
		items := []any{}
		for i, item := range List(value) {
			items = append(items, c.value(append(slices.Clip(path), strconv.Itoa(i)), item, *model.Item))
		}
		return items
	case TypeAny:
		return value
	}
	text := Text(value)
	switch truth, number := ParseBool(text), parseNumber(text); {
	case text == "" && value != "":
		return c.misfit(path, "one value")
	case model.Enum != nil && Known(text):
		return c.option(path, text, model.Enum)
	case model.Whole && number != nil && *number != math.Trunc(*number):
		return c.misfit(path, "a whole number")
	case model.Type == TypeText, model.Type == TypeQuotedNumber && number != nil:
		return text
	case model.Type == TypeBool && truth == nil:
		return c.misfit(path, "true or false")
	case model.Type == TypeBool:
		return *truth
	case number == nil:
		return c.misfit(path, "a number")
	default:
		return *number
	}
}

func (c *conformer) object(path []string, value any, model Field) any {
	given, isObject := value.(Object)
	if !isObject {
		return c.misfit(path, "a map")
	}
	conformed := Object{}
	for _, key := range Keys(given) {
		within := append(slices.Clip(path), key)
		if model.Type == TypeMap {
			conformed[key] = c.value(within, given[key], *model.Item)
			continue
		}
		if field, found := model.Schema.Field(key); found {
			conformed[field.Name] = c.value(within, given[key], field)
			continue
		}
		conformed[camelCase(key)] = given[key]
		message := fmt.Sprintf("%s has no field %q in this release%s",
			model.Schema.Name(), key, spelling.Suggest(camelCase(key), model.Schema.FieldNames()))
		c.problems = append(c.problems, Problem{Path: within, Message: message})
	}
	return conformed
}

// option finds a value of an enum, in any case.
func (c *conformer) option(path []string, text string, options []string) string {
	if at := slices.IndexFunc(options, func(option string) bool { return strings.EqualFold(option, text) }); at >= 0 {
		return options[at]
	}
	c.problems = append(c.problems, Problem{Path: path, Message: fmt.Sprintf("%s is %q%s, and this release knows %s",
		strings.Join(path, "."), text, spelling.Suggest(text, options), strings.Join(options, ", "))})
	return text
}

func (c *conformer) misfit(path []string, wanted string) any {
	c.problems = append(c.problems, Problem{Path: path, Message: strings.Join(path, ".") + " must be " + wanted, Fatal: true})
	return nil
}

// ParseBool reads the spellings of YAML 1.1. It returns nil for any other text.
func ParseBool(text string) *bool {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return new(true)
	case "false", "no", "off":
		return new(false)
	}
	return nil
}

func parseNumber(text string) *float64 {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || number-number != 0 { // JSON has no infinity and no NaN
		return nil
	}
	return &number
}

func camelCase(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words[1:] {
		if word != "" {
			words[i+1] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}
