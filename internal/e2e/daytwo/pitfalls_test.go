package daytwo

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

const debian = "image_id: debian-cloud/debian-12"

func TestACertificateInUseIsRenewedInOneRun(t *testing.T) {
	t.Parallel()
	d := newDeployment(t)
	d.writeCertificate("site")
	d.edit(`
		certificate: {is: SslCertificate, name: site, certificate: {type: file, data: site.crt}, private_key: {type: file, data: site.key}}
		map: {is: UrlMap, additional_settings: {default_url_redirect: {https_redirect: true}}}
		proxy: {is: TargetProxy, target_proxy_type: https, url_map: $map.selfLink, ssl_certificate: $certificate.selfLink}
		rule: {is: GlobalForwardingRule, port_range: 443, target_proxy: $proxy.selfLink}`).install()
	for range 2 { // the second renewal takes the first name back
		renewed := d.writeCertificate("site")
		if !d.plans("replace certificate", "update proxy")["certificate"].CreateFirst {
			t.Error("the plan does not make the new certificate first")
		}
		d.installs("sslCertificates.insert", "targetHttpsProxies.setSslCertificates", "sslCertificates.delete")
		certificate := d.get("sslCertificate", "site*")
		d.expect(certificate, "certificate", renewed)
		d.expect(d.get("targetHttpsProxy", "*"), "sslCertificates", e2e.Text([]any{certificate["selfLink"]}))
	}
	d.Uninstall()
}

func TestAGroupLeavesItsServiceBeforeItIsDeleted(t *testing.T) {
	e2e.NeedLong(t)
	d := installed(t, `
		check: {is: HealthCheck}
		blue: {is: InstanceGroup, name: blue}
		green: {is: InstanceGroup, name: green}
		service: {is: BackendService, health_check: $check.selfLink, links: [uses_as_backend blue, uses_as_backend green]}`)
	d.edit(`{green: null, service: {links: [uses_as_backend blue]}}`).plans("update service", "delete green")
	d.installs("backendServices.patch", "instanceGroups.delete")
	d.expect(d.get("backendService", "*"), "backends.#", "1", "backends.0.group", "/blue")
}

func TestATemplateInUseIsReplacedInOneRun(t *testing.T) {
	d := installed(t, `
		template: {is: InstanceTemplate, name: web, `+debian+`}
		pool: {is: ManagedInstanceGroup, size: 2, links: [depends_on template]}`)
	d.edit(`template: {instance_type: e2-medium}`).plans("replace template", "update pool")
	d.installs("instanceTemplates.insert", "instanceGroupManagers.setInstanceTemplate", "instanceTemplates.delete")
	d.expect(d.get("instanceGroupManager", "*"), "instanceTemplate", "/web-g2")
	d.Uninstall()
}

// server has a group, a data disk and a record, all of which must follow it.
const server = `
		vm: {is: Instance, name: vm, external_ip: true, ` + debian + `, links: [instance_connected_to_instance_group group]}
		group: {is: InstanceGroup}
		data: {is: Volume, name: data, links: [instance_connected_to_disk vm]}
		zone: {is: DNSZone, name: zone, dns_name: example.com.}
		www: {is: DNSRecord, links: [dns_record_contained_in_zone zone, dns_record_connected_to_instance vm]}`

func (d *deployment) expectWholeServer(diskID any) {
	d.T.Helper()
	vm := d.get("instance", "vm")
	d.expect(vm, "status", "RUNNING", "disks.1.source", "/data")
	d.expect(d.get("disk", "data"), "id", e2e.Text(diskID))
	d.expectSet("the members", d.members(d.get("instanceGroup", "*")), []string{fmt.Sprint(vm["selfLink"])})
	d.expect(d.get("resourceRecordSet", "www.*"), "rrdatas", e2e.Text([]any{e2e.At(vm, publicIP)}))
}

func TestARebuiltVMGetsItsGroupDiskAndRecordBack(t *testing.T) {
	d := installed(t, server)
	disk := d.get("disk", "data")["id"]
	for _, rebuild := range []func(){
		func() { d.edit(`vm: {image_id: debian-cloud/debian-11}`).install() },
		func() { d.install("--replace", "vm") },
	} {
		old := d.get("instance", "vm")["id"]
		if rebuild(); d.get("instance", "vm")["id"] == old {
			t.Error("the VM was not rebuilt")
		}
		d.expectWholeServer(disk)
	}
	d.Uninstall()
}

