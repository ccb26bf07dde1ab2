package sandbox

import (
	"cmp"
	"slices"
	"time"
)

func instanceActions() map[string]action {
	return map[string]action{
		"start":  startInstance,
		"stop":   stopInstance,
		"update": updateInstance,
		"reset": func(d *draft, _ input) error {
			if !d.isRunning() {
				return notReady(d.path())
			}
			return nil
		},
		"setTags":           setFingerprinted("tags"),
		"setMetadata":       setFingerprinted("metadata"),
		"setMachineType":    whenStopped(sets("machineType")),
		"setMinCpuPlatform": whenStopped(sets("minCpuPlatform")),
		"setServiceAccount": whenStopped(func(d *draft, request input) error {
			if d.body["serviceAccounts"] = []any{request.Body}; request.Body.str("email") == "" {
				delete(d.body, "serviceAccounts")
			}
			return nil
		}),
		"updateShieldedInstanceConfig": whenStopped(func(d *draft, request input) error {
			d.body.ensure("shieldedInstanceConfig").merge(request.Body)
			return nil
		}),
		"setScheduling": func(d *draft, request input) error {
			d.body["scheduling"] = request.Body
			return cmp.Or(checkInstanceProperties(d.body), d.checkSchedulingChange())
		},
		"setDeletionProtection": func(d *draft, request input) error {
			d.body["deletionProtection"] = request.Query.Get("deletionProtection") != "false"
			return nil
		},
		"addAccessConfig": onInterface(func(_ *draft, nic object, request input) error {
			nic["accessConfigs"] = append(nic.list("accessConfigs"), request.Body)
			return nil
		}),
		"updateAccessConfig": onInterface(func(_ *draft, nic object, request input) error {
			if !nic.has("accessConfigs") {
				return invalid("networkInterface", nic["name"], "It has no access config.")
			}
			nic.objects("accessConfigs")[0].take(request.Body, "setPublicPtr", "publicPtrDomainName")
			return nil
		}),
		"deleteAccessConfig": onInterface(func(_ *draft, nic object, request input) error {
			if name := request.Query.Get("accessConfig"); indexOfName(nic.objects("accessConfigs"), name) < 0 {
				return badRequest("invalid", "Invalid value for field 'accessConfig': '%s'. The interface has no access config of that name.", name)
			}
			delete(nic, "accessConfigs")
			return nil
		}),
		"updateNetworkInterface": onInterface(updateInterface),
		"attachDisk": func(d *draft, request input) error {
			if request.Body.flag("boot") {
				d.body["disks"] = slices.Insert(d.body.list("disks"), 0, any(request.Body))
				return d.needsStop()
			}
			d.body["disks"] = append(d.body.list("disks"), request.Body)
			return nil
		},
		"detachDisk": onDisk(func(d *draft, i int, _ input) error {
			attached := d.body.objects("disks")[i]
			d.body["disks"] = slices.Delete(d.body.list("disks"), i, i+1)
			if attached.has("source") {
				d.disown(unlink(attached.str("source")))
			}
			if attached.flag("boot") {
				return d.needsStop()
			}
			return nil
		}),
		"setDiskAutoDelete": onDisk(func(d *draft, i int, request input) error {
			d.body.objects("disks")[i]["autoDelete"] = request.Query.Get("autoDelete") == "true"
			return nil
		}),
	}
}

func (d *draft) needsStop() error {
	if d.isRunning() {
		return badRequest("resourceNotReady", "The resource '%s' is not ready: the instance must be stopped for this change.", d.path())
	}
	return nil
}

func whenStopped(act action) action {
	return func(d *draft, request input) error { return cmp.Or(d.needsStop(), act(d, request)) }
}

func (d *draft) checkSchedulingChange() error {
	switch {
	case same(d.body["scheduling"], d.old["scheduling"]):
		return nil
	case d.behaviors[LiveScheduling] && d.unchanged("scheduling.preemptible", "scheduling.provisioningModel") == nil:
		return nil
	}
	return d.needsStop()
}

func setFingerprinted(field string) action {
	return func(d *draft, request input) error {
		d.body[field] = request.Body
		return checkFingerprint("Supplied "+field, request.Body.str("fingerprint"), d.old.str(field+".fingerprint"))
	}
}

