package sandbox_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"math/big"
	"runtime"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func TestNetworking(t *testing.T) {
	c := startCorrupting(t)
	c.run(`
		GET global/networks/default => autoCreateSubnetworks=true
		GET ` + region + `subnetworks/default => ipCidrRange=10.142.0.0/20
		GET zones/us-east1-a/instances => 400 invalid
		POST global/networks {"name":"Bad_Name","autoCreateSubnetworks":false} => 400 invalid
		POST global/networks {"name":"legacy"} => 400 invalid
		POST global/networks {"name":"a","autoCreateSubnetworks":false}
		POST global/networks {"name":"a","autoCreateSubnetworks":false} => 409 alreadyExists
		POST global/networks {"name":"b","autoCreateSubnetworks":false}
		POST ` + region + `subnetworks {"name":"s","network":"a","ipCidrRange":"10.0.0.0/24"} => 400 invalid
		POST ` + region + `subnetworks {"name":"s","network":"global/networks/none","ipCidrRange":"10.0.0.0/24"} => 404 notFound
		POST ` + region + `subnetworks {"name":"s","network":"global/networks/a","ipCidrRange":"10.0.0.1/24"} => 400 invalid
		POST ` + region + `subnetworks {"name":"s","network":"global/networks/a","ipCidrRange":"10.0.0.0/24"}
		POST ` + region + `subnetworks {"name":"t","network":"global/networks/a","ipCidrRange":"10.0.0.0/16"} => 400 invalid
		POST ` + region + `subnetworks/s/expandIpCidrRange {"ipCidrRange":"10.0.0.0/25"} => 400 invalid
		POST ` + region + `subnetworks/s/expandIpCidrRange {"ipCidrRange":"10.0.0.0/23"}
		PATCH ` + region + `subnetworks/s {"logConfig":{"enable":true}} => 412 conditionNotMet
		PATCH ` + region + `subnetworks/s {"logConfig":{"enable":true},"fingerprint":"<` + region + `subnetworks/s fingerprint>"}
		GET ` + region + `subnetworks/s => gatewayAddress=10.0.0.1; network=` + links + `global/networks/a; enableFlowLogs=true

		POST global/firewalls {"name":"f","network":"global/networks/a","allowed":[{"IPProtocol":"icmp","ports":["1"]}]} => 400 invalid
		POST global/firewalls {"name":"f","network":"global/networks/a","sourceRanges":[],"allowed":[{"IPProtocol":"TCP"}]}
		PATCH global/firewalls/f {"disabled":true,"priority":0}
		GET global/firewalls/f => sourceRanges=[0.0.0.0/0]; allowed.0.IPProtocol=tcp; priority=0; disabled=true
		PATCH global/firewalls/f {"direction":"EGRESS"} => 400 invalid
		PUT global/firewalls/f {"denied":[{"IPProtocol":"all"}]}
		GET global/firewalls/f => priority=1000; allowed=; network=` + links + `global/networks/a

		POST global/routes {"name":"r","network":"global/networks/a","destRange":"10.0.0.0/28","nextHopIp":"10.0.0.9"} => 400 invalid
		POST global/routes {"name":"r","network":"global/networks/a","destRange":"8.8.8.0/24"} => 400 invalid
		POST global/routes {"name":"r","network":"global/networks/a","destRange":"8.8.8.0/24","nextHopGateway":"global/gateways/default-internet-gateway"}

		POST global/networks/a/addPeering {"name":"p","peerNetwork":"global/networks/b","autoCreateRoutes":true}
		GET global/networks/a => peerings.0.state=INACTIVE
		POST global/networks/b/addPeering {"networkPeering":{"name":"p","network":"global/networks/a","exchangeSubnetRoutes":true}}
		PATCH global/networks/a/updatePeering {"networkPeering":{"name":"p","exportCustomRoutes":true}}
		PATCH global/networks/a {"routingConfig":{"routingMode":"GLOBAL"},"mtu":1500}
		GET global/networks/a => peerings.0.state=ACTIVE; peerings.0.exportCustomRoutes=true; mtu=1500
		POST ` + region + `subnetworks {"name":"t","network":"global/networks/b","ipCidrRange":"10.0.0.0/24"} => 400 invalid
		POST global/networks/a/removePeering {"name":"p"}

		POST ` + region + `addresses {"name":"nat","labels":{"a":"b"}}
		POST ` + region + `routers {"name":"r","network":"global/networks/a","nats":[{"name":"n","minPortsPerVm":100,
			"natIpAllocateOption":"MANUAL_ONLY","natIps":["` + region + `addresses/nat"],"sourceSubnetworkIpRangesToNat":"ALL_SUBNETWORKS_ALL_IP_RANGES"}]}
		GET ` + region + `routers/r => nats.0.minPortsPerVm=128
		GET ` + region + `addresses/nat => status=IN_USE; labels=; labelFingerprint=42WmSpB8rSM=
		DELETE ` + region + `addresses/nat => 400 resourceInUseByAnotherResource
		PATCH ` + region + `routers/r {"nats":[]}
		DELETE ` + region + `addresses/nat

		DELETE global/networks/a => RESOURCE_IN_USE_BY_ANOTHER_RESOURCE
		DELETE ` + region + `routers/r
		DELETE global/routes/r
		DELETE global/firewalls/f
		DELETE ` + region + `subnetworks/s
		DELETE global/networks/a
		DELETE global/networks/b
		POST global/networks {"name":"auto","autoCreateSubnetworks":true}
		DELETE ` + region + `subnetworks/auto => 400 invalid
		DELETE global/networks/auto
		GET ` + region + `subnetworks/auto => 404 notFound
		GET global/routes?filter=network%20ne%20.*default => items=`)
	c.wantResources()
}

