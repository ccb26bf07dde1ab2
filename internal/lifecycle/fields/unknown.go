package fields

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Unknown is how a [plugin.Unknown] travels inside the plugin: as text, so that
// it fits the API's structs, and spreads to any name or URL built from it. The
// code that describes a resource thus need not care whether it is planning.
// The character is one that Unicode sets aside for a program's own use.
const Unknown = "\uFDD0"

// Known reports whether a value is free of [Unknown] at every depth.
func Known(value any) bool {
	switch value := value.(type) {
	case string:
		return !strings.Contains(value, Unknown)
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !Known(item) })
	case Object:
		for _, item := range value {
			if !Known(item) {
				return false
			}
		}
	}
	return true
}

// FromContract spells the unknown parts of an engine's value as [Unknown].
func FromContract(value any) any {
	if plugin.Known(value) {
		return value
	}
	return jsontree.Rewrite(value, func(part any, _ []string) (any, bool) {
		_, unknown := part.(plugin.Unknown)
		return Unknown, unknown
	})
}

// ToContract is the reverse of [FromContract].
func ToContract(value any) any {
	if Known(value) {
		return value
	}
	return jsontree.Rewrite(value, func(part any, _ []string) (any, bool) { return plugin.Unknown{}, !Known(As[string](part)) })
}
