package gce

import (
	"cmp"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Reference completes what a blueprint wrote for another object: a URL, a path
// within the project, or a bare name in the given collection. "" stays "".
func Reference(s *lifecycle.Spec, text string, parent gcp.Ref, collection string) string {
	ref := gcp.ParseRef(s.Public(text))
	switch {
	case text == "", !fields.Known(text):
		return text
	case ref != "":
	case strings.Contains(text, "://"):
		s.Errorf("", "%s is not the URL of a GCP resource, which has /projects/ in it", text)
		return text
	case strings.Contains(text, "/"):
		ref = s.Config.Project() + gcp.Ref("/"+strings.TrimPrefix(text, "/"))
	default:
		ref = parent.Child(collection, text)
		warnOfNodeName(s, text, collection)
	}
	s.Public(ref.Project())
	s.Public(ref.Name())
	return ref.URL()
}

// References is [Reference] for each item of an input.
func References(s *lifecycle.Spec, input string, parent gcp.Ref, collection string) (links []string) {
	for _, text := range s.Strings(input) {
		links = append(links, Reference(s, text, parent, collection))
	}
	return links
}

// warnOfNodeName notices a related node's name where that of its object belongs.
func warnOfNodeName(s *lifecycle.Spec, name, collection string) {
	for _, peer := range Related(s, collection) {
		if peer.Name == name && peer.String("name") != name {
			s.Warnf("", "%q is taken for the name of one of the %s; for the node, write {get_attribute: [%s, selfLink]}", name, collection, name)
		}
	}
}

// Related returns the targets, over relationships of any type, whose objects
// are in a collection.
func Related(s *lifecycle.Spec, collection string) []lifecycle.Peer {
	kind := kindOf(collection)
	return s.Peers(func(link *plugin.Link) bool { return link.Peer.Attributes["kind"] == kind })
}

// Network returns the URLs of the related subnetwork, if there is one, and of
// its network, or else the related network, or else the configured one.
func Network(s *lifecycle.Spec) (network, subnetwork string) {
	for _, collection := range []string{"subnetworks", "networks"} {
		peers := Related(s, collection)
		if len(peers) > 1 {
			s.Errorf("", "it is related to two %s, %s and %s; keep the relationship to only one", collection, peers[0].Name, peers[1].Name)
		}
		switch {
		case len(peers) == 0:
		case collection == "networks":
			return peers[0].String("selfLink"), ""
		default:
			return peers[0].String("network"), peers[0].String("selfLink")
		}
	}
	return Reference(s, cmp.Or(s.Config.Get("network"), "default"), Global(s), "networks"), ""
}

// Locate returns the ref of the object that an operation's inputs name. That is
// one of the two ends if it has the name, which spares guessing its project.
func Locate(s *lifecycle.Spec, nameInput, collection string, parent func() gcp.Ref) gcp.Ref {
	name := s.Text(nameInput)
	for _, end := range []lifecycle.Peer{s.Self(), s.Target()} {
		if ref := RefOf(end); ref.Collection() == collection && (name == "" || name == ref.Name()) {
			return ref
		}
	}
	if !fields.Known(name) || name == "" && s.Node.Open {
		return fields.Unknown
	}
	s.Require(nameInput)
	return parent().Child(collection, name)
}

// RefOf returns a peer's object, or "" if it has none.
func RefOf(p lifecycle.Peer) gcp.Ref {
	link := p.String("selfLink")
	if !fields.Known(link) {
		return fields.Unknown
	}
	return gcp.ParseRef(link)
}