func TestInstances(t *testing.T) {
	c := startCorrupting(t)
	a := zone + "instances/a"
	c.run(`
		POST ` + zone + `instances ` + vm("a", `"machineType":"e2-small"`) + ` => 400 invalid
		POST ` + zone + `instances ` + vm("a", `"machineType":"`+zone+`machineTypes/e2-huge"`) + ` => 400 invalid
		POST ` + zone + `instances ` + vm("a", `"networkInterfaces":[{"subnetwork":"regions/us-west1/subnetworks/default"}]`) + ` => 400 invalid
		POST ` + zone + `instances ` + vm("a", `"labels":{"Team":"x"}`) + ` => 400 invalid
		POST ` + zone + `instances ` + vm("a", `"networkInterfaces":[{"accessConfigs":[{"name":"nat"}]}]`) + `
		GET ` + a + ` => status=RUNNING; networkInterfaces.0.networkIP=10.142.0.2; networkInterfaces.0.accessConfigs.0.natIP=198.18.0.2;
			disks.0.deviceName=persistent-disk-0; disks.0.initializeParams=; scheduling.onHostMaintenance=MIGRATE
		GET ` + zone + `disks/a => users=[` + links + a + `]; sizeGb=10
		POST ` + zone + `instances ` + vm("b", `"networkInterfaces":[{"networkIP":"10.142.0.2"}]`) + ` => IP_IN_USE_BY_ANOTHER_RESOURCE
		GET ` + zone + `disks/b => 404 notFound

		POST ` + a + `/setTags {"items":["web"]} => 412 conditionNotMet
		POST ` + a + `/setTags {"items":["web"],"fingerprint":"<` + a + ` tags.fingerprint>"}
		POST ` + a + `/setMetadata {"items":[{"key":"k","value":"v"}],"fingerprint":"<` + a + ` metadata.fingerprint>"}
		POST ` + a + `/setLabels {"labels":{"k":"v"},"labelFingerprint":"42WmSpB8rSM="}
		POST ` + a + `/setMachineType {"machineType":"` + zone + `machineTypes/e2-medium"} => 400 resourceNotReady
		POST ` + a + `/setScheduling {"automaticRestart":false} => 400 resourceNotReady
		POST ` + a + `/stop
		GET ` + a + ` => status=TERMINATED; networkInterfaces.0.accessConfigs.0.natIP=
		POST ` + a + `/setMachineType {"machineType":"` + zone + `machineTypes/e2-medium"}
		POST ` + a + `/setServiceAccount {"email":"x@demo.iam.gserviceaccount.com"}
		POST ` + a + `/setScheduling {"provisioningModel":"SPOT"} => 400 invalid
		POST ` + a + `/setScheduling {"provisioningModel":"SPOT","automaticRestart":false,"onHostMaintenance":"TERMINATE"}
		POST ` + a + `/start
		GET ` + a + ` => networkInterfaces.0.accessConfigs.0.natIP=198.18.0.3; tags.items=[web]; labels.k=v; metadata.items.0.value=v; scheduling.preemptible=true

		POST global/addresses {"name":"global"}
		POST ` + region + `addresses {"name":"ip"}
		POST ` + a + `/addAccessConfig?networkInterface=nic0 {} => 400 invalid
		POST ` + a + `/deleteAccessConfig?networkInterface=nic0&accessConfig=nat
		POST ` + a + `/addAccessConfig?networkInterface=nic0 {"natIP":"<global/addresses/global address>"} => 400 invalid
		POST ` + a + `/addAccessConfig?networkInterface=nic0 {"natIP":"<` + region + `addresses/ip address>"}
		DELETE ` + region + `addresses/ip => 400 resourceInUseByAnotherResource
		DELETE global/addresses/global

		POST ` + zone + `disks {"name":"data","sizeGb":"20"}
		POST ` + a + `/attachDisk {"source":"` + zone + `disks/data"}
		POST ` + a + `/attachDisk {"source":"` + zone + `disks/data"} => 400 invalid
		POST ` + zone + `disks/data/resize {"sizeGb":"10"} => 400 invalid
		POST ` + zone + `disks/data/resize {"sizeGb":"30"}
		POST ` + zone + `disks/data/createSnapshot {"name":"snap"}
		GET global/snapshots/snap => diskSizeGb=30
		DELETE ` + zone + `disks/data => 400 resourceInUseByAnotherResource
		POST ` + a + `/detachDisk?deviceName=data => 400 invalid
		POST ` + a + `/detachDisk?deviceName=persistent-disk-1
		DELETE ` + zone + `disks/data
		DELETE global/snapshots/snap`)

	live := func(edit string) string {
		body := c.get(a).body
		return strings.TrimSuffix(string(mustJSON(body)), "}") + "," + edit + "}"
	}
	c.run(`PUT ` + a + ` ` + live(`"machineType":"`+zone+`machineTypes/e2-micro"`) + ` => 400 invalid`)
	c.run(`PUT ` + a + ` ` + live(`"description":"new","deletionProtection":true`) + `
		GET ` + a + ` => description=new; status=RUNNING
		DELETE ` + a + ` => 400 invalid
		POST ` + a + `/setDeletionProtection?deletionProtection=false
		POST ` + a + `/setDiskAutoDelete?deviceName=persistent-disk-0&autoDelete=false`)
	c.wantResources("compute#address ip", "compute#instance a")
	c.run(`DELETE ` + a + `
		DELETE ` + region + `addresses/ip`)
	c.wantResources("compute#disk a")
}

