package daytwo

import (
	"regexp"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

func TestABackendFromASettingAndARelationship(t *testing.T) {
	const (
		tuned   = `service: {additional_settings: {backends: [{group: $group.selfLink, balancing_mode: RATE, max_rate_per_instance: 50}]}}`
		untuned = `service: {additional_settings: null}`
		linked  = `service: {links: [uses_as_backend group]}`
		plain   = `service: {links: [depends_on group]}`
	)
	t.Parallel()
	d := newDeployment(t)
	d.edit(`{check: {is: HealthCheck, legacy: false}, group: {is: InstanceGroup}, service: {is: BackendService, health_check: $check.selfLink}}`)
	d.edit(tuned).edit(linked).install()
	for _, step := range [][]string{
		{untuned, "UTILIZATION"}, {tuned, plain, "RATE"}, {untuned, linked, "UTILIZATION"}, {tuned, "RATE"}, {plain, "RATE"}, {linked, "RATE"}, {untuned, "UTILIZATION"},
	} {
		for _, patch := range step[:len(step)-1] {
			d.edit(patch)
		}
		d.install()
		d.expect(d.get("backendService", "*"), "backends.#", "1", "backends.0.balancingMode", step[len(step)-1])
	}
	for _, request := range d.Calls("compute.backendServices.patch") {
		if strings.Contains(string(request.Body), `"backends":[]`) {
			t.Errorf("the service was left without a backend: %s", request.Body)
		}
	}
	d.edit(plain).install()
	d.expect(d.get("backendService", "*"), "backends.#", "0")
}

func TestATagFromASettingAndARelationship(t *testing.T) {
	d := installed(t, `
		guard: {is: SecurityGroup, name: guard, rules: [{sources: [10.0.0.0/8], allowed: [icmp]}]}
		vm: {is: Instance, name: vm, `+debian+`, tags: [ctx-sg-guard], links: [instance_connected_to_security_group guard]}`)
	d.edit(`vm: {tags: []}`).installs()
	d.edit(`vm: {tags: [ctx-sg-guard], links: []}`).installs()
	d.edit(`vm: {tags: [], links: [instance_connected_to_security_group guard]}`).installs()
	d.edit(`vm: {links: []}`).installs("instances.setTags")
	d.expect(d.get("instance", "vm"), "tags.items", `["vm"]`)
}

func TestAKeyIsAddedToAnExternalVMAndRemoved(t *testing.T) {
	t.Parallel()
	d := newDeployment(t)
	d.byHand(nil, `POST ~/zones/us-central1-a/instances {"name": "theirs", "machineType": "zones/us-central1-a/machineTypes/e2-small",
		"metadata": {"items": [{"key": "ssh-keys", "value": "them:ssh-ed25519 AAAA them"}]}, "networkInterfaces": [{}],
		"disks": [{"boot": true, "initializeParams": {"sourceImage": "projects/debian-cloud/global/images/family/debian-12"}}]}`)
	expectUsers := func(want ...string) {
		t.Helper()
		keys := e2e.Text(e2e.At(d.get("instance", "theirs"), "metadata.items.key=ssh-keys.value"))
		d.expectSet("the users", regexp.MustCompile(`(?m)^\w+`).FindAllString(keys, -1), want)
	}
	const linked = `vm: {links: [instance_connected_to_keypair key]}`
	d.edit(`{key: {is: KeyPair, user: admin}, vm: {is: Instance, use_external_resource: true, resource_id: theirs}}`).edit(linked).install()
	expectUsers("them", "admin")
	d.edit(`key: {user: deploy}`).install()
	expectUsers("them", "deploy")
	d.edit(`vm: {links: []}`).installs("instances.setMetadata")
	expectUsers("them")
	d.edit(linked).install()
	e2e.Says(t, d.Run("uninstall").Stderr, "SSH key: ")
	expectUsers("them")
}

func TestADiskFromASettingAndARelationship(t *testing.T) {
	d := installed(t, `
		data: {is: Volume, name: data}
		vm: {is: Instance, name: vm, `+debian+`, links: [depends_on data], additional_settings: {disks: [{}, {source: $data.selfLink, device_name: data}]}}`)
	d.edit(`vm: {links: []}`).installs()
	d.expect(d.get("instance", "vm"), "disks.#", "2")
}
