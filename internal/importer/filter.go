package importer

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// filter selects the objects that the query asks for.
func (s *Survey) filter() error {
	pattern := fields.String(s.Query.Parameters, "name")
	if _, err := path.Match(pattern, ""); err != nil {
		return fmt.Errorf("the name %q is not a valid pattern: %w", pattern, err)
	}
	var within map[*Node]bool
	if name := fields.String(s.Query.Parameters, "network"); name != "" {
		network := s.ByRef[gcp.Ref("projects/"+s.Project+"/global").Child("networks", path.Base(name))]
		if network == nil {
			return fmt.Errorf("the project %s has no network %q", s.Project, name)
		}
		within = s.around(network)
	}
	zone := fields.String(s.Query.Parameters, "zone")
	for _, n := range s.Nodes {
		matches := s.isWanted(n.Name())
		if parent, collection, _ := n.Ref.Split(); collection == "rrsets" { // a zone comes with its records
			matches = matches || s.ByRef[parent].Selected
		}
		inZone := zone == "" || n.Ref.Zone() == "" || n.Ref.Zone() == zone
		if n.Selected = matches && inZone && (within == nil || within[n] || n.kind.Option != ""); n.Selected && s.Automatic(n) {
			n.Selected = false
			(&Describer{s, n}).warnOfEdits()
		}
	}
	return nil
}

func (s *Survey) isWanted(name string) bool {
	pattern := fields.String(s.Query.Parameters, "name")
	matches, _ := path.Match(pattern, name) // filter has checked the pattern
	return matches || pattern == ""
}

// around returns a network, whatever depends on it, and whatever that uses
// outside other networks.
func (s *Survey) around(network *Node) map[*Node]bool {
	uses := map[*Node][]*Node{}
	for _, n := range s.Nodes {
		uses[n] = s.usedBy(n)
	}
	within := map[*Node]bool{network: true}
	spread := func(reach func(user, used *Node) *Node) {
		for grew := true; grew; {
			grew = false
			for user, all := range uses {
				for _, used := range all {
					if next := reach(user, used); next != nil && !within[next] {
						within[next], grew = true, true
					}
				}
			}
		}
	}
	spread(func(user, used *Node) *Node {
		if within[used] {
			return user
		}
		return nil
	})
	spread(func(user, used *Node) *Node {
		if within[user] && !strings.HasSuffix(used.Ref.Collection(), "networks") {
			return used
		}
		return nil
	})
	return within
}

// usedBy returns the objects that one refers to.
func (s *Survey) usedBy(n *Node) []*Node {
	parent, collection, _ := n.Ref.Split()
	used := []*Node{s.ByRef[parent], s.AddressWith(n.Live["IPAddress"]), s.AddressWith(fields.Get(n.Live, gce.PublicIP))}
	if collection != "peerings" {
		// The fields left out point the other way.
		jsontree.EachLeaf(fields.Merge(n.Live, object{"users": nil, "usedBy": nil, "subnetworks": nil, "peerings": nil}), func(value any) {
			used = append(used, s.Find(value), s.ManagerOf(gcp.ParseRef(fields.Text(value))))
		})
	}
	return slices.DeleteFunc(used, func(other *Node) bool { return other == nil || other == n })
}
