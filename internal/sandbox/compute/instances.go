package compute

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func instanceKind() *kind {
	return &kind{
		name: "instance", quota: "INSTANCES", labels: labelsOnInsert, locking: fingerprintRequired, creatingStatus: "STAGING", concurrent: true,
		refs: []ref{
			{field: "networkInterfaces.network", to: "networks"},
			{field: "networkInterfaces.subnetwork", to: "subnetworks"},
			{field: "disks.source", to: "disks", local: true},
		},
		required: []string{"machineType", "networkInterfaces"},
		defaults: object{
			"status": "RUNNING", "cpuPlatform": "Intel Haswell", "startRestricted": false, "deletionProtection": false, "satisfiesPzi": false,
			"resourceStatus": object{"scheduling": object{}}, "tags": object{}, "metadata": object{"kind": "compute#metadata"},
			"shieldedInstanceConfig":          object{"enableSecureBoot": false, "enableVtpm": true, "enableIntegrityMonitoring": true},
			"shieldedInstanceIntegrityPolicy": object{"updateAutoLearnPolicy": true},
		},
		prepare: prepareInstance,
		index:   indexInstance,
		view: func(c *cloud, _ *resource, body object) { // a disk may have grown since it was attached
			for _, attached := range body.Objects("disks") {
				if size := c.read(attached.Str("source")).Str("sizeGb"); size != "" {
					attached["diskSizeGb"] = size
				}
			}
		},
		onDelete: releaseInstance,
		actions:  instanceActions(),
	}
}

func (p *pendingResource) isRunning() bool { return p.body["status"] == "RUNNING" }

func prepareInstance(p *pendingResource) (err error) {
	b := p.body
	if p.old == nil {
		b["lastStartTimestamp"] = timestamp(time.Now())
		if err := b.Require("disks"); err != nil {
			return err
		}
	}
	if b["machineType"], err = p.zonalType("machineType", "machineTypes", b.Str("machineType")); err != nil {
		return err
	}
	for _, account := range b.Objects("serviceAccounts") {
		if cmp.Or(account.Str("email"), "default") == "default" {
			account["email"] = defaultServiceAccount(p.project)
		}
	}
	if err := checkInstanceProperties(b); err != nil {
		return err
	}
	if err := p.prepareInterfaces(); err != nil {
		return err
	}
	return p.prepareDisks()
}

var metadataKeyPattern = regexp.MustCompile(`^[\w-]{1,128}$`)

// checkInstanceProperties covers what a VM and a template have in common.
func checkInstanceProperties(b object) error {
	s := b.Ensure("scheduling")
	interruptible := s.Bool("preemptible") || s["provisioningModel"] == "SPOT"
	if interruptible {
		s["preemptible"] = true
		s.Fill(object{"onHostMaintenance": "TERMINATE", "automaticRestart": false})
	}
	s.Fill(object{"onHostMaintenance": "MIGRATE", "automaticRestart": true, "preemptible": false, "provisioningModel": "STANDARD"})

	keys, total := map[string]bool{}, 0
	for i, item := range b.Objects("metadata.items") {
		key, size := item.Str("key"), len(item.Str("value"))
		switch total += len(key) + size; {
		case !metadataKeyPattern.MatchString(key) || keys[key]:
			return core.Invalid(fmt.Sprintf("metadata.items[%d].key", i), key, "Keys must be unique and match '[a-zA-Z0-9-_]{1,128}'.")
		case size > 256<<10 || total > 512<<10:
			return core.Invalid(fmt.Sprintf("metadata.items[%d].key", i), key, "A value can hold 256 KiB, and all metadata 512 KiB.")
		}
		keys[key] = true
	}
	tags := b.Strings("tags.items")
	slices.Sort(tags)
	return cmp.Or(
		b.Check(!interruptible || !s.Bool("automaticRestart"), "scheduling.automaticRestart", "A preemptible instance cannot restart automatically."),
		b.Check(!interruptible || s["onHostMaintenance"] == "TERMINATE", "scheduling.onHostMaintenance", "A preemptible instance cannot migrate."),
		b.Check(len(b.List("serviceAccounts")) <= 1, "serviceAccounts", "An instance can have only one service account."),
		b.Check(len(tags) <= 64 && len(slices.Compact(tags)) == len(b.List("tags.items")), "tags.items", "There can be at most 64 tags, with no duplicate."),
		checkTags(b, "tags.items"),
	)
}

