package preflight

import (
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/plugin"
	"github.com/gcp-provision/gcp-provision/relationships"
)

func TestEveryRelationshipThatChangesSomethingIsListed(t *testing.T) {
	for _, effect := range relationships.Effects() {
		if _, listed := byEntry[effect.Establish]; listed != (effect.Add != nil) {
			t.Errorf("byEntry is wrong about %s", effect.Establish)
		}
	}
}

func TestFamilies(t *testing.T) {
	for ref, want := range map[gcp.Ref]string{
		"projects/pp/global/addresses/a":                   "compute.globalAddresses",
		"projects/pp/regions/r/addresses/a":                "compute.addresses",
		"projects/pp/regions/r/backendServices/b":          "compute.regionBackendServices",
		"projects/pp/regions/r/disks/d":                    "compute.disks",
		"projects/pp/global/images/family/f":               "compute.images",
		"projects/pp/managedZones/z/rrsets/a.example./A":   "dns.resourceRecordSets",
		"//storage.googleapis.com/b/b/o/o":                 "storage.objects",
		"//sqladmin.googleapis.com/projects/p/instances/i": "cloudsql.instances",
	} {
		if got := familyOf(ref); got != want {
			t.Errorf("%s is of %s", ref, got)
		}
	}
}

func TestASharedSubnetworkIsUsedInItsOwnProject(t *testing.T) {
	const subnetwork = "projects/host/regions/r/subnetworks/s"
	n := &needs{Home: "projects/mine"}
	body := object{"networkInterfaces": []any{object{"subnetwork": subnetwork, "accessConfigs": []any{gce.AccessConfig("")}}}}
	n.addObject(lifecycle.OutlineObject{Ref: "projects/mine/zones/r-a/instances/vm", Body: body}, stepOf(Planned{Action: plugin.ActionCreate}, "", false), false)
	var got []string
	for _, p := range n.Permissions {
		if strings.HasPrefix(p.Name, "compute.subnetworks.") && p.Now {
			got = append(got, p.Name+" "+p.In+" "+string(p.On))
		}
	}
	if want := []string{"compute.subnetworks.use projects/host " + subnetwork, "compute.subnetworks.useExternalIp projects/host " + subnetwork}; !slices.Equal(distinct(got), want) {
		t.Errorf("it needs %v", got)
	}
}
