package compute

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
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
func spareDisks(_ context.Context, r *lifecycle.Run, rec *mutation.Record, live object) ([]gcp.Request, error) {
	described := map[string]object{}
	for position, disk := range fields.Objects(rec.Applied.Body, "disks") {
		described[gce.DiskKey(disk, position)] = disk
	}
	// An imported VM, which bears no mark of ours, was not the one to name its disks.
	description := fields.String(live, "description")
	imported := mutation.Unmarked(description) == description
	return spareAllBut(live, func(key string, source gcp.Ref) bool {
		isVolume := slices.ContainsFunc(gce.Related(r.Spec, "disks"), func(volume lifecycle.Peer) bool { return gce.RefOf(volume) == source })
		switch own := described[key]; {
		case own["autoDelete"] != true || isVolume:
			return false
		case own["source"] == nil && rec.Children[key] != nil:
			return fields.Same(rec.Children[key], source.Name())
		default:
			return imported && gce.Rules.Find(r.Node.Attributes, "disks", "source", source.URL()) != nil || isDescribed(rec.Ref, own, source)
		}
	}), nil
}

// spareAllBut turns autoDelete off for a VM's disks, but for those that are meant to go with it.
func spareAllBut(vm object, goes func(key string, source gcp.Ref) bool) (requests []gcp.Request) {
	for position, disk := range fields.Objects(vm, "disks") {
		source := gcp.ParseRef(fields.String(disk, "source")) // a Local SSD has none, and cannot be spared
		if disk["autoDelete"] == true && source != "" && !goes(gce.DiskKey(disk, position), source) {
			requests = append(requests, gce.Post(gce.API{}.Ref(vm), "setDiskAutoDelete", nil, "deviceName", fields.String(disk, "deviceName"), "autoDelete", "false"))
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

var numbered = lazy.Compile(`-\d+$`)
