package daytwo

import (
	"path"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

const (
	vpc = `
		vpc: {is: Network, name: vpc, auto_subnets: false}
		front: {is: SubNetwork, name: front, subnet: 10.1.0.0/24, links: [contained_in_network vpc]}`
	vmInVPC = vpc + `
		vm: {is: Instance, name: vm, ` + debian + `, links: [contained_in_network front]}`
)

// withSettings starts a parallel test of a stack that is installed with a patch.
func withSettings(t *testing.T, nodes, patch string) *deployment {
	t.Helper()
	t.Parallel()
	d := newDeployment(t)
	d.edit(nodes).edit(patch).install()
	return d
}

func TestADiskKeepsItsDataThroughAChangeOfSchedule(t *testing.T) {
	const schedule = `{is: ResourcePolicy, snapshot_schedule: {schedule: {daily_schedule: {days_in_cycle: 1, start_time: "02:00"}}}, name: `
	d := installed(t, `{data: {is: Volume, name: data}, early: `+schedule+`early}, late: `+schedule+`late}}`)
	d.edit(`data: {additional_settings: {resource_policies: [$early.selfLink]}}`).installs("disks.addResourcePolicies")
	d.edit(`data: {additional_settings: null, resource_policies: [late]}`).installs("disks.removeResourcePolicies", "disks.addResourcePolicies")
	d.expect(d.get("disk", "data"), "resourcePolicies.#", "1", "resourcePolicies.0", "/late")
	d.edit(`data: {resource_policies: null}`).installs("disks.removeResourcePolicies")
}

func TestABootDisksLabelsChangeOnTheDisk(t *testing.T) {
	labelled := func(labels string) string {
		return `vm: {additional_settings: {disks: [{initialize_params: {labels: ` + labels + `}}]}}`
	}
	d := withSettings(t, vmInVPC, labelled(`{tier: gold, old: "yes"}`))
	disk := func() object { return d.API("GET", zonePath+"/disks/vm", nil) }
	d.byHand(disk(), `POST @/setLabels {"labels": {"tier": "gold", "old": "yes", "theirs": "x"}, "labelFingerprint": <labelFingerprint>}`)
	d.edit(labelled(`{tier: silver}`)).installs("disks.setLabels")
	d.expect(disk(), "labels", `{"theirs":"x","tier":"silver"}`)
}

func TestAVMGainsAndLosesAGPU(t *testing.T) {
	d := installed(t, vmInVPC)
	id := e2e.Text(d.get("instance", "vm")["id"])
	d.edit(`vm: {additional_settings: {scheduling: {on_host_maintenance: TERMINATE},
		guest_accelerators: [{accelerator_type: zones/us-central1-a/acceleratorTypes/nvidia-tesla-t4, accelerator_count: 2}]}}`)
	if change := d.plans("update vm")["vm"]; !change.Disruptive || change.LosesData {
		t.Errorf("it is planned as %+v", change)
	}
	d.install()
	d.expect(d.get("instance", "vm"), "id", id, "status", "RUNNING", "guestAccelerators.0.acceleratorCount", "2")
	d.edit(`vm: {instance_type: e2-small, additional_settings: null}`).install()
	d.expect(d.get("instance", "vm"), "id", id, "status", "RUNNING", "guestAccelerators.#", "0", "scheduling.onHostMaintenance", "MIGRATE")
}

func TestWhatOnlyAnUpdateOfTheWholeVMSetsIsNoReplacement(t *testing.T) {
	d := installed(t, vmInVPC)
	d.edit(`vm: {can_ip_forward: true}`).installs("instances.update")
	d.edit(`vm: {additional_settings: {advanced_machine_features: {enable_nested_virtualization: true}}}`).
		installs("instances.stop", "instances.update", "instances.start")
	d.expect(d.get("instance", "vm"), "canIpForward", "true", "advancedMachineFeatures.enableNestedVirtualization", "true")
}

func TestANetworkGainsInternalIPv6(t *testing.T) {
	d := installed(t, vmInVPC)
	d.edit(`vpc: {additional_settings: {enable_ula_internal_ipv6: true}}`).installs("networks.patch")
	d.edit(`{front: {ipv6: internal}, vm: {ipv6: true}}`).installs("subnetworks.patch", "instances.updateNetworkInterface")
	d.expect(d.get("instance", "vm"), "networkInterfaces.0.stackType", "IPV4_IPV6")
}

func TestAFieldWithASetterOfItsOwnIsSentThroughIt(t *testing.T) {
	d := installed(t, `
		waf: {is: SecurityPolicy, name: waf}
		service: {is: BackendService, name: service, additional_settings: {security_policy: $waf.selfLink}}`)
	service := d.get("backendService", "service")
	d.expect(service, "securityPolicy", "/waf")
	d.byHand(service, "POST @/setSecurityPolicy {}")
	d.installs("backendServices.setSecurityPolicy")
	d.edit(`service: {additional_settings: null}`).installs("backendServices.setSecurityPolicy")
	d.expect(d.get("backendService", "service"), "securityPolicy", "null")
}

func TestSetsAndRespellingsAreNoChange(t *testing.T) {
	zones := func(first, second string) string {
		return `pool: {additional_settings: {distribution_policy: {zones: [{zone: zones/us-central1-` + first + `}, {zone: zones/us-central1-` + second + `}]}}}`
	}
	d := withSettings(t, `
		blue: {is: InstanceTemplate, `+debian+`}
		pool: {is: ManagedInstanceGroup, region: us-central1, links: [depends_on blue]}
		ip: {is: GlobalAddress, name: ip}
		map: {is: UrlMap, additional_settings: {default_url_redirect: {https_redirect: true}}}
		proxy: {is: TargetProxy, url_map: $map.selfLink}
		rule: {is: GlobalForwardingRule, target_proxy: $proxy.selfLink, ip_address: $ip.address, port_range: "80"}`, zones("a", "f"))
	d.edit(zones("f", "a")).installs()
	d.edit(`rule: {ip_address: $ip.selfLink, port_range: 80-80, additional_settings: {ip_protocol: TCP}}`).installs()
	d.edit(`rule: {ip_address: ip}`).installs()
	d.edit(`rule: {ip_address: $ip.address}`).installs()
}

func TestSpotIsTurnedOffAndOn(t *testing.T) {
	d := withSettings(t, vmInVPC, `vm: {spot: true}`)
	d.edit(`vm: {spot: false}`).installs("instances.stop", "instances.setScheduling", "instances.start")
	d.expect(d.get("instance", "vm")["scheduling"], "provisioningModel", "STANDARD", "automaticRestart", "true",
		"onHostMaintenance", "MIGRATE", "instanceTerminationAction", "null")
	d.edit(`vm: {spot: true}`).install()
	d.expect(d.get("instance", "vm")["scheduling"], "provisioningModel", "SPOT")
}

func TestAnInternalAddressChangesOnlyWithItsSubnetwork(t *testing.T) {
	pinned := func(address string) string {
		return `vm: {additional_settings: {network_interfaces: [{network_ip: ` + address + `}]}}`
	}
	d := withSettings(t, vmInVPC+`
		back: {is: SubNetwork, name: back, subnet: 10.2.0.0/24, links: [contained_in_network vpc]}`, pinned("10.1.0.7"))
	d.edit(pinned("10.1.0.8")).plans("replace vm")
	d.edit(pinned("10.2.0.9")).edit(`vm: {links: [contained_in_network back]}`).
		installs("instances.stop", "instances.updateNetworkInterface", "instances.start")
	d.edit(`vm: {additional_settings: null}`).installs()
	d.expect(d.get("instance", "vm"), "networkInterfaces.0.networkIP", "10.2.0.9")
}

func TestRangesAreRemovedBeforeOthersAreAdded(t *testing.T) {
	ranges := func(name, cidr string) string {
		return `front: {additional_settings: {secondary_ip_ranges: [{range_name: kept, ip_cidr_range: 10.9.0.0/24}, {range_name: ` + name + `, ip_cidr_range: ` + cidr + `}]}}`
	}
	d := withSettings(t, vpc, ranges("first", "10.10.0.0/24"))
	d.edit(ranges("second", "10.11.0.0/24")).installs("subnetworks.patch", "subnetworks.patch")
	d.expectSet("the ranges", e2e.Column(d.get("subnetwork", "front")["secondaryIpRanges"], "rangeName"), []string{"kept", "second"})
}

func TestAnAliasRangeThatGCPChoseStays(t *testing.T) {
	aliases := func(list string) string {
		return `vm: {additional_settings: {network_interfaces: [{alias_ip_ranges: ` + list + `}]}}`
	}
	d := withSettings(t, vmInVPC, aliases(`[{ip_cidr_range: /29}, {ip_cidr_range: 10.1.0.200/32}]`))
	present := func() []string {
		return e2e.Column(e2e.At(d.get("instance", "vm"), "networkInterfaces.0.aliasIpRanges"), "ipCidrRange")
	}
	chosen := present()[0]
	d.edit(aliases(`[{ip_cidr_range: /29}, {ip_cidr_range: 10.1.0.201/32}]`)).installs("instances.updateNetworkInterface", "instances.updateNetworkInterface")
	d.expectSet("the ranges", present(), []string{chosen, "10.1.0.201/32"})
}

func TestAStopThatErasesALocalSSDSaysSo(t *testing.T) {
	d := withSettings(t, vmInVPC, `vm: {additional_settings: {disks: [{}, {type: SCRATCH, auto_delete: true, interface: NVME,
		initialize_params: {disk_type: zones/us-central1-a/diskTypes/local-ssd}}]}}`)
	if change := d.edit(`vm: {instance_type: n1-standard-2}`).plans("update vm")["vm"]; !change.LosesData {
		t.Errorf("the loss is not marked: %+v", change)
	}
	d.installs("instances.stop", "instances.setMachineType", "instances.start")
	e2e.Says(t, d.Run("run", "stop").Stderr, "[loses data]")
	d.expect(d.get("instance", "vm"), "status", "TERMINATED")
}

func TestSpellingOutOrDroppingADefaultIsNoChange(t *testing.T) {
	const (
		plain = `
			front: {additional_settings: null}
			data: {is: Volume, name: data, additional_settings: null}
			cert: {is: SslCertificate, domains: [a.example]}
			vm: {boot_disk_type: null, additional_settings: null}`
		spelt = `
			front: {additional_settings: {region: us-central1}}
			data: {is: Volume, name: data, additional_settings: {type: pd-standard, physical_block_size_bytes: 4096}}
			cert: {is: SslCertificate, domains: [A.example.]}
			vm:
				boot_disk_type: pd-standard
				additional_settings:
					disks: [{device_name: persistent-disk-0, initialize_params: {disk_name: vm}}]
					key_revocation_action_type: NONE
					reservation_affinity: {consume_reservation_type: ANY_RESERVATION}
					scheduling: {preemptible: false}`
	)
	t.Run("spelt out", func(t *testing.T) {
		d := withSettings(t, vmInVPC, plain)
		d.edit(spelt).settled()
		d.edit(`vm: {boot_disk_type: pd-ssd}`).plans("replace vm")
	})
	t.Run("dropped", func(t *testing.T) { withSettings(t, vmInVPC, spelt).edit(plain).settled() })
}

func TestAVMMovesOnlyTogetherWithItsGroup(t *testing.T) {
	in := func(subnetwork string) string {
		return `vm: {links: [contained_in_network ` + subnetwork + `, instance_connected_to_instance_group group]}`
	}
	d := withSettings(t, vmInVPC+`
		back: {is: SubNetwork, name: back, subnet: 10.2.0.0/24, links: [contained_in_network vpc]}
		other: {is: Network, name: other, auto_subnets: false}
		far: {is: SubNetwork, name: far, subnet: 10.3.0.0/24, links: [contained_in_network other]}
		group: {is: InstanceGroup, name: group, links: [depends_on vpc]}`, in("front"))
	id := e2e.Text(d.get("instance", "vm")["id"])
	d.edit(in("back")).refuses("install "+blueprintFile, "its group group is in the subnetwork front, and the VM would be in back", "--replace group")
	d.edit(in("far")).refuses("install "+blueprintFile, "its group group is in the network vpc, and the VM would be in other")
	d.refuses("install "+blueprintFile+" --replace group", "put them in the same one")
	d.edit(`group: {links: [depends_on other]}`).install("--replace", "group")
	d.expect(d.get("instance", "vm"), "id", id, "networkInterfaces.0.subnetwork", "/far")
	d.expect(d.get("instanceGroup", "group"), "size", "1")
}

func TestSecondaryRangesThatOthersAddedStay(t *testing.T) {
	d := installed(t, vpc)
	d.byHand(d.get("subnetwork", "front"), `PATCH @ {"secondaryIpRanges": [{"rangeName": "theirs", "ipCidrRange": "10.8.0.0/20"}], "fingerprint": <fingerprint>}`)
	d.edit(`front: {additional_settings: {secondary_ip_ranges: [{range_name: ours, ip_cidr_range: 10.9.0.0/24}]}}`).installs("subnetworks.patch")
	d.edit(`front: {additional_settings: null}`).installs("subnetworks.patch")
	d.expectSet("the ranges", e2e.Column(d.get("subnetwork", "front")["secondaryIpRanges"], "rangeName"), []string{"theirs"})
}

func TestADiskOutlivesTheMentionOfItsImage(t *testing.T) {
	d := installed(t, `{vm: {is: Instance, name: vm, `+debian+`}, data: {is: Volume, name: data, image: debian-cloud/debian-12}}`)
	image := e2e.Text(d.get("disk", "data")["sourceImage"])
	d.edit(`{vm: {image_id: "` + image + `"}, data: {image: null}}`).settled()
	d.edit(`vm: {image_id: debian-cloud/` + path.Base(image) + `}`).settled()
	d.edit(`vm: {image_id: debian-cloud/debian-11}`).plans("replace vm")
}

func TestDroppingWhatTheOtherImpliesIsNoMove(t *testing.T) {
	in := func(subnetwork string) string {
		return `vm: {additional_settings: {network_interfaces: [{subnetwork: regions/us-central1/subnetworks/` + subnetwork + `}]}}`
	}
	d := withSettings(t, `
		vm: {is: Instance, name: vm, `+debian+`}
		more: {is: SubNetwork, name: more, subnet: 10.1.0.0/24, additional_settings: {network: global/networks/default}}`, in("default"))
	d.edit(`vm: {additional_settings: null}`).settled()
	d.edit(`vm: {links: [depends_on more]}`).install()
	d.edit(in("default")).installs("instances.stop", "instances.updateNetworkInterface", "instances.start")
}