func TestSharedVPCAndPublicImages(t *testing.T) {
	start(t, sandbox.Options{}).run(`
		POST ` + zone + `instances ` + vm("a", `"networkInterfaces":[{"subnetwork":"projects/host/`+region+`subnetworks/default"}]`) + `
		GET ` + zone + `instances/a => networkInterfaces.0.network=https://www.googleapis.com/compute/v1/projects/host/global/networks/default
		GET /compute/v1/` + debian + ` => name=debian-12-bookworm-v20260101; family=debian-12
		PUT /sandbox/behaviors/newer-images
		GET /compute/v1/` + debian + ` => name=debian-12-bookworm-v20260201
		GET /compute/v1/projects/debian-cloud/global/images/debian-12 => 404 notFound
		GET /compute/v1/projects/centos-cloud/global/images/centos-7-v20160803 => status=READY
		DELETE /compute/v1/projects/centos-cloud/global/images/centos-7-v20160803 => 403 forbidden
		GET global/images/family/none => 404 notFound`)
}

func tarball(t *testing.T, member string) string {
	var data bytes.Buffer
	zipped := gzip.NewWriter(&data)
	archive := tar.NewWriter(zipped)
	if archive.WriteHeader(&tar.Header{Name: member}) != nil || archive.Close() != nil || zipped.Close() != nil {
		t.Fatal("cannot make a tarball")
	}
	return data.String()
}

