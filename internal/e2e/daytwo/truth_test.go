package daytwo

import (
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

func TestAPolicyChangeIsAnUpdate(t *testing.T) {
	e2e.NeedLong(t)
	t.Parallel()
	d := newDeployment(t)
	d.sections = "inputs: {policy: {default: delete}}"
	d.edit(`data: {is: Volume, deletion_policy: {get_input: policy}}`).install()
	protect := []string{blueprintFile, "-i", "policy=protect"}
	if changes := d.Plan(protect...); len(changes) != 1 || changes[0].Fields[0].Path != "deletion_policy" || changes[0].LosesProtection {
		t.Errorf("adding protection is planned as %+v", changes)
	}
	d.WithoutMutations(func() { d.install(protect[1:]...) })

	if !d.plans("update data")["data"].LosesProtection {
		t.Error("lifting the protection is not marked")
	}
	plan := d.Try("plan", blueprintFile, "--detailed-exitcode")
	e2e.Says(t, plan.Stdout, "[loses protection]", `deletion_policy: "protect" → "delete"`)
	e2e.Expect(t, plan.Code, "", "2")
	e2e.Says(t, d.Run("uninstall", "-i", "policy=delete").Stderr, `~ input policy: "protect" → "delete"`, "[loses data] [loses protection]")
}

func TestAPolicyFromASecretChangesLikeAnyOther(t *testing.T) {
	t.Parallel()
	d := newDeployment(t)
	d.edit(`data: {is: Volume, deletion_policy: {get_secret: policy}}`).install("--secret", "policy=protect")
	if changes := d.Plan(blueprintFile, "--secret", "policy=delete"); len(changes) != 1 || !changes[0].LosesProtection {
		t.Errorf("lifting the protection is planned as %+v", changes)
	}
}

func TestLiftingDeletionProtectionIsMarked(t *testing.T) {
	d := installed(t, `vm: {is: Instance, `+debian+`, additional_settings: {deletion_protection: true}}`)
	if !d.edit(`vm: {additional_settings: null}`).plans("update vm")["vm"].LosesProtection {
		t.Error("it is not marked")
	}
}

func TestThePlanBeginsWithTheInputsThatChanged(t *testing.T) {
	t.Parallel()
	d := newDeployment(t)
	d.sections = "inputs: {zone: {default: us-central1-a}, word: {hidden: true}}"
	d.edit(`vm: {is: Instance, `+debian+`, zone: {get_input: zone}}`).install("-i", "zone=us-central1-b", "-i", "word=first-word")
	plan := d.Run("plan", blueprintFile, "-i", "word=second-word")
	if want := "~ input word: (hidden) → (hidden)\n" + `~ input zone: "us-central1-b" → "us-central1-a" (its default)` + "\n± replace"; !strings.HasPrefix(plan.Stdout, want) {
		t.Errorf("the plan does not begin with\n%s\n%s", want, plan.Stdout)
	}
	e2e.Says(t, plan.Stderr, `warning: input "zone" was given to the last install`)
	var document object
	d.JSON(&document, "plan", blueprintFile, "-i", "word=first-word")
	e2e.Expect(t, document, "inputs", `[{"name":"zone","new":"us-central1-a","old":"us-central1-b","to_default":true}]`)
}

func TestOnlyItsOwnDisksGoWithAVM(t *testing.T) {
	d := installed(t, `
		data: {is: Volume, name: data, deletion_policy: protect}
		vm: {is: Instance, name: vm, `+debian+`, links: [depends_on data]}`)
	d.byHand(nil, `POST ~/zones/us-central1-a/disks {"name": "theirs", "sizeGb": "10"}`)
	vm, data := d.get("instance", "vm"), d.get("disk", "data")
	d.byHand(vm, `POST @/attachDisk {"source": "zones/us-central1-a/disks/theirs", "autoDelete": true}`)
	d.byHand(vm, "POST @/setDiskAutoDelete?deviceName=data&autoDelete=true")
	e2e.Says(t, d.install("--replace", "vm").Stderr, "disks deleted with it: boot\n")
	d.expectSet("the disks", e2e.Column(d.all("disk"), "name"), []string{"data", "theirs"})
	d.expect(d.get("disk", "data"), "id", e2e.Text(data["id"]))
}

func TestWhatTakesVMsAlongIsMarked(t *testing.T) {
	d := installed(t, `
		blue: {is: InstanceTemplate, `+debian+`}
		pool: {is: ManagedInstanceGroup, name: pool, size: 2, links: [depends_on blue], additional_settings: {update_policy: {type: PROACTIVE}}}`)
	base := d.nodes
	for patch, plan := range map[string][]string{
		`pool: {name: other}`:                    {"replace pool"},
		`pool: null`:                             {"delete pool"},
		`pool: {size: 1}`:                        {"update pool"},
		`pool: {autoscaling: {max_replicas: 1}}`: {"update pool"},
		`blue: {instance_type: e2-small}`:        {"replace blue", "update pool"},
	} {
		if change := d.set(base).edit(patch).plans(plan...)["pool"]; !change.Disruptive || !change.LosesData {
			t.Errorf("after %s the plan lacks a mark: %+v", patch, change)
		}
	}
	if change := d.set(base).edit(`pool: {size: 3}`).plans("update pool")["pool"]; change.Disruptive || change.LosesData {
		t.Errorf("growing is marked: %+v", change)
	}
}

func TestAnOperationCalledByNameIsMarked(t *testing.T) {
	d := installed(t, `{vm: {is: Instance, `+debian+`}, data: {is: Volume}}`)
	run := func(node, operation string, more ...string) string {
		return d.Run(append([]string{"run", "execute_operation", "-p", "node_ids=" + node, "-p", "operation=" + operation}, more...)...).Stderr
	}
	e2e.Says(t, run("vm", "resize", "-p", "operation_kwargs={machine_type: e2-medium}", "-p", "allow_kwargs_override=true"), "[stops the VM]")
	e2e.Says(t, run("data", "delete"), "[loses data]")
}

func TestThePlanTheEventsAndTheSummaryAgree(t *testing.T) {
	t.Parallel()
	d := newDeployment(t)
	d.edit(`
		network: {is: Network, use_external_resource: true, resource_id: default}
		kept: {is: Volume, name: kept, deletion_policy: keep}
		check: {is: HealthCheck, legacy: false}
		group: {is: InstanceGroup}
		vm: {is: Instance, ` + debian + `, links: [instance_connected_to_instance_group group]}`)
	if change := d.plans("create network", "create kept", "create check", "create group", "create vm")["network"]; change.Action != "create" || change.Verb != "use" || !change.External {
		t.Errorf("an external node is planned as %+v", change)
	}
	e2e.Says(t, d.install().Stderr, "= use network", "Plan: 4 to create, 1 to use.", ": used in", "Done: 4 created, 1 used in")
	d.edit(`{check: {name: other}, vm: {links: []}}`)
	e2e.Says(t, d.install().Stderr, "Plan: 1 to update, 1 to replace.", ": replaced in", "deleted the old one", "Done: 1 updated, 1 replaced in")
	output := d.edit(`kept: null`).install().Stderr
	e2e.Says(t, output, "Plan: 1 to release.", ": released in", "Done: 1 released in")

	result := d.Run("uninstall", "--json")
	e2e.Says(t, result.Stderr, `"counts":{"delete":3,"release":1}`, `"step":"delete","verb":"release"`)
	e2e.Says(t, result.Stdout, `"counts":{"delete":3,"release":1}`, `"step":"delete","verb":"release"`)
}

func TestOnlyReferencesCompareAsReferences(t *testing.T) {
	const file = "/api/v4/projects/42/repository/files/boot.sh/raw"
	d := installed(t, `vm: {is: Instance, `+debian+`, metadata: {url: "https://old.example.com`+file+`", disk: projects/p/zones/z/disks/a}}`)
	d.edit(`vm: {metadata: {url: "https://new.example.com` + file + `"}}`).installs("instances.setMetadata")
	d.edit(`vm: {metadata: {disk: a}}`).installs("instances.setMetadata")
}

func TestAnImportedVMTakesItsBootDiskAlong(t *testing.T) {
	t.Parallel()
	d := newDeployment(t)
	d.byHand(nil, `POST ~/zones/us-central1-a/instances {"name": "vm", "machineType": "zones/us-central1-a/machineTypes/e2-small", "networkInterfaces": [{}],
		"disks": [{"boot": true, "autoDelete": true, "initializeParams": {"diskName": "root", "sourceImage": "projects/debian-cloud/global/images/family/debian-12"}}]}`)
	d.Run("import", "--project", projectID, "--out", "imported.yaml", "--own")
	d.Uninstall()
}

func TestADiskSwappedInUnderALikelyNameStays(t *testing.T) {
	d := installed(t, `vm: {is: Instance, name: vm, `+debian+`}`)
	d.byHand(nil, `POST ~/zones/us-central1-a/disks {"name": "vm-2024", "sourceImage": "projects/debian-cloud/global/images/family/debian-12"}`)
	vm := d.get("instance", "vm")
	d.byHand(vm, "POST @/stop")
	d.byHand(vm, "POST @/detachDisk?deviceName=persistent-disk-0")
	d.byHand(vm, `POST @/attachDisk {"source": "zones/us-central1-a/disks/vm-2024", "boot": true, "autoDelete": true}`)
	d.Run("uninstall")
	d.get("disk", "vm-2024")
}

func TestOnlyItsOwnDisksGoWithAManagedGroup(t *testing.T) {
	d := installed(t, `
		blue: {is: InstanceTemplate, `+debian+`}
		pool: {is: ManagedInstanceGroup, name: pool, size: 2, links: [depends_on blue]}`)
	attach := func(disk string, vm object) {
		d.byHand(nil, `POST ~/zones/us-central1-a/disks {"name": "`+disk+`", "sizeGb": "10"}`)
		d.byHand(vm, `POST @/attachDisk {"source": "zones/us-central1-a/disks/`+disk+`", "autoDelete": true}`)
	}
	vms := func() []any { return d.API("GET", zonePath+"/instances", nil)["items"].([]any) }
	attach("first", vms()[0].(object))
	attach("second", vms()[1].(object))
	d.edit(`pool: {size: 1}`).install()
	attach("third", vms()[0].(object))
	d.Run("uninstall")
	d.expectSet("the disks", e2e.Column(d.all("disk"), "name"), []string{"first", "second", "third"})
}

func TestEveryOutageIsMarked(t *testing.T) {
	d := installed(t, `{group: {is: InstanceGroup}, ip: {is: Address}, router: {is: Router, nat: true}}`)
	d.edit(`{group: {name: other}, ip: {name: other}, router: {nat: false}}`)
	for node, change := range d.plans("replace group", "replace ip", "update router") {
		if !change.Disruptive {
			t.Errorf("the change to %s is not marked", node)
		}
	}
}

func TestWhatARelationshipDoesToAnExternalResourceIsPlanned(t *testing.T) {
	t.Parallel()
	d := newDeployment(t)
	d.byHand(nil, `POST ~/zones/us-central1-a/instances {"name": "theirs", "machineType": "zones/us-central1-a/machineTypes/e2-small",
		"networkInterfaces": [{"accessConfigs": [{"type": "ONE_TO_ONE_NAT"}]}],
		"disks": [{"boot": true, "initializeParams": {"sourceImage": "projects/debian-cloud/global/images/family/debian-12"}}]}`)
	d.edit(`{ip: {is: Address}, vm: {is: Instance, use_external_resource: true, resource_id: theirs, links: [instance_connected_to_ip ip]}}`)
	e2e.Says(t, d.Run("plan", blueprintFile).Stdout, "= use vm", "relationships.ip: ", "it takes the place of the present public address")
	d.install()
	e2e.Says(t, d.Run("uninstall").Stderr, "release vm", "relationships.ip: ", "the relationship is removed")
}
