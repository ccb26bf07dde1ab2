package sandbox

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"time"
)

func instanceKind() *kind {
	return &kind{
		name: "instance", quota: "INSTANCES", labels: labelsOnInsert, locking: fingerprintRequired, unfinished: "STAGING", concurrent: true,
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
			for _, attached := range body.objects("disks") {
				if size := c.read(attached.str("source")).str("sizeGb"); size != "" {
					attached["diskSizeGb"] = size
				}
			}
		},
		release: releaseInstance,
		actions: instanceActions(),
	}
}

func (d *draft) isRunning() bool { return d.body["status"] == "RUNNING" }

func prepareInstance(d *draft) (err error) {
	b := d.body
	if d.old == nil {
		b["lastStartTimestamp"] = computeTime(time.Now())
		if err := b.require("disks"); err != nil {
			return err
		}
	}
	if b["machineType"], err = d.zonalType("machineType", "machineTypes", b.str("machineType")); err != nil {
		return err
	}
	for _, account := range b.objects("serviceAccounts") {
		if cmp.Or(account.str("email"), "default") == "default" {
			account["email"] = defaultServiceAccount(d.project)
		}
	}
	if err := checkInstanceProperties(b); err != nil {
		return err
	}
	if err := d.prepareInterfaces(); err != nil {
		return err
	}
	return d.prepareDisks()
}

var metadataKeyPattern = regexp.MustCompile(`^[\w-]{1,128}$`)

// checkInstanceProperties covers what a VM and a template have in common.
func checkInstanceProperties(b object) error {
	s := b.ensure("scheduling")
	interruptible := s.flag("preemptible") || s["provisioningModel"] == "SPOT"
	if interruptible {
		s["preemptible"] = true
		s.fill(object{"onHostMaintenance": "TERMINATE", "automaticRestart": false})
	}
	s.fill(object{"onHostMaintenance": "MIGRATE", "automaticRestart": true, "preemptible": false, "provisioningModel": "STANDARD"})

	keys, total := map[string]bool{}, 0
	for i, item := range b.objects("metadata.items") {
		key, size := item.str("key"), len(item.str("value"))
		switch total += len(key) + size; {
		case !metadataKeyPattern.MatchString(key) || keys[key]:
			return invalid(fmt.Sprintf("metadata.items[%d].key", i), key, "Keys must be unique and match '[a-zA-Z0-9-_]{1,128}'.")
		case size > 256<<10 || total > 512<<10:
			return invalid(fmt.Sprintf("metadata.items[%d].key", i), key, "A value can hold 256 KiB, and all metadata 512 KiB.")
		}
		keys[key] = true
	}
	tags := b.strings("tags.items")
	slices.Sort(tags)
	return cmp.Or(
		b.demand(!interruptible || !s.flag("automaticRestart"), "scheduling.automaticRestart", "A preemptible instance cannot restart automatically."),
		b.demand(!interruptible || s["onHostMaintenance"] == "TERMINATE", "scheduling.onHostMaintenance", "A preemptible instance cannot migrate."),
		b.demand(len(b.list("serviceAccounts")) <= 1, "serviceAccounts", "An instance can have only one service account."),
		b.demand(len(tags) <= 64 && len(slices.Compact(tags)) == len(b.list("tags.items")), "tags.items", "There can be at most 64 tags, with no duplicate."),
		checkTags(b, "tags.items"),
	)
}

func (d *draft) prepareInterfaces() error {
	networks := map[string]bool{}
	for i, nic := range d.body.objects("networkInterfaces") {
		field := fmt.Sprintf("networkInterfaces[%d].", i)
		nic.fill(object{"stackType": "IPV4_ONLY"})
		nic["kind"], nic["name"] = "compute#networkInterface", fmt.Sprint("nic", i)
		subnet, err := d.subnetFor(nic, field)
		if err != nil {
			return err
		}
		network := nic.str("network")
		if networks[network] {
			return invalid(field+"network", network, "Networks must be distinct for NICs attached to a VM.")
		}
		networks[network] = true
		if path, isURL := referencePath(d.project, nic.str("networkIP")); isURL && collectionOf(path) == "addresses" {
			nic["networkIP"] = cmp.Or(d.read(path).str("address"), path)
		}
		if nic["networkIP"], err = d.internalIP(field+"networkIP", nic.str("networkIP"), subnet); err != nil {
			return err
		}
		if d.other(ipKey(keyIP, network, nic.str("networkIP")), d.path()) != "" {
			return badRequest("ipInUseByAnotherResource", "IP '%s' is already being used by another resource.", nic["networkIP"]).late()
		}
		if len(nic.list("accessConfigs")) > 1 {
			return invalid(field+"accessConfigs", len(nic.list("accessConfigs")), "At most one access config is supported.")
		}
		for _, access := range nic.objects("accessConfigs") {
			if err := d.prepareAccessConfig(field+"accessConfigs[0].natIP", access); err != nil {
				return err
			}
		}
	}
	return nil
}

var accessConfigDefaults = object{"kind": "compute#accessConfig", "type": "ONE_TO_ONE_NAT", "name": "external-nat", "networkTier": "PREMIUM"}

