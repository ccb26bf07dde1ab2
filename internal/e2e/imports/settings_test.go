package imports

import (
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

func TestReplacedTemplateKeepsItsGPU(t *testing.T) {
	p := filled(t, `
- global/instanceTemplates: {name: trainer, properties: {machineType: n1-standard-4, labels: {stage: one}, disks: [BOOT], networkInterfaces: [{}],
		guestAccelerators: [{acceleratorType: nvidia-tesla-t4, acceleratorCount: 2}], scheduling: {onHostMaintenance: TERMINATE}}}`)
	before := p.objects()["global/instanceTemplates/trainer"]
	blueprint, _ := p.takeOver()
	p.Write(blueprintFile, strings.Replace(blueprint, "stage: one", "stage: two", 1))
	p.Run("install", blueprintFile)

	after := p.portable("", p.Resource("compute#instanceTemplate", "trainer-*"), nil)
	e2e.Expect(t, after, "properties.guestAccelerators.0.acceleratorCount", "2")
	found := differences("template properties", e2e.At(before, "properties"), e2e.At(after, "properties"))
	if len(found) != 1 || !strings.Contains(found[0], `labels stage: "one" became "two"`) {
		t.Errorf("the label should be all that changed: %q", found)
	}
}

// stacks have settings that are easy to lose. Each names one field, by its object, to show that the sandbox keeps it.
var stacks = map[string]struct{ calls, object, field, want string }{
	"DNSSEC": {`
- managedZones: {name: signed, dnsName: example.com., description: ours, dnssecConfig: {state: "on", nonExistence: nsec}}`,
		"signed", "dnssecConfig.state", "on"},
	"Local SSD": {`
- ZONE/instances: {name: vm, machineType: ZONE/machineTypes/n2-standard-2, networkInterfaces: [{}],
		disks: [BOOT, {type: SCRATCH, interface: NVME, autoDelete: true, initializeParams: {diskType: ZONE/diskTypes/local-ssd}}]}`,
		"zones/us-central1-a/instances/vm", "disks.1.interface", "NVME"},
	"IAP": {`
- global/backendServices: {name: site, iap: {enabled: true}}`,
		"global/backendServices/site", "iap.enabled", "true"},
	"Secure Boot": {`
- ZONE/instances: {name: vm, machineType: ZONE/machineTypes/e2-small, disks: [BOOT], networkInterfaces: [{}],
		shieldedInstanceConfig: {enableSecureBoot: true, enableVtpm: true, enableIntegrityMonitoring: false}}`,
		"zones/us-central1-a/instances/vm", "shieldedInstanceConfig.enableSecureBoot", "true"},
	"flow logs": {`
- global/networks: {name: net, autoCreateSubnetworks: false}
- REGION/subnetworks: {name: sub, network: global/networks/net, ipCidrRange: 10.0.0.0/24, logConfig: {enable: true, flowSampling: 0.25, metadata: EXCLUDE_ALL_METADATA}}`,
		"regions/us-central1/subnetworks/sub", "logConfig.flowSampling", "0.25"},
	"fixed addresses": {`
- REGION/addresses: {name: db, addressType: INTERNAL, address: 10.128.0.40, subnetwork: REGION/subnetworks/default}
- ZONE/instances: {name: vm, machineType: ZONE/machineTypes/e2-small, disks: [BOOT], networkInterfaces: [{networkIP: 10.128.0.77}]}`,
		"zones/us-central1-a/instances/vm", "networkInterfaces.0.networkIP", "10.128.0.77"},
	"a fixed address that a group's VM could take first": {`
- ZONE/disks: {name: seed}
- global/images: {name: slow, sourceDisk: ZONE/disks/seed}
- ZONE/disks: {name: root, sourceImage: global/images/slow}
- ZONE/instances: {name: vm, machineType: ZONE/machineTypes/e2-small, disks: [{boot: true, source: ZONE/disks/root}], networkInterfaces: [{}]}
- global/instanceTemplates: {name: worker, properties: {machineType: e2-small, disks: [BOOT], networkInterfaces: [{}]}}
- ZONE/instanceGroupManagers: {name: pool, targetSize: 2, instanceTemplate: global/instanceTemplates/worker}`,
		"zones/us-central1-a/instances/vm", "networkInterfaces.0.networkIP", "10.128.0.2"},
	"stateful and update policies": {`
- global/instanceTemplates: {name: db, properties: {machineType: e2-small, networkInterfaces: [{}], disks: [BOOT, {deviceName: data, initializeParams: {diskSizeGb: "20"}}]}}
- REGION/instanceGroupManagers: {name: db, targetSize: 1, instanceTemplate: global/instanceTemplates/db,
		statefulPolicy: {preservedState: {disks: {data: {autoDelete: NEVER}}, internalIPs: {nic0: {}}}},
		updatePolicy: {type: PROACTIVE, instanceRedistributionType: NONE, replacementMethod: RECREATE, maxSurge: {fixed: 0}, maxUnavailable: {fixed: 4}}}`,
		"regions/us-central1/instanceGroupManagers/db", "statefulPolicy.preservedState.disks.data.autoDelete", "NEVER"},
	"scaling schedules": {`
- global/instanceTemplates: {name: web, properties: {machineType: e2-small, disks: [BOOT], networkInterfaces: [{}]}}
- ZONE/instanceGroupManagers: {name: web, targetSize: 1, instanceTemplate: global/instanceTemplates/web}
- ZONE/autoscalers: {name: web, target: ZONE/instanceGroupManagers/web, autoscalingPolicy: {minNumReplicas: 0, maxNumReplicas: 5,
		scalingSchedules: {work_days: {minRequiredReplicas: 2, schedule: 0 8 * * 1-5, durationSec: 3600, timeZone: Europe/Paris}}}}`,
		"zones/us-central1-a/autoscalers/web", "autoscalingPolicy.scalingSchedules.work_days.durationSec", "3600"},
	"URL map tests": {`
- global/backendServices: {name: site}
- global/urlMaps: {name: site, defaultService: global/backendServices/site, tests: [{host: example.com, path: /, service: global/backendServices/site}]}`,
		"global/urlMaps/site", "tests.0.host", "example.com"},
	"the serving port": {`
- global/healthChecks: {name: check, type: HTTP, httpHealthCheck: {portSpecification: USE_SERVING_PORT}}`,
		"global/healthChecks/check", "httpHealthCheck.port", "null"},
	"a named port, and HTTPS on port 80": {`
- global/healthChecks: {name: named, type: TCP, tcpHealthCheck: {portSpecification: USE_NAMED_PORT, portName: db}}
- global/healthChecks: {name: odd, type: HTTPS, httpsHealthCheck: {port: 80}}
- global/httpsHealthChecks: {name: odd, port: 80}`,
		"global/healthChecks/odd", "httpsHealthCheck.port", "80"},
	"a VM with no tag, metadata or account": {`
- ZONE/instances: {name: vm, machineType: ZONE/machineTypes/e2-small, disks: [BOOT], networkInterfaces: [{}]}`,
		"zones/us-central1-a/instances/vm", "tags.items", "null"},
	"a cache key of false flags": {`
- global/backendServices: {name: site, enableCDN: true, cdnPolicy: {cacheKeyPolicy: {includeHost: false, includeProtocol: false, includeQueryString: false}}}`,
		"global/backendServices/site", "cdnPolicy.cacheKeyPolicy.includeHost", "false"},
	"a drained backend": {`
- global/healthChecks: {name: check, type: TCP, tcpHealthCheck: {port: 80}}
- ZONE/instanceGroups: {name: blue}
- ZONE/instanceGroups: {name: green}
- global/backendServices: {name: site, healthChecks: [global/healthChecks/check], connectionDraining: {drainingTimeoutSec: 300},
		backends: [{group: ZONE/instanceGroups/blue}, {group: ZONE/instanceGroups/green, capacityScaler: 0}]}`,
		"global/backendServices/site", "backends.1.capacityScaler", "0"},
	"the order of disks": {`
- ZONE/disks: {name: c}
- ZONE/disks: {name: b}
- ZONE/disks: {name: a}
- ZONE/disks: {name: shared}
- ZONE/instances: {name: vm, machineType: ZONE/machineTypes/e2-small, networkInterfaces: [{}], disks: [BOOT, {source: ZONE/disks/shared, mode: READ_ONLY},
		{source: ZONE/disks/c, deviceName: c}, {source: ZONE/disks/b, deviceName: b}, {source: ZONE/disks/a, deviceName: a}]}
- ZONE/instances: {name: reader, machineType: ZONE/machineTypes/e2-small, networkInterfaces: [{}], disks: [BOOT, {source: ZONE/disks/shared, mode: READ_ONLY}]}`,
		"zones/us-central1-a/instances/vm", "disks.2.deviceName", "c"},
	"a disk's device name": {`
- ZONE/disks: {name: data}
- ZONE/instances: {name: vm, machineType: ZONE/machineTypes/e2-small, networkInterfaces: [{}], disks: [BOOT, {source: ZONE/disks/data, deviceName: db}]}`,
		"zones/us-central1-a/instances/vm", "disks.1.deviceName", "db"},
	"an image of a VM's own disk": {`
- ZONE/instances: {name: vm, machineType: ZONE/machineTypes/e2-small, disks: [BOOT], networkInterfaces: [{}]}
- global/images?forceCreate=true: {name: golden, sourceDisk: ZONE/disks/vm}`,
		"global/images/golden", "sourceDisk", "zones/us-central1-a/disks/vm"},
	"a template that names its disk's schedule": {`
- REGION/resourcePolicies: {name: nightly, snapshotSchedulePolicy: {schedule: {dailySchedule: {daysInCycle: 1, startTime: "04:00"}}}}
- global/instanceTemplates: {name: db, properties: {machineType: e2-small, networkInterfaces: [{}],
		disks: [{boot: true, autoDelete: true, initializeParams: {sourceImage: DEBIAN, resourcePolicies: [nightly]}}]}}
- ZONE/instanceGroupManagers: {name: db, targetSize: 1, instanceTemplate: global/instanceTemplates/db}`,
		"global/instanceTemplates/db", "properties.disks.0.initializeParams.resourcePolicies.0", "nightly"},
	"Spot and preemptible VMs": {`
- ZONE/instances: {name: spot, machineType: ZONE/machineTypes/e2-small, disks: [BOOT], networkInterfaces: [{}], scheduling: {provisioningModel: SPOT}}
- ZONE/instances: {name: old, machineType: ZONE/machineTypes/custom-2-4096, disks: [BOOT], networkInterfaces: [{}], scheduling: {preemptible: true},
		serviceAccounts: [{email: default, scopes: []}]}`,
		"zones/us-central1-a/instances/old", "scheduling.preemptible", "true"},
	"a peering zone, and a record for a balancer": {`
- global/networks: {name: hub, autoCreateSubnetworks: true}
- managedZones: {name: peered, dnsName: hub.example., description: ours, visibility: private,
		privateVisibilityConfig: {networks: [{networkUrl: HOME/global/networks/hub}]}, peeringConfig: {targetNetwork: {networkUrl: HOME/global/networks/default}}}
- managedZones: {name: inner, dnsName: corp.example., description: ours, visibility: private}
- managedZones/inner/rrsets: {name: app.corp.example., type: A, ttl: 30, routingPolicy: {geo: {items: [{location: us-central1, healthCheckedTargets: {internalLoadBalancers: [
		{ipAddress: 10.128.0.9, port: "80", ipProtocol: tcp, loadBalancerType: regionalL4ilb, project: PROJECT, region: us-central1, networkUrl: HOME/global/networks/hub}]}}]}}}`,
		"peered", "peeringConfig.targetNetwork.networkUrl", "global/networks/default"},
}

func TestSettingsSurvive(t *testing.T) {
	e2e.NeedLong(t)
	t.Parallel()
	for name, stack := range stacks {
		t.Run(name, func(t *testing.T) {
			_, copied := filled(t, stack.calls).survives()
			kept := copied.objects()[stack.object]
			if kept == nil {
				t.Fatalf("the copy has no %s", stack.object)
			}
			e2e.Expect(t, kept, stack.field, stack.want)
		})
	}
}

// In such a project, a new address would get the other tier.
func TestPremiumIsKeptWhereStandardIsTheDefault(t *testing.T) {
	p := filled(t, `
- setDefaultNetworkTier: {networkTier: STANDARD}
- REGION/addresses: {name: fast, networkTier: PREMIUM}`)
	p.takeOver()
	p.API("DELETE", p.url("regions/us-central1/addresses/fast"), nil)
	p.Run("install", blueprintFile)
	e2e.Expect(t, p.Resource("compute#address", "fast"), "networkTier", "PREMIUM")
}

func TestExternalImageIsNotItsFamilysNewest(t *testing.T) {
	p := filled(t, `
- ZONE/disks: {name: seed}
- global/images: {name: older, family: base, sourceDisk: ZONE/disks/seed}
- global/images: {name: newer, family: base, sourceDisk: ZONE/disks/seed}`)
	p.importing(blueprintFile)
	p.Run("install", blueprintFile)
	e2e.Expect(t, p.Status("older")[0].Attributes, "name", "older")
}

func TestVMInAnotherProjectsNetwork(t *testing.T) {
	t.Parallel()
	p := newProject(t, "first-home")
	(&project{p.Project, "host-project"}).fill(`
- global/networks: {name: shared, autoCreateSubnetworks: false}
- REGION/subnetworks: {name: team, network: global/networks/shared, ipCidrRange: 10.0.0.0/24}`)
	p.fill(`
- ZONE/instances: {name: vm, machineType: ZONE/machineTypes/e2-small, disks: [BOOT], networkInterfaces: [{subnetwork: projects/host-project/REGION/subnetworks/team}]}`)
	p.takeOver()
	p.API("DELETE", p.url("zones/us-central1-a/instances/vm"), nil)
	p.Run("install", blueprintFile)
	e2e.Expect(t, p.Resource("compute#instance", "vm"), "networkInterfaces.0.subnetwork", computeRoot+"projects/host-project/regions/us-central1/subnetworks/team")
}
