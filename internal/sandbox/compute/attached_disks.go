package compute

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func (p *pendingResource) prepareDisks() error {
	taken := map[string]bool{}
	for i, attached := range p.body.Objects("disks") {
		field := fmt.Sprintf("disks[%d].", i)
		if attached.Bool("boot") && i > 0 || p.old == nil && i == 0 && !attached.Bool("boot") {
			return core.Invalid(field+"boot", attached["boot"], "Boot disk must be the first disk attached to the instance, and the only one.")
		}
		if !attached.Has("index") {
			for n := i; attached.Str("deviceName") == "" || taken[attached.Str("deviceName")] && n > i; n++ {
				attached["deviceName"] = fmt.Sprint("persistent-disk-", n)
			}
			if err := p.attach(field, i, attached); err != nil {
				return err
			}
		}
		for _, key := range []string{"deviceName", "source"} {
			if value := attached.Str(key); value != "" && taken[value] {
				return core.Invalid(field+key, value, "It is already attached to the instance.")
			}
			taken[attached.Str(key)] = true
		}
		attached["index"] = i
	}
	return nil
}

var attachedDiskDefaults = object{"kind": "compute#attachedDisk", "type": "PERSISTENT", "mode": "READ_WRITE", "boot": false, "autoDelete": false}

// attach completes a newly attached disk, making it if asked to.
func (p *pendingResource) attach(field string, position int, attached object) error {
	attached.Fill(attachedDiskDefaults)
	attached.Fill(object{"interface": "SCSI"})
	params := attached.Obj("initializeParams")
	delete(attached, "initializeParams")
	switch {
	case attached["type"] == "SCRATCH":
		attached["diskSizeGb"] = "375"
		return nil
	case attached.Has("source") && len(params) > 0, !attached.Has("source") && params == nil:
		return core.Invalid(field+"source", attached["source"], "Exactly one of source and initializeParams must be given.")
	case attached.Bool("boot") && !attached.Has("source") && params.Count("sourceImage", "sourceSnapshot") == 0:
		return core.Invalid(field+"initializeParams.sourceImage", "", "A boot disk needs a source.")
	case !attached.Has("source"):
		path, err := p.makeDisk(position, attached, params)
		if err != nil {
			return err
		}
		attached["source"] = link(path)
	}
	source := unlink(attached.Str("source"))
	disk := p.read(source)
	if disk["zone"] != p.body["zone"] && !slices.Contains(disk.Strings("replicaZones"), p.body.Str("zone")) {
		return core.Invalid(field+"source", attached["source"], "The disk must be in, or have a replica in, "+p.place()+".")
	}
	shared := disk["accessMode"] == "READ_WRITE_MANY" || disk.Has("replicaZones") && attached.Bool("forceAttach")
	delete(attached, "forceAttach")
	if user := p.Other(source, p.path()); user != "" && !shared {
		readOnly := func(a object) bool { return a["source"] == attached["source"] && a["mode"] == "READ_ONLY" }
		if !readOnly(attached) || !slices.ContainsFunc(p.read(user).Objects("disks"), readOnly) {
			return inUse(source, user)
		}
	}
	attached["diskSizeGb"] = disk["sizeGb"]
	attached.CopyFrom(disk, "licenses", "guestOsFeatures", "architecture")
	return nil
}

func (p *pendingResource) hasLocalSSD() bool {
	return slices.ContainsFunc(p.body.Objects("disks"), func(attached object) bool { return attached["type"] == "SCRATCH" })
}

// makeDisk creates the disk that initializeParams describe. A recreated managed VM takes up the one that it left.
func (p *pendingResource) makeDisk(position int, attached, params object) (path string, err error) {
	where := p.sibling("disks", p.name)
	if position > 0 {
		where.name = fmt.Sprintf("%.60s-%d", p.name, position)
	}
	where.name = cmp.Or(params.Str("diskName"), where.name)
	body := object{"name": where.name, "sizeGb": params["diskSizeGb"], "type": params["diskType"], "lastAttachTimestamp": timestamp(time.Now())}
	body.CopyFrom(params, "sourceImage", "sourceSnapshot", "labels", "description", "provisionedIops", "provisionedThroughput",
		"resourcePolicies", "replicaZones", "architecture", "licenses", "enableConfidentialCompute", "storagePool")
	body.CopyFrom(attached, "guestOsFeatures", "diskEncryptionKey")
	if len(body.List("replicaZones")) > 0 {
		where.scope = "regions/" + p.region()
		body.Rewrite("type", func(typ string) string { return where.sibling("diskTypes", lastSegment(typ)).path() })
	}
	if p.stored.Maker != "" && p.Lookup(where.path()) != nil && p.First(where.path()) == "" {
		p.Update(where.path(), func(r *resource) { r.Maker = p.path() })
		return where.path(), nil
	}
	_, err = p.create(where, body, p.path())
	return where.path(), err
}
