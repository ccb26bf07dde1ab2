package compute

import (
	"cmp"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// restartFields are those that update changes only on a stopped VM, or by restarting it. Google's page
// "Update instance properties" lists all but the last three.
var restartFields = []string{
	"machineType", "serviceAccounts", "minCpuPlatform", "shieldedInstanceConfig", "guestAccelerators", "displayDevice",
	"advancedMachineFeatures", "reservationAffinity", "networkPerformanceConfig", "resourcePolicies", "scheduling",
	"privateIpv6GoogleAccess", "keyRevocationActionType", "workloadIdentityConfig",
}

var fixedInstanceFields = []string{"hostname", "confidentialInstanceConfig", "instanceEncryptionKey", "localSsdEncryptionMode", "sourceMachineImage"}

func updateInstance(p *pendingResource, request input) error {
	if err := p.update(request.Body, true); err != nil {
		return err
	}
	b := p.body
	b.Fill(p.kind.defaults)
	if err := cmp.Or(b.Require("machineType"), p.unchanged(fixedInstanceFields...), p.keepDevices()); err != nil {
		return err
	}
	if err := prepareInstance(p); err != nil {
		return err
	}
	allowed := request.Query.Get("mostDisruptiveAllowedAction")
	switch restarts := p.needsRestart() || request.Query.Get("minimalAction") == "RESTART"; {
	case allowed == "NO_EFFECT":
		return p.checkOnly()
	case !restarts || b["status"] == stopped:
	case allowed != "RESTART" || !p.isRunning():
		return core.BadRequest("invalid", "The change to '%s' needs a RESTART, which mostDisruptiveAllowedAction does not allow.", p.path())
	case p.hasLocalSSD() && request.Query.Get("discardLocalSsd") != "true":
		return core.BadRequest("badRequest", "The change to '%s' needs a RESTART, which a Local SSD allows only with discardLocalSsd.", p.path())
	default:
		p.restart()
	}
	return nil
}

// keepDevices completes the disks of an update from those stored. Adding, removing and moving devices is not emulated.
func (p *pendingResource) keepDevices() error {
	for list, fields := range map[string][]string{"disks": {"source", "deviceName"}, "networkInterfaces": {"subnetwork", "networkIP"}} {
		equal := func(x, y object) bool { return x[fields[0]] == y[fields[0]] && x[fields[1]] == y[fields[1]] }
		if !slices.EqualFunc(p.body.Objects(list), p.old.Objects(list), equal) {
			return core.Unimplemented("changing " + list + " through compute.instances.update")
		}
	}
	for i, attached := range p.body.Objects("disks") {
		if attached.Has("initializeParams") {
			return core.Unimplemented("initializeParams in compute.instances.update")
		}
		attached.Fill(p.old.Objects("disks")[i])
	}
	for i, nic := range p.body.Objects("networkInterfaces") {
		nic.CopyFrom(p.old.Objects("networkInterfaces")[i], "fingerprint")
	}
	return nil
}

func (p *pendingResource) needsRestart() bool {
	return p.changed("networkInterfaces") || slices.ContainsFunc(restartFields, func(field string) bool {
		return p.changed(field) && (field != "scheduling" || p.checkSchedulingChange() != nil)
	})
}
