package lifecycle

import (
	"cmp"
	"slices"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// External reports whether the node only refers to an existing object.
func (s *Spec) External() bool {
	external := fields.ParseBool(fields.Text(s.Node.Properties["use_external_resource"]))
	return s.found || external != nil && *external
}

// ExternalRef returns the URL by which an external node names its object, if it does.
func (s *Spec) ExternalRef() gcp.Ref {
	if !s.External() || s.Link != nil {
		return ""
	}
	return gcp.ParseRef(cmp.Or(s.String("resource_id"), s.String("name")))
}

// locate returns the node's object. A URL never leads to another object than the one that it names.
func (s *Spec) locate(t *Type) gcp.Ref {
	given := s.ExternalRef()
	if given != "" && slices.Contains(t.Varieties, given.Collection()) {
		s.GivenName("name")
		for _, place := range []string{given.Project(), given.Zone(), given.Region()} {
			s.Public(place)
		}
		return given
	}
	ref := t.Locate(s)
	if rec := s.memo.Main(); rec.Made() && rec.StandsFor == ref && ref != "" {
		s.Public(rec.Ref.Name())
		return rec.Ref
	}
	if given != "" && string(given) != ref.Relative() && !t.NoURL && !t.Virtual {
		s.Errorf("resource_id", "%s is one of the %s, and this node looks among %s; change the URL or the node's type",
			given, given.Collection(), ref.Siblings())
	}
	return ref
}

// GivenName returns the name that the blueprint gives in an input or, for an
// external object, in resource_id. It is as typed, and may be "".
func (s *Spec) GivenName(input string) string {
	name := s.Text(input)
	if !s.External() {
		return s.Public(cmp.Or(s.nameInSettings(), name))
	}
	id := s.Text("resource_id")
	if ref := s.ExternalRef(); ref != "" {
		id = ref.Name()
	}
	if name != "" && id != "" && name != id && gcp.ParseRef(name) == "" {
		s.Errorf("resource_id", "resource_id is %q and %s is %q; give only one of them", id, input, name)
	}
	return s.Public(cmp.Or(id, name))
}

// nameInSettings passes over settings that are wholly unknown, which would
// otherwise make the name unknown and so mean a replacement.
func (s *Spec) nameInSettings() string {
	settings, _ := s.Value(settingsInput).(Object)
	return fields.Text(settings["name"])
}

// Sanitize is [gcp.Name] for a text that may be unknown.
func Sanitize(text string) string {
	if !fields.Known(text) {
		return fields.Unknown
	}
	return gcp.Name(text)
}
