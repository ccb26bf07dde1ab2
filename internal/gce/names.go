package gce

import (
	"cmp"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

// Name returns the object's name: the one given, or else the instance's id.
func Name(s *lifecycle.Spec) string {
	name := s.GivenName("name")
	if name == "" && s.External() {
		s.Errorf("use_external_resource", "an existing resource needs name or resource_id")
	}
	return s.Public(lifecycle.Sanitize(cmp.Or(name, s.Node.ID)))
}

// Suffixed adds to a name. A long one gives up its middle, since names that
// come from instance ids differ at the end.
func Suffixed(name, suffix string) string {
	const longest, tail = 63, 6
	if excess := len(name) + len(suffix) - longest; excess > 0 {
		name = name[:len(name)-tail-excess] + name[len(name)-tail:]
	}
	return name + suffix
}

// kindOf returns the API's kind of the objects in a collection.
func kindOf(collection string) string {
	return "compute#" + singular.Replace(collection+"|")
}

// singular takes a plural that ends in |.
var singular = strings.NewReplacer("sses|", "ss", "ies|", "y", "s|", "")
