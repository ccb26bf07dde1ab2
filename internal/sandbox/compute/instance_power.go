package compute

import (
	"cmp"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func (p *pendingResource) needsStatus(status string) error {
	if p.body["status"] != status {
		return core.NotReady(p.path())
	}
	return nil
}

// setStatus also gives up ephemeral external addresses when the VM ceases to run.
func (p *pendingResource) setStatus(status string) {
	if p.body["status"] == status {
		return
	}
	stamp := map[string]string{running: "lastStartTimestamp", stopped: "lastStopTimestamp", suspended: "lastSuspendedTimestamp"}[status]
	if p.body["status"], p.body[stamp] = status, timestamp(time.Now()); !p.isRunning() {
		p.releaseEphemeral()
	}
}

func (p *pendingResource) restart() {
	p.setStatus(stopped)
	p.setStatus(running)
}

func startInstance(p *pendingResource, _ input) error {
	if disks := p.body.Objects("disks"); len(disks) == 0 || !disks[0].Bool("boot") {
		return core.BadRequest("invalid", "The instance '%s' has no boot disk.", p.path())
	}
	if p.body["status"] == suspended {
		return core.NotReady(p.path())
	}
	p.setStatus(running)
	return nil
}

func stopInstance(p *pendingResource, request input) error {
	defer p.setStatus(stopped)
	return p.checkLocalSSD(request)
}

func suspendInstance(p *pendingResource, request input) error {
	defer p.setStatus(suspended)
	return cmp.Or(p.needsStatus(running), p.checkLocalSSD(request))
}

func resumeInstance(p *pendingResource, _ input) error {
	defer p.setStatus(running)
	return p.needsStatus(suspended)
}

// checkLocalSSD follows the discovery document, where discardLocalSsd is required if the VM has a Local SSD.
func (p *pendingResource) checkLocalSSD(request input) error {
	if p.isRunning() && p.hasLocalSSD() && !request.Query.Has("discardLocalSsd") {
		return core.BadRequest("badRequest", "VM has a Local SSD attached but an undefined value for `discardLocalSsd`.")
	}
	return nil
}