func onInterface(act func(d *draft, nic object, request input) error) action {
	return func(d *draft, request input) error {
		name, nics := request.Query.Get("networkInterface"), d.body.objects("networkInterfaces")
		if i := indexOfName(nics, name); i >= 0 {
			return act(d, nics[i], request)
		}
		return badRequest("invalid", "Invalid value for field 'networkInterface': '%s'. The instance has no such interface.", name)
	}
}

func onDisk(act func(d *draft, i int, request input) error) action {
	return func(d *draft, request input) error {
		name := request.Query.Get("deviceName")
		if i := slices.IndexFunc(d.body.objects("disks"), func(a object) bool { return a["deviceName"] == name }); i >= 0 {
			return act(d, i, request)
		}
		return badRequest("invalid", "No attached disk found with device name '%s'", name)
	}
}

func startInstance(d *draft, _ input) error {
	if disks := d.body.objects("disks"); len(disks) == 0 || !disks[0].flag("boot") {
		return badRequest("invalid", "The instance '%s' has no boot disk.", d.path())
	}
	if !d.isRunning() {
		d.body["status"], d.body["lastStartTimestamp"] = "RUNNING", computeTime(time.Now())
	}
	return nil
}

// stopInstance also gives up ephemeral external addresses.
func stopInstance(d *draft, _ input) error {
	if d.isRunning() {
		d.body["status"], d.body["lastStopTimestamp"] = "TERMINATED", computeTime(time.Now())
	}
	for _, nic := range d.body.objects("networkInterfaces") {
		for _, access := range nic.objects("accessConfigs") {
			if d.first(ipKey(keyReserved, external, access.str("natIP"))) == "" {
				delete(access, "natIP")
			}
		}
	}
	return nil
}

func updateInterface(d *draft, nic object, request input) error {
	if err := checkFingerprint("Interface", request.Body.str("fingerprint"), nic.str("fingerprint")); err != nil {
		return err
	}
	before := nic.clone()
	delete(request.Body, "accessConfigs")
	if request.Body.count("network", "subnetwork") > 0 {
		nic.take(request.Body, "network", "subnetwork")
	}
	nic.merge(request.Body)
	if err := d.resolveAll(); err != nil {
		return err
	}
	if _, err := d.subnetFor(nic, ""); err != nil {
		return err
	}
	if nic["subnetwork"] != before["subnetwork"] {
		nic.take(request.Body, "networkIP")
	} else if nic["networkIP"] == before["networkIP"] {
		return nil
	}
	return d.needsStop()
}

// restartFields are those that update changes only on a stopped VM, or by restarting it.
var restartFields = []string{
	"machineType", "serviceAccounts", "minCpuPlatform", "shieldedInstanceConfig", "guestAccelerators", "displayDevice",
	"advancedMachineFeatures", "reservationAffinity",
}

func updateInstance(d *draft, request input) (err error) {
	if err := d.revise(request.Body, true); err != nil {
		return err
	}
	b := d.body
	for list, fields := range map[string][]string{"disks": {"source", "deviceName"}, "networkInterfaces": {"subnetwork", "networkIP"}} {
		equal := func(x, y object) bool { return x[fields[0]] == y[fields[0]] && x[fields[1]] == y[fields[1]] }
		if !slices.EqualFunc(b.objects(list), d.old.objects(list), equal) {
			return unimplemented("changing " + list + " through compute.instances.update")
		}
	}
	for i, attached := range b.objects("disks") {
		attached.fill(d.old.objects("disks")[i])
	}
	b.fill(d.kind.defaults)
	if err := cmp.Or(b.require("machineType"), d.unchanged("hostname", "confidentialInstanceConfig")); err != nil {
		return err
	}
	if err := prepareInstance(d); err != nil {
		return err
	}
	if !d.isRunning() || request.Query.Get("mostDisruptiveAllowedAction") == "RESTART" || d.unchanged(restartFields...) == nil && d.checkSchedulingChange() == nil {
		return nil
	}
	return badRequest("invalid", "The change to '%s' needs a RESTART, which mostDisruptiveAllowedAction does not allow.", d.path())
}
