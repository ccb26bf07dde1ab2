package daytwo

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

// importable are the types that import writes. The rest have no object, or are written as one of these.
var importable = strings.Fields(`Address BackendBucket BackendService DNSRecord DNSZone FirewallRule ForwardingRule GlobalAddress GlobalForwardingRule
	HealthCheck Image Instance InstanceGroup InstanceTemplate ManagedInstanceGroup Network NetworkEndpointGroup RegionBackendService
	ResourcePolicy Route Router SecurityPolicy SslCertificate SslPolicy SubNetwork TargetProxy UrlMap VPCNetworkPeering Volume`)

const estate = `
	shop: {is: Network, name: shop, auto_subnets: false}
	office: {is: Network, name: office, auto_subnets: false}
	peering: {is: VPCNetworkPeering, name: to-office, network: $shop.name, peerNetwork: $office.name}
	subnet: {is: SubNetwork, name: shop-subnet, subnet: 10.0.0.0/24, links: [contained_in_network shop]}
	guard: {is: SecurityGroup, name: guard, rules: [{sources: [10.0.0.0/8], allowed: {tcp: [22]}}], links: [depends_on shop]}
	router: {is: Router, name: shop-router, nat: true, links: [depends_on shop]}
	route: {is: Route, name: shop-route, dest_range: 192.168.0.0/16, links: [depends_on shop, depends_on vm]}
	address: {is: Address, name: shop-address}
	key: {is: KeyPair, user: ada}
	seed: {is: Volume, name: seed}
	image: {is: Image, image_name: golden, additional_settings: {source_disk: $seed.selfLink}}
	vm:
		is: Instance
		name: shop-vm
		image_id: debian-cloud/debian-12
		startup_script: "#!/bin/sh\necho hello\n"
		links:
			- contained_in_network subnet
			- instance_connected_to_ip address
			- instance_connected_to_instance_group group
			- instance_connected_to_security_group guard
			- instance_connected_to_keypair key
	data: {is: Volume, name: shop-data, links: [instance_connected_to_disk vm]}
	group: {is: InstanceGroup, name: shop-group, named_ports: [{name: http, port: 80}]}
	template: {is: InstanceTemplate, name: shop-template, image_id: $image.selfLink, links: [depends_on subnet]}
	pool: {is: ManagedInstanceGroup, name: shop-pool, autoscaling: {min_replicas: 1, max_replicas: 3}, links: [depends_on template]}
	check: {is: HealthCheck, name: shop-check, health_check_type: tcp}
	service: {is: BackendService, name: shop-service, health_check: $check.selfLink, links: [uses_as_backend pool]}
	inner:
		is: RegionBackendService
		name: shop-inner
		protocol: TCP
		health_check: $check.selfLink
		additional_settings: {load_balancing_scheme: INTERNAL}
		links: [uses_as_region_backend group]
	inner_rule: {is: ForwardingRule, name: shop-inner, scheme: INTERNAL, ports: [80], backend_service: $inner.selfLink, subnet: $subnet.selfLink}
	map: {is: UrlMap, name: shop-map, default_service: $service.selfLink}
	certificate: {is: SslCertificate, name: shop-certificate, certificate: {type: file, data: site.crt}, private_key: {type: file, data: site.key}}
	proxy: {is: TargetProxy, name: shop-proxy, target_proxy_type: https, url_map: $map.selfLink, ssl_certificate: $certificate.selfLink}
	front: {is: GlobalAddress, name: shop-front}
	rule: {is: GlobalForwardingRule, name: shop-rule, port_range: 443, ip_address: $front.address, target_proxy: $proxy.selfLink}
	nightly: {is: ResourcePolicy, name: nightly, snapshot_schedule: {schedule: {daily_schedule: {days_in_cycle: 1, start_time: "04:00"}}}}
	mirrored: {is: Volume, name: mirrored, size: 200, replica_zones: [us-central1-a, us-central1-b], resource_policies: [$nightly.selfLink]}
	pods: {is: NetworkEndpointGroup, name: pods, endpoints: [{instance: $vm.name, port: 8080}], links: [depends_on subnet, depends_on vm]}
	run: {is: NetworkEndpointGroup, name: run, cloud_run_service: hello}
	armor: {is: SecurityPolicy, name: armor, rules: [{priority: 10, action: deny(403), sources: [192.0.2.0/24]}]}
	guarded: {is: BackendService, name: guarded, security_policy: $armor.selfLink, links: [uses_as_backend run]}
	assets: {is: BackendBucket, name: assets, bucket: assets, cdn: true}
	tls: {is: SslPolicy, name: tls, region: us-central1, profile: MODERN}
	near_check: {is: HealthCheck, name: near-check, region: us-central1}
	near:
		is: RegionBackendService
		name: near
		health_check: $near_check.selfLink
		additional_settings: {load_balancing_scheme: INTERNAL_MANAGED}
	near_map: {is: UrlMap, name: near-map, region: us-central1, default_service: $near.selfLink}
	near_certificate: {is: SslCertificate, name: near-certificate, region: us-central1, certificate: {type: file, data: site.crt}, private_key: {type: file, data: site.key}}
	near_proxy:
		is: TargetProxy
		name: near-proxy
		region: us-central1
		target_proxy_type: https
		url_map: $near_map.selfLink
		ssl_certificate: $near_certificate.selfLink
		ssl_policy: $tls.selfLink
	dual: {is: SubNetwork, name: dual, subnet: 10.1.0.0/24, ipv6: external, links: [contained_in_network office]}
	six: {is: GlobalAddress, name: six, ip_version: ipv6}
	zone: {is: DNSZone, name: public, dns_name: example.com.}
	www: {is: DNSRecord, links: [dns_record_contained_in_zone zone, dns_record_connected_to_ip front]}
	spf: {is: DNSTXTRecord, name: "@", resources: [v=spf1 -all], links: [dns_record_contained_in_zone zone]}`

