package daytwo

import (
	"fmt"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

func TestProtectRefusesEveryWayToLoseIt(t *testing.T) {
	e2e.NeedLong(t)
	t.Parallel()
	d := newDeployment(t)
	d.sections = "inputs: {policy: {default: protect}}"
	d.edit(`
		network: {is: Network, name: first}
		vm: {is: Instance, deletion_policy: {get_input: policy}, ` + debian + `, links: [depends_on network]}`).install()
	base, install := d.nodes, "install "+blueprintFile
	for _, patch := range []string{`vm: null`, `vm: {image_id: debian-cloud/debian-11}`, `network: {name: second}`, `vm: {count: 0}`, `vm: {is: Address, image_id: null}`} {
		d.set(base).edit(patch).refuses(install, `node "vm"`, "deletion_policy is protect")
	}
	d.set(base)
	for _, command := range []string{
		"uninstall", "uninstall --ignore-failure", "scale vm --to 0", install + " --replace vm", "plan " + blueprintFile + " --replace vm",
		"run heal -p node_instance_id=vm -p force_reinstall=true",
	} {
		d.refuses(command, "deletion_policy is protect")
	}
	d.refuses("run execute_operation -p operation=delete -p node_ids=vm", "deletion_policy is protect")

	d.edit(`vm: {labels: {still: editable}}`).install()
	d.byHand(d.get("instance", "*"), "DELETE @")
	d.Run("heal")
	d.expect(d.get("instance", "*"), "labels.still", "editable")
	d.install("-i", "policy=delete")
	d.Uninstall()
}

func TestAnInputLiftsProtectionForOneUninstall(t *testing.T) {
	e2e.NeedLong(t)
	t.Parallel()
	d := newDeployment(t)
	d.sections = "inputs: {policy: {default: delete}}"
	d.edit(`data: {is: Volume, deletion_policy: {get_input: policy}}`).install("-i", "policy=protect")
	d.refuses("uninstall", "deletion_policy is protect")
	d.Uninstall("-i", "policy=delete")
}

func TestThePlanAndTheRunAgreeOnThePolicy(t *testing.T) {
	e2e.NeedLong(t)
	t.Parallel()
	for before, after := range map[string]string{"delete": "keep", "keep": "delete", "protect": "delete"} {
		d := newDeployment(t)
		d.edit(`data: {is: Volume, name: old, deletion_policy: `+before+`}`).Run("install", blueprintFile)
		d.edit(`data: {name: new, deletion_policy: `+after+`}`).refuses("install "+blueprintFile, "deletion_policy", "install")
	}
}

func TestGCPsOwnProtectionIsSeenInThePlan(t *testing.T) {
	d := installed(t, server)
	d.byHand(d.get("instance", "vm"), "POST @/setDeletionProtection?deletionProtection=true")
	d.refuses("install "+blueprintFile+" --replace vm", "deletionProtection")
	d.edit(`vm: {additional_settings: {deletion_protection: true}}`).install()
	d.refuses("uninstall", "deletionProtection")
	d.byHand(d.get("instance", "vm"), "POST @/setDeletionProtection?deletionProtection=false")
	d.Uninstall()
}

func TestKeepReleases(t *testing.T) {
	e2e.NeedLong(t)
	d := installed(t, server)
	d.edit(`data: {deletion_policy: keep}`).installs()
	d.edit(`data: {image: debian-cloud/debian-12}`).refuses("install "+blueprintFile, "deletion_policy is keep", "new name")

	if change := d.edit(`data: {name: next}`).plans("replace data")["data"]; !change.Keeps || change.LosesData {
		t.Errorf("the plan does not keep the old disk: %+v", change)
	}
	d.install()
	d.expect(d.get("instance", "vm"), "disks.#", "2", "disks.1.source", "/next")

	e2e.Says(t, d.edit(`data: null`).install().Stderr, "- release data_", "it stays in the cloud")
	d.expect(d.get("instance", "vm"), "disks.#", "1")

	d.edit(`last: {is: Volume, name: last, deletion_policy: keep}`).edit(`vm: {links: [depends_on last]}`).install()
	d.Run("uninstall")
	d.expectSet("the resources left", e2e.Column(d.Cloud.Resources(), "name"), []string{"data", "next", "last"})
	d.expectSet("the instances left", nodesOf(d), nil)
}

func nodesOf(d *deployment) (nodes []string) {
	for _, instance := range d.Status() {
		nodes = append(nodes, instance.Node)
	}
	return nodes
}

func TestAKeptVMRunsOnWithoutWhatIsDeleted(t *testing.T) {
	d := installed(t, `
		address: {is: Address}
		guard: {is: SecurityGroup, rules: [{sources: [10.0.0.0/8], allowed: {tcp: [80]}}]}
		group: {is: InstanceGroup}
		vm:
			is: Instance
			name: vm
			deletion_policy: keep
			`+debian+`
			links: [instance_connected_to_ip address, instance_connected_to_security_group guard, instance_connected_to_instance_group group]`)
	d.Run("uninstall")
	d.expectSet("the resources left", e2e.Column(d.Cloud.Resources(), "name"), []string{"vm"})
	d.expect(d.get("instance", "vm"), "status", "RUNNING", "tags.items", `["vm"]`)
}

func TestWhatIsKeptTogetherStaysJoined(t *testing.T) {
	d := installed(t, `
		address: {is: Address, deletion_policy: keep}
		group: {is: InstanceGroup, deletion_policy: keep}
		data: {is: Volume, name: data, deletion_policy: keep, links: [instance_connected_to_disk vm]}
		vm: {is: Instance, deletion_policy: keep, `+debian+`, links: [instance_connected_to_ip address, instance_connected_to_instance_group group]}`)
	d.WithoutMutations(func() { d.Run("uninstall") })
}

func TestWhatAKeptResourceNeedsIsNotDeleted(t *testing.T) {
	d := installed(t, `
		network: {is: Network}
		address: {is: Address}
		vm: {is: Instance, deletion_policy: keep, `+debian+`, links: [depends_on network]}`)
	d.refuses("uninstall", `node "vm"`, "network", "keep")
	d.edit(`network: {deletion_policy: keep}`).install()
	d.Run("uninstall")
	d.expect(d.get("instance", "*"), "status", "RUNNING")
	d.expectSet("the addresses left", e2e.Column(d.all("address"), "name"), nil)
}

func TestForget(t *testing.T) {
	e2e.NeedLong(t)
	d := installed(t, server)
	disk := fmt.Sprint(d.get("disk", "data")["id"])
	d.WithoutMutations(func() { e2e.Says(t, d.Run("forget", "data").Stderr, "release data_") })
	d.expectSet("the nodes", nodesOf(d), []string{"vm", "group", "zone", "www"})
	d.refuses("install "+blueprintFile, "use_external_resource", "provision adopt")

	// Until the blueprint is installed again, the stored one still has the node.
	d.byHand(d.get("instance", "vm"), "POST @/stop")
	d.Run("heal")
	d.expectWholeServer(disk)

	d.edit(`data: {use_external_resource: true}`).installs()
	d.Run("uninstall")
	d.expectSet("the resources left", e2e.Column(d.Cloud.Resources(), "id"), []string{disk})
}

func TestHealWaitsForABlueprintWithoutWhatWasForgotten(t *testing.T) {
	e2e.NeedLong(t)
	d := installed(t, server)
	d.Run("forget", "group")
	d.refuses("heal", `node "vm" needs "group", which was forgotten`)
	d.refuses("scale group --to 2", "was forgotten")
	d.edit(`{group: null, vm: {links: null}}`).installs()
	d.Run("heal")
	d.expect(d.get("instanceGroup", "*"), "size", "1")
}

func TestANodeTurnsExternalAndStays(t *testing.T) {
	d := installed(t, `vm: {is: Instance, name: vm, `+debian+`}`)
	d.edit(`vm: {use_external_resource: true}`).installs()
	d.edit(`vm: {use_external_resource: false}`).refuses("install "+blueprintFile, "provision adopt "+blueprintFile+" vm=")
	d.Run("uninstall")
	d.expect(d.get("instance", "vm"), "status", "RUNNING")
}
