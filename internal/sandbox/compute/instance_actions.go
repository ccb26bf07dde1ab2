package compute

import (
	"cmp"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func instanceActions() map[string]action {
	return withResourcePolicies(map[string]action{
		"start":   startInstance,
		"stop":    stopInstance,
		"suspend": suspendInstance,
		"resume":  resumeInstance,
		"update":  updateInstance,
		"reset":   func(p *pendingResource, _ input) error { return p.needsStatus(running) },
		"setShieldedInstanceIntegrityPolicy": func(p *pendingResource, request input) error {
			return cmp.Or(p.needsStatus(running), merges("shieldedInstanceIntegrityPolicy")(p, request))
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
		"updateShieldedInstanceConfig": whenStopped(merges("shieldedInstanceConfig")),
		"updateDisplayDevice":          whenStopped(merges("displayDevice")),
		"setMachineResources":          whenStopped(sets("guestAccelerators")),
		"setScheduling": func(p *pendingResource, request input) error {
			p.body.Obj("scheduling").Merge(request.Body) // gcloud sends only what changes, and null to clear.
			p.body.Prune()
			return cmp.Or(checkInstanceProperties(p.body), p.checkSchedulingChange())
		},
		"setDeletionProtection": func(p *pendingResource, request input) error {
			p.body["deletionProtection"] = request.Query.Get("deletionProtection") != "false"
			return nil
		},
		"addAccessConfig":        onInterface(addAccessConfig),
		"updateAccessConfig":     onInterface(updateAccessConfig),
		"deleteAccessConfig":     onInterface(deleteAccessConfig),
		"updateNetworkInterface": onInterface(updateInterface),
		"setSecurityPolicy":      setInterfacePolicy,
		"attachDisk": func(p *pendingResource, request input) error {
			if request.Body["type"] == "SCRATCH" {
				return core.Invalid("type", "SCRATCH", "A Local SSD can be attached only when the instance is created.")
			}
			delete(request.Body, "index")
			request.Body.Fill(object{"forceAttach": request.Query.Get("forceAttach") == "true"})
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
	})
}

func (p *pendingResource) needsStop() error {
	if p.body["status"] != stopped {
		return core.BadRequest("resourceNotReady", "The resource '%s' is not ready: the instance must be stopped for this change.", p.path())
	}
	return nil
}

func whenStopped(act action) action {
	return func(p *pendingResource, request input) error { return cmp.Or(p.needsStop(), act(p, request)) }
}

// stoppedScheduling is what needs a stop even with LiveScheduling, by the discovery document and the Terraform provider.
var stoppedScheduling = []string{
	"scheduling.preemptible", "scheduling.provisioningModel", "scheduling.nodeAffinities", "scheduling.maxRunDuration", "scheduling.terminationTime",
}

func (p *pendingResource) checkSchedulingChange() error {
	switch {
	case core.Equal(p.body["scheduling"], p.old["scheduling"]):
		return nil
	case p.Enabled(LiveScheduling) && !p.changed(stoppedScheduling...):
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

func onDisk(act func(p *pendingResource, i int, request input) error) action {
	return func(p *pendingResource, request input) error {
		name := request.Query.Get("deviceName")
		if i := slices.IndexFunc(p.body.Objects("disks"), func(a object) bool { return a["deviceName"] == name }); i >= 0 {
			return act(p, i, request)
		}
		return core.BadRequest("invalid", "No attached disk found with device name '%s'", name)
	}
}
