// Package clouddns holds the conventions of Cloud DNS. It names and describes a
// zone as Compute Engine does its objects.
package clouddns

import (
	"fmt"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/inputs"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

type object = fields.Object

var rules = fields.Rules{
	Maps: []string{"labels"},
	Sets: []string{"networks", "gkeClusters", "targetNameServers", "defaultKeySpecs"},
	// The discovery document says of each group that only one may be set.
	Alternatives: [][]string{{"rrdatas", "routingPolicy"}, {"wrr", "geo", "primaryBackup"}},
	Defaults:     map[string][]string{"visibility": {"public"}, "dnssecConfig.state": {"off"}, "dnssecConfig.nonExistence": {"nsec3"}},
	Chosen:       []string{"dnssecConfig.defaultKeySpecs"},
	Equal: func(at fields.Path, a, b string) bool {
		return at[len(at)-1].Name == "networkUrl" && gce.SameResource(a, b)
	},
}

// The conventions of zones, and of the record sets in them.
var (
	Zones = mutation.Conventions{
		Name: "dns.zone", API: zoneAPI{}, Ownership: gce.ByDescription, Rules: rules, Vanishing: []string{"labels", "description"},
	}
	RecordSets = mutation.Conventions{
		Name: "dns.record", API: recordAPI{}, Ownership: mutation.ByAbsence{}, Rules: rules, StoresAsSent: true, NoURL: true,
		Properties: map[string][]string{"resources": {"rrdatas"}},
	}
)

const zoneKind = "dns#managedZone"

// RelatedZones returns the targets, over relationships of any type, that are zones.
func RelatedZones(s *lifecycle.Spec) []lifecycle.Peer {
	return s.Peers(func(link *plugin.Link) bool { return link.Peer.Attributes["kind"] == zoneKind })
}

type zoneAPI struct{ gce.API }

func (zoneAPI) Predict(ref gcp.Ref, body object) object {
	return fields.Merge(fields.Pick(body, "dnsName", "visibility"), object{"name": ref.Name(), "kind": zoneKind})
}

// Ref needs the runtime property project, as a zone has no selfLink.
func (zoneAPI) Ref(live object) gcp.Ref {
	if live["kind"] != zoneKind || live["project"] == nil {
		return ""
	}
	return gcp.Ref("projects/"+fields.String(live, "project")).Child("managedZones", fields.String(live, "name"))
}

type recordAPI struct{ gce.API }

func (recordAPI) Insert(ref gcp.Ref, body object) gcp.Request {
	return gce.PostToParent(ref, "changes", object{"additions": []any{body}})
}

// Delete sends the set back as it was read, since a deletion must match it exactly.
func (recordAPI) Delete(ref gcp.Ref, live object) gcp.Request {
	return gce.PostToParent(ref, "changes", object{"deletions": []any{live}})
}

// Swap puts one record set in the place of another, in one change.
func Swap(ref gcp.Ref, present, next object) gcp.Request {
	return gce.PostToParent(ref, "changes", object{"deletions": []any{present}, "additions": []any{next}})
}

func (recordAPI) Check(inputs.Reader, object) {}

func (recordAPI) Name(live object) string {
	return fields.String(live, "name") + "/" + fields.String(live, "type")
}

func (recordAPI) Contrast(live, want object) string {
	if live["rrdatas"] == nil {
		return ""
	}
	return fmt.Sprintf("it holds %v, and the blueprint wants %v", live["rrdatas"], fields.ToContract(want["rrdatas"]))
}