func TestImageFromTarball(t *testing.T) {
	c := start(t, sandbox.Options{})
	c.send("POST", "/upload/storage/v1/b/demo/o?uploadType=media&name=good", tarball(t, "disk.raw"))
	c.send("POST", "/upload/storage/v1/b/demo/o?uploadType=media&name=bad", tarball(t, "other"))
	c.run(`
		POST global/images {"name":"i","rawDisk":{"source":"https://storage.googleapis.com/demo/none"}} => 404 notFound
		POST global/images {"name":"i","rawDisk":{"source":"https://storage.googleapis.com/demo/bad"}} => INVALID_IMAGE_TAR
		POST global/images {"name":"i","rawDisk":{"source":"https://storage.googleapis.com/demo/good"}}
		PATCH global/images/i {"family":"mine"}
		POST ` + zone + `disks {"name":"d","sourceImage":"global/images/family/mine"}
		GET ` + zone + `disks/d => sourceImage=` + links + `global/images/i
		DELETE global/images/i
		GET ` + zone + `disks/d => sourceImage=`)
}

// keyPair gives a certificate and its key as JSON strings.
func keyPair(t testing.TB) (certificate, key string) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{SerialNumber: big.NewInt(1), DNSNames: []string{"example.com"}}
	der, certErr := x509.CreateCertificate(rand.Reader, template, template, &private.PublicKey, private)
	keyDER, keyErr := x509.MarshalPKCS8PrivateKey(private)
	if certErr != nil || keyErr != nil {
		t.Fatal(certErr, keyErr)
	}
	quoted := func(typ string, der []byte) string {
		return fmt.Sprintf("%q", pem.EncodeToMemory(&pem.Block{Type: typ, Bytes: der}))
	}
	return quoted("CERTIFICATE", der), quoted("PRIVATE KEY", keyDER)
}

