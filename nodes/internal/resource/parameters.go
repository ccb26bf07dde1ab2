package resource

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
)

// parameters returns the user's in the API's spelling, and those that say where a new object goes.
func parameters(s *lifecycle.Spec, k *apikind.Kind) object {
	all, known := object{}, k.UserParameters()
	for name, parameter := range k.Insert.Query() {
		if name == "parent" && outerParent(s, k) != "" {
			all[name] = outerParent(s, k)
		} else if (name == "project" || name == "projectId") && parameter.Required {
			all[name] = s.Config.Project().Project()
		}
	}
	given := s.Map("parameters")
	for _, typed := range fields.Keys(given) {
		at := slices.IndexFunc(known, func(name string) bool { return fields.FoldName(name) == fields.FoldName(typed) })
		if at < 0 {
			s.Errorf("parameters."+typed, "no method of %s takes a parameter %q from you%s; they take %s",
				k, typed, spelling.Suggest(typed, known), cmp.Or(strings.Join(known, ", "), "none"))
			continue
		}
		if _, inWrapper := k.Takes(k.Insert, known[at]); inWrapper {
			maps.Copy(all, s.Conform("parameters", fields.Pick(given, typed), apikind.Parameters(k.Insert)))
		} else {
			all[known[at]] = s.With(object{"parameters": given[typed]}).Text("parameters") // its name may hold a dot
		}
	}
	return all
}

func checkParameters(s *lifecycle.Spec, k *apikind.Kind) {
	given := parameters(s, k)
	for _, name := range k.RequiredParameters() {
		if given[name] == nil && s.Known("parameters") {
			s.Warnf("parameters", "the API's document calls the parameter %s required", name)
		}
	}
}
