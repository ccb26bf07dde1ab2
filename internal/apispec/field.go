package apispec

import (
	"strings"
	"sync"
)

// A Field is a property of a schema or a query parameter. Most of its marks come
// from the words of its description, so a missing one proves nothing.
type Field struct {
	Type string // string, int64, integer, number, boolean, any, []T, {}T or a schema's name
	Enum []string

	OutputOnly, InputOnly, Immutable, Required bool
	// These are set only on a field called name. They say who chooses it, and
	// whether it is a path such as projects/p/topics/t.
	ByClient, ByServer, IsPath bool
}

// lazyFields parses words of the form NAME:TYPE[:MARKS[:ENUM|ENUM]].
func lazyFields(line string) func() map[string]Field {
	return sync.OnceValue(func() map[string]Field {
		fields := map[string]Field{}
		for word := range strings.FieldsSeq(line) {
			parts := append(strings.SplitN(word, ":", 4), "", "")
			has := func(mark string) bool { return strings.Contains(parts[2], mark) }
			f := Field{
				Type: parts[1], OutputOnly: has("o"), InputOnly: has("w"), Immutable: has("i"), Required: has("r"),
				ByClient: has("c"), ByServer: has("s"), IsPath: has("p"),
			}
			if parts[3] != "" {
				f.Enum = strings.Split(parts[3], "|")
			}
			fields[parts[0]] = f
		}
		return fields
	})
}
