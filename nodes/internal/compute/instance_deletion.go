package compute

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// lostDisks names the disks that a VM's description has it take along.
func lostDisks(body object) (bool, string) {
	var names []string
	for position, disk := range fields.Objects(body, "disks") {
		if disk["autoDelete"] == true {
			names = append(names, gce.DiskKey(disk, position))
		}
	}
	if len(names) == 0 {
		return false, ""
	}
	return true, "disks deleted with it: " + strings.Join(names, ", ")
}

// spareDisks turns autoDelete off for every other disk, whoever turned it on.
func spareDisks(s *lifecycle.Spec, vm gcp.Ref, applied, live object) (requests []gcp.Request) {
	described := map[string]object{}
	for position, disk := range fields.Objects(applied, "disks") {
		described[gce.DiskKey(disk, position)] = disk
	}
	for position, disk := range fields.Objects(live, "disks") {
		source := gcp.ParseRef(fields.String(disk, "source")) // a Local SSD has none, and cannot be spared
		isVolume := slices.ContainsFunc(gce.Related(s, "disks"), func(volume lifecycle.Peer) bool { return gce.RefOf(volume) == source })
		own := described[gce.DiskKey(disk, position)]
		// An imported VM, which bears no mark of ours, was not the one to name its disks.
		description := fields.String(live, "description")
		imported := mutation.Unmarked(description) == description && gce.Rules.Find(s.Node.Attributes, "disks", "source", source.URL()) != nil
		goes := own["autoDelete"] == true && !isVolume && (imported || isDescribed(vm, own, source))
		if disk["autoDelete"] == true && source != "" && !goes {
			requests = append(requests, gce.Post(vm, "setDiskAutoDelete", nil, "deviceName", fields.String(disk, "deviceName"), "autoDelete", "false"))
		}
	}
	return requests
}

// isDescribed reports whether an attached disk is the described one.
func isDescribed(vm gcp.Ref, described object, attached gcp.Ref) bool {
	if name := cmp.Or(fields.String(described, "source"), fields.String(described, "initializeParams.diskName")); name != "" {
		return path.Base(name) == attached.Name()
	}
	// GCP names the disk after the VM, with a number unless it is the boot disk.
	stem := numbered.ReplaceAllString(attached.Name(), "")
	const longestStem = 60
	return attached.Name() == vm.Name() || stem == vm.Name() || len(stem) >= longestStem && strings.HasPrefix(vm.Name(), stem)
}

var numbered = regexp.MustCompile(`-\d+$`)
