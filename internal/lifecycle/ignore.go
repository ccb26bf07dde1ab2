package lifecycle

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

const ignoreInput = "ignore_changes"

// readIgnored gives each of a node's resources its share of ignore_changes. A path
// that starts with the name of a part is that part's alone.
func (s *Spec) readIgnored(resources []*resource) {
	resources = slices.DeleteFunc(resources, func(want *resource) bool { return want.schema == nil })
	for i, text := range s.Strings(ignoreInput) {
		var problems []string
		for _, want := range resources {
			rest, isPart := strings.CutPrefix(text, label(want.key))
			if isPart && rest == "" {
				want.ignored = append(want.ignored, want.schema.FieldNames()...)
				continue
			}
			path, problem := want.respell(strings.TrimPrefix(rest, "."))
			if want.ignored = append(want.ignored, path); problem != "" {
				problems = append(problems, problem)
			}
		}
		if len(problems) > 0 && len(problems) == len(resources) {
			s.Warnf(ignoreInput+"."+strconv.Itoa(i), "%s: %s", ignoreInput, problems[0])
		}
	}
}

// respell reads a path that starts with a field, or with a property that stands for one.
func (want *resource) respell(text string) (path, problem string) {
	for _, field := range want.kind.Properties[text] {
		if path, problem = want.kind.Rules.Respell(want.schema, field); problem == "" {
			return path, ""
		}
	}
	return want.kind.Rules.Respell(want.schema, text)
}

// Ignores reports whether ignore_changes lists a top-level field.
func (s *Spec) Ignores(field string) bool { return slices.Contains(s.Strings(ignoreInput), field) }

func (want *resource) ignores(path fields.Path) bool {
	return len(want.ignored) > 0 && (fields.Under(path.String(), want.ignored...) || fields.Under(path.Pattern(), want.ignored...))
}
