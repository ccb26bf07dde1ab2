package compute

import (
	"cmp"
	"slices"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func instanceActions() map[string]action {
	return map[string]action{
		"start":  startInstance,
		"stop":   stopInstance,
		"update": updateInstance,
		"reset": func(p *pendingResource, _ input) error {
			if !p.isRunning() {
				return core.NotReady(p.path())
			}
			return nil
		},
		"setTags":           setFingerprinted("tags"),
		"setMetadata":       setFingerprinted("metadata"),
		"setMachineType":    whenStopped(sets("machineType")),
		"setMinCpuPlatform": whenStopped(sets("minCpuPlatform")),
		"setServiceAccount": whenStopped(func(p *pendingResource, request input) error {
			if p.body["serviceAccounts"] = []any{request.Body}; request.Body.Str("email") == "" {
				delete(p.body, "serviceAccounts")
			}
			return nil
		}),
		"updateShieldedInstanceConfig": whenStopped(func(p *pendingResource, request input) error {
			p.body.Ensure("shieldedInstanceConfig").Merge(request.Body)
			return nil
		}),
		"setScheduling": func(p *pendingResource, request input) error {
			p.body["scheduling"] = request.Body
			return cmp.Or(checkInstanceProperties(p.body), p.checkSchedulingChange())
		},
		"setDeletionProtection": func(p *pendingResource, request input) error {
			p.body["deletionProtection"] = request.Query.Get("deletionProtection") != "false"
			return nil
		},
		"addAccessConfig": onInterface(func(_ *pendingResource, nic object, request input) error {
			nic["accessConfigs"] = append(nic.List("accessConfigs"), request.Body)
			return nil
		}),
		"updateAccessConfig": onInterface(func(_ *pendingResource, nic object, request input) error {
			if !nic.Has("accessConfigs") {
				return core.Invalid("networkInterface", nic["name"], "It has no access config.")
			}
			nic.Objects("accessConfigs")[0].CopyFrom(request.Body, "setPublicPtr", "publicPtrDomainName")
			return nil
		}),
		"deleteAccessConfig": onInterface(func(_ *pendingResource, nic object, request input) error {
			if name := request.Query.Get("accessConfig"); indexOfName(nic.Objects("accessConfigs"), name) < 0 {
				return core.BadRequest("invalid", "Invalid value for field 'accessConfig': '%s'. The interface has no access config of that name.", name)
			}
			delete(nic, "accessConfigs")
			return nil
		}),
		"updateNetworkInterface": onInterface(updateInterface),
		"attachDisk": func(p *pendingResource, request input) error {
			if request.Body.Bool("boot") {
				p.body["disks"] = slices.Insert(p.body.List("disks"), 0, any(request.Body))
				return p.needsStop()
			}
			p.body["disks"] = append(p.body.List("disks"), request.Body)
			return nil
		},
		"detachDisk": onDisk(func(p *pendingResource, i int, _ input) error {
			attached := p.body.Objects("disks")[i]
			p.body["disks"] = slices.Delete(p.body.List("disks"), i, i+1)
			if attached.Has("source") {
				p.clearMaker(unlink(attached.Str("source")))
			}
			if attached.Bool("boot") {
				return p.needsStop()
			}
			return nil
		}),
		"setDiskAutoDelete": onDisk(func(p *pendingResource, i int, request input) error {
			p.body.Objects("disks")[i]["autoDelete"] = request.Query.Get("autoDelete") == "true"
			return nil
		}),
	}
}

func (p *pendingResource) needsStop() error {
	if p.isRunning() {
		return core.BadRequest("resourceNotReady", "The resource '%s' is not ready: the instance must be stopped for this change.", p.path())
	}
	return nil
}

func whenStopped(act action) action {
	return func(p *pendingResource, request input) error { return cmp.Or(p.needsStop(), act(p, request)) }
}

func (p *pendingResource) checkSchedulingChange() error {
	switch {
	case core.Equal(p.body["scheduling"], p.old["scheduling"]):
		return nil
	case p.Enabled(LiveScheduling) && p.unchanged("scheduling.preemptible", "scheduling.provisioningModel") == nil:
		return nil
	}
	return p.needsStop()
}

func setFingerprinted(field string) action {
	return func(p *pendingResource, request input) error {
		p.body[field] = request.Body
		return checkFingerprint("Supplied "+field, request.Body.Str("fingerprint"), p.old.Str(field+".fingerprint"))
	}
}

func onInterface(act func(p *pendingResource, nic object, request input) error) action {
	return func(p *pendingResource, request input) error {
		name, nics := request.Query.Get("networkInterface"), p.body.Objects("networkInterfaces")
		if i := indexOfName(nics, name); i >= 0 {
			return act(p, nics[i], request)
		}
		return core.BadRequest("invalid", "Invalid value for field 'networkInterface': '%s'. The instance has no such interface.", name)
	}
}

func onDisk(act func(p *pendingResource, i int, request input) error) action {
	return func(p *pendingResource, request input) error {
		name := request.Query.Get("deviceName")
		if i := slices.IndexFunc(p.body.Objects("disks"), func(a object) bool { return a["deviceName"] == name }); i >= 0 {
			return act(p, i, request)
		}
		return core.BadRequest("invalid", "No attached disk found with device name '%s'", name)
	}
}

func startInstance(p *pendingResource, _ input) error {
	if disks := p.body.Objects("disks"); len(disks) == 0 || !disks[0].Bool("boot") {
		return core.BadRequest("invalid", "The instance '%s' has no boot disk.", p.path())
	}
	if !p.isRunning() {
		p.body["status"], p.body["lastStartTimestamp"] = "RUNNING", timestamp(time.Now())
	}
	return nil
}

// stopInstance also gives up ephemeral external addresses.
func stopInstance(p *pendingResource, _ input) error {
	if p.isRunning() {
		p.body["status"], p.body["lastStopTimestamp"] = "TERMINATED", timestamp(time.Now())
	}
	for _, nic := range p.body.Objects("networkInterfaces") {
		for _, access := range nic.Objects("accessConfigs") {
			if p.First(ipKey(keyReserved, external, access.Str("natIP"))) == "" {
				delete(access, "natIP")
			}
		}
	}
	return nil
}

func updateInterface(p *pendingResource, nic object, request input) error {
	if err := checkFingerprint("Interface", request.Body.Str("fingerprint"), nic.Str("fingerprint")); err != nil {
		return err
	}
	before := nic.Clone()
	delete(request.Body, "accessConfigs")
	if request.Body.Count("network", "subnetwork") > 0 {
		nic.CopyFrom(request.Body, "network", "subnetwork")
	}
	nic.Merge(request.Body)
	if err := p.resolveAll(); err != nil {
		return err
	}
	if _, err := p.subnetFor(nic, ""); err != nil {
		return err
	}
	if nic["subnetwork"] != before["subnetwork"] {
		nic.CopyFrom(request.Body, "networkIP")
	} else if nic["networkIP"] == before["networkIP"] {
		return nil
	}
	return p.needsStop()
}

// restartFields are those that update changes only on a stopped VM, or by restarting it.
var restartFields = []string{
	"machineType", "serviceAccounts", "minCpuPlatform", "shieldedInstanceConfig", "guestAccelerators", "displayDevice",
	"advancedMachineFeatures", "reservationAffinity",
}

func updateInstance(p *pendingResource, request input) (err error) {
	if err := p.update(request.Body, true); err != nil {
		return err
	}
	b := p.body
	for list, fields := range map[string][]string{"disks": {"source", "deviceName"}, "networkInterfaces": {"subnetwork", "networkIP"}} {
		equal := func(x, y object) bool { return x[fields[0]] == y[fields[0]] && x[fields[1]] == y[fields[1]] }
		if !slices.EqualFunc(b.Objects(list), p.old.Objects(list), equal) {
			return core.Unimplemented("changing " + list + " through compute.instances.update")
		}
	}
	for i, attached := range b.Objects("disks") {
		attached.Fill(p.old.Objects("disks")[i])
	}
	b.Fill(p.kind.defaults)
	if err := cmp.Or(b.Require("machineType"), p.unchanged("hostname", "confidentialInstanceConfig")); err != nil {
		return err
	}
	if err := prepareInstance(p); err != nil {
		return err
	}
	if !p.isRunning() || request.Query.Get("mostDisruptiveAllowedAction") == "RESTART" || p.unchanged(restartFields...) == nil && p.checkSchedulingChange() == nil {
		return nil
	}
	return core.BadRequest("invalid", "The change to '%s' needs a RESTART, which mostDisruptiveAllowedAction does not allow.", p.path())
}
