package compute

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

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

type machine struct{ cpus, memoryMB int }

var machines = sync.OnceValue(func() map[string]machine {
	all := map[string]machine{
		"f1-micro": {1, 614}, "g1-small": {1, 1740}, "e2-micro": {2, 1024}, "e2-small": {2, 2048}, "e2-medium": {2, 4096},
		"n1-standard-1": {1, 3840}, "a2-highgpu-1g": {12, 87040}, "a2-highgpu-2g": {24, 174080}, "a3-highgpu-8g": {208, 1916928},
	}
	usual := map[string]int{"standard": 4096, "highmem": 8192, "highcpu": 1024}
	recent := map[string]int{"standard": 4096, "highmem": 8192, "highcpu": 2048}
	standard := map[string]int{"standard": 4096}
	for series, s := range map[string]struct {
		mbPerCPU map[string]int
		sizes    []int
	}{
		"n1":  {map[string]int{"standard": 3840, "highmem": 6656, "highcpu": 922}, []int{2, 4, 8, 16, 32, 64, 96}},
		"e2":  {usual, []int{2, 4, 8, 16, 32}},
		"n2":  {usual, []int{2, 4, 8, 16, 32, 48, 64, 80, 96, 128}},
		"n2d": {usual, []int{2, 4, 8, 16, 32, 48, 64, 80, 96, 128, 224}},
		"n4":  {recent, []int{2, 4, 8, 16, 32, 48, 64, 80}},
		"c2":  {standard, []int{4, 8, 16, 30, 60}},
		"c2d": {recent, []int{2, 4, 8, 16, 32, 56, 112}},
		"c3":  {recent, []int{4, 8, 22, 44, 88, 176}},
		"c3d": {recent, []int{4, 8, 16, 30, 60, 90, 180, 360}},
		"c4":  {map[string]int{"standard": 3840, "highmem": 7936, "highcpu": 2048}, []int{2, 4, 8, 16, 32, 48, 96, 192}},
		"c4a": {recent, []int{1, 2, 4, 8, 16, 32, 48, 64, 72}},
		"g2":  {standard, []int{4, 8, 12, 16, 24, 32, 48, 96}},
		"m1":  {map[string]int{"ultramem": 24601}, []int{40, 80, 160}},
		"t2a": {standard, []int{1, 2, 4, 8, 16, 32, 48}},
		"t2d": {standard, []int{1, 2, 4, 8, 16, 32, 48, 60}},
	} {
		for shape, mb := range s.mbPerCPU {
			for _, cpus := range s.sizes {
				all[fmt.Sprintf("%s-%s-%d", series, shape, cpus)] = machine{cpus, cpus * mb}
			}
		}
	}
	return all
})

var customMachinePattern = regexp.MustCompile(`^(?:\w+-)?custom-(\d{1,3}|micro|small|medium)-(\d{3,7})(?:-ext)?$`)

func findMachine(name string) (machine, bool) {
	if match := customMachinePattern.FindStringSubmatch(name); match != nil {
		cpus, _ := strconv.Atoi(match[1]) // The shared-core sizes have two.
		memory, _ := strconv.Atoi(match[2])
		return machine{cmp.Or(cpus, 2), memory}, memory%256 == 0
	}
	m, ok := machines()[name]
	return m, ok
}

var diskTypes = []string{
	"hyperdisk-balanced", "hyperdisk-extreme", "hyperdisk-ml", "hyperdisk-throughput", "local-ssd",
	"pd-balanced", "pd-extreme", "pd-ssd", "pd-standard",
}

// zonalType checks a reference to a machine or disk type in the resource's zone, and gives its full URL.
func (p *pendingResource) zonalType(field, collection, reference string) (string, error) {
	path, ok := referencePath(p.project, reference)
	t := parseTarget(path)
	switch {
	case !ok || t.collection != collection:
		return "", core.Invalid(field, reference, "The URL is malformed.")
	case t.scope != p.scope:
		return "", core.Invalid(field, reference, "It must be in zone '"+p.zone()+"'.")
	case typeEntry(t) == nil:
		return "", core.Invalid(field, reference, "Type with name '"+t.name+"' does not exist in zone '"+p.zone()+"'.")
	}
	return link(p.sibling(collection, t.name).path()), nil
}

func typeEntry(t target) object {
	if m, ok := findMachine(t.name); ok && t.collection == "machineTypes" {
		shared := slices.Contains([]string{"micro", "small", "medium"}, t.name[strings.LastIndex(t.name, "-")+1:])
		return object{"guestCpus": m.cpus, "memoryMb": m.memoryMB, "isSharedCpu": shared, "zone": t.zone()}
	}
	if t.collection == "diskTypes" && slices.Contains(diskTypes, t.name) {
		return object{"validDiskSize": "10GB-65536GB", "zone": link(t.scopePath())}
	}
	return nil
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

func types(t target) (entries []*resource) {
	names := diskTypes
	if t.zone() == "" {
		return nil
	} else if t.collection == "machineTypes" {
		names = slices.Collect(maps.Keys(machines()))
	}
	for _, t.name = range names {
		entries = append(entries, catalogueEntry(strings.TrimSuffix(t.collection, "s"), t.path(), typeEntry(t)))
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
		return entries[slices.IndexFunc(entries, func(r *resource) bool { return r.Path == t.scopePath() })].Body, nil
	case "machineTypes.list", "machineTypes.aggregatedList", "diskTypes.list":
		return c.list(t, singular, sliceSource(types))
	case "machineTypes.get", "diskTypes.get":
		if body := typeEntry(t); body != nil {
			return catalogueEntry(singular, t.path(), body).Body, nil
		}
		return nil, core.NotFound(t.path())
	case "imageFamilyViews.get":
		image, err := c.get(target{t.project, "global", "images", "family/" + t.name}.path())
		return object{"image": image}, err
	case "projects.get":
		return catalogueEntry("project", "projects/"+t.project, object{
			"defaultServiceAccount": defaultServiceAccount(t.project), "defaultNetworkTier": "PREMIUM",
			"commonInstanceMetadata": object{"kind": "compute#metadata", "fingerprint": emptyFingerprint},
		}).Body, nil
	}
	return nil, core.Unimplemented(c.Method.ID)
}
