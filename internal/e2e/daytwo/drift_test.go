package daytwo

import (
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func TestWhatWidensAccessIsDrift(t *testing.T) {
	d := installed(t, `
		vm: {is: Instance, name: vm, `+debian+`, external_ip: false}
		rule: {is: FirewallRule, name: rule, sources: [10.0.0.0/8], allowed: {tcp: [443]}}`)
	d.byHand(d.get("instance", "vm"), `POST @/addAccessConfig?networkInterface=nic0 {"type": "ONE_TO_ONE_NAT"}`)
	d.byHand(d.get("firewall", "rule"), `PATCH @ {"sourceTags": ["anyone"]}`)
	for node, change := range d.plans("update vm", "update rule") {
		if !change.Drift {
			t.Errorf("the change to %s is not marked as drift", node)
		}
	}
	d.install()
	d.expect(d.get("instance", "vm"), publicIP, "null")
	d.expect(d.get("firewall", "rule"), "sourceTags.#", "0")
}

func TestAnExplicitZeroIsEnforced(t *testing.T) {
	d := installed(t, `
		data: {is: Volume, name: data, additional_settings: {labels: {}}}
		service: {is: BackendService, name: service, additional_settings: {enable_cdn: false, custom_request_headers: []}}
		vm: {is: Instance, name: vm, `+debian+`, additional_settings: {deletion_protection: false}}`)
	d.byHand(d.get("disk", "data"), `POST @/setLabels {"labels": {"theirs": "x"}, "labelFingerprint": <labelFingerprint>}`)
	d.byHand(d.get("backendService", "service"), `PATCH @ {"enableCDN": true, "customRequestHeaders": ["X-Theirs: 1"], "fingerprint": <fingerprint>}`)
	d.byHand(d.get("instance", "vm"), `POST @/setDeletionProtection?deletionProtection=true`)
	d.plans("update data", "update service", "update vm")
	d.install()
	d.expect(d.get("disk", "data"), "labels.theirs", "null")
	d.expect(d.get("backendService", "service"), "enableCDN", "false", "customRequestHeaders.#", "0")
	d.expect(d.get("instance", "vm"), "deletionProtection", "false")
}

func TestAStrictPlanListsWhatOthersAdded(t *testing.T) {
	d := installed(t, `
		data: {is: Volume, name: data}
		guard: {is: SecurityGroup, rules: [{sources: [10.0.0.0/8], allowed: {tcp: [80]}}]}
		key: {is: KeyPair, user: admin, private_key_path: key, public_key_path: key.pub}
		vm: {is: Instance, name: vm, `+debian+`, labels: {ours: x},
			links: [depends_on data, instance_connected_to_security_group guard, instance_connected_to_keypair key, instance_connected_to_instance_group ours]}
		check: {is: HealthCheck, legacy: false}
		ours: {is: InstanceGroup, name: ours}
		spare: {is: InstanceGroup, name: spare}
		service: {is: BackendService, name: service, health_check: $check.selfLink, links: [uses_as_backend ours]}`)
	d.settled("--strict")

	vm := func() object { return d.get("instance", "vm") }
	extend := func(path string, entry any) []any { return append(e2e.At(vm(), path).([]any), entry) }
	items := extend("metadata.items", object{"key": "their-item", "value": "x"})
	keys := e2e.At(items, "key=ssh-keys").(object)
	keys["value"] = e2e.Text(keys["value"]) + "\nguest:ssh-ed25519 AAAA guest"
	d.byHand(vm(), `POST @/setMetadata {"fingerprint": <metadata.fingerprint>, "items": `+e2e.Text(items)+`}`)
	d.byHand(vm(), `POST @/setTags {"fingerprint": <tags.fingerprint>, "items": `+e2e.Text(extend("tags.items", "their-tag"))+`}`)
	d.byHand(vm(), `POST @/setLabels {"labelFingerprint": <labelFingerprint>, "labels": {"ours": "x", "their-label": "x"}}`)
	d.byHand(nil, `POST ~/zones/us-central1-a/disks {"name": "their-disk", "sizeGb": "10"}`)
	d.byHand(vm(), `POST @/attachDisk {"source": "zones/us-central1-a/disks/their-disk", "deviceName": "their-disk"}`)
	d.byHand(d.get("backendService", "service"),
		`PATCH @ {"fingerprint": <fingerprint>, "backends": [<backends.0>, {"group": "zones/us-central1-a/instanceGroups/spare"}]}`)
	d.settled()

	plan := d.Try("plan", blueprintFile, "--strict", "--detailed-exitcode")
	e2e.Expect(t, plan.Code, "", "2")
	e2e.Says(t, plan.Stdout, "metadata.items[their-item]", "guest:ssh-ed25519", "tags.items[their-tag]", "labels.their-label",
		"disks[their-disk]", "backends[us-central1-a/spare]", "[drift]")
	for _, change := range d.Plan(blueprintFile, "--strict") {
		if want := map[string]int{"vm": 5, "service": 1}[change.Node]; len(change.Fields) != want {
			t.Errorf("%s has the fields %+v, want %d", change.Node, change.Fields, want)
		}
	}
	d.installs()
}

func TestIgnoredFieldsAreSetOnlyAtCreation(t *testing.T) {
	d := installed(t, `
		vm: {is: Instance, name: vm, `+debian+`, labels: {owner: a, stage: a}, metadata: {build: "1"},
			ignore_changes: [labels.owner, metadata.build, image_id, status]}
		template: {is: InstanceTemplate, `+debian+`}
		pool: {is: ManagedInstanceGroup, name: pool, size: 1, ignore_changes: [target_size], links: [depends_on template]}`)
	d.byHand(d.get("instanceGroupManager", "pool"), "POST @/resize?size=2")
	d.byHand(d.get("instance", "vm"), "POST @/stop")
	d.edit(`vm: {image_id: debian-cloud/debian-11, labels: {owner: b}, metadata: {build: "2"}}`).installs()
	d.edit(`vm: {labels: {stage: b}}`).installs("instances.setLabels")
	d.expect(d.get("instance", "vm"), "labels.owner", "a", "labels.stage", "b", "status", "TERMINATED")

	d.edit(`pool: {ignore_changes: [target_sise]}`)
	e2e.Says(t, d.Run("validate", blueprintFile).Output(), `has no field "target_sise"`, "targetSize")
	d.plans("update pool")
}

func TestAnUpdateWithoutEffectIsReportedAndStaysInThePlan(t *testing.T) {
	t.Parallel()
	d := &deployment{Project: e2e.New(t, sandbox.Options{Behaviors: []sandbox.Behavior{sandbox.DropUnknownFields}}, "newerField")}
	d.edit(`service: {is: BackendService, name: service}`).install()
	d.edit(`service: {additional_settings: {newer_field: wanted, timeout_sec: 45}}`)
	d.Fail([]string{"install", blueprintFile}, "GCP accepted the change to newerField")
	if fields := d.plans("update service")["service"].Fields; len(fields) != 1 || fields[0].Path != "newerField" {
		t.Errorf("the plan has %+v, want only what did not take effect", fields)
	}
}

func TestAFieldNewerThanTheTablesIsNotCalledImmutable(t *testing.T) {
	t.Parallel()
	d := &deployment{Project: e2e.New(t, sandbox.Options{}, "newerField")}
	d.edit(`{service: {is: BackendService, name: service}, route: {is: Route, dest_range: 10.9.0.0/16, next_hop: default-internet-gateway}}`).install()
	d.edit(`service: {additional_settings: {newer_field: x}}`).installs("backendServices.patch")
	plan := d.edit(`route: {additional_settings: {newer_field: x}}`).Run("plan", blueprintFile)
	e2e.Says(t, plan.Stdout, "this release does not know how to change it in place")
}
