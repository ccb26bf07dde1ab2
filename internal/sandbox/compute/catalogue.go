package compute

import (
	"slices"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

type region struct {
	zones string // their letters
	octet int    // an auto-mode subnetwork there is 10.OCTET.0.0/20
}

var regions = map[string]region{
	"africa-south1": {"abc", 218}, "asia-east1": {"abc", 140}, "asia-east2": {"abc", 170},
	"asia-northeast1": {"abc", 146}, "asia-northeast2": {"abc", 174}, "asia-northeast3": {"abc", 178},
	"asia-south1": {"abc", 160}, "asia-south2": {"abc", 190}, "asia-southeast1": {"abc", 148}, "asia-southeast2": {"abc", 184},
	"asia-southeast3": {"abc", 232}, "australia-southeast1": {"abc", 152}, "australia-southeast2": {"abc", 192},
	"europe-central2": {"abc", 186}, "europe-north1": {"abc", 166}, "europe-north2": {"abc", 226},
	"europe-southwest1": {"abc", 204}, "europe-west1": {"bcd", 132}, "europe-west2": {"abc", 154},
	"europe-west3": {"abc", 156}, "europe-west4": {"abc", 164}, "europe-west6": {"abc", 172},
	"europe-west8": {"abc", 198}, "europe-west9": {"abc", 200}, "europe-west10": {"abc", 214}, "europe-west12": {"abc", 210},
	"me-central1": {"abc", 212}, "me-central2": {"abc", 216}, "me-west1": {"abc", 208},
	"northamerica-northeast1": {"abc", 162}, "northamerica-northeast2": {"abc", 188}, "northamerica-south1": {"abc", 224},
	"southamerica-east1": {"abc", 158}, "southamerica-west1": {"abc", 194},
	"us-central1": {"abcf", 128}, "us-east1": {"bcd", 142}, "us-east4": {"abc", 150}, "us-east5": {"abc", 202},
	"us-south1": {"abc", 206}, "us-west1": {"abc", 138}, "us-west2": {"abc", 168}, "us-west3": {"abc", 180}, "us-west4": {"abc", 182},
}

func zonesOf(regionName string) (zones []string) {
	for _, letter := range regions[regionName].zones {
		zones = append(zones, regionName+"-"+string(letter))
	}
	return zones
}

// allScopes is in the order of the paths within them.
var allScopes = sync.OnceValue(func() []string {
	scopes := []string{"global"}
	for name := range regions {
		scopes = append(scopes, "regions/"+name)
		for _, zone := range zonesOf(name) {
			scopes = append(scopes, "zones/"+zone)
		}
	}
	slices.Sort(scopes)
	return scopes
})

func checkScope(t target) error {
	if _, known := slices.BinarySearch(allScopes(), t.scope); known || t.scope == "aggregated" || t.collection == "imageFamilyViews" {
		return nil
	}
	if t.collection == "zones" || t.collection == "regions" {
		return core.NotFound(t.scopePath())
	}
	what, name, _ := strings.Cut(t.scope, "s/")
	return core.BadRequest("invalid", "Invalid value for field '%s': '%s'. Unknown %[1]s.", what, name)
}

func catalogueEntry(kindName, path string, body object) *resource {
	body.Fill(object{
		"kind": "compute#" + kindName, "id": core.StableID(path), "name": lastSegment(path), "description": lastSegment(path),
		"selfLink": link(path), "creationTimestamp": "1969-12-31T16:00:00.000-08:00",
	})
	return &resource{Path: path, Body: core.Encode(body), Maker: core.BySandbox}
}

func locations(t target) (entries []*resource) {
	root := "projects/" + t.project
	for name := range regions {
		var zones []string
		for _, zone := range zonesOf(name) {
			zones = append(zones, root+"/zones/"+zone)
		}
		if t.collection == "regions" {
			entries = append(entries, catalogueEntry("region", root+"/regions/"+name, object{"status": "UP", "zones": links(zones), "supportsPzs": false}))
		} else if t.global() || t.region() == name {
			for _, zone := range zones {
				entries = append(entries, catalogueEntry("zone", zone, object{"status": "UP", "region": link(root + "/regions/" + name), "supportsPzs": false}))
			}
		}
	}
	return entries
}

// serveCatalogue serves what GCP provides and clients can only read.
func (c *call) serveCatalogue(t target) (any, error) {
	singular := strings.TrimSuffix(t.collection, "s")
	switch strings.TrimPrefix(c.Method.ID, "compute.") {
	case "zones.list", "regions.list", "regionZones.list":
		return c.list(t, singular, sliceSource(locations))
	case "zones.get", "regions.get":
		entries := locations(t)
		body := entries[slices.IndexFunc(entries, func(r *resource) bool { return r.Path == t.scopePath() })].Object()
		if t.collection == "regions" {
			c.addQuotas(body, t.project, t.region())
		}
		return body, nil
	case "machineTypes.list", "machineTypes.aggregatedList", "diskTypes.list", "regionDiskTypes.list", "acceleratorTypes.list", "acceleratorTypes.aggregatedList":
		return c.list(t, singular, sliceSource(types))
	case "machineTypes.get", "diskTypes.get", "regionDiskTypes.get", "acceleratorTypes.get":
		if body := typeEntry(t); body != nil {
			return catalogueEntry(singular, t.path(), body).Body, nil
		}
		return nil, core.NotFound(t.path())
	case "imageFamilyViews.get":
		image, err := c.get(target{t.project, "global", "images", "family/" + t.name}.path())
		return object{"image": image}, err
	case "sslPolicies.listAvailableFeatures", "regionSslPolicies.listAvailableFeatures":
		return object{"features": core.AsList(sslFeatures["COMPATIBLE"])}, nil
	}
	// Only a client creates such things, and none can here, so there are truly none.
	insert := "compute." + c.Method.Resource() + ".insert"
	if verb := c.Method.Verb(); (verb == "list" || verb == "aggregatedList") && slices.ContainsFunc(c.Method.Document.Methods(), func(m *apispec.Method) bool { return m.ID == insert }) {
		return object{"kind": "compute#" + singular + "List"}, nil
	}
	return nil, core.Unimplemented(c.Method.ID)
}
