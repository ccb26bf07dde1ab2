package sandbox_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

// startGroup makes templates and the managed group m on the first, and waits for its VMs.
func startGroup(t *testing.T, opts sandbox.Options, scope, settings string) (c client, m string) {
	c, m = start(t, opts), scope+"instanceGroupManagers/m"
	t.Cleanup(func() { checkCorruptedRequests(t, c.Requests()) })
	for name, more := range map[string]string{"old": "", "labelled": `,"labels":{"a":"b"}`, "new": `,"canIpForward":true`} {
		c.run(`POST global/instanceTemplates {"name":"` + name + `","properties":{"machineType":"e2-small","networkInterfaces":[{"accessConfigs":[{}]}],
			"disks":[{"boot":true,"autoDelete":true,"initializeParams":{"sourceImage":"` + debian + `"}}]` + more + `}}`)
	}
	c.run(`POST global/healthChecks {"name":"h","type":"TCP","tcpHealthCheck":{}}
		POST ` + scope + `instanceGroupManagers {"name":"m","baseInstanceName":"m-#","instanceTemplate":"global/instanceTemplates/old",` + settings + `}`)
	c.eventually(m, "status.isStable", "true")
	return c, m
}

// wantTemplates counts a group's VMs by template.
func (c client) wantTemplates(m string, want map[string]int) {
	c.Helper()
	got, list := map[string]int{}, c.send("POST", m+"/listManagedInstances", "")
	for i := 0; list.at(fmt.Sprintf("managedInstances.%d.name", i)) != ""; i++ {
		got[strings.TrimPrefix(list.at(fmt.Sprintf("managedInstances.%d.version.instanceTemplate", i)), links+"global/instanceTemplates/")]++
	}
	if !maps.Equal(got, want) {
		c.Errorf("the VMs are on %v, want %v", got, want)
	}
}

func TestSelectiveUpdates(t *testing.T) {
	c, m := startGroup(t, sandbox.Options{}, zone, `"targetSize":2,"resourcePolicies":{"workloadPolicy":null}`)
	first, id := `"instances":["`+zone+`instances/m-1"]`, c.get(zone+"instances/m-1").at("id")
	c.run(`
		PATCH ` + m + ` {"versions":[{"name":"two","instanceTemplate":"global/instanceTemplates/labelled"}],"namedPorts":[{"name":"a","port":1}],"fingerprint":"<` + m + ` fingerprint>"}
		GET ` + m + ` => versions.0.name=two; resourcePolicies=; namedPorts=; status.versionTarget.isReached=false
		POST ` + m + `/applyUpdatesToInstances {` + first + `,"mostDisruptiveAllowedAction":"REFRESH"}`)
	c.eventually(m, "status.isStable", "true")
	c.wantTemplates(m, map[string]int{"old": 1, "labelled": 1})
	c.run(`
		GET ` + zone + `instances/m-1 => id=` + id + `; labels.a=b
		POST ` + m + `/setInstanceTemplate {"instanceTemplate":"global/instanceTemplates/new"}
		POST ` + m + `/applyUpdatesToInstances {` + first + `,"mostDisruptiveAllowedAction":"RESTART"} => 400 invalid
		POST ` + m + `/applyUpdatesToInstances {` + first + `}
		POST ` + m + `/recreateInstances {"instances":["` + zone + `instances/m-2"]}`)
	c.eventually(m, "status.isStable", "true")
	c.run(`
		GET ` + zone + `instances/m-1 => canIpForward=true
		GET ` + m + ` => status.versionTarget.isReached=true
		POST ` + m + `/abandonInstances {` + first + `}
		DELETE ` + m + `
		GET ` + zone + `instances => items.#=1`)
}

func TestAnUpdateOutlastsItsOperation(t *testing.T) {
	c, m := startGroup(t, sandbox.Options{Latency: 150 * time.Millisecond}, zone, `"targetSize":1`)
	c.run(`
		POST ` + m + `/recreateInstances {"instances":["` + zone + `instances/m-1"]}
		POST ` + m + `/listManagedInstances => managedInstances.0.currentAction=RECREATING`)
	c.eventually(m, "status.isStable", "true")
}

