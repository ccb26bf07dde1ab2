package imports

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/e2e/keys"
)

func TestRegionalBalancerIsImported(t *testing.T) {
	p := filled(t, `
- global/networks: {name: net, autoCreateSubnetworks: false}
- REGION/subnetworks: {name: proxies, network: global/networks/net, ipCidrRange: 10.0.4.0/23, purpose: REGIONAL_MANAGED_PROXY, role: ACTIVE}
- REGION/healthChecks: {name: app, type: HTTP, httpHealthCheck: {port: 80}}
- REGION/backendServices: {name: app, loadBalancingScheme: EXTERNAL_MANAGED, healthChecks: [REGION/healthChecks/app]}
- REGION/urlMaps: {name: app, defaultService: REGION/backendServices/app}
- REGION/targetHttpProxies: {name: app, urlMap: REGION/urlMaps/app}
- REGION/forwardingRules: {name: app, loadBalancingScheme: EXTERNAL_MANAGED, portRange: "80", target: REGION/targetHttpProxies/app, network: global/networks/net}`)
	_, copied := p.survives()
	e2e.Expect(t, copied.objects()["regions/us-central1/targetHttpProxies/app"], "urlMap", "regions/us-central1/urlMaps/app")
	p.Uninstall()
}

func TestSkippedKindsAreNamed(t *testing.T) {
	p := filled(t, `
- ZONE/disks: {name: data}
- global/snapshots: {name: monday, sourceDisk: ZONE/disks/data}
- ZONE/disks: {name: restored, sourceSnapshot: global/snapshots/monday}
- REGION/targetPools: {name: pool}
- REGION/instanceTemplates: {name: near, properties: {machineType: e2-small, disks: [BOOT], networkInterfaces: [{}]}}
- setCommonInstanceMetadata: {items: [{key: enable-oslogin, value: "TRUE"}]}`)
	_, warnings := p.takeOver()
	e2e.Says(t, warnings, "snapshots, which takes --kind: monday", "targetPools, which takes --kind: pool",
		"instanceTemplates, which takes --kind: near", "the project's own metadata",
		"disks/restored: it names projects/first-home/global/snapshots/monday, which the blueprint does not create")

	if _, warnings = p.importing("data.yaml", "--name", "data"); warnings != "" {
		t.Errorf("the import warns of what it was not asked for:\n%s", warnings)
	}
	p.Inject("permission,call=snapshots.list")
	_, warnings = p.importing("blind.yaml")
	e2e.Says(t, warnings, "could not be listed: snapshots")
}

func TestWarnsOfWhatWouldBlockAnUninstall(t *testing.T) {
	p := filled(t, `
- global/httpHealthChecks: {name: check}
- REGION/targetPools: {name: pool, healthChecks: [global/httpHealthChecks/check]}
- REGION/forwardingRules: {name: front, target: REGION/targetPools/pool}
- global/networks: {name: net, autoCreateSubnetworks: false}
- REGION/vpnGateways: {name: vpn, network: global/networks/net}`)
	_, warnings := p.takeOver()
	e2e.Says(t, warnings, "httpHealthChecks/check: uninstall cannot delete it while", "targetPools/pool uses it",
		"networks/net: uninstall cannot delete it while", "vpnGateways/vpn uses it")
}

func TestChangesToTheDefaultNetwork(t *testing.T) {
	p := filled(t, `
- global/firewalls: {name: default-allow-http, sourceRanges: [0.0.0.0/0], targetTags: [http-server], allowed: [{IPProtocol: tcp, ports: ["80"]}]}
- PATCH global/firewalls/default-allow-ssh: {sourceRanges: [35.235.240.0/20]}
- PATCH global/networks/default: {routingConfig: {routingMode: GLOBAL}}
- REGION/subnetworks/default/setPrivateIpGoogleAccess: {privateIpGoogleAccess: true}`)
	blueprint, warnings := p.takeOver()
	e2e.Says(t, blueprint, "name: default-allow-http")
	e2e.Says(t, warnings, "its own sourceRanges\n", "its own routingConfig\n", "its own privateIpGoogleAccess\n")
}

func TestEditedApexRecords(t *testing.T) {
	p := filled(t, `
- managedZones: {name: ours, dnsName: example.com., description: ours}
- PATCH managedZones/ours/rrsets/example.com./NS: {ttl: 600, rrdatas: [ns1.example.net., ns2.example.net.]}
- PATCH managedZones/ours/rrsets/example.com./SOA: {ttl: 600, rrdatas: [ns1.example.net. admin.example.com. 1 21600 3600 259200 60]}`)
	_, copied := p.survives()
	e2e.Expect(t, copied.objects()["example.com./NS"], "ttl", "600")
	p.Uninstall()
	copied.Uninstall()
}

