package compute

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/generic"
)

func instanceKind() *kind {
	return &kind{
		name: "instance", quota: "INSTANCES", labels: labelsOnInsert, locking: fingerprintRequired, creatingStatus: "STAGING", concurrent: true,
		refs: []ref{
			{field: "networkInterfaces.network", to: "networks"},
			{field: "networkInterfaces.subnetwork", to: "subnetworks"},
			{field: "networkInterfaces.networkAttachment", to: "networkAttachments"},
			{field: "networkInterfaces.accessConfigs.securityPolicy", to: "securityPolicies"},
			{field: "disks.source", to: "disks", nearby: true},
			resourcePoliciesRef,
		},
		required: []string{"machineType", "networkInterfaces"},
		defaults: object{
			"status": running, "cpuPlatform": "Intel Haswell", "startRestricted": false, "deletionProtection": false, "satisfiesPzi": false,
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

func (p *pendingResource) isRunning() bool { return p.body["status"] == running }

func prepareInstance(p *pendingResource) (err error) {
	b := p.body
	if p.old == nil {
		b["lastStartTimestamp"] = timestamp(time.Now())
		if err := b.Require("disks"); err != nil {
			return err
		}
	}
	if b["machineType"], err = p.localType("machineType", "machineTypes", b.Str("machineType")); err != nil {
		return err
	}
	for _, account := range b.Objects("serviceAccounts") {
		if cmp.Or(account.Str("email"), "default") == "default" {
			account["email"] = defaultServiceAccount(p.project)
		}
		if email := account.Str("email"); !core.Equal(b["serviceAccounts"], p.old["serviceAccounts"]) && generic.AccountLags(p.Cloud, email) {
			return core.BadRequest("serviceAccountAccessDenied", "The user does not have access to service account '%s'.", email).InOperation()
		}
	}
	if err := cmp.Or(checkInstanceProperties(b), p.checkHardware(), p.checkResourcePolicies()); err != nil {
		return err
	}
	if err := p.prepareInterfaces(); err != nil {
		return err
	}
	return p.prepareDisks()
}

// checkHardware checks the GPUs and the maintenance policy against the machine type.
func (p *pendingResource) checkHardware() (err error) {
	b, series := p.body, seriesOf(p.body.Str("machineType"))
	if !p.changed("guestAccelerators", "machineType", "scheduling") {
		return nil
	}
	gpus := 0
	for i, card := range b.Objects("guestAccelerators") {
		field := fmt.Sprintf("guestAccelerators[%d].acceleratorType", i)
		if card["acceleratorType"], err = p.localType(field, "acceleratorTypes", card.Str("acceleratorType")); err != nil {
			return err
		}
		if name := lastSegment(card.Str("acceleratorType")); accelerators[name] != series {
			return core.Invalid(field, name, "It needs a machine type of the series "+accelerators[name]+".")
		}
		gpus += card.Int("acceleratorCount")
	}
	migrates := b.Get("scheduling.onHostMaintenance") == "MIGRATE"
	return cmp.Or(
		b.Check(gpus == 0 || !migrates, "scheduling.onHostMaintenance", "Instances with guest accelerators do not support live migration."),
		b.Check(series != "e2" || migrates || b.Bool("scheduling.preemptible"), "scheduling.onHostMaintenance", "e2 instances do not support TERMINATE unless they are preemptible."),
	)
}

var metadataKeyPattern = lazy.Compile(`^[\w-]{1,128}$`)

func checkMetadata(b object, field string) error {
	keys, total := map[string]bool{}, 0
	for i, item := range b.Objects(field + ".items") {
		key, size := item.Str("key"), len(item.Str("value"))
		switch total += len(key) + size; {
		case !metadataKeyPattern.MatchString(key) || keys[key]:
			return core.Invalid(fmt.Sprintf("%s.items[%d].key", field, i), key, "Keys must be unique and match '[a-zA-Z0-9-_]{1,128}'.")
		case size > 256<<10 || total > 512<<10:
			return core.Invalid(fmt.Sprintf("%s.items[%d].key", field, i), key, "A value can hold 256 KiB, and all metadata 512 KiB.")
		}
		keys[key] = true
	}
	return nil
}

// checkInstanceProperties covers what a VM and a template have in common.
func checkInstanceProperties(b object) error {
	s := b.Ensure("scheduling")
	interruptible := s.Bool("preemptible") || s["provisioningModel"] == "SPOT"
	if interruptible {
		s["preemptible"] = true
		s.Fill(object{"onHostMaintenance": "TERMINATE", "automaticRestart": false})
	}
	s.Fill(object{"onHostMaintenance": "MIGRATE", "automaticRestart": true, "preemptible": false, "provisioningModel": "STANDARD"})

	tags := b.Strings("tags.items")
	slices.Sort(tags)
	ends := s.Str("provisioningModel") != "STANDARD" || s.Count("maxRunDuration", "terminationTime") > 0
	return cmp.Or(
		checkMetadata(b, "metadata"),
		b.Check(ends || !s.Has("instanceTerminationAction"), "scheduling.instanceTerminationAction", "It needs a Spot instance, or a limit on its run time."),
		b.Check(!interruptible || !s.Bool("automaticRestart"), "scheduling.automaticRestart", "A preemptible instance cannot restart automatically."),
		b.Check(!interruptible || s["onHostMaintenance"] == "TERMINATE", "scheduling.onHostMaintenance", "A preemptible instance cannot migrate."),
		b.Check(len(b.List("serviceAccounts")) <= 1, "serviceAccounts", "An instance can have only one service account."),
		b.Check(len(tags) <= 64 && len(slices.Compact(tags)) == len(b.List("tags.items")), "tags.items", "There can be at most 64 tags, with no duplicate."),
		checkTags(b, "tags.items"),
	)
}

func indexInstance(p *pendingResource) {
	b := p.body
	b.Obj("tags")["fingerprint"] = fingerprint(b.Get("tags.items"))
	b.Obj("metadata")["fingerprint"] = fingerprint(b.Get("metadata.items"))
	for _, nic := range b.Objects("networkInterfaces") {
		delete(nic, "fingerprint")
		nic["fingerprint"] = fingerprint([]any{nic, b["status"]})
		for _, ip := range addressesOf(nic) {
			p.addKey(ipKey(keyIP, nic.Str("network"), ip))
		}
		for _, alias := range aliasesOf(nic) {
			p.addKey(keyAlias + nic.Str("network"))
			p.addKey(keyAlias + nic.Str("network") + " " + alias.String())
		}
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
