package daytwo

import (
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

// TestHandovers moves what only one VM can have. The VM that has it is slowed
// down, so that any run which does not wait for it goes wrong.
func TestHandovers(t *testing.T) {
	t.Parallel()
	const (
		vm      = "is: Instance, " + debian
		both    = "[instance_connected_to_ip address, depends_on data]"
		swapped = "{old: {links: [instance_connected_to_ip other]}, next: {links: [instance_connected_to_ip address, depends_on data]}}"
	)
	for name, patch := range map[string]string{
		"to a VM that exists":       `{old: {links: null}, next: {links: ` + both + `}}`,
		"from one that goes":        `{old: null, next: {links: ` + both + `}}`,
		"from one that is replaced": `{old: {links: null, image_id: debian-cloud/debian-11}, next: {links: ` + both + `}}`,
		"to one that is replaced":   `{old: {links: null}, next: {image_id: debian-cloud/debian-11, links: ` + both + `}}`,
		"in exchange for another":   swapped,
	} {
		t.Run(name, func(t *testing.T) {
			if name != "in exchange for another" {
				e2e.NeedLong(t)
			}
			d := installed(t, `
				address: {is: Address, name: address}
				other: {is: Address}
				data: {is: Volume, name: data}
				old: {`+vm+`, name: old, links: `+both+`}
				next: {`+vm+`, name: next, links: [instance_connected_to_ip other]}`)
			d.slowDown("/instances/old")
			before := len(d.Cloud.Requests())
			d.edit(patch).install()
			for _, request := range d.Cloud.Requests()[before:] {
				if request.Mutation && request.Status >= 400 {
					t.Errorf("%s came too early: %d", request.Call, request.Status)
				}
			}
			d.expect(d.get("instance", "next"), publicIP, e2e.Text(d.get("address", "address")["address"]), "disks.1.source", "/data")
		})
	}
}

func TestADiskAndAReplacedAddressCross(t *testing.T) {
	d := installed(t, `
		address: {is: Address, name: before}
		data: {is: Volume, name: data}
		old: {is: Instance, name: old, `+debian+`, links: [depends_on data]}
		next: {is: Instance, name: next, `+debian+`, links: [instance_connected_to_ip address]}
		leaving: {is: Network, links: [depends_on next]}
		staying: {is: Network, links: [depends_on next, depends_on leaving]}`)
	d.slowDown("/instances/old")
	d.edit(`{address: {name: after}, leaving: null, staying: {links: [depends_on next]},
		old: {links: [instance_connected_to_ip address]}, next: {links: [depends_on data]}}`).install()
	d.expect(d.get("instance", "old"), publicIP, e2e.Text(d.get("address", "after")["address"]))
	d.expect(d.get("instance", "next"), "disks.1.source", "/data")
}

func TestADiskAttachesItselfOnceItIsFree(t *testing.T) {
	d := installed(t, `
		data: {is: Volume, name: data}
		old: {is: Instance, name: old, `+debian+`, links: [depends_on data]}
		next: {is: Instance, name: next, `+debian+`}`)
	d.slowDown("/instances/old")
	d.edit(`{old: {links: null}, data: {links: [instance_connected_to_disk next]}}`).installs("instances.detachDisk", "instances.attachDisk")
}

func TestAVMLeavesASubnetworkBeforeThatIsReplaced(t *testing.T) {
	e2e.NeedLong(t)
	d := installed(t, `
		network: {is: Network, auto_subnets: false}
		old: {is: SubNetwork, subnet: 10.1.0.0/24, links: [contained_in_network network]}
		next: {is: SubNetwork, subnet: 10.2.0.0/24, links: [contained_in_network network]}
		vm: {is: Instance, name: vm, `+debian+`, links: [contained_in_network old]}`)
	d.edit(`{old: {subnet: 10.3.0.0/24}, vm: {links: [contained_in_network next]}}`).
		installs("instances.stop", "instances.updateNetworkInterface", "instances.start", "subnetworks.delete", "subnetworks.insert")
}

func (d *deployment) slowDown(path string) {
	d.T.Helper()
	d.Inject("slow,delay=100ms,path=" + path)
}

func TestTwoNodesExchangeTheirNames(t *testing.T) {
	e2e.NeedLong(t)
	d := installed(t, `{left: {is: Address, name: one}, right: {is: Address, name: two}}`)
	d.edit(`{left: {name: two}, right: {name: one}}`).install()
	d.Uninstall()
}

func TestAnAliasTakesThePlaceOfARecord(t *testing.T) {
	e2e.NeedLong(t)
	d := installed(t, `
		zone: {is: DNSZone, dns_name: example.com.}
		host: {is: DNSRecord, name: www, resources: [192.0.2.1], links: [dns_record_contained_in_zone zone]}`)
	d.edit(`
		host: null
		alias: {is: DNSCNAMERecord, name: www, resources: [example.net.], links: [dns_record_contained_in_zone zone]}`).install()
	d.expect(d.get("resourceRecordSet", "www.*"), "type", "CNAME")
}
