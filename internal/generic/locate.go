package generic

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// origin is what may come before a resource's name in a URL or a full resource name.
var origin = lazy.Compile(`^(https?://[^/]+/([a-z]+/)*(v\d\w*|beta)/|//[^/]+/)`)

// SplitName reads a whole name, such as projects/p/topics/t.
func SplitName(k *apikind.Kind, name string) (parent, last string, isWhole bool) {
	name = "/" + Relative(name)
	at := strings.LastIndex(name, "/"+k.Segment+"/")
	if at < 0 {
		return "", "", false
	}
	parent, last = strings.TrimPrefix(name[:at], "/"), name[at+len(k.Segment)+2:]
	return parent, last, k.Fits(parent) && last != ""
}

// Relative returns a name without any host and version.
func Relative(name string) string { return origin.ReplaceAllString(name, "") }

// Publicly returns a ref, and says that no part of it needs hiding.
func Publicly(s *lifecycle.Spec, ref gcp.Ref) gcp.Ref {
	for step := range strings.SplitSeq(ref.Relative(), "/") {
		s.Public(step)
	}
	s.Public(ref.Relative())
	return gcp.Ref(s.Public(string(ref)))
}

// Project returns the configured project, as a parent.
func Project(s *lifecycle.Spec) string { return string(s.Config.Project()) }

// InRegion returns the input region, or the configured one, as a parent.
func InRegion(s *lifecycle.Spec) string { return Project(s) + "/locations/" + gce.Region(s).Region() }

// Related returns the target of one of our types that the node is related to in any way, or nil.
func Related(s *lifecycle.Spec, nodeType string) *lifecycle.Peer {
	peers := s.Peers(func(link *plugin.Link) bool { return lifecycle.Peer{Node: &link.Peer}.Is(nodeType) })
	if len(peers) == 0 {
		return nil
	}
	return &peers[0]
}

// NameIn returns the whole name of what a node refers to: that of the related node of the type, unless an input names
// another. A short name is taken to be in the collection that siblings returns.
func NameIn(s *lifecycle.Spec, input, nodeType string, siblings func() string) string {
	given := Relative(s.Public(s.Text(input)))
	var related []string
	for i := range s.Links {
		peer := lifecycle.Peer{Node: &s.Links[i].Peer}
		if name := peer.String(ResourceName); peer.Is(nodeType) && (given == "" || given == path.Base(name) && fields.Known(given)) && !slices.Contains(related, name) {
			related = append(related, name)
		}
	}
	switch {
	case len(related) > 1:
		s.Errorf(input, "it is related to more than one %s; say which in %s", nodeType, input)
		fallthrough
	case len(related) == 1:
		return related[0]
	case strings.Contains(given, "/"):
		return given
	case given == "":
		s.Errorf(input, "%s is not set; give it, or relate the node to a %s", input, nodeType)
	}
	return siblings() + "/" + cmp.Or(given, fields.Unknown)
}