func (p *pendingResource) prepareInterfaces() error {
	networks := map[string]bool{}
	for i, nic := range p.body.Objects("networkInterfaces") {
		field := fmt.Sprintf("networkInterfaces[%d].", i)
		nic.Fill(object{"stackType": "IPV4_ONLY"})
		nic["kind"], nic["name"] = "compute#networkInterface", fmt.Sprint("nic", i)
		subnet, err := p.subnetFor(nic, field)
		if err != nil {
			return err
		}
		network := nic.Str("network")
		if networks[network] {
			return core.Invalid(field+"network", network, "Networks must be distinct for NICs attached to a VM.")
		}
		networks[network] = true
		if path, isURL := referencePath(p.project, nic.Str("networkIP")); isURL && collectionOf(path) == "addresses" {
			nic["networkIP"] = cmp.Or(p.read(path).Str("address"), path)
		}
		if nic["networkIP"], err = p.internalIP(field+"networkIP", nic.Str("networkIP"), subnet); err != nil {
			return err
		}
		if p.Other(ipKey(keyIP, network, nic.Str("networkIP")), p.path()) != "" {
			return core.BadRequest("ipInUseByAnotherResource", "IP '%s' is already being used by another resource.", nic["networkIP"]).InOperation()
		}
		if len(nic.List("accessConfigs")) > 1 {
			return core.Invalid(field+"accessConfigs", len(nic.List("accessConfigs")), "At most one access config is supported.")
		}
		for _, access := range nic.Objects("accessConfigs") {
			if err := p.prepareAccessConfig(field+"accessConfigs[0].natIP", access); err != nil {
				return err
			}
		}
	}
	return nil
}

var accessConfigDefaults = object{"kind": "compute#accessConfig", "type": "ONE_TO_ONE_NAT", "name": "external-nat", "networkTier": "PREMIUM"}

func (p *pendingResource) prepareAccessConfig(field string, access object) (err error) {
	access.Fill(accessConfigDefaults)
	ip := access.Str("natIP")
	switch user := p.First(ipKey(keyIP, external, ip)); {
	case ip == "" && p.isRunning():
		access["natIP"], err = p.allocate(external, externalRange)
	case ip == "", user == p.path():
	case user != "":
		return core.Invalid(field, ip, "The specified external IP address is already in use.")
	default:
		address, err := p.checkReserved(field, ip)
		return cmp.Or(err, access.Check(address["networkTier"] == access["networkTier"], "networkTier", "It differs from the tier of the address."))
	}
	return err
}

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
		name := p.name
		if position > 0 {
			name = fmt.Sprintf("%.60s-%d", name, position)
		}
		body := object{"name": cmp.Or(params.Str("diskName"), name), "sizeGb": params["diskSizeGb"], "type": params["diskType"]}
		body.CopyFrom(params, "sourceImage", "sourceSnapshot", "labels", "description", "provisionedIops", "provisionedThroughput")
		body["lastAttachTimestamp"] = timestamp(time.Now())
		made, err := p.create(p.sibling("disks", ""), body, p.path())
		if err != nil {
			return err
		}
		attached["source"] = link(made.path())
	}
	source := unlink(attached.Str("source"))
	if user := p.Other(source, p.path()); user != "" {
		readOnly := func(a object) bool { return a["source"] == attached["source"] && a["mode"] == "READ_ONLY" }
		if !readOnly(attached) || !slices.ContainsFunc(p.read(user).Objects("disks"), readOnly) {
			return inUse(source, user)
		}
	}
	disk := p.read(source)
	attached["diskSizeGb"] = disk["sizeGb"]
	attached.CopyFrom(disk, "licenses", "guestOsFeatures", "architecture")
	return nil
}

func indexInstance(p *pendingResource) {
	b := p.body
	b.Obj("tags")["fingerprint"] = fingerprint(b.Get("tags.items"))
	b.Obj("metadata")["fingerprint"] = fingerprint(b.Get("metadata.items"))
	for _, nic := range b.Objects("networkInterfaces") {
		delete(nic, "fingerprint")
		nic["fingerprint"] = fingerprint([]any{nic, b["status"]})
		p.addKey(ipKey(keyIP, nic.Str("network"), nic.Str("networkIP")))
		for _, access := range nic.Objects("accessConfigs") {
			if ip := access.Str("natIP"); ip != "" {
				p.addKey(ipKey(keyIP, external, ip))
				p.use("IN_USE_ADDRESSES", 1)
			}
		}
	}
	if m, _ := findMachine(lastSegment(b.Str("machineType"))); p.isRunning() {
		p.use("CPUS", m.cpus)
	}
}

func releaseInstance(p *pendingResource) error {
	if p.body.Bool("deletionProtection") {
		return core.BadRequest("invalid", "Invalid resource usage: 'Resource cannot be deleted if it's protected against deletion.'.")
	}
	for _, attached := range p.body.Objects("disks") {
		if source := unlink(attached.Str("source")); source != "" {
			p.clearMaker(source)
			if attached.Bool("autoDelete") && p.First(source) == "" {
				p.Remove(source)
			}
		}
	}
	if p.Lookup(p.stored.Maker) != nil {
		p.reconcileLater(p.stored.Maker)
	}
	return nil
}

// clearMaker makes a resource the client's own, so that it shows once it is detached from its maker.
func (c *cloud) clearMaker(path string) { c.Update(path, func(r *resource) { r.Maker = "" }) }
