package daytwo

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

// farm is servers behind a load balancer, with a record of all their addresses.
const farm = `
		web:
			is: Instance
			count: {default_instances: 2, min_instances: 1, max_instances: 5}
			external_ip: true
			` + debian + `
			links: [instance_connected_to_instance_group group]
		group: {is: InstanceGroup, named_ports: [{name: http, port: 80}]}
		check: {is: HealthCheck}
		service: {is: BackendService, health_check: $check.selfLink, links: [uses_as_backend group]}
		map: {is: UrlMap, default_service: $service.selfLink}
		proxy: {is: TargetProxy, url_map: $map.selfLink}
		rule: {is: GlobalForwardingRule, target_proxy: $proxy.selfLink}
		zone: {is: DNSZone, name: zone, dns_name: example.com.}
		www: {is: DNSRecord, links: [dns_record_contained_in_zone zone, dns_record_connected_to_instance web]}`

// expectFarm checks that so many servers run, and that all else follows them. It returns their ids.
func (d *deployment) expectFarm(count int) []string {
	d.T.Helper()
	servers := d.all("instance")
	d.expectSet("the servers", e2e.Column(servers, "status"), slices.Repeat([]string{"RUNNING"}, count))
	d.expectSet("the members", d.members(d.get("instanceGroup", "*")), e2e.Column(servers, "selfLink"))
	d.expectSet("the records", e2e.Column(d.get("resourceRecordSet", "www.*")["rrdatas"], ""), e2e.Column(servers, publicIP))
	return e2e.Column(servers, "id")
}

func TestScale(t *testing.T) {
	e2e.NeedLong(t)
	d := installed(t, farm)
	first := d.expectFarm(2)
	d.Run("scale", "web", "--to", "4")
	d.expectFarm(4)
	d.installs()
	d.Run("scale", "web", "--by", "-2")
	d.expectSet("the servers", d.expectFarm(2), first)
	d.refuses("scale web --to 6", "max_instances is 5")
	d.refuses("scale web --by -2", "min_instances is 1")

	d.Run("run", "scale", "-p", "scalable_entity_name=web", "-p", "delta=2")
	d.edit(`web: {labels: {edited: "yes"}}`).install()
	d.expectFarm(4)
	d.edit(`web: {count: {default_instances: 3}}`).install()
	d.expectFarm(3)

	oldest := d.Status("web")[0]
	d.Run("run", "scale", "-p", "scalable_entity_name=web", "-p", "delta=-1", "-p", "include_instances="+oldest.ID)
	if slices.Contains(d.expectFarm(2), fmt.Sprint(oldest.Attributes["id"])) {
		t.Error("the instance that was named is still there")
	}
	d.Uninstall()
}

func TestScaleAGroup(t *testing.T) {
	e2e.NeedLong(t)
	t.Parallel()
	d := newDeployment(t)
	d.sections = `groups: {cell: {members: [vm, address, data, group, host]}}
policies: {cells: {type: cloudify.policies.scaling, targets: [cell], properties: {default_instances: 1, max_instances: 3}}}`
	d.edit(`
		address: {is: Address}
		group: {is: InstanceGroup}
		vm: {is: Instance, ` + debian + `, links: [instance_connected_to_ip address, instance_connected_to_instance_group group]}
		data: {is: Volume, links: [instance_connected_to_disk vm]}
		check: {is: HealthCheck}
		service: {is: BackendService, health_check: $check.selfLink, links: [uses_as_backend group]}
		zone: {is: DNSZone, dns_name: example.com.}
		host: {is: DNSRecord, name: $vm.name, links: [{type: cloudify.relationships.depends_on, target: zone}, dns_record_connected_to_ip address]}
		www: {is: DNSRecord, links: [dns_record_contained_in_zone zone, dns_record_connected_to_ip address]}`).install()
	for _, count := range []int{3, 2} {
		d.Run("scale", "cell", "--to", fmt.Sprint(count))
		d.settled()
		servers := d.all("instance")
		d.expectSet("the servers' disks", e2e.Column(servers, "disks.1.source"), e2e.Column(d.all("disk"), "selfLink"))
		d.expectSet("the servers' addresses", e2e.Column(servers, publicIP), e2e.Column(d.all("address"), "address"))
		d.expectSet("the groups' sizes", e2e.Column(d.all("instanceGroup"), "size"), slices.Repeat([]string{"1"}, count))
		d.expectSet("the backends", e2e.Column(d.get("backendService", "*")["backends"], "group"), e2e.Column(d.all("instanceGroup"), "selfLink"))
		d.expectSet("the records", e2e.Column(d.get("resourceRecordSet", "www.*")["rrdatas"], ""), e2e.Column(servers, publicIP))
		for _, vm := range servers {
			d.expect(d.get("resourceRecordSet", fmt.Sprint(vm["name"], ".*")), "rrdatas.0", e2e.Text(e2e.At(vm, publicIP)))
		}
	}
	d.refuses("scale cell --to 4", "max_instances is 3")
	d.Uninstall()
}

