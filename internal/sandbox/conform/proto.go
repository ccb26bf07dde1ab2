package conform

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// older are the APIs that do not follow the conventions of protocol buffers.
var older = []string{"bigquery", "compute", "deploymentmanager", "dns", "sqladmin", "storage"}

// IsProto tells whether an API speaks the JSON form of protocol buffers. Such an API takes names in snake_case too,
// refuses unknown fields, omits zero values, and gives its errors a status.
func IsProto(api string) bool { return !slices.Contains(older, api) }

var snakePattern = regexp.MustCompile(`_[a-z0-9]`)

// CamelCase spells a field's name as JSON does.
func CamelCase(name string) string {
	return snakePattern.ReplaceAllStringFunc(name, func(match string) string { return strings.ToUpper(match[1:]) })
}

// ProtoQuery gives a query as such an API reads it: with names in camelCase, and without empty values.
func ProtoQuery(query url.Values) url.Values {
	read := url.Values{}
	for name, values := range query {
		if values[0] != "" {
			read[CamelCase(name)] = values
		}
	}
	return read
}
