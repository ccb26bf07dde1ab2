package compute

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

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

var customMachinePattern = lazy.Compile(`^(?:\w+-)?custom-(\d{1,3}|micro|small|medium)-(\d{3,7})(?:-ext)?$`)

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
	"hyperdisk-balanced", "hyperdisk-balanced-high-availability", "hyperdisk-extreme", "hyperdisk-ml", "hyperdisk-throughput", "local-ssd",
	"pd-balanced", "pd-extreme", "pd-ssd", "pd-standard",
}

var regionalDiskTypes = []string{"hyperdisk-balanced-high-availability", "pd-balanced", "pd-ssd", "pd-standard"}

// accelerators maps each type of GPU to the machine series that takes it.
var accelerators = map[string]string{
	"nvidia-tesla-t4": "n1", "nvidia-tesla-t4-vws": "n1", "nvidia-tesla-p4": "n1", "nvidia-tesla-p4-vws": "n1", "nvidia-tesla-p100": "n1",
	"nvidia-tesla-p100-vws": "n1", "nvidia-tesla-v100": "n1", "nvidia-tesla-a100": "a2", "nvidia-a100-80gb": "a2",
	"nvidia-h100-80gb": "a3", "nvidia-l4": "g2", "nvidia-l4-vws": "g2",
}

// withoutN1 are the newer regions, which sell no first-generation machine.
var withoutN1 = []string{
	"africa-south1", "asia-southeast3", "europe-north2", "europe-southwest1", "europe-west8", "europe-west9", "europe-west10",
	"europe-west12", "me-central1", "me-central2", "northamerica-south1", "southamerica-west1", "us-east5", "us-south1",
}

// seriesOf takes a machine type's name or URL.
func seriesOf(machineType string) string {
	series, _, _ := strings.Cut(lastSegment(machineType), "-")
	if series == "custom" || series == "f1" || series == "g1" {
		return "n1"
	}
	return series
}

// localType checks a reference to a machine, disk or accelerator type in the resource's zone or region, and gives its full URL.
func (p *pendingResource) localType(field, collection, reference string) (string, error) {
	path, ok := referencePath(p.project, reference)
	t := parseTarget(path)
	switch {
	case !ok || t.collection != collection:
		return "", core.Invalid(field, reference, "The URL is malformed.")
	case t.scope != p.scope:
		return "", core.Invalid(field, reference, "It must be in "+p.place()+".")
	case typeEntry(t) == nil:
		return "", core.Invalid(field, reference, "Type with name '"+t.name+"' does not exist in "+p.place()+".")
	}
	return link(p.sibling(collection, t.name).path()), nil
}

// typeEntry is nil for a type that is not sold there.
func typeEntry(t target) object {
	switch m, isMachine := findMachine(t.name); {
	case t.collection == "diskTypes" && slices.Contains(diskTypes, t.name) && (t.zone() != "" || slices.Contains(regionalDiskTypes, t.name)):
		entry := object{"validDiskSize": "10GB-65536GB"}
		t.setLocation(entry)
		return entry
	case t.zone() == "":
	case t.collection == "machineTypes" && isMachine && (seriesOf(t.name) != "n1" || !slices.Contains(withoutN1, t.region())):
		shared := slices.Contains([]string{"micro", "small", "medium"}, t.name[strings.LastIndex(t.name, "-")+1:])
		return object{"guestCpus": m.cpus, "memoryMb": m.memoryMB, "isSharedCpu": shared, "zone": t.zone()}
	case t.collection == "acceleratorTypes" && accelerators[t.name] != "":
		return object{"maximumCardsPerInstance": 8, "zone": link(t.scopePath())}
	}
	return nil
}

func types(t target) (entries []*resource) {
	names := diskTypes
	switch t.collection {
	case "machineTypes":
		names = slices.Collect(maps.Keys(machines()))
	case "acceleratorTypes":
		names = slices.Collect(maps.Keys(accelerators))
	}
	for _, t.name = range names {
		if body := typeEntry(t); body != nil {
			entries = append(entries, catalogueEntry(strings.TrimSuffix(t.collection, "s"), t.path(), body))
		}
	}
	return entries
}
