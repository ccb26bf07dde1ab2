package importer

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

var (
	// everywhere are the collections whose objects any project has, under the same names.
	everywhere = strings.Fields("zones regions machineTypes diskTypes acceleratorTypes gateways networks subnetworks")
	// addressFields may hold the value of a reserved address.
	addressFields = strings.Fields("natIP networkIP externalIpv6 ipv6Address nextHopIp rrdatas externalEndpoints")
)

// refer replaces the URLs and addresses of other nodes with references to them.
func (d *Describer) refer(pattern string, value any) any {
	switch value := value.(type) {
	case object:
		kept := make(object, len(value))
		for name, item := range value {
			kept[name] = d.refer(strings.TrimPrefix(pattern+"."+name, "."), item)
		}
		return kept
	case []any:
		kept := make([]any, len(value))
		for i, item := range value {
			kept[i] = d.refer(pattern, item)
		}
		return kept
	case string:
		switch field := pattern[strings.LastIndex(pattern, ".")+1:]; {
		case d.isFreeText(pattern):
		case d.Table() != nil:
			return d.referByName(value)
		case slices.Contains(addressFields, field):
			if address := d.AddressWith(value); d.Order(address) {
				return Attribute{Of: address, Name: "address"}
			}
		case field == "project" && value == d.Project:
			return ownProject{}
		case gce.IsReference(pattern) || field == "networkUrl":
			return d.referToObject(field, value)
		}
	}
	return value
}

func (d *Describer) referToObject(field, link string) any {
	ref := d.refOf(link)
	target, attribute := d.ByRef[ref], "selfLink"
	if manager := d.ManagerOf(ref); manager != nil {
		target, attribute = manager, "instanceGroup"
	}
	if d.Order(target) {
		return Attribute{Of: target, Name: attribute}
	}
	// A path within the project lets the blueprint serve another one.
	within, isOwn := strings.CutPrefix(string(ref), "projects/"+d.Project+"/")
	switch {
	case !isOwn:
	case field == "networkUrl": // Cloud DNS takes only a full URL
		return inOwnProject(within)
	case slices.Contains(everywhere, ref.Collection()), d.orderMakers(ref):
		return within
	case target == nil || target.Selected || d.Automatic(target):
		d.Warn("it names %s, which the blueprint does not create first", ref)
	}
	return link
}

// orderMakers makes the node depend on those that provide what is no node itself:
// an image family, or a VM's own disk. It reports whether there are any.
func (d *Describer) orderMakers(ref gcp.Ref) (ordered bool) {
	for _, other := range d.Nodes {
		inFamily := string(ref) == other.Ref.Siblings()+"/family/"+fields.String(other.Live, "family")
		if disk := d.OwnBootDisk(other); inFamily || disk != nil && disk.Ref == ref {
			ordered = d.Order(other) || ordered
		}
	}
	return ordered
}

// refOf also reads a path within the project, which a template keeps as it was sent.
func (s *Survey) refOf(link string) gcp.Ref {
	if scope, _, _ := strings.Cut(link, "/"); scope == "global" || scope == "regions" || scope == "zones" {
		link = "projects/" + s.Project + "/" + link
	}
	return gcp.ParseRef(link)
}
