package sandbox_test

import (
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func TestRegionalDisks(t *testing.T) {
	replicas := `"replicaZones":["zones/us-east1-b","zones/us-east1-c"]`
	startCorrupting(t).run(`
		POST ` + region + `disks {"name":"d","sizeGb":"200"} => 400 invalid
		POST ` + region + `disks {"name":"d","sizeGb":"10",` + replicas + `} => 400 invalid
		POST ` + region + `disks {"name":"d","sizeGb":"10","type":"` + region + `diskTypes/pd-ssd",` + replicas + `}
		POST ` + region + `disks/d/resize {"sizeGb":"20"}
		POST ` + region + `disks/d/createSnapshot {"name":"s"}
		POST ` + zone + `instances ` + vm("a") + `
		POST zones/us-east1-d/instances ` + vm("far", `"machineType":"zones/us-east1-d/machineTypes/e2-small"`) + `
		POST zones/us-east1-d/instances/far/attachDisk {"source":"` + region + `disks/d"} => 400 invalid
		POST ` + zone + `instances/a/attachDisk {"source":"` + region + `disks/d"}
		GET ` + region + `disks/d => sizeGb=20; replicaZones.1=` + links + `zones/us-east1-c; users.#=1
		DELETE ` + region + `disks/d => 400 resourceInUseByAnotherResource
		POST ` + zone + `disks {"name":"d",` + replicas + `}
		GET ` + zone + `disks/d => replicaZones=
		PATCH ` + zone + `disks/d?paths=provisionedIops {"provisionedIops":"5000"} => 400 invalid
		POST ` + zone + `disks {"name":"fast","type":"` + zone + `diskTypes/hyperdisk-balanced"}
		PATCH ` + zone + `disks/fast?updateMask=provisioned_iops {"provisionedIops":"5000","description":"ignored"}
		GET ` + zone + `disks/fast => provisionedIops=5000; description=`)
}

func TestResourcePolicies(t *testing.T) {
	nightly := `{"resourcePolicies":["` + region + `resourcePolicies/nightly"]}`
	hourly := `{"snapshotSchedulePolicy":{"schedule":{"hourlySchedule":{"hoursInCycle":4,"startTime":"00:00"}}}}`
	startCorrupting(t).run(`
		POST ` + region + `resourcePolicies {"name":"nightly"} => 400 invalid
		POST ` + region + `resourcePolicies {"name":"nightly","snapshotSchedulePolicy":{"schedule":{"dailySchedule":{"daysInCycle":1,"startTime":"04:30"}}}} => 400 invalid
		POST ` + region + `resourcePolicies {"name":"nightly","snapshotSchedulePolicy":{"schedule":{"dailySchedule":{"daysInCycle":1,"startTime":"04:00"}}}}
		PATCH ` + region + `resourcePolicies/nightly ` + hourly + ` => 400 invalid
		PATCH ` + region + `resourcePolicies/nightly?updateMask=snapshotSchedulePolicy.schedule ` + hourly + `
		POST ` + region + `resourcePolicies {"name":"office","instanceSchedulePolicy":{"timeZone":"UTC","vmStopSchedule":{"schedule":"0 18 * * *"}}}
		POST ` + zone + `instances ` + vm("a") + `
		POST ` + zone + `instances/a/addResourcePolicies ` + nightly + ` => 400 invalid
		POST ` + zone + `instances/a/addResourcePolicies {"resourcePolicies":["` + region + `resourcePolicies/office"]}
		POST ` + zone + `disks/a/addResourcePolicies ` + nightly + `
		POST ` + zone + `disks/a/addResourcePolicies ` + nightly + ` => 400 invalid
		POST zones/us-west1-a/disks {"name":"far","resourcePolicies":["` + region + `resourcePolicies/nightly"]} => 400 invalid
		DELETE ` + region + `resourcePolicies/nightly => 400 resourceInUseByAnotherResource
		POST ` + zone + `disks/a/removeResourcePolicies ` + nightly + `
		POST ` + zone + `disks/a/removeResourcePolicies ` + nightly + ` => 400 invalid
		DELETE ` + region + `resourcePolicies/nightly`)
}

func TestInstanceSetters(t *testing.T) {
	a, standard := zone+"instances/a", `"provisioningModel":"STANDARD","preemptible":false`
	gpu := `{"guestAccelerators":[{"acceleratorType":"` + zone + `acceleratorTypes/nvidia-tesla-t4","acceleratorCount":1}]}`
	startCorrupting(t).run(`
		POST ` + zone + `instances ` + vm("a", `"scheduling":{"provisioningModel":"SPOT","instanceTerminationAction":"STOP"},"networkInterfaces":[{"accessConfigs":[{}]}]`) + `
		PATCH ` + a + `/updateDisplayDevice {"enableDisplay":true} => 400 resourceNotReady
		PATCH ` + a + `/setShieldedInstanceIntegrityPolicy {"updateAutoLearnPolicy":false}
		POST ` + a + `/updateAccessConfig?networkInterface=nic0 {"setPublicPtr":true,"publicPtrDomainName":"a.example."}
		POST ` + a + `/updateAccessConfig?networkInterface=nic0 {"natIP":"198.18.9.9"} => 400 invalid
		POST ` + region + `securityPolicies {"name":"p","type":"CLOUD_ARMOR_NETWORK"}
		POST ` + a + `/setSecurityPolicy {"securityPolicy":"` + region + `securityPolicies/p","networkInterfaces":["nic0"]}
		DELETE ` + region + `securityPolicies/p => 400 resourceInUseByAnotherResource
		POST ` + a + `/suspend
		POST ` + a + `/start => 400 resourceNotReady
		POST ` + a + `/resume
		POST ` + a + `/stop
		POST ` + a + `/setScheduling {}
		GET ` + a + ` => scheduling.provisioningModel=SPOT
		POST ` + a + `/setScheduling {` + standard + `,"onHostMaintenance":"MIGRATE"} => 400 invalid
		POST ` + a + `/setScheduling {` + standard + `,"instanceTerminationAction":null} => 400 invalid
		POST ` + a + `/setScheduling {` + standard + `,"instanceTerminationAction":null,"onHostMaintenance":"MIGRATE"}
		GET ` + a + ` => scheduling.preemptible=false; scheduling.automaticRestart=false
		POST ` + a + `/setMachineResources ` + gpu + ` => 400 invalid
		POST ` + a + `/setMachineType {"machineType":"` + zone + `machineTypes/n1-standard-1"}
		POST ` + a + `/setMachineResources ` + gpu + ` => 400 invalid
		POST ` + a + `/setScheduling {"onHostMaintenance":"TERMINATE"}
		POST ` + a + `/setMachineResources ` + gpu + `
		PATCH ` + a + `/updateDisplayDevice {"enableDisplay":true}
		GET ` + a + ` => guestAccelerators.0.acceleratorType=` + links + zone + `acceleratorTypes/nvidia-tesla-t4; displayDevice.enableDisplay=true

		POST ` + zone + `instances ` + vm("b", `"disks":[{"boot":true,"initializeParams":{"sourceImage":"`+debian+`"}},{"type":"SCRATCH"}]`) + `
		POST ` + zone + `instances/b/stop => 400 badRequest
		POST ` + zone + `instances/b/stop?discardLocalSsd=true`)
}

func TestInstanceUpdate(t *testing.T) {
	c, a := startCorrupting(t), zone+"instances/a"
	c.run(`POST ` + zone + `instances ` + vm("a", `"networkInterfaces":[{"accessConfigs":[{}]}]`))
	display := `"displayDevice":{"enableDisplay":true}`
	for _, step := range []struct{ query, edit, outcome, want string }{
		{"", `"canIpForward":true`, "ok", "canIpForward=true; networkInterfaces.0.accessConfigs.0.natIP=198.18.0.2"},
		{"mostDisruptiveAllowedAction=RESTART", `"hostname":"a.example"`, "400 invalid", "hostname="},
		{"mostDisruptiveAllowedAction=REFRESH", display, "400 invalid", "displayDevice="},
		{"mostDisruptiveAllowedAction=NO_EFFECT", display, "ok", "displayDevice="},
		{"mostDisruptiveAllowedAction=RESTART", display, "ok", "status=RUNNING; networkInterfaces.0.accessConfigs.0.natIP=198.18.0.3"},
		{"minimalAction=RESTART", display, "400 invalid", "displayDevice.enableDisplay=true"},
	} {
		body := strings.TrimSuffix(string(mustJSON(c.get(a).body)), "}") + "," + step.edit + "}"
		c.run("PUT " + a + "?" + step.query + " " + body + " => " + step.outcome + "\nGET " + a + " => " + step.want)
	}
}

func TestWhatIsSold(t *testing.T) {
	cos := "/compute/v1/projects/cos-cloud/global/images"
	startCorrupting(t).run(`
		GET ` + cos + `/cos-stable-117-18613-164-38 => family=cos-stable
		GET ` + cos + `/family/cos-stable-117-18613-164-38 => 404 notFound
		GET ` + cos + `/cos-117-lts => 404 notFound
		GET ` + cos + `/family/cos-117-lts
		POST ` + zone + `disks {"name":"d","sizeGb":"10","sourceImage":"projects/windows-cloud/global/images/family/windows-2022"} => 400 invalid
		POST zones/europe-west9-a/instances ` + vm("a", `"machineType":"zones/europe-west9-a/machineTypes/n1-standard-1"`) + ` => 400 invalid
		GET zones/europe-west9-a/machineTypes/n1-standard-1 => 404 notFound
		GET zones/europe-west9-a/machineTypes?filter=name+eq+n1-.* => items=
		GET zones/europe-west9-a/machineTypes/e2-standard-2`)
}

func TestBetaAndNullItems(t *testing.T) {
	open(t, sandbox.Options{}).run(`
		POST /compute/beta/projects/demo/` + zone + `instances ` + vm("a", `"scheduling":{"nodeAffinities":[null]}`) + `
		GET /compute/beta/projects/demo/` + zone + `instances/a => selfLink=` + links + zone + `instances/a; scheduling.nodeAffinities=
		POST /compute/beta/projects/demo/global/backendServices {"name":"s"}
		PATCH /compute/beta/projects/demo/global/backendServices/s {"timeoutSec":9}
		GET /compute/beta/projects/demo/global/onlyInBeta => 501 notImplemented
		GET /compute/alpha/projects/demo/` + zone + `instances/a => 501 notImplemented`)
}
