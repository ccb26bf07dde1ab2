package compute

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

const diskSizeField = "disks.initializeParams.diskSizeGb"

// ownDiskFields are set on the disk that a VM has made, by that disk's own methods.
var ownDiskFields = []string{
	"disks.initializeParams.labels", "disks.initializeParams.resourcePolicies",
	"disks.initializeParams.provisionedIops", "disks.initializeParams.provisionedThroughput",
}

func updateOwnDisk(e lifecycle.Edit, setting fields.Path, disk gcp.Ref) []gcp.Request {
	live, name, wanted := e.Read(disk), setting[len(setting)-1].Name, setting.At(e.Wanted)
	switch name {
	case "resourcePolicies":
		return gce.SetResourcePolicies(disk, live[name], wanted)
	case "labels":
		labels := fields.Without(fields.As[object](live[name]), fields.Keys(fields.As[object](setting.At(e.Applied)))...)
		return one(gce.Post(disk, "setLabels", object{name: fields.Merge(labels, fields.As[object](wanted)), "labelFingerprint": live["labelFingerprint"]}))
	}
	return one(gcp.Request{Method: http.MethodPatch, Path: string(disk), Query: map[string]string{"updateMask": name}, Body: object{"name": disk.Name(), name: wanted}})
}

// keepWhatDisksHave undoes an edit that asks a VM's own disk for the name, type or image that it has. The VM shows none of them.
func keepWhatDisksHave(ctx context.Context, s *lifecycle.Spec, cloud lifecycle.Cloud, body, live object) error {
	_, applied := s.Recorded()
	for i, wanted := range fields.Objects(body, "disks") {
		key, given := gce.DiskKey(wanted, i), fields.As[object](wanted["initializeParams"])
		source := gcp.ParseRef(fields.String(diskAt(live, key), "source"))
		for setting, field := range map[string]string{"diskName": "name", "diskType": "type", "sourceImage": "sourceImage"} {
			asked, before := fields.Text(given[setting]), fields.String(diskAt(applied, key), "initializeParams."+setting)
			if asked == "" || asked == before || source == "" {
				continue
			}
			disk, err := cloud.Get(ctx, source)
			if err != nil {
				return err
			}
			// PROJECT/NAME is taken for a family until the insert looks it up.
			if has := fields.String(disk, field); asked != has && !gce.SameResource(strings.Replace(asked, "/images/family/", "/images/", 1), has) {
				continue
			}
			if given[setting] = before; before == "" {
				delete(given, setting)
			}
		}
	}
	return nil
}

func diskAt(vm object, key string) object {
	for i, disk := range fields.Objects(vm, "disks") {
		if gce.DiskKey(disk, i) == key {
			return disk
		}
	}
	return nil
}

func judgeDisk(change fields.Change, live, _ object) lifecycle.Verdict {
	if len(change.Path) < 2 { // which disks there will be is not yet known
		return lifecycle.Verdict{Replace: true}
	}
	// A relationship spells out boot: false, which is no reason to move a disk that a setting keeps.
	if len(change.Path) > 2 && change.New == nil && fields.IsZero(change.Old) {
		return lifecycle.Verdict{Ignore: true}
	}
	switch pattern := change.Path.Pattern(); {
	case pattern == "disks.autoDelete", fields.Under(pattern, ownDiskFields...):
		return lifecycle.Verdict{}
	case pattern == diskSizeField, pattern == "disks.diskSizeGb":
		return judgeSize(change, fields.String(change.Path[:2].At(live), "diskSizeGb"))
	}
	// A disk that the VM made for itself would be left behind if it were detached.
	madeByVM := fields.Under(change.Path.Pattern(), "disks.initializeParams") || fields.Get(change.Old, "initializeParams") != nil ||
		change.Drift && fields.Get(change.New, "initializeParams") != nil
	return lifecycle.Verdict{Replace: change.Path[1].Name == gce.BootDisk || madeByVM}
}

func updateDisks(e lifecycle.Edit) []gcp.Request {
	var detach, others []gcp.Request
	var moved []string
	for _, change := range e.Changes {
		key := change.Path[1].Name
		was, _ := change.Path[:2].At(e.Live).(object)
		wanted, _ := change.Path[:2].At(e.Next).(object)
		device := cmp.Or(fields.String(was, "deviceName"), key)
		switch pattern := change.Path.Pattern(); {
		case pattern == "disks.autoDelete":
			others = append(others, gce.Post(e.Ref, "setDiskAutoDelete", nil, "deviceName", device, "autoDelete", strconv.FormatBool(change.New == true)))
		case fields.Under(pattern, ownDiskFields...):
			if setting := change.Path[:4].String(); !slices.Contains(moved, setting) {
				moved, others = append(moved, setting), append(others, updateOwnDisk(e, change.Path[:4], gcp.ParseRef(fields.String(was, "source")))...)
			}
		case pattern == diskSizeField, pattern == "disks.diskSizeGb":
			others = append(others, growDisk(gcp.ParseRef(fields.String(was, "source")), was["diskSizeGb"], change.New)...)
		case !slices.Contains(moved, key):
			if moved = append(moved, key); was != nil {
				detach = append(detach, gce.Post(e.Ref, "detachDisk", nil, "deviceName", device))
			}
			if len(change.Path) == 2 {
				wanted, _ = change.New.(object)
			}
			if wanted != nil {
				disk := fields.Pick(wanted, "source", "mode", "autoDelete", "interface", "initializeParams", "diskEncryptionKey")
				others = append(others, gce.Post(e.Ref, "attachDisk", fields.Merge(disk, object{"deviceName": device})))
			}
		}
	}
	return append(detach, others...)
}