func TestLoadBalancing(t *testing.T) {
	c := startCorrupting(t)
	certificate, key := keyPair(t)
	_, otherKey := keyPair(t)
	group, member := zone+"instanceGroups/g", `{"instances":[{"instance":"`+zone+`instances/a"}]}`
	c.run(`
		POST ` + zone + `instances ` + vm("a") + `
		POST ` + zone + `instanceGroups {"name":"g","namedPorts":[{"name":"http","port":8080}]}
		POST global/httpHealthChecks {"name":"legacy","timeoutSec":9} => 400 invalid
		POST global/httpHealthChecks {"name":"legacy"}
		POST global/healthChecks {"name":"tcp","type":"TCP"} => 400 invalid
		POST global/healthChecks {"name":"tcp","type":"TCP","tcpHealthCheck":{}}
		POST global/backendServices {"name":"web","backends":[{"group":"` + group + `"}]} => 400 invalid
		POST global/backendServices {"name":"web","backends":[{"group":"` + group + `"}],"healthChecks":["global/httpHealthChecks/legacy"]}
		GET global/backendServices/web => port=80; portName=http; backends.0.balancingMode=UTILIZATION
		POST ` + group + `/removeInstances ` + member + ` => 400 memberNotFound
		POST ` + group + `/addInstances ` + member + `
		POST ` + group + `/addInstances ` + member + ` => 400 memberAlreadyExists
		POST ` + group + `/listInstances {} => items.#=1
		POST global/backendServices/web/getHealth {"group":"` + group + `"} => healthStatus.0.healthState=HEALTHY; healthStatus.0.port=8080
		PUT /sandbox/unhealthy/a
		POST global/backendServices/web/getHealth {"group":"` + group + `"} => healthStatus.0.healthState=UNHEALTHY

		POST global/urlMaps {"name":"map","defaultService":"global/backendServices/web"}
		POST global/sslCertificates {"name":"cert","certificate":` + certificate + `,"privateKey":` + otherKey + `} => 400 sslCertificateCouldNotParseCert
		POST global/sslCertificates {"name":"cert","certificate":` + certificate + `,"privateKey":` + key + `}
		GET global/sslCertificates/cert => privateKey=; subjectAlternativeNames=[example.com]
		POST global/sslCertificates {"name":"managed","type":"MANAGED","managed":{"domains":["example.com"]}}
		POST global/targetHttpsProxies {"name":"https","urlMap":"global/urlMaps/map","sslCertificates":["global/sslCertificates/cert"]}
		POST global/targetHttpProxies {"name":"http","urlMap":"global/urlMaps/map"}
		POST global/targetSslProxies {"name":"ssl","service":"global/backendServices/web","sslCertificates":["global/sslCertificates/cert"]} => 400 invalid
		DELETE global/sslCertificates/cert => 400 resourceInUseByAnotherResource
		POST targetHttpsProxies/https/setSslCertificates {"sslCertificates":["global/sslCertificates/managed"]}
		DELETE global/sslCertificates/cert
		POST global/addresses {"name":"ip"}
		POST global/forwardingRules {"name":"a","target":"global/targetHttpProxies/http","portRange":"80","loadBalancingScheme":"EXTERNAL_MANAGED"} => 400 invalid
		POST global/forwardingRules {"name":"a","target":"global/targetHttpProxies/http","portRange":"80","IPAddress":"global/addresses/ip"}
		POST global/forwardingRules {"name":"b","target":"global/targetHttpsProxies/https","portRange":"80","IPAddress":"198.18.0.2"} => 400 invalid
		POST global/forwardingRules {"name":"b","target":"global/targetHttpsProxies/https","portRange":"443","IPAddress":"198.18.0.2"}
		GET global/forwardingRules/a => portRange=80-80; IPAddress=198.18.0.2
		POST global/forwardingRules/a/setTarget {"target":"global/targetHttpsProxies/https"} => 400 invalid
		DELETE ` + group + ` => 400 resourceInUseByAnotherResource
		PATCH global/backendServices/web {"backends":[]} => 412 conditionNotMet
		PATCH global/backendServices/web {"backends":[],"fingerprint":"<global/backendServices/web fingerprint>"}

		POST ` + region + `backendServices {"name":"in","loadBalancingScheme":"INTERNAL","protocol":"HTTP"} => 400 invalid
		POST ` + region + `backendServices {"name":"in","loadBalancingScheme":"INTERNAL","healthChecks":["global/healthChecks/tcp"],"backends":[{"group":"` + group + `"}]}
		POST ` + region + `forwardingRules {"name":"in","loadBalancingScheme":"INTERNAL","backendService":"` + region + `backendServices/in","ports":["80"]}
		GET ` + region + `forwardingRules/in => IPAddress=10.142.0.3
		DELETE ` + zone + `instances/a
		GET ` + group + ` => size=0`)
	for _, r := range c.Requests() {
		if bytes.Contains(r.Body, []byte("PRIVATE KEY")) {
			t.Errorf("the log of %s holds a key", r.Call)
		}
	}
}