func (d *draft) prepareAccessConfig(field string, access object) (err error) {
	access.fill(accessConfigDefaults)
	ip := access.str("natIP")
	switch user := d.first(ipKey(keyIP, external, ip)); {
	case ip == "" && d.isRunning():
		access["natIP"], err = d.allocate(external, externalRange)
	case ip == "", user == d.path():
	case user != "":
		return invalid(field, ip, "The specified external IP address is already in use.")
	default:
		address, err := d.checkReserved(field, ip)
		return cmp.Or(err, access.demand(address["networkTier"] == access["networkTier"], "networkTier", "It differs from the tier of the address."))
	}
	return err
}

func (d *draft) prepareDisks() error {
	taken := map[string]bool{}
	for i, attached := range d.body.objects("disks") {
		field := fmt.Sprintf("disks[%d].", i)
		if attached.flag("boot") && i > 0 || d.old == nil && i == 0 && !attached.flag("boot") {
			return invalid(field+"boot", attached["boot"], "Boot disk must be the first disk attached to the instance, and the only one.")
		}
		if !attached.has("index") {
			for n := i; attached.str("deviceName") == "" || taken[attached.str("deviceName")] && n > i; n++ {
				attached["deviceName"] = fmt.Sprint("persistent-disk-", n)
			}
			if err := d.attach(field, i, attached); err != nil {
				return err
			}
		}
		for _, key := range []string{"deviceName", "source"} {
			if value := attached.str(key); value != "" && taken[value] {
				return invalid(field+key, value, "It is already attached to the instance.")
			}
			taken[attached.str(key)] = true
		}
		attached["index"] = i
	}
	return nil
}

var attachedDiskDefaults = object{"kind": "compute#attachedDisk", "type": "PERSISTENT", "mode": "READ_WRITE", "boot": false, "autoDelete": false}

// attach completes a newly attached disk, making it if asked to.
func (d *draft) attach(field string, position int, attached object) error {
	attached.fill(attachedDiskDefaults)
	attached.fill(object{"interface": "SCSI"})
	params := attached.obj("initializeParams")
	delete(attached, "initializeParams")
	switch {
	case attached["type"] == "SCRATCH":
		attached["diskSizeGb"] = "375"
		return nil
	case attached.has("source") && len(params) > 0, !attached.has("source") && params == nil:
		return invalid(field+"source", attached["source"], "Exactly one of source and initializeParams must be given.")
	case attached.flag("boot") && !attached.has("source") && params.count("sourceImage", "sourceSnapshot") == 0:
		return invalid(field+"initializeParams.sourceImage", "", "A boot disk needs a source.")
	case !attached.has("source"):
		name := d.name
		if position > 0 {
			name = fmt.Sprintf("%.60s-%d", name, position)
		}
		body := object{"name": cmp.Or(params.str("diskName"), name), "sizeGb": params["diskSizeGb"], "type": params["diskType"]}
		body.take(params, "sourceImage", "sourceSnapshot", "labels", "description", "provisionedIops", "provisionedThroughput")
		body["lastAttachTimestamp"] = computeTime(time.Now())
		made, err := d.create(d.sibling("disks", ""), body, d.path())
		if err != nil {
			return err
		}
		attached["source"] = link(made.path())
	}
	source := unlink(attached.str("source"))
	if user := d.other(source, d.path()); user != "" {
		readOnly := func(a object) bool { return a["source"] == attached["source"] && a["mode"] == "READ_ONLY" }
		if !readOnly(attached) || !slices.ContainsFunc(d.read(user).objects("disks"), readOnly) {
			return inUse(source, user)
		}
	}
	disk := d.read(source)
	attached["diskSizeGb"] = disk["sizeGb"]
	attached.take(disk, "licenses", "guestOsFeatures", "architecture")
	return nil
}

func indexInstance(d *draft) {
	b := d.body
	b.obj("tags")["fingerprint"] = fingerprint(b.get("tags.items"))
	b.obj("metadata")["fingerprint"] = fingerprint(b.get("metadata.items"))
	for _, nic := range b.objects("networkInterfaces") {
		delete(nic, "fingerprint")
		nic["fingerprint"] = fingerprint([]any{nic, b["status"]})
		d.claim(ipKey(keyIP, nic.str("network"), nic.str("networkIP")))
		for _, access := range nic.objects("accessConfigs") {
			if ip := access.str("natIP"); ip != "" {
				d.claim(ipKey(keyIP, external, ip))
				d.use("IN_USE_ADDRESSES", 1)
			}
		}
	}
	if m, _ := findMachine(lastSegment(b.str("machineType"))); d.isRunning() {
		d.use("CPUS", m.cpus)
	}
}

func releaseInstance(d *draft) error {
	if d.body.flag("deletionProtection") {
		return badRequest("invalid", "Invalid resource usage: 'Resource cannot be deleted if it's protected against deletion.'.")
	}
	for _, attached := range d.body.objects("disks") {
		if source := unlink(attached.str("source")); source != "" {
			d.disown(source)
			if attached.flag("autoDelete") && d.first(source) == "" {
				d.remove(source)
			}
		}
	}
	if d.items[d.stored.Maker] != nil {
		d.settleLater(d.stored.Maker)
	}
	return nil
}

// disown makes a resource the client's own, so that it shows once its maker has let it go.
func (c *cloud) disown(path string) { c.amend(path, func(r *resource) { r.Maker = "" }) }
