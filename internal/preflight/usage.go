package preflight

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// usage is an amount of one of Compute Engine's quotas. It is negative for what a plan gives back.
type usage struct {
	// Scope is a zone, a region, or projects/ID/global.
	Scope  gcp.Ref
	Amount int
	// One of these is set: a metric, a machine type for its CPUs, or an instance template for all that a VM of it takes.
	Metric, Machine string
	Template        gcp.Ref
	Spot            bool
}

const (
	standardDisks = "DISKS_TOTAL_GB"
	solidDisks    = "SSD_TOTAL_GB"
	// leastDiskSize is that of most public images, for a disk that gives none.
	leastDiskSize = 10
)

var wordStart = lazy.Compile(`[A-Z]`)

func (n *needs) addUsage(ref gcp.Ref, body object, sign int) {
	scope, collection, _ := ref.Split()
	var used []usage
	switch family := familyOf(ref); {
	case family == "container.clusters", family == "container.nodePools":
		scope, used = nodeUsage(ref, body)
	case hostOf(ref) != computeHost:
	case collection == "instances":
		used = machineUsage(body)
	case collection == "disks":
		used = diskUsage(fields.String(body, "type"), number(body, "sizeGb", leastDiskSize)*max(1, len(fields.List(body["replicaZones"]))))
	case collection == "addresses" && body["addressType"] == "INTERNAL":
		used = []usage{{Metric: "INTERNAL_ADDRESSES", Amount: 1}}
	case collection == "addresses":
		used = []usage{{Metric: "STATIC_ADDRESSES", Amount: 1}}
	case collection == "httpHealthChecks", collection == "httpsHealthChecks":
		used = []usage{{Metric: "HEALTH_CHECKS", Amount: 1}}
	case collection == "instanceGroupManagers":
		used = []usage{{Template: gcp.ParseRef(fields.String(body, "instanceTemplate")), Amount: number(body, "targetSize", 0)}}
		fallthrough
	default: // a count is named after its collection
		used = append(used, usage{Metric: strings.ToUpper(wordStart.ReplaceAllString(collection, "_$0")), Amount: 1})
	}
	for _, u := range used {
		if u.Scope, u.Amount = scope, u.Amount*sign; fields.Known(string(scope)) {
			n.Usage = append(n.Usage, u)
		}
	}
}

func machineUsage(vm object) []usage {
	spot := fields.Get(vm, "scheduling.preemptible") == true || fields.Get(vm, "scheduling.provisioningModel") == "SPOT"
	used := []usage{{Metric: "INSTANCES", Amount: 1}, {Machine: path.Base(fields.String(vm, "machineType")), Amount: 1, Spot: spot}}
	for _, disk := range fields.Objects(vm, "disks") {
		if made := fields.As[object](disk["initializeParams"]); made != nil && disk["type"] != "SCRATCH" {
			used = append(used, diskUsage(fields.String(made, "diskType"), number(made, "diskSizeGb", leastDiskSize))...)
		}
	}
	for _, nic := range fields.Objects(vm, "networkInterfaces") {
		if !fields.IsZero(nic["accessConfigs"]) {
			used = append(used, usage{Metric: "IN_USE_ADDRESSES", Amount: 1})
		}
	}
	return used
}

// diskUsage leaves out the types whose quotas a region does not list, such as Hyperdisk.
func diskUsage(diskType string, size int) []usage {
	switch path.Base(cmp.Or(diskType, "pd-standard")) {
	case "pd-standard":
		return []usage{{Metric: standardDisks, Amount: size}}
	case "pd-balanced", "pd-ssd":
		return []usage{{Metric: solidDisks, Amount: size}}
	}
	return nil
}

// nodeUsage counts the first nodes of a GKE cluster or pool, with GKE's defaults for what it leaves out.
func nodeUsage(ref gcp.Ref, body object) (scope gcp.Ref, used []usage) {
	_, location, _ := strings.Cut(ref.Relative(), "/locations/")
	location, _, _ = strings.Cut(location, "/")
	scope, zones := gcp.Ref("projects/"+ref.Project()).Child("zones", location), 1
	if gce.RegionOf(location) == "" {
		scope, zones = gcp.Ref("projects/"+ref.Project()).Child("regions", location), 3
	}
	for _, pool := range append(fields.Objects(body, "nodePools"), body) {
		config := fields.Merge(fields.As[object](pool["config"]), fields.As[object](pool["nodeConfig"]))
		nodes := number(pool, "initialNodeCount", 0) * cmp.Or(len(fields.List(pool["locations"])), len(fields.List(body["locations"])), zones)
		used = append(used,
			usage{Metric: "INSTANCES", Amount: nodes},
			usage{Machine: cmp.Or(fields.String(config, "machineType"), "e2-medium"), Amount: nodes, Spot: config["spot"] == true || config["preemptible"] == true})
		used = append(used, diskUsage(cmp.Or(fields.String(config, "diskType"), "pd-balanced"), nodes*number(config, "diskSizeGb", 100))...)
	}
	return scope, used
}

func number(holder object, path string, otherwise int) int {
	if value, err := strconv.ParseFloat(fields.String(holder, path), 64); err == nil {
		return int(min(value, 1<<40))
	}
	return otherwise
}
