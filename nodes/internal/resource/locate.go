package resource

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func locate(s *lifecycle.Spec) gcp.Ref {
	k := checkKind(s)
	if k == nil {
		return gcp.Ref("//"+fields.Unknown).Child(fields.Unknown, fields.Unknown)
	}
	name := s.Public(givenName(s, k))
	parent, last, isWhole := generic.SplitName(k, name)
	switch {
	case isWhole:
		name = s.Public(last)
	case name == "" && s.External():
		s.Errorf("use_external_resource", "an existing resource needs name or resource_id")
		fallthrough
	default:
		parent = findParent(s, k)
	}
	if k.Bare() || name == "" {
		name = s.Public(lifecycle.Sanitize(cmp.Or(name, s.Node.ID)))
	} else if name == "." || name == ".." || strings.Contains("/"+name, "/"+k.Segment+"/") {
		s.Errorf("name", "%q is not the name of one of the %s, which looks like NAME or %s", name, k.Segment, path.Join(k.Parent, k.Segment, "NAME"))
	}
	ref := generic.Publicly(s, generic.Child(k, parent, name))
	made, _ := s.Recorded()
	if made != ref && made.Siblings() == ref.Siblings() && hasServersName(s, k, made) {
		ref = generic.Publicly(s, made)
	}
	if made == ref && s.RecordedKind() != k.String() {
		s.Errorf("kind", "it was made as %s; keep that kind, or forget the node and import the resource again", s.RecordedKind())
	}
	return ref
}

// hasServersName reports whether GCP has named the node's object, so that another name in the blueprint is no reason to replace it.
func hasServersName(s *lifecycle.Spec, k *apikind.Kind, made gcp.Ref) bool {
	if !k.ServerNamed() || s.External() || slices.Contains(s.Reader.Strings("replace_on_change"), "name") {
		return false
	}
	return k.Naming == apikind.ByServer || givenName(s, k) == "" || s.Self().String("resource_id") != generic.NameOf(made)
}

// checkKind is [kindOf], and reports what is wrong.
func checkKind(s *lifecycle.Spec) *apikind.Kind {
	s.Require("kind")
	switch k, err := apikind.Find(s.Public(s.Text("kind"))); {
	case !s.Known("kind"):
		s.Map("kind") // so that the plan waits for it
	case !s.Has("kind"):
	case err != nil:
		s.Errorf("kind", "%v", err)
	case k.Refusal != "":
		s.Errorf("kind", "%s cannot be a Resource: %s", k, k.Refusal)
	default:
		s.Public(k.String())
		return k
	}
	return nil
}

func givenName(s *lifecycle.Spec, k *apikind.Kind) string {
	if s.External() {
		return cmp.Or(s.Text("resource_id"), s.Text("name"))
	}
	inBody := func(input string) string {
		return fields.Text(lifecycle.Field(fields.As[object](s.Value(input)), generic.NameField(k)))
	}
	return cmp.Or(inBody("additional_settings"), s.Text("name"), inBody("body"))
}

// findParent returns the given parent, that of a related node, or the configured place.
func findParent(s *lifecycle.Spec, k *apikind.Kind) string {
	if k.Parent == "" {
		return ""
	}
	if given := strings.Trim(generic.Relative(s.Text("parent")), "/"); given != "" {
		if !k.Fits(given) {
			s.Errorf("parent", "the parent of %s looks like %s, and %q does not", k, k.Parent, given)
		}
		return given
	}
	for _, link := range s.Links {
		if parent := parentIn(lifecycle.Peer{Node: &link.Peer}); link.Is("cloudify.relationships.contained_in") && (k.Fits(parent) || parent == fields.Unknown) {
			return parent
		}
	}
	return configuredParent(s, k)
}

// outerParent returns the parent of a kind whose names do not show it, such as a tag value's key, or "".
func outerParent(s *lifecycle.Spec, k *apikind.Kind) string {
	if k.Parent != "" {
		return ""
	}
	parent := s.Text("parent")
	for _, link := range s.Links {
		if peer := (lifecycle.Peer{Node: &link.Peer}); link.Is("cloudify.relationships.contained_in") && peer.Is("Resource") {
			parent = cmp.Or(parent, fields.Text(lifecycle.Field(s.Value("body"), "parent")), parentIn(peer))
		}
	}
	return parent
}

// parentIn returns what a node is as a parent, or "".
func parentIn(peer lifecycle.Peer) string {
	switch {
	case peer.Is("Resource"), peer.Attributes[generic.ResourceName] != nil:
		return peer.String(generic.ResourceName)
	case peer.Is("DNSZone"):
		return "projects/" + peer.String("project") + "/managedZones/" + peer.String("name")
	}
	return string(gcp.ParseRef(fields.Text(peer.Attributes["selfLink"])))
}

func configuredParent(s *lifecycle.Spec, k *apikind.Kind) string {
	template := k.Parent
	if rest, isAnyContainer := strings.CutPrefix(template, "*/*"); isAnyContainer {
		template = "projects/*" + rest
	}
	steps := strings.Split(template, "/")
	for i := range steps {
		switch above := steps[max(i-1, 0)]; {
		case steps[i] != "*":
		case above == "projects":
			steps[i] = s.Config.Project().Project()
		case above == "zones":
			steps[i] = gce.Zone(s, s.Text("location")).Zone()
		case (above == "locations" || above == "regions") && s.Has("location"):
			steps[i] = s.Text("location")
		case above == "locations", above == "regions":
			steps[i] = gce.Region(s).Region()
		default:
			s.Errorf("", "%s lies in one of the %s; relate it to that with cloudify.relationships.contained_in, or give parent as %s", k, above, k.Parent)
			return fields.Unknown
		}
	}
	parent := strings.Join(steps, "/")
	if s.Has("location") && (!k.Fits(parent) || !slices.Contains(steps, s.Text("location"))) {
		s.Errorf("location", "%q is no location of %s, whose parent looks like %s", s.Text("location"), k, k.Parent)
	}
	return parent
}