// madeElsewhere fills a project from a state that is then out of reach.
func madeElsewhere(t *testing.T) *deployment {
	t.Helper()
	d := newDeployment(t)
	d.writeCertificate("site")
	d.edit(estate).Run("install", blueprintFile, "--state", "elsewhere")
	d.settled("--state", "elsewhere")
	return d
}

// madeByHand fills a project through the API.
func madeByHand(t *testing.T) *deployment {
	t.Helper()
	d := newDeployment(t)
	calls := e2e.Read(t, e2e.Root(), "testdata", "daytwo", "by-hand.stack")
	for call := range strings.Lines(strings.ReplaceAll(calls, "\n  ", " ")) {
		if call = strings.TrimSpace(call); call != "" && call[0] != '#' {
			var address object
			if strings.Contains(call, "<address>") {
				address = d.get("address", "shop-address")
			}
			d.byHand(address, call)
		}
	}
	return d
}

// importing writes the blueprint by an import, which must change nothing, and returns its text and nodes.
func (d *deployment) importing(flags ...string) (text string, nodes map[string]object) {
	d.T.Helper()
	path := filepath.Join(d.Dir, blueprintFile)
	if err := os.RemoveAll(path); err != nil {
		d.T.Fatal(err)
	}
	d.WithoutMutations(func() { d.Run(append([]string{"import", "--project", projectID, "--out", blueprintFile}, flags...)...) })
	var blueprint struct {
		Nodes map[string]object `yaml:"node_templates"`
	}
	written, err := os.ReadFile(path)
	if err != nil || yaml.Unmarshal(written, &blueprint) != nil {
		d.T.Fatalf("the blueprint cannot be read (%v):\n%s", err, written)
	}
	return string(written), blueprint.Nodes
}

func TestImport(t *testing.T) {
	t.Parallel()
	for name, fill := range map[string]func(*testing.T) *deployment{"made by provision": madeElsewhere, "made by hand": madeByHand} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := fill(t)
			if e2e.Long() || name == "made by hand" {
				importExternal(d)
				importFiltered(d)
			}
			importOwned(d)
		})
	}
}

func importExternal(d *deployment) {
	_, nodes := d.importing()
	types := map[string]bool{}
	for _, node := range nodes {
		d.expect(node, "properties.use_external_resource", "true")
		types[strings.TrimPrefix(fmt.Sprint(node["type"]), "cloudify.nodes.gcp.")] = true
	}
	d.expectSet("the types", sortedKeys(types), importable)
	d.installs()
	d.WithoutMutations(func() { d.Run("uninstall") })
}