func TestOneOddObjectDoesNotFailTheImport(t *testing.T) {
	p := filled(t, `
- managedZones: {name: reverse, dnsName: 2.0.192.in-addr.arpa., description: ours}
- managedZones/reverse/rrsets: {name: 0/25.2.0.192.in-addr.arpa., type: NS, rrdatas: [ns.example.net.]}
- managedZones/reverse/rrsets: {name: 1.2.0.192.in-addr.arpa., type: CNAME, rrdatas: [1.0/25.2.0.192.in-addr.arpa.]}`)
	blueprint, warnings := p.takeOver()
	e2e.Says(t, warnings, "0/25.2.0.192.in-addr.arpa./NS: it is left out", "1.2.0.192.in-addr.arpa./CNAME stays external")
	e2e.Says(t, blueprint, "name: reverse")
}

func TestStoppedVMStaysStopped(t *testing.T) {
	p := filled(t, `
- ZONE/instances: {name: vm, machineType: ZONE/machineTypes/e2-small, disks: [BOOT], networkInterfaces: [{accessConfigs: [{}]}]}
- ZONE/instances/vm/stop: {}`)
	_, warnings := p.takeOver()
	e2e.Says(t, warnings, "instances/vm: it is not running")
	p.Converged(blueprintFile)
}

func TestSecretsAreNamedAndNotWritten(t *testing.T) {
	const secret = "c2VjcmV0LXNlY3JldC1zZWNyZXQtc2VjcmV0LXNlY3I="
	p := filled(t, strings.ReplaceAll(`
- global/backendServices: {name: iap, iap: {enabled: true, oauth2ClientId: client, oauth2ClientSecret: SECRET}}
- global/backendServices: {name: s3, securitySettings: {awsV4Authentication: {accessKeyId: id, accessKey: SECRET, originRegion: us-east-2}}}
- global/backendBuckets: {name: signed, bucketName: assets, enableCdn: true}
- global/backendBuckets/signed/addSignedUrlKey: {keyName: one, keyValue: c2VjcmV0LXNlY3JldC0xMg==}
- global/sslCertificates: {name: site, type: SELF_MANAGED, selfManaged: {certificate: <certificate>, privateKey: <key>}}
- REGION/routers: {name: bgp, network: global/networks/default, md5AuthenticationKeys: [{name: one, key: SECRET}]}
- ZONE/disks: {name: locked, diskEncryptionKey: {rawKey: SECRET}}
- ZONE/disks: {name: managed, diskEncryptionKey: {kmsKeyName: projects/vault/locations/us/keyRings/ring/cryptoKeys/one/cryptoKeyVersions/3}}
- ZONE/instances: {name: vm, machineType: ZONE/machineTypes/e2-small, networkInterfaces: [{}],
		disks: [{boot: true, autoDelete: true, diskEncryptionKey: {rsaEncryptedKey: SECRET}, initializeParams: {sourceImage: DEBIAN}}]}`, "SECRET", secret))
	blueprint, warnings := p.takeOver()
	e2e.Says(t, warnings, "iap: its IAP client secret", "s3: its origin's access key", "signed: its key for signed URLs", "site: its private key",
		"bgp: its BGP key", "locked: the encryption key", "instances/vm: the encryption key")
	e2e.Says(t, blueprint, "oauth2ClientId: client", "cryptoKeys/one\n")
	for _, hidden := range []string{secret, strings.Split(string(keys.PrivatePEM()), "\n")[1], "Sha256"} {
		if strings.Contains(blueprint+warnings, hidden) {
			t.Errorf("the import shows %q:\n%s", hidden, blueprint)
		}
	}
	if info, err := os.Stat(filepath.Join(p.Dir, blueprintFile)); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("others may read the blueprint: %v, %v", info.Mode(), err)
	}

	// An update leaves the secret in place.
	digest := e2e.At(p.Resource("compute#backendService", "iap"), "iap.oauth2ClientSecretSha256")
	p.Write(blueprintFile, strings.Replace(blueprint, "enabled: true", "enabled: false", 1))
	p.Run("install", blueprintFile)
	e2e.Expect(t, p.Resource("compute#backendService", "iap"), "iap.oauth2ClientSecretSha256", e2e.Text(digest))
}

// A node's settings can hold any field of its own object, but not of its autoscaler.
func TestFieldsNewerThanThisRelease(t *testing.T) {
	t.Parallel()
	p := newProject(t, "first-home", "novelty")
	p.fill(`
- global/instanceTemplates: {name: web, novelty: {level: 3}, properties: {machineType: e2-small, disks: [BOOT], networkInterfaces: [{}]}}
- ZONE/instanceGroupManagers: {name: web, targetSize: 1, instanceTemplate: global/instanceTemplates/web}
- ZONE/autoscalers: {name: web, novelty: true, target: ZONE/instanceGroupManagers/web, autoscalingPolicy: {maxNumReplicas: 2}}`)
	blueprint, warnings := p.takeOver()
	e2e.Says(t, blueprint, "novelty:\n          level: 3")
	e2e.Says(t, warnings, "autoscalers/web: its node would create it with another novelty")
}