func TestManagedGroups(t *testing.T) {
	for _, scope := range []string{zone, region} {
		c := startCorrupting(t)
		manager := scope + "instanceGroupManagers/m"
		settle := func() {
			for c.get(manager).at("status.isStable") != "true" {
				runtime.Gosched()
			}
		}
		for _, name := range []string{"old", "new"} {
			c.run(`POST global/instanceTemplates {"name":"` + name + `","properties":{"machineType":"e2-small","networkInterfaces":[{}],
			"disks":[{"boot":true,"autoDelete":true,"initializeParams":{"sourceImage":"` + debian + `","diskType":"pd-ssd"}}]}}`)
		}
		c.run(`POST ` + scope + `instanceGroupManagers {"name":"m","targetSize":2,"instanceTemplate":"global/instanceTemplates/old","namedPorts":[{"name":"http","port":80}]}`)
		settle()
		c.wantResources("compute#instanceTemplate new", "compute#instanceTemplate old", "compute#instanceGroupManager m")
		c.run(`
		GET ` + scope + `instanceGroups/m => size=2; namedPorts.0.port=80
		GET global/instanceTemplates/old => properties.disks.0.initializeParams.sourceImage=` + debian + `
		DELETE global/instanceTemplates/old => 400 resourceInUseByAnotherResource
		POST ` + manager + `/setInstanceTemplate {"instanceTemplate":"global/instanceTemplates/new"}
		DELETE global/instanceTemplates/old
		GET ` + manager + ` => status.versionTarget.isReached=false
		PATCH ` + manager + ` {"updatePolicy":{"type":"PROACTIVE"},"fingerprint":"<` + manager + ` fingerprint>"}
		POST ` + manager + `/resize?size=3
		POST ` + scope + `autoscalers {"name":"a","target":"` + manager + `","autoscalingPolicy":{"minNumReplicas":1,"maxNumReplicas":5}}
		PATCH ` + scope + `autoscalers?autoscaler=a {"autoscalingPolicy":{"minNumReplicas":4}}`)
		settle()
		c.run(`
		GET ` + manager + ` => status.versionTarget.isReached=true; targetSize=4
		POST ` + manager + `/applyUpdatesToInstances {"allInstances":true}
		POST ` + manager + `/listManagedInstances => managedInstances.#=4
		DELETE ` + manager + ` => 400 resourceInUseByAnotherResource
		DELETE ` + scope + `autoscalers/a
		DELETE ` + manager + `
		DELETE global/instanceTemplates/new
		GET ` + zone + `disks => items=`)
		c.wantResources()
	}
}

func TestLists(t *testing.T) {
	c := start(t, sandbox.Options{})
	for _, name := range []string{"c", "a", "b"} {
		c.run(`POST ` + zone + `disks {"name":"` + name + `","labels":{"id":"` + name + `"}}`)
	}
	c.run(`
		POST zones/asia-east1-a/disks {"name":"z","sizeGb":"9"}
		GET ` + zone + `disks?maxResults=2 => items.#=2; items.0.name=a
		GET ` + zone + `disks?maxResults=2&pageToken=<` + zone + `disks?maxResults=2 nextPageToken> => items.#=1; items.0.name=c; nextPageToken=
		GET ` + zone + `disks?maxResults=501 => 400 invalid
		GET ` + zone + `disks?filter=name+eq+"(a|c)" => items.#=2
		GET ` + zone + `disks?filter=(name%3Da)+OR+(name%3D"b")+AND+(labels.id!%3Da) => items.#=1; items.0.name=b
		GET ` + zone + `disks?filter=labels.id:* => items.#=3
		GET ` + zone + `disks?filter=(name+eq+a)(name%3Da) => 400 invalid
		GET ` + zone + `disks?filter=(name => 400 invalid
		GET ` + zone + `disks?fields=items(name,labels/id) => items.0=map[labels:map[id:a] name:a]; kind=
		GET aggregated/disks?maxResults=2 => items.zones/asia-east1-a.disks.#=1; items.zones/us-east1-b.disks.#=1; items.global.warning.code=NO_RESULTS_ON_PAGE
		GET aggregated/disks?pageToken=<aggregated/disks?maxResults=2 nextPageToken> => items.zones/asia-east1-a.disks=; items.zones/us-east1-b.disks.#=2
		GET regions/us-east1 => zones.#=3
		GET zones/us-east1-a => 404 notFound
		GET ` + zone + `machineTypes/n1-standard-2 => guestCpus=2
		GET global/interconnects => items=
		POST /compute/v1/locations/global/firewallPolicies {} => 501 notImplemented; error.message=The sandbox does not implement compute.firewallPolicies.insert.
		POST ` + zone + `instances/a/simulateMaintenanceEvent => 501 notImplemented`)
}