func importFiltered(d *deployment) {
	_, nodes := d.importing("--network", "shop")
	for name, wanted := range map[string]bool{"shop_vm": true, "shop_data": true, "shop_rule": true, "shop_check": true, "public": false, "office_rule": false} {
		if (nodes[name] != nil) != wanted {
			d.T.Errorf("the network filter is wrong about %s: %q", name, sortedKeys(nodes))
		}
	}
	d.Plan(blueprintFile)

	// What a match depends on comes along, and is never taken over.
	_, nodes = d.importing("--name", "shop-r*", "--own", "-d", "part")
	d.expectSet("the nodes", sortedKeys(nodes), []string{"shop", "shop_route", "shop_router", "shop_rule"})
	d.expect(nodes["shop"], "properties.use_external_resource", "true")
	d.settled("-d", "part")
	d.Run("forget", "shop", "shop_route", "shop_router", "shop_rule", "-d", "part")

	command := "import --project " + projectID + " --out "
	d.refuses(command+blueprintFile, "exists, and is left as it is")
	d.refuses(command+"new.yaml --name nothing*", "nothing was found")
	d.refuses(command+"new.yaml --network nowhere", `no network "nowhere"`)
}

func importOwned(d *deployment) {
	text, nodes := d.importing("--own")
	d.settled()
	d.installs()
	d.refuses("import --own --out new.yaml --project "+projectID, "is in use", "-d NAME")
	for _, noise := range []string{"[provision ", "Cloudify generated", "ingerprint", "creationTimestamp", "PREMIUM", "MIGRATE", "PRIVATE KEY", "compute#"} {
		if strings.Contains(text, noise) {
			d.T.Errorf("the blueprint holds %q:\n%s", noise, text)
		}
	}
	for name, want := range map[string][]string{
		"shop_vm": {"shop_subnet", "shop_address", "shop_group"}, "shop_data": {"shop_vm"}, "shop_service": {"shop_check", "shop_pool"},
	} {
		d.expectSet("the targets of "+name, e2e.Column(nodes[name]["relationships"], "target"), want)
	}

	// From now on it is a deployment like any other.
	d.byHand(d.get("instance", "shop-vm"), "DELETE @")
	d.byHand(d.get("router", "*"), `PATCH @ {"nats": []}`)
	d.Run("heal")
	d.expect(d.get("instance", "shop-vm"), "disks.1.source", "/shop-data", publicIP, fmt.Sprint(d.get("address", "shop-address")["address"]))
	d.expect(d.get("router", "*"), "nats.#", "1")
	d.Write(blueprintFile, strings.Replace(text, "10.0.0.0/24", "10.0.0.0/20", 1))
	d.installs("subnetworks.expandIpCidrRange")
	d.Uninstall()
}

// notImported are the rows with something that import takes only with --kind, or not at all, as docs/import.md says.
var notImported = strings.Fields(`Resource project ProjectService ServiceAccount IAMMember PolicyBinding Bucket BucketObject Secret KMSKey
	SQLInstance SQLDatabase SQLUser CloudRunService LoggingSink StackDriverTimeSeries`)

// TestEveryRowCanBeImported takes over each row of the table with all its updates made.
func TestEveryRowCanBeImported(t *testing.T) {
	e2e.NeedLong(t)
	t.Parallel()
	for name, row := range readLives(t) {
		if slices.Contains(notImported, name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d, nodes := newDeployment(t), merged(row.Stack, row.Users)
			d.writeCertificate("first")
			d.writeImage("first.tar.gz")
			for _, change := range row.Updates {
				if e2e.At(change.Set, "additional_settings.deletion_protection") == nil {
					nodes = change.applyTo(nodes)
				}
			}
			d.set(nodes).Run("install", blueprintFile, "--state", "elsewhere")
			d.importing("--own")
			d.settled()
			d.Run("uninstall")
			// An uploaded image stays external, since no blueprint could recreate it.
			left := slices.DeleteFunc(d.Cloud.Resources(), func(each object) bool { return each["kind"] == apiKind("image") })
			d.expectSet("the resources left", e2e.Column(left, "name"), nil)
		})
	}
}