func TestHeal(t *testing.T) {
	e2e.NeedLong(t)
	d := installed(t, farm+`
		spare: {is: Address}`)
	d.WithoutMutations(func() { d.Run("heal") })
	servers := d.all("instance")
	d.byHand(servers[0], "POST @/stop")
	d.byHand(servers[1], "DELETE @")
	d.byHand(d.get("address", "*"), "DELETE @")
	d.Write(blueprintFile, "heal needs no blueprint")

	d.Run("heal", "web")
	if ids := d.expectFarm(2); !slices.Contains(ids, fmt.Sprint(servers[0]["id"])) {
		t.Error("the stopped server was rebuilt, not started")
	}
	d.expectSet("the addresses, which were not named,", e2e.Column(d.all("address"), "name"), nil)

	d.byHand(d.get("instanceGroup", "*"), fmt.Sprintf(`POST @/removeInstances {"instances": [{"instance": %q}]}`, servers[0]["selfLink"]))
	d.byHand(d.get("backendService", "*"), `PATCH @ {"backends": [], "fingerprint": <fingerprint>}`)
	d.Run("heal")
	before := d.expectFarm(2)
	d.expect(d.get("backendService", "*"), "backends.#", "1")
	d.set(d.nodes).settled()

	sick := d.Status("web")[0]
	d.Run("run", "heal", "-p", "node_instance_id="+sick.ID, "-p", "force_reinstall=true")
	kept := slices.DeleteFunc(d.expectFarm(2), func(id string) bool { return !slices.Contains(before, id) })
	if len(kept) != 1 || kept[0] == sick.Attributes["id"] {
		t.Errorf("of the servers %q, those left are %q; want all but %v", before, kept, sick.Attributes["id"])
	}
}

func TestHealingOneInstanceLeavesAStoppedOneAlone(t *testing.T) {
	e2e.NeedLong(t)
	d := installed(t, farm)
	d.edit(`www: null`).install()
	for _, vm := range d.all("instance") {
		d.byHand(vm, "POST @/stop")
	}
	d.Run("heal", d.Status("web")[0].ID)
	d.expectSet("the servers", e2e.Column(d.all("instance"), "status"), []string{"RUNNING", "TERMINATED"})
}

func TestRollingWaitsForTheLoadBalancer(t *testing.T) {
	for patch, takesDown := range map[string]string{
		`web: {instance_type: e2-small}`:          "instances.stop",
		`web: {image_id: debian-cloud/debian-11}`: "instances.delete",
	} {
		t.Run(takesDown, func(t *testing.T) {
			if takesDown != "instances.stop" {
				e2e.NeedLong(t)
			}
			d := installed(t, farm)
			setHealth := func(healthy bool) {
				for _, name := range e2e.Column(d.all("instance"), "name") {
					d.Cloud.SetHealthy(name, healthy)
				}
			}
			down := func() int { return len(d.Calls("compute." + takesDown)) }
			setHealth(false)
			install := d.edit(patch).Command("install", blueprintFile, "--rolling", "1", "--json")
			events, err := install.StderrPipe()
			if err != nil || install.Start() != nil {
				t.Fatal("the install did not start")
			}
			waits := 0
			for lines := bufio.NewScanner(events); lines.Scan(); {
				if !strings.Contains(lines.Text(), "UNHEALTHY in the backend service") {
					continue
				}
				if waits++; waits == 1 {
					if down() != 1 {
						t.Errorf("%d servers were taken down while the first was unhealthy", down())
					}
					setHealth(true)
				}
			}
			if err := install.Wait(); err != nil || waits == 0 || down() != 2 {
				t.Fatalf("the install waited %d times, took %d servers down, and ended with %v", waits, down(), err)
			}
			d.expectFarm(2)
			d.settled()
		})
	}
}

