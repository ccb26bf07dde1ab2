package daytwo

import (
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

func TestThePlanExplainsItself(t *testing.T) {
	d := installed(t, server+`
		rule: {is: FirewallRule, sources: [10.0.0.0/8], allowed: {tcp: [80]}}
		scratch: {is: Volume}
		old: {is: Volume}`)
	d.byHand(d.get("firewall", "*"), `PATCH @ {"sourceRanges": ["0.0.0.0/0"]}`)
	d.edit(`{vm: {instance_type: e2-small}, scratch: {image: debian-cloud/debian-12}, old: null, address: {is: Address, name: front}}`)

	changes := d.plans("update vm", "update www", "update rule", "replace scratch", "delete old", "create address")
	for name, holds := range map[string]bool{
		"the VM stops":               changes["vm"].Disruptive && !changes["vm"].LosesData,
		"the address is known later": changes["www"].Fields[0].Unknown,
		"the rule has drifted":       changes["rule"].Drift && changes["rule"].Fields[0].Drift && !changes["vm"].Drift,
		"the image replaces":         changes["scratch"].Fields[0].Replaces,
		"both disks lose data":       changes["scratch"].LosesData && changes["old"].LosesData,
	} {
		if !holds {
			t.Errorf("the plan does not show that %s: %+v", name, changes)
		}
	}
	text := d.Try("plan", blueprintFile, "--detailed-exitcode")
	e2e.Says(t, text.Stdout,
		"(Instance) [stops the VM]\n", `machineType: "…/n1-standard-1" → "…/e2-small" (the VM must be stopped for it)`,
		`→ ["(known later)"]`,
		"(FirewallRule) [drift]\n"+`    sourceRanges: ["0.0.0.0/0"] → ["10.0.0.0/8"] (drift)`,
		"(Volume) [loses data]\n    sourceImage: (none) → ", "(forces replacement; GCP cannot change it in place)",
		"+ create address (Address)\n"+`    name: "front"`,
		"Plan: 1 to create, 3 to update, 1 to replace, 1 to delete.")
	if text.Code != 2 {
		t.Errorf("--detailed-exitcode gave %d, want 2", text.Code)
	}
	d.install()
	d.expectWholeServer(d.get("disk", "data")["id"])
}

func TestNewValuesFlowToDependents(t *testing.T) {
	e2e.NeedLong(t)
	d := installed(t, `
		address: {is: Address, name: first}
		vm: {is: Instance, name: vm, `+debian+`, links: [instance_connected_to_ip address]}
		rule: {is: FirewallRule, sources: [$address.address], allowed: {tcp: [5432]}}
		zone: {is: DNSZone, dns_name: example.com.}
		www: {is: DNSRecord, links: [dns_record_contained_in_zone zone, dns_record_connected_to_instance vm]}`)
	vm := d.get("instance", "vm")["id"].(string)
	d.edit(`address: {name: second}`).plans("replace address", "update vm", "update rule", "update www")
	d.install()
	address := d.get("address", "second")["address"].(string)
	d.expect(d.get("instance", "vm"), "id", vm, publicIP, address)
	d.expect(d.get("firewall", "*"), "sourceRanges.0", address)
	d.expect(d.get("resourceRecordSet", "*"), "rrdatas.0", address)
}

// during runs an install, and acts by hand once it has been planned and its first mutation waits.
func (d *deployment) during(meanwhile func()) (succeeded bool) {
	d.T.Helper()
	install, hold := d.StartHeld("hold-before,mutations,n=1", "install", blueprintFile)
	meanwhile()
	hold.Release()
	return install.Wait() == 0
}

func TestARunDoesNoMoreThanItsPlan(t *testing.T) {
	d := installed(t, `
		first: {is: Address}
		vm: {is: Instance, name: vm, `+debian+`, links: [depends_on first]}
		rule: {is: FirewallRule, sources: [10.0.0.0/8], allowed: {tcp: [80]}, links: [depends_on first]}`)
	d.edit(`{first: {additional_settings: {labels: {round: one}}}, vm: {labels: {round: one}}, rule: {priority: 5}}`)
	if !d.during(func() {
		vm := d.get("instance", "vm")
		d.byHand(vm, "POST @/stop")
		d.byHand(vm, `POST @/setMachineType {"machineType": "zones/us-central1-a/machineTypes/e2-small"}`)
		d.byHand(vm, "POST @/start")
		d.byHand(d.get("firewall", "*"), `PATCH @ {"disabled": true}`)
	}) {
		t.Fatal("the install failed")
	}
	d.expect(d.get("instance", "vm"), "labels.round", "one", "machineType", "/e2-small", "status", "RUNNING")
	d.expect(d.get("firewall", "*"), "priority", "5", "disabled", "true")
	d.plans("update vm", "update rule")

	d.edit(`first: {additional_settings: {labels: {round: two}}}`)
	if d.during(func() { d.byHand(d.get("firewall", "*"), "DELETE @") }) || len(d.all("firewall")) > 0 {
		t.Error("an update recreated what was deleted after the plan")
	}
	d.plans("create rule")
}

func TestARenamedNodeKeepsItsResource(t *testing.T) {
	e2e.NeedLong(t)
	d := installed(t, server)
	d.edit(`
		vm: null
		host: {is: Instance, name: vm, external_ip: true, ` + debian + `, links: [instance_connected_to_instance_group group]}
		data: {links: [instance_connected_to_disk host]}
		www: {links: [dns_record_contained_in_zone zone, dns_record_connected_to_instance host]}`).installs()
	d.Uninstall()
}

func TestConfiguringAnExistingVMKeepsIt(t *testing.T) {
	d := installed(t, `vm: {is: Instance, `+debian+`}`)
	d.Write("hello.sh", "#!/bin/sh\necho hello\n")
	d.Write("site.yaml", "- {hosts: all, tasks: []}\n")
	d.imports = `, "plugin:cloudify-ansible-plugin"`
	d.edit(`
		key: {is: KeyPair, user: ada}
		app: {is: cloudify.nodes.Root, links: [contained_in vm], interfaces: {cloudify.interfaces.lifecycle: {create: hello.sh}}}
		site:
			is: cloudify.nodes.Root
			links:
				- type: cloudify.ansible.relationships.run_on_host
					target: vm
					source_interfaces: {cloudify.interfaces.relationship_lifecycle: {establish: {inputs: {playbook_path: site.yaml}}}}
		vm:
			interfaces: {cloudify.interfaces.lifecycle: {create: hello.sh, poststart: hello.sh}}
			links:
				- instance_connected_to_keypair key
				- type: cloudify.relationships.depends_on
					target: key
					source_interfaces: {cloudify.interfaces.relationship_lifecycle: {preconfigure: hello.sh, establish: hello.sh}}`)
	d.plans("create key", "create app", "create site", "update vm")
	d.installs("instances.setMetadata")
	d.edit(`{key: null, app: null, site: null, vm: {interfaces: null, links: null}}`).installs("instances.setMetadata")
}

func TestRefusals(t *testing.T) {
	d := installed(t, `{network: {is: Network, name: ours}, data: {is: Volume, name: data}}`)
	base := d.nodes
	d.byHand(nil, `POST ~/global/networks {"name": "theirs", "autoCreateSubnetworks": false}`)

	d.set(object{}).edit(`other: {is: Address}`).refuses("install "+blueprintFile, "no node in common", "-d NAME")
	d.Run("install", blueprintFile, "-d", "beside")
	d.set(base).edit(`network: {name: theirs}`).refuses("install "+blueprintFile, "theirs", "use_external_resource", "provision adopt")
	d.set(base).edit(`twin: {is: Volume, name: data}`).refuses("install "+blueprintFile, `so would node "data"`)
	d.set(base).edit(`data: {count: 2}`).refuses("install "+blueprintFile, "several of its instances")
	d.set(base).edit(`data: {deletion_policy: never}`).refuses("install "+blueprintFile, "delete, keep, protect")
	for command, words := range map[string]string{
		"install " + blueprintFile + " --replace dat": `did you mean "data"`,
		"heal dat":                    `no node or instance "dat"`,
		"forget dat":                  `no node or instance "dat"`,
		"scale dat --to 2":            `no node or scaling group "dat"`,
		"scale data --to 2":           "several of its instances",
		"scale data":                  "either --to N or --by N",
		"scale data --to 1 --by 1":    "either --to N or --by N",
		"scale data --by -2":          "cannot have -1 instances",
		"run sleep":                   `no workflow "sleep"`,
		"run scale -p count=2":        `no parameter "count"`,
		"run execute_operation":       "-p operation=NAME",
		"heal -d nowhere":             "has nothing installed",
		"scale data --to 2 -d nobody": "has nothing installed",
	} {
		d.set(base).refuses(command, words)
	}
}
