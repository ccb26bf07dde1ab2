package daytwo

import (
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

const securedProxy = `
	map: {is: UrlMap, additional_settings: {default_url_redirect: {host_redirect: example.org}}}
	cert: {is: SslCertificate, name: cert, domains: [one.example.org]}
	proxy: {is: TargetProxy, name: proxy, target_proxy_type: https, url_map: $map.selfLink, ssl_certificate: $cert.selfLink}`

// rotating returns a deployment whose serving certificate has a successor that is not yet issued.
func rotating(t *testing.T) *deployment {
	t.Helper()
	d := installed(t, securedProxy)
	d.Cloud.SetBehavior(sandbox.SlowCertificates, true)
	e2e.Must(t, d.Cloud.SetCertificateStatus(projectID, "cert", "ACTIVE"))
	d.edit(`cert: {domains: [one.example.org, two.example.org]}`)
	e2e.Says(t, d.Run("install", blueprintFile).Stderr, "until its successor is ACTIVE")
	d.expectCertificates("cert", "cert-g2")
	return d
}

func (d *deployment) expectCertificates(names ...string) {
	d.T.Helper()
	var attached []string
	for _, link := range e2e.Column(d.get("targetHttpsProxy", "proxy")["sslCertificates"], "") {
		attached = append(attached, link[strings.LastIndex(link, "/")+1:])
	}
	d.expectSet("the proxy's certificates", attached, names)
	d.expectSet("the certificates", e2e.Column(d.all("sslCertificate"), "name"), names)
}

func TestACertificateServesUntilItsSuccessorIsIssued(t *testing.T) {
	d := rotating(t)
	d.WithoutMutations(func() { d.Run("install", blueprintFile) })
	e2e.Must(t, d.Cloud.SetCertificateStatus(projectID, "cert-g2", "ACTIVE"))
	d.installs("targetHttpsProxies.setSslCertificates", "sslCertificates.delete")
	d.expectCertificates("cert-g2")
}

func TestACertificateOutlastsASuccessorThatFailed(t *testing.T) {
	d := rotating(t)
	e2e.Must(t, d.Cloud.SetCertificateStatus(projectID, "cert-g2", "PROVISIONING_FAILED"))
	d.edit(`cert: {domains: [one.example.org, three.example.org]}`).Run("install", blueprintFile)
	d.expectCertificates("cert", "cert-g3")
}

func TestAnUninstallDoesNotWaitForACertificate(t *testing.T) { rotating(t).Uninstall() }

func TestACertificateThatIsIssuedAtOnceTakesOverInOneRun(t *testing.T) {
	d := installed(t, securedProxy)
	d.edit(`cert: {domains: [two.example.org]}`).Run("install", blueprintFile)
	d.install()
	d.expectCertificates("cert-g2")
}

func TestABalancerChangesItsSchemeOnlyByMigration(t *testing.T) {
	d := installed(t, `
		service: {is: BackendService, name: service}
		map: {is: UrlMap, default_service: $service.selfLink}
		proxy: {is: TargetProxy, url_map: $map.selfLink}
		rule: {is: GlobalForwardingRule, name: rule, target_proxy: $proxy.selfLink, port_range: "80"}`)
	classic, id := d.nodes, e2e.Text(d.get("forwardingRule", "rule")["id"])
	const managed = `{additional_settings: {load_balancing_scheme: EXTERNAL_MANAGED}}`
	d.edit(`{service: `+managed+`, rule: `+managed+`}`).refuses("install "+blueprintFile, "externalManagedMigrationState", "PREPARE")

	d.set(classic)
	migrate := func(node, field string) {
		for _, state := range []string{"PREPARE", "TEST_ALL_TRAFFIC"} {
			d.edit(node + `: {additional_settings: {` + field + `: ` + state + `}}`).install()
		}
		d.edit(node + `: {additional_settings: {` + field + `: null}}`).edit(node + `: ` + managed).install()
	}
	migrate("service", "external_managed_migration_state")
	migrate("rule", "external_managed_backend_bucket_migration_state")
	d.expect(d.get("forwardingRule", "rule"), "id", id, "loadBalancingScheme", "EXTERNAL_MANAGED")
}

const record = `
	zone: {is: DNSZone, name: zone, dns_name: example.org.}
	www: {is: DNSRecord, name: www, resources: [203.0.113.5], links: [dns_record_contained_in_zone zone]}`

func TestANameIsNeverMissingWhileItsTypeChanges(t *testing.T) {
	d := installed(t, record)
	d.edit(`www: {type: CNAME, resources: [cdn.example.net.]}`).installs("changes.create")
	d.expect(d.get("resourceRecordSet", "www.example.org."), "type", "CNAME")
	d.edit(`www: {type: A, resources: [203.0.113.6]}`).installs("changes.create")
	d.Uninstall()
}

func TestARecordHasDataOrOneKindOfPolicy(t *testing.T) {
	d := installed(t, record)
	plain := d.nodes
	www := func() object { return d.get("resourceRecordSet", "www.example.org.") }
	const weighted = `{"wrr": {"items": [{"weight": 2, "rrdatas": ["203.0.113.7"]}]}}`
	d.edit(`www: {resources: null, additional_settings: {routing_policy: ` + weighted + `}}`).installs("changes.create")
	d.expect(www(), "rrdatas.#", "0", "routingPolicy.wrr.items.#", "1")
	d.edit(`www: {additional_settings: {routing_policy: {wrr: null, geo: {items: [{location: us-west1, rrdatas: [203.0.113.8]}]}}}}`).installs("changes.create")
	d.expect(www(), "routingPolicy.wrr", "null", "routingPolicy.geo.items.#", "1")
	d.set(plain).installs("changes.create")

	d.API("POST", "/dns/v1/projects/"+projectID+"/managedZones/zone/changes", `{"deletions": [`+e2e.Text(www())+`],
		"additions": [{"name": "www.example.org.", "type": "A", "ttl": 86400, "routingPolicy": `+weighted+`}]}`)
	d.installs("changes.create")
	d.expect(www(), "rrdatas", `["203.0.113.5"]`, "routingPolicy", "null")
}

const pool = `
	check: {is: HealthCheck, legacy: false}
	template: {is: InstanceTemplate, name: template, ` + debian + `}
	pool: {is: ManagedInstanceGroup, name: pool, size: 3, health_check: $check.selfLink, wait_until_stable: true, links: [depends_on template]}`

// onTemplate counts the VMs of the pool that were made from a template.
func (d *deployment) onTemplate(name string) int {
	members := d.API("POST", zonePath+"/instanceGroupManagers/pool/listManagedInstances", nil)["managedInstances"]
	return len(slices.DeleteFunc(e2e.Column(members, "version.instanceTemplate"), func(link string) bool { return !strings.HasSuffix(link, "/"+name) }))
}

func TestAManagedGroupIsRolledOnlyWhenAsked(t *testing.T) {
	d := installed(t, pool)
	e2e.Says(t, d.edit(`template: {instance_type: e2-small}`).install().Stderr, "its VMs stay on the old template")
	d.expect(d.onTemplate("template"), "", "3")
	e2e.Says(t, d.install("--rolling", "2").Stderr, "recreated 2 at a time")
	d.expect(d.onTemplate("template-g2"), "", "3")
	d.expect(len(d.Calls("compute.instanceGroupManagers.recreateInstances")), "", "2")
	d.settled("--rolling", "2")
}

func TestARollWaitsForHealthAndGoesOnInALaterRun(t *testing.T) {
	d := installed(t, pool)
	d.Cloud.SetHealthy("template:template-g2", false)
	d.edit(`template: {instance_type: e2-small}`)
	run, held := d.StartHeld("hold-before,n=1,skip=5,call=listManagedInstances", "install", blueprintFile, "--rolling", "1")
	e2e.Must(t, run.Command.Process.Kill())
	run.Wait()
	held.Drop()
	d.expect(d.onTemplate("template"), "", "2")
	d.Cloud.SetHealthy("template:template-g2", true)
	d.install("--rolling", "1")
	d.expect(d.onTemplate("template-g2"), "", "3")
	d.expect(len(d.Calls("compute.instanceGroupManagers.recreateInstances")), "", "3")
}