func TestRollingStartsWhatIsDownBeforeItStopsAnother(t *testing.T) {
	e2e.NeedLong(t)
	d := installed(t, farm)
	stopped := d.all("instance")[1]
	d.byHand(stopped, "POST @/stop")
	d.slowDown(fmt.Sprint("/instances/", stopped["name"]))
	sent := d.Mutations(func() { d.edit(`web: {instance_type: e2-small}`).install("--rolling", "1") })
	if want := []string{"instances.setMachineType", "instances.start", "instances.stop"}; !slices.Equal(sent[:len(want)], want) {
		t.Errorf("the install sent %q, want it to begin with %q", sent, want)
	}
}

func TestRollingRefusesWhatTakesAllDown(t *testing.T) {
	e2e.NeedLong(t)
	d := installed(t, `
		network: {is: Network, name: first}
		web: {is: Instance, count: 2, `+debian+`, links: [depends_on network]}`)
	d.edit(`network: {name: second}`).refuses("install "+blueprintFile+" --rolling 1", "leave out --rolling")
}

func TestStopStartAndRestart(t *testing.T) {
	d := installed(t, farm)
	d.Run("run", "stop")
	d.expectSet("the servers", e2e.Column(d.all("instance"), "status"), []string{"TERMINATED", "TERMINATED"})
	d.Run("run", "start")
	d.expectSet("the servers", e2e.Column(d.all("instance"), "status"), []string{"RUNNING", "RUNNING"})
	one := d.Status("web")[0].ID
	sent := d.Mutations(func() { d.Run("run", "restart", "-p", "node_instance_ids="+one) })
	if !slices.Equal(sent, []string{"instances.stop", "instances.start"}) {
		t.Errorf("restarting one server sent %q", sent)
	}
	// The servers have new ephemeral addresses, which only a converging run passes on.
	d.plans("update www")
	d.Run("run", "stop", "-p", "type_names=cloudify.nodes.Compute")
	d.Run("heal")
	d.expectFarm(2)
	d.Run("run", "stop")
	d.Uninstall()
}

func operate(node, operation, inputs string) []string {
	return []string{
		"run", "execute_operation", "-p", "operation=" + operation, "-p", "node_ids=" + node,
		"-p", "operation_kwargs=" + inputs, "-p", "allow_kwargs_override=true",
	}
}

func TestResize(t *testing.T) {
	d := installed(t, `{vm: {is: Instance, `+debian+`, links: [depends_on data]}, data: {is: Volume, name: data}}`)
	d.Run(operate("vm", "cloudify.interfaces.operation.resize", "{machine_type: e2-medium}")...)
	d.Run(operate("data", "resize", "{size_gb: 50}")...)
	d.expect(d.get("instance", "*"), "machineType", "/e2-medium", "status", "RUNNING")
	d.expect(d.get("disk", "data"), "sizeGb", "50")
	d.Fail(operate("vm", "resize", "{machine_type: e9-huge}"), "e9-huge")
	d.expect(d.get("instance", "*"), "machineType", "/e2-medium", "status", "RUNNING")

	// The blueprint still has the old type, and a disk that has grown stays so.
	if !d.plans("update vm")["vm"].Drift {
		t.Error("the resize is not shown as drift")
	}
	d.edit(`{vm: {instance_type: e2-medium}, data: {size: 50}}`).installs()
	d.edit(`data: {size: 60}`).installs("disks.resize")
}

func TestSnapshots(t *testing.T) {
	d := installed(t, `{data: {is: Volume, name: data}, backup: {is: Snapshot, disk_name: $data.name, additional_settings: {labels: {team: db}}}}`)
	const create, remove = "cloudify.interfaces.snapshot.create", "cloudify.interfaces.snapshot.delete"
	for _, name := range []string{"monday", "monday", "tuesday"} {
		d.Run(operate("backup", create, "{snapshot_name: "+name+", snapshot_incremental: false}")...)
	}
	d.expect(d.get("snapshot", "monday"), "sourceDisk", "/data", "labels.team", "db")
	d.edit(`backup: {additional_settings: {labels: {team: ops}}}`).installs()
	d.Run(operate("backup", create, "{snapshot_name: monday}")...)
	d.expect(d.get("snapshot", "monday"), "labels.team", "ops")
	d.Run(operate("backup", remove, "{snapshot_name: monday}")...)
	d.edit(`copy: {is: Volume, additional_settings: {source_snapshot: global/snapshots/tuesday}}`).install()
	d.Run("uninstall")
	d.expectSet("the resources left", e2e.Column(d.Cloud.Resources(), "name"), []string{"tuesday"})
}