func TestADiskGrowsAndNeverShrinks(t *testing.T) {
	d := installed(t, server)
	d.edit(`data: {size: 20}`).plans("update data")
	d.installs("disks.resize")
	d.edit(`data: {size: 15}`).refuses("plan "+blueprintFile, "cannot shrink from 20 GB to 15 GB", blueprintFile+":")
	d.edit(`vm: {labels: {other: change}}`).refuses("install "+blueprintFile, "cannot shrink")
}

func TestOnlyDisabledChanges(t *testing.T) {
	d := installed(t, `rule: {is: FirewallRule, sources: [10.0.0.0/8], allowed: {tcp: [80]}}`)
	for _, disabled := range []string{"true", "false"} {
		d.edit(`rule: {disabled: ` + disabled + `}`).installs("firewalls.patch")
		d.expect(d.get("firewall", "*"), "disabled", disabled)
	}
}

func TestRespellingsAreNoChange(t *testing.T) {
	d := installed(t, `
		rule: {is: FirewallRule, sources: [10.0.0.0/8, 192.0.2.1], allowed: {tcp: [80, 443], icmp: []}}
		vm: {is: Instance, `+debian+`, tags: [a, b]}
		disk: {is: Volume, image: debian-cloud/debian-12}
		template: {is: InstanceTemplate, `+debian+`}
		image: {is: Image, use_external_resource: true, family: debian-12, gcp_config: {project: debian-cloud}}
		pinned: {is: Instance, image_id: $image.selfLink}
		router: {is: Router, nat: {min_ports_per_vm: 100}}
		zone: {is: DNSZone, dns_name: example.com}
		mail: {is: DNSMXRecord, name: "@", resources: [10 MAIL.example.com], links: [dns_record_contained_in_zone zone]}`)
	d.Cloud.SetBehavior(sandbox.NewerImages, true)
	d.settled()
	d.edit(`
		rule: {sources: [192.0.2.1, 10.0.0.0/8], allowed: {tcp: ["443", "80"]}, direction: INGRESS, priority: 1000}
		vm: {image_id: projects/debian-cloud/global/images/family/debian-12, tags: [b, a], is: cloudify.gcp.nodes.Instance}
		disk: {image: "https://www.googleapis.com/compute/v1/projects/debian-cloud/global/images/family/debian-12", additional_settings: {type: pd-standard}}
		zone: {dns_name: example.com.}
		mail: {resources: [10 mail.example.com.]}`).settled()
	d.installs()
}

func TestWhatOthersAddIsNotDrift(t *testing.T) {
	d := installed(t, `
		key: {is: KeyPair, user: ada}
		vm: {is: Instance, name: vm, labels: {team: web}, `+debian+`, links: [instance_connected_to_keypair key]}
		check: {is: HealthCheck}
		router: {is: Router, nat: {subnetworks: [{name: regions/us-central1/subnetworks/default}]}}`)
	vm := d.get("instance", "vm")
	keys := fmt.Sprint(e2e.At(vm, "metadata.items.key=ssh-keys.value"), "\ngrace:ssh-ed25519 AAAA grace")
	d.byHand(vm, fmt.Sprintf(`POST @/setMetadata {"fingerprint": <metadata.fingerprint>, "items": [<metadata.items.key=bucket>, {"key": "ssh-keys", "value": %q}]}`, keys))
	d.byHand(vm, `POST @/setLabels {"labelFingerprint": <labelFingerprint>, "labels": {"team": "web", "cost": "ops"}}`)
	d.byHand(nil, `POST ~/zones/us-central1-a/disks {"name": "theirs"}`)
	d.byHand(vm, `POST @/attachDisk {"source": "zones/us-central1-a/disks/theirs"}`)
	d.byHand(d.get("httpHealthCheck", "*"), `PATCH @ {"checkIntervalSec": 30}`)
	d.settled()

	d.edit(`{vm: {labels: null, links: []}, check: {port: 81}}`).install()
	vm = d.get("instance", "vm")
	d.expect(vm, "labels", `{"cost":"ops"}`, "disks.1.source", "/theirs")
	if keys := fmt.Sprint(e2e.At(vm, "metadata.items.key=ssh-keys.value")); strings.Contains(keys, "ada:") || !strings.Contains(keys, "grace:") {
		t.Errorf("the SSH keys are %q, want only theirs", keys)
	}
	d.expect(d.get("httpHealthCheck", "*"), "checkIntervalSec", "30", "port", "81")
}
