package resource

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// judge says which changes take a replacement. Few immutable fields are marked, so any other is tried in place.
func judge(k *apikind.Kind, replacing []string) generic.Judge {
	return func(change fields.Change, _, _ object) lifecycle.Verdict {
		switch {
		case !change.Drift && fields.Under(change.Path.String(), replacing...):
			return lifecycle.Verdict{Replace: true, Because: "it is in replace_on_change"}
		case k.Update == nil:
			return lifecycle.Verdict{Replace: true, Because: "the kind has no regular method that updates it"}
		}
		return lifecycle.Verdict{}
	}
}

// placeInputs are the properties that a plan shows as a change of location.
var placeInputs = []string{"location", "parent", "kind"}

// refuseUnasked is [lifecycle.Kind.Unasked]: nothing tells what data an object holds.
func refuseUnasked(s *lifecycle.Spec, paths, replacing []string) string {
	if slices.ContainsFunc(placeInputs, func(input string) bool { return slices.Contains(replacing, input) }) {
		replacing = append(replacing, "location")
	}
	switch {
	case len(paths) == 0:
		return fmt.Sprintf("it uses something that is replaced, so it would be too, and lose its data; if that is meant, install with --replace %s", s.Node.Name)
	case slices.ContainsFunc(paths, func(path string) bool { return fields.Under(path, replacing...) }):
		return ""
	}
	return fmt.Sprintf("a change of %s takes a replacement, which loses its data; if that is meant, list the field in replace_on_change, or install with --replace %s",
		strings.Join(paths, ", "), s.Node.Name)
}
