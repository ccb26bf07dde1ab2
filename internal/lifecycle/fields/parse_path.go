package fields

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/spelling"
)

var pathSteps = regexp.MustCompile(`\[[^\]]*\]?|[^.\[]+`)

// Respell turns a path as a user wrote it into the form that a plan shows. A key
// may follow its list in brackets or after a dot. If a name is not the schema's,
// problem says so and the rest stays as typed.
func (r Rules) Respell(schema Schema, text string) (respelt, problem string) {
	var path Path
	field, steps := Field{Type: TypeObject, Schema: schema}, pathSteps.FindAllString(text, -1)
	for len(steps) > 0 {
		step, inner := steps[0], field.Inner()
		var next Field
		var known bool
		if inner.Type == TypeObject && step[0] != '[' {
			next, known = inner.Schema.Field(step)
		}
		list := r.onlyKeyedList(path, field)
		switch keyed := field.Type == TypeList && r.ListKeys[path.Pattern()] != nil; {
		case field.Type == TypeList && !keyed:
			return path.String(), path.String() + " is compared as a whole, so a path into it means all of it"
		case known:
			path, field = path.field(next.Name), next
		case keyed:
			path, field = path.entry(strings.Trim(step, "[]"), nil), *field.Item
		case field.Type == TypeMap:
			path, field = path.field(strings.Trim(step, "[]")), *field.Item
		case list.Name != "": // the name of the list may be left out
			path, field = path.field(list.Name), list
			continue
		case field.Type == TypeObject:
			return path.field(strings.Join(steps, ".")).String(),
				fmt.Sprintf("%s has no field %q%s", field.Schema.Name(), step, spelling.Suggest(camelCase(step), field.Schema.FieldNames()))
		default:
			return path.String(), path.String() + " has no fields"
		}
		steps = steps[1:]
	}
	return path.String(), ""
}

// onlyKeyedList returns the list that an object is a mere wrapper of, if it is one.
func (r Rules) onlyKeyedList(path Path, holder Field) (list Field) {
	if holder.Type != TypeObject || len(path) == 0 {
		return Field{}
	}
	for _, name := range holder.Schema.FieldNames() {
		field, _ := holder.Schema.Field(name)
		if r.ListKeys[path.field(name).Pattern()] != nil && list.Name == "" {
			list = field
		} else if field.Type != TypeText {
			return Field{}
		}
	}
	return list
}
