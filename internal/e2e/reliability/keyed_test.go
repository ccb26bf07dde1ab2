//go:build linux

package reliability

import (
	"net/http"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

const theirRecord = `{"name": "api.crash.example.", "type": "A", "ttl": 86400, "rrdatas": ["192.0.2.2"]}`

var (
	ourZone      = node("zone", "DNSZone", "name: zone, dns_name: crash.example.")
	externalZone = node("zone", "DNSZone", "use_external_resource: true, resource_id: zone")
	apiRecord    = node("api", "DNSRecord", "resources: [192.0.2.1]", "dns_record_contained_in_zone zone")
)

func (s *site) makeTheirZone() {
	s.API(http.MethodPost, recordsPath, `{"name": "zone", "dnsName": "crash.example."}`)
}

func TestARecordMadeAgainAfterOurDeleteIsNotOurs(t *testing.T) {
	t.Parallel()
	for _, fate := range []string{"hold-after", "hold-before"} {
		t.Run(fate, func(t *testing.T) {
			s := siteWith(t, externalZone, apiRecord)
			s.makeTheirZone()
			s.Run(installIt...)
			s.killAt(fate+",call=changes.create", uninstall...)
			if fate == "hold-before" { // the delete lands only after the next run has looked
				s.Fail(words("heal nothing"))
				s.API(http.MethodDelete, recordsPath+"/zone/rrsets/api.crash.example./A", nil)
			}
			s.API(http.MethodPost, recordsPath+"/zone/rrsets", theirRecord)
			s.WithoutMutations(func() { s.Run(uninstall...) })
			s.expectNames("zone", "api.crash.example.")
		})
	}
}

func TestARecordInARebuiltZoneIsNotOurs(t *testing.T) {
	t.Parallel()
	for name, zone := range map[string]string{"our zone": ourZone, "an external zone": externalZone} {
		t.Run(name, func(t *testing.T) {
			s := siteWith(t, zone, apiRecord)
			if zone == externalZone {
				s.makeTheirZone()
			}
			s.Run(installIt...)
			s.API(http.MethodDelete, recordsPath+"/zone/rrsets/api.crash.example./A", nil)
			s.API(http.MethodDelete, recordsPath+"/zone", nil)
			s.makeTheirZone()
			s.API(http.MethodPost, recordsPath+"/zone/rrsets", strings.Replace(theirRecord, "2.2", "2.1", 1))
			s.WithoutMutations(func() {
				s.Fail(installIt, "is not this deployment's")
				s.Run(uninstall...)
			})
		})
	}
}

func TestAPeeringOnARebuiltNetworkIsNotOurs(t *testing.T) {
	s := siteWith(t, node("peer", "Network", "name: peer, auto_subnets: false"),
		node("peering", "VPCNetworkPeering", "name: peering, network: net, peerNetwork: {get_attribute: [peer, selfLink]}"))
	s.makeTheirNetwork()
	s.Run(installIt...)
	s.API(http.MethodPost, projectPath+"/global/networks/net/removePeering", `{"name": "peering"}`)
	s.API(http.MethodDelete, projectPath+"/global/networks/net", nil)
	s.makeTheirNetwork()
	s.API(http.MethodPost, projectPath+"/global/networks", `{"name": "third", "autoCreateSubnetworks": false}`)
	s.API(http.MethodPost, projectPath+"/global/networks/net/addPeering",
		`{"networkPeering": {"name": "peering", "network": "global/networks/third", "exchangeSubnetRoutes": true}}`)
	s.Run(uninstall...)
	e2e.Expect(t, s.Resource("compute#network", "net"), "peerings.#", "1")
}

func TestAMemberOfARebuiltGroupIsNotOurs(t *testing.T) {
	group := node("group", "InstanceGroup", "use_external_resource: true, resource_id: group")
	s := siteWith(t, group, vm("vm", "", "instance_connected_to_instance_group group"))
	s.API(http.MethodPost, zonePath+"/instanceGroups", `{"name": "group"}`)
	s.Run(installIt...)
	s.API(http.MethodDelete, zonePath+"/instanceGroups/group", nil)
	s.API(http.MethodPost, zonePath+"/instanceGroups", `{"name": "group"}`)
	s.API(http.MethodPost, zonePath+"/instanceGroups/group/addInstances", `{"instances": [{"instance": "zones/us-east1-b/instances/vm"}]}`)
	s.writeBlueprint(group, vm("vm", ""))
	s.WithoutMutations(func() { s.Run(installIt...) })
}

func TestTheApexNameServersOfOurZoneAreSwapped(t *testing.T) {
	apex := node("apex", "DNSNSRecord", "name: '@', resources: [ns.example.net.]", "dns_record_contained_in_zone zone")
	s := siteWith(t, ourZone, apex)
	servers := func() string {
		return e2e.Text(s.API(http.MethodGet, recordsPath+"/zone/rrsets/crash.example./NS", nil)["rrdatas"])
	}
	s.killAt("hold-before,call=changes.create", installIt...)
	googles := servers()
	s.Run(installIt...)
	s.Converged("blueprint.yaml")
	e2e.Expect(t, servers(), "", `["ns.example.net."]`)
	s.writeBlueprint(ourZone)
	s.Run(installIt...)
	e2e.Expect(t, servers(), "", googles)
	s.writeBlueprint(ourZone, apex)
	s.Run(installIt...)
	s.Uninstall()

	s.makeTheirZone()
	s.writeBlueprint(externalZone, apex)
	s.WithoutMutations(func() { s.Fail(installIt, "is not this deployment's") })
}

func TestAnEntryThatItsOwnerAddsAfterOurInterruptedChangeIsNotOurs(t *testing.T) {
	t.Parallel()
	guard := node("guard", "SecurityGroup", "name: guard, rules: [{sources: [10.0.0.0/8], allowed: [icmp]}]")
	theirs := node("vm", "Instance", "use_external_resource: true, resource_id: theirs", "instance_connected_to_security_group guard")
	for name, interrupt := range map[string]func(s *site){
		"an addition that never arrived": func(s *site) { s.killAt("hold-before,call=instances.setTags", installIt...) },
		"a removal that landed": func(s *site) {
			s.Run(installIt...)
			s.killAt("hold-after,call=instances.setTags", uninstall...)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := siteWith(t, guard, theirs)
			s.API(http.MethodPost, zonePath+"/instances", `{"name": "theirs", "machineType": "zones/us-east1-b/machineTypes/e2-small", "networkInterfaces": [{}],
				"disks": [{"boot": true, "initializeParams": {"sourceImage": "projects/debian-cloud/global/images/family/debian-12"}}]}`)
			interrupt(s)
			fingerprint := e2e.At(s.Resource("compute#instance", "theirs"), "tags.fingerprint")
			s.API(http.MethodPost, zonePath+"/instances/theirs/setTags", e2e.Object{"items": []string{"ctx-sg-guard"}, "fingerprint": fingerprint})
			s.Run(uninstall...)
			e2e.Expect(t, s.Resource("compute#instance", "theirs"), "tags.items", `["ctx-sg-guard"]`)
		})
	}
}