func TestDNS(t *testing.T) {
	c := startCorrupting(t)
	set := func(name, typ, data string) string {
		return fmt.Sprintf(`{"name":"%sexample.com.","type":%q,"ttl":60,"rrdatas":[%q]}`, name, typ, data)
	}
	www, changes, sets := set("www.", "A", "192.0.2.1"), "POST managedZones/z/changes ", "POST managedZones/z/rrsets "
	c.run(`
		POST managedZones {"name":"z","dnsName":"example.com"} => 400 invalid
		POST managedZones {"name":"z","dnsName":"example.com.","privateVisibilityConfig":{"networks":[]}} => privateVisibilityConfig=
		GET managedZones/z/rrsets => rrsets.#=2; rrsets.0.ttl=21600
		` + changes + `{"additions":[` + www + `]} => id=1; status=pending
		GET managedZones/z/changes/1 => status=done
		` + changes + `{"additions":[` + set("new.", "A", "192.0.2.2") + `,` + www + `]} => 409 alreadyExists
		GET managedZones/z/rrsets?name=new.example.com. => rrsets.#=0
		` + changes + `{"deletions":[` + strings.Replace(www, "60", "61", 1) + `]} => 412 conditionNotMet
		` + sets + set("www.", "CNAME", "a.example.com.") + ` => 400 cnameResourceRecordSetConflict
		` + sets + set("", "CNAME", "a.example.com.") + ` => 400 cnameResourceRecordSetConflict
		` + sets + set("", "MX", "192.0.2.1") + ` => 400 invalid
		` + sets + set("", "MX", "10 mail.example.com") + ` => 400 invalid
		` + sets + set("", "TXT", strings.Repeat("x", 256)) + ` => 400 invalid
		` + sets + set("", "TXT", "v=spf1 -all") + ` => rrdatas.0="v=spf1" "-all"
		` + sets + set("*.", "AAAA", "2001:DB8:0::1") + ` => rrdatas.0=2001:db8::1
		` + sets + set("not", "A", "192.0.2.1") + ` => 400 invalid
		DELETE managedZones/z/rrsets/example.com./NS => 400 invalidZoneApex
		DELETE managedZones/z => 400 containerNotEmpty
		DELETE managedZones/z/rrsets/example.com./TXT
		DELETE managedZones/z/rrsets/*.example.com./AAAA
		PATCH managedZones/z {"dnsName":"example.org."} => 400 immutableField
		PATCH managedZones/z {"description":"new"} => zoneContext.newValue.description=new`)
	c.wantResources("dns#managedZone z", "dns#resourceRecordSet www.example.com.")
	c.run(changes + `{"deletions":[` + www + `]}
		DELETE managedZones/z
		POST managedZones {"name":"p","dnsName":"p.","visibility":"private","privateVisibilityConfig":{"networks":[{"networkUrl":"default"}]}} => 400 invalid
		POST managedZones {"name":"p","dnsName":"p.","visibility":"private","privateVisibilityConfig":{"networks":[{"networkUrl":"` + links + `global/networks/default"}]}}
		DELETE managedZones/p`)
	c.wantResources()
}

// BenchmarkFleet shows that the cost of a VM and its record does not grow with the fleet.
func BenchmarkFleet(b *testing.B) {
	for _, size := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				c := open(b, sandbox.Options{})
				c.run(`POST ` + region + `subnetworks {"name":"s","network":"global/networks/default","ipCidrRange":"10.0.0.0/16"}`)
				c.run(`POST managedZones {"name":"z","dnsName":"z."}`)
				for i := range size {
					c.run(`POST ` + zone + `instances ` + vm(fmt.Sprint("vm", i), `"networkInterfaces":[{"subnetwork":"`+region+`subnetworks/s"}]`))
					c.run(fmt.Sprintf(`POST managedZones/z/changes {"additions":[{"name":"vm%d.z.","type":"A","rrdatas":["192.0.2.1"]}]}`, i))
				}
				for i := range size {
					c.run(fmt.Sprintf("DELETE %sinstances/vm%d\nDELETE managedZones/z/rrsets/vm%[2]d.z./A", zone, i))
				}
			}
		})
	}
}
