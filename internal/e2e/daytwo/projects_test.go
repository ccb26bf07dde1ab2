package daytwo

import (
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

// inStandardTier starts a parallel test in a project whose default tier is STANDARD.
func inStandardTier(t *testing.T) *deployment {
	t.Helper()
	t.Parallel()
	d := newDeployment(t)
	d.byHand(nil, `POST ~/setDefaultNetworkTier {"networkTier": "STANDARD"}`)
	return d
}

func TestWhatExistsOnlyInThePremiumTierAsksForIt(t *testing.T) {
	d := inStandardTier(t)
	d.edit(`
		ip: {is: GlobalAddress, name: ip}
		map: {is: UrlMap, additional_settings: {default_url_redirect: {https_redirect: true}}}
		proxy: {is: TargetProxy, url_map: $map.selfLink}
		rule: {is: GlobalForwardingRule, name: rule, target_proxy: $proxy.selfLink, ip_address: $ip.address, port_range: "80"}
		vm: {is: Instance, name: vm, external_ip: true, ` + debian + `}`).install()
	d.expect(d.get("forwardingRule", "rule"), "networkTier", "PREMIUM")
	d.expect(d.get("instance", "vm"), "networkInterfaces.0.accessConfigs.0.networkTier", "STANDARD")
}

func TestAVMTakesTheTierOfItsAddress(t *testing.T) {
	const tier = "networkInterfaces.0.accessConfigs.0.networkTier"
	d := installed(t, `
		cheap: {is: Address, name: cheap, additional_settings: {network_tier: STANDARD}}
		fast: {is: Address, name: fast}
		vm: {is: Instance, name: vm, `+debian+`, links: [instance_connected_to_ip cheap]}`)
	d.expect(d.get("instance", "vm"), tier, "STANDARD")
	d.edit(`vm: {links: [instance_connected_to_ip fast]}`).install()
	d.expect(d.get("instance", "vm"), tier, "PREMIUM")
	d.edit(`
		given: {is: ExternalIP, use_external_resource: true, ip_address: $cheap.address}
		vm: {links: [instance_connected_to_ip given]}`).install()
	d.expect(d.get("instance", "vm"), tier, "STANDARD")
	d.edit(`{given: null, vm: {links: []}}`).install()
	d.edit(`vm: {additional_settings: {network_interfaces: [{access_configs: [{type: ONE_TO_ONE_NAT, nat_ip: $cheap.address}]}]}}`).install()
	d.expect(d.get("instance", "vm"), tier, "STANDARD")
}

func TestAGroupBehindAnInternalServiceHasANetwork(t *testing.T) {
	d := installed(t, vpc+`
		check: {is: HealthCheck, health_check_type: tcp}
		empty: {is: InstanceGroup, name: empty, links: [contained_in_network front]}
		filled: {is: InstanceGroup, name: filled}
		vm: {is: Instance, `+debian+`, links: [contained_in_network front, instance_connected_to_instance_group filled]}
		service: {is: RegionBackendService, name: service, protocol: TCP, health_check: $check.selfLink,
			additional_settings: {load_balancing_scheme: INTERNAL}, links: [uses_as_region_backend empty, uses_as_region_backend filled]}`)
	d.expect(d.get("backendService", "service"), "backends.#", "2")
	d.expect(d.get("instanceGroup", "empty"), "network", "/vpc")
	d.settled()
}

func TestALegacyCheckIsRefusedWhereGCPRefusesIt(t *testing.T) {
	t.Parallel()
	d := newDeployment(t)
	for _, service := range []string{"protocol: TCP", "additional_settings: {load_balancing_scheme: EXTERNAL_MANAGED}"} {
		d.set(object{}).edit(`{check: {is: HealthCheck}, service: {is: BackendService, health_check: $check.selfLink, ` + service + `}}`)
		d.refuses("validate "+blueprintFile, "legacy: false", blueprintFile+":")
	}
	d.edit(`check: {legacy: false}`).install()
}

func TestReplicaZonesMakeADiskRegional(t *testing.T) {
	d := installed(t, `data: {is: Volume, name: data, size: 250, additional_settings: {replica_zones: [zones/us-central1-a, zones/us-central1-c]}}`)
	d.expect(d.get("disk", "data"), "selfLink", "/regions/us-central1/disks/data", "replicaZones.#", "2")
	d.edit(`data: {additional_settings: null, replica_zones: [us-central1-c, us-central1-a]}`).installs()
}

func TestImagesAndMachineTypesAreLookedUp(t *testing.T) {
	d := installed(t, `
		pinned: {is: Volume, name: pinned, image: cos-cloud/cos-stable-113-18244-85-49}
		family: {is: Volume, name: family, image: cos-cloud/cos-113-lts}
		windows: {is: Volume, name: windows, image: windows-cloud/windows-2022}`)
	d.expect(d.get("disk", "pinned"), "sourceImage", "/images/cos-stable-113-18244-85-49")
	d.expect(d.get("disk", "windows"), "sizeGb", "50")
	d.settled()
	d.edit(`vm: {is: Instance, zone: europe-west9-b, `+debian+`}`).refuses("install "+blueprintFile, "n1-standard-1 is not sold in europe-west9-b", "such as e2-")
}

func TestTheFirstExampleClaimsNoPublicName(t *testing.T) {
	t.Parallel()
	d := newDeployment(t)
	d.Run("init", "web")
	d.Run("install", blueprintFile)
	e2e.Expect(t, d.get("managedZone", "*"), "visibility", "private")
	e2e.Expect(t, d.get("managedZone", "*"), "privateVisibilityConfig.networks.#", "1")
	d.install("-i", "domain=example.org.", "-i", "dns_visibility=public")
	e2e.Expect(t, d.get("managedZone", "*"), "visibility", "public")
}
