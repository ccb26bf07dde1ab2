package imports

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

func TestTextsStayAsTheyAre(t *testing.T) {
	t.Parallel()
	p := newProject(t, "first-home")
	var items []any
	for i, text := range append([]string{"", "\tone line"}, awkwardTexts...) {
		items = append(items, object{"key": fmt.Sprint("text", i), "value": text})
	}
	for _, key := range []string{"startup-script", "user-data", "ssh-keys", "bucket", "on", "0800"} {
		items = append(items, object{"key": key, "value": "\t" + key + "\n\n"})
	}
	vm := parseCalls(t, "- ZONE/instances: {name: vm, machineType: ZONE/machineTypes/e2-small, disks: [BOOT], networkInterfaces: [{}]}")[0]
	vm.body["metadata"] = object{"items": items}
	e2e.Must(t, p.send(vm))
	_, copied := p.survives()
	e2e.Expect(t, copied.Resource("compute#instance", "vm"), "metadata.items.key=text1.value", "\tone line")
}

func TestMapsDoNotBecomeFunctions(t *testing.T) {
	t.Parallel()
	for _, entries := range []string{"{get_secret: pw}", "{get_input: pw, type: x}", "{concat: pw}"} {
		t.Run(entries, func(t *testing.T) {
			key, _, _ := strings.Cut(entries[1:], ":")
			_, copied := filled(t, strings.NewReplacer("MAP", entries, "KEY", key).Replace(`
- ZONE/instances: {name: vm, machineType: ZONE/machineTypes/e2-small, labels: MAP, metadata: {items: [{key: KEY, value: pw}]}, networkInterfaces: [{}],
		disks: [{boot: true, autoDelete: true, initializeParams: {sourceImage: DEBIAN, labels: MAP}}]}
- ZONE/disks: {name: data, labels: MAP}
- global/instanceTemplates: {name: web, properties: {machineType: e2-small, labels: MAP, disks: [BOOT], networkInterfaces: [{}]}}
- REGION/resourcePolicies: {name: nightly, snapshotSchedulePolicy: {schedule: {dailySchedule: {daysInCycle: 1, startTime: "04:00"}}, snapshotProperties: {labels: MAP}}}
- ZONE/networkEndpointGroups: {name: pods, networkEndpointType: GCE_VM_IP_PORT, annotations: MAP}
- ZONE/networkEndpointGroups/pods/attachNetworkEndpoints: {networkEndpoints: [{instance: vm, port: 80, annotations: MAP}]}
- managedZones: {name: ours, dnsName: example.com., description: ours, labels: MAP}`)).survives()
			e2e.Expect(t, copied.Resource("compute#instance", "vm"), "labels."+key, "pw")
		})
	}
}

func TestNamesThatYAMLMightMisread(t *testing.T) {
	_, copied := filled(t, `
- global/networks: {name: "on", autoCreateSubnetworks: false}
- REGION/subnetworks: {name: "null", network: global/networks/on, ipCidrRange: 10.0.0.0/24}
- ZONE/instances: {name: "no", machineType: ZONE/machineTypes/e2-small, tags: {items: ["yes"]}, disks: [BOOT], networkInterfaces: [{subnetwork: REGION/subnetworks/null}]}
- managedZones: {name: self, dnsName: 2.0.192.in-addr.arpa., description: ours}
- managedZones/self/rrsets: {name: 010.2.0.192.in-addr.arpa., type: PTR, rrdatas: [a.example.com.]}
- managedZones/self/rrsets: {name: _dmarc.2.0.192.in-addr.arpa., type: TXT, rrdatas: ['"v=DMARC1; p=none"']}`).survives()
	e2e.Expect(t, copied.Resource("compute#instance", "no"), "tags.items.0", "yes")
}