func TestProactiveUpdateWaitsForHealth(t *testing.T) {
	c, m := startGroup(t, sandbox.Options{}, zone, `"targetSize":3,"autoHealingPolicies":[{"healthCheck":"global/healthChecks/h"}],`+
		`"updatePolicy":{"type":"PROACTIVE","maxUnavailable":{"fixed":0}}`)
	c.run(`
		PATCH ` + m + ` {"updatePolicy":{"maxSurge":{"fixed":0}},"fingerprint":"<` + m + ` fingerprint>"} => 400 invalid
		PUT /sandbox/unhealthy/template:new
		POST ` + m + `/setInstanceTemplate {"instanceTemplate":"global/instanceTemplates/new"}`)
	c.eventually(zone+"instanceGroups/m", "size", "4")
	time.Sleep(100 * time.Millisecond) // Several steps, in which nothing may happen.
	c.wantTemplates(m, map[string]int{"old": 3, "new": 1})
	c.SetHealthy("template:new", true)
	c.eventually(m, "status.isStable", "true")
	c.wantTemplates(m, map[string]int{"new": 3})
	c.run(`
		PATCH ` + m + ` {"versions":[{"instanceTemplate":"global/instanceTemplates/new"},
			{"instanceTemplate":"global/instanceTemplates/old","targetSize":{"fixed":1}}],"fingerprint":"<` + m + ` fingerprint>"}`)
	c.eventually(m, "status.isStable", "true")
	c.wantTemplates(m, map[string]int{"old": 1, "new": 2})
}

func TestStandbyAndFlexibility(t *testing.T) {
	c, m := startGroup(t, sandbox.Options{}, region, `"targetSize":1,"targetStoppedSize":1,"targetSuspendedSize":1,`+
		`"distributionPolicy":{"targetShape":"ANY_SINGLE_ZONE"},"allInstancesConfig":{"properties":{"labels":{"all":"yes"}}},`+
		`"instanceFlexibilityPolicy":{"instanceSelections":{"a":{"rank":2,"machineTypes":["e2-micro"]},"b":{"rank":1,"machineTypes":["n2-standard-2"]}}}`)
	c.run(`
		GET ` + zone + `instances => items.#=3; items.0.machineType=` + links + zone + `machineTypes/n2-standard-2; items.0.labels.all=yes;
			items.1.status=TERMINATED; items.2.status=SUSPENDED
		POST ` + m + `/startInstances {"instances":["` + zone + `instances/m-3"]} => 400 invalid
		POST ` + m + `/resumeInstances {"instances":["` + zone + `instances/m-3"]}
		GET ` + m + ` => targetSize=2; targetSuspendedSize=0
		PATCH ` + m + ` {"updatePolicy":{"instanceRedistributionType":"PROACTIVE"},"fingerprint":"<` + m + ` fingerprint>"} => 400 invalid
		PATCH ` + m + ` {"distributionPolicy":{"zones":[{"zone":"zones/us-east1-d"},{"zone":"zones/us-east1-c"},{"zone":"zones/us-east1-b"}]},"fingerprint":"<` + m + ` fingerprint>"}`)
}

func TestStatefulGroups(t *testing.T) {
	c, m := startGroup(t, sandbox.Options{}, zone,
		`"targetSize":1,"statefulPolicy":{"preservedState":{"disks":{"persistent-disk-0":{}},"internalIPs":{"nic0":{}},"externalIPs":{"nic0":{}}}}`)
	disk := c.get(zone + "disks/m-1").at("id")
	c.run(`
		POST ` + zone + `disks {"name":"data"}
		POST ` + m + `/createInstances {"instances":[{"name":"db","preservedState":{"disks":{"data":{"source":"` + zone + `disks/data"}}}}]}
		POST ` + m + `/createInstances {"instances":[{"name":"db"}]} => 400 memberAlreadyExists
		POST ` + m + `/recreateInstances {"instances":["` + zone + `instances/m-1"]}`)
	c.eventually(m, "status.isStable", "true")
	c.run(`
		GET ` + zone + `disks/m-1 => id=` + disk + `
		GET ` + zone + `instances/m-1 => networkInterfaces.0.networkIP=10.142.0.2; networkInterfaces.0.accessConfigs.0.natIP=198.18.0.2
		GET ` + zone + `instances/db => disks.1.source=` + links + zone + `disks/data
		POST ` + m + `/listPerInstanceConfigs => items.0.status=EFFECTIVE
		POST ` + m + `/patchPerInstanceConfigs {"perInstanceConfigs":[{"name":"db","preservedState":{"metadata":{"role":"primary"}}}]}
		POST ` + m + `/listPerInstanceConfigs => items.0.status=UNAPPLIED
		POST ` + m + `/applyUpdatesToInstances {"instances":["` + zone + `instances/db"]}`)
	c.eventually(m, "status.isStable", "true")
	c.run(`
		POST ` + m + `/listPerInstanceConfigs => items.0.status=EFFECTIVE
		DELETE ` + m + `
		GET ` + zone + `disks => items.#=3`)
}
