package importer

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
)

// everywhere are the collections whose objects any project has, under the same names.
var everywhere = strings.Fields("zones machineTypes diskTypes acceleratorTypes networks subnetworks")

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
		ref, target, attribute := gcp.ParseRef(value), d.Find(value), "selfLink"
		switch manager := d.ManagerOf(ref); {
		case strings.HasSuffix(pattern, "IP"):
			target, attribute = d.AddressWith(value), "address"
		case pattern != "" && !gce.IsReference(pattern) && !strings.HasSuffix(pattern, "networkUrl"):
			return value
		case manager != nil:
			target, attribute = manager, "instanceGroup"
		}
		if d.Order(target) {
			return Attribute{Of: target, Name: attribute}
		}
		// A path within the project lets the blueprint serve another one.
		if ref.Project() == d.Project && slices.Contains(everywhere, ref.Collection()) && gce.IsReference(pattern) {
			return strings.TrimPrefix(string(ref), "projects/"+d.Project+"/")
		}
	}
	return value
}
