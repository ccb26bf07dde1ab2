package takeover

import (
	"encoding/json"
	"maps"
	"net/http"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/e2e/keys"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func TestMain(m *testing.M) { e2e.Main(m) }

type object = e2e.Object

const (
	project = "projects/sandbox-project"
	global  = "/compute/v1/" + project + "/global"
	region  = "/compute/v1/" + project + "/regions/us-east1"
	zone    = "/compute/v1/" + project + "/zones/us-east1-b"
	debian  = "projects/debian-cloud/global/images/family/debian-12"
)

// cloudify sends the requests that Cloudify's plugin would, and keeps the records that it would.
type cloudify struct {
	*e2e.Project
	records []object
}

func newCloudify(t *testing.T) *cloudify {
	t.Parallel()
	return &cloudify{Project: e2e.New(t, sandbox.Options{})}
}

// record adds a started instance, whose node is the start of its id, and returns its runtime properties.
func (c *cloudify) record(id string, attributes object, targets ...string) object {
	record := object{"id": id, "node_id": id[:strings.LastIndex(id, "_")], "state": "started", "runtime_properties": attributes}
	var relationships []object
	for _, target := range targets {
		relationships = append(relationships, object{"target_id": target})
	}
	record["relationships"] = relationships
	c.records = append(c.records, record)
	return attributes
}

// insert makes a described object, by default named after an instance, and returns it.
func (c *cloudify) insert(id, collection, body string) object {
	c.T.Helper()
	sent := object{"name": strings.ReplaceAll(id, "_", "-"), "description": "Cloudify generated thing"}
	e2e.Must(c.T, json.Unmarshal([]byte(body), &sent))
	c.API(http.MethodPost, collection, sent)
	return c.API(http.MethodGet, collection+"/"+e2e.Text(sent["name"]), nil)
}

// install also records the object.
func (c *cloudify) install(id, collection, body string, targets ...string) object {
	c.T.Helper()
	return c.record(id, c.insert(id, collection, body), targets...)
}

// export writes the records, and returns the arguments that migrate them.
func (c *cloudify) export(blueprint string, more ...string) []string {
	c.Write("records.json", e2e.Text(c.records))
	return append([]string{"migrate", blueprint, "--from", "records.json"}, more...)
}

func (c *cloudify) copyBlueprint(name string) { c.Write(name, e2e.Read(c.T, "testdata", name)) }

func link(of object) string { return `"` + e2e.Text(of["selfLink"]) + `"` }

func (c *cloudify) installVM(id, metadata string, targets ...string) object {
	name := strings.ReplaceAll(id, "_", "-")
	return c.install(id, zone+"/instances", `{"machineType": "zones/us-east1-b/machineTypes/n1-standard-1", "canIpForward": false,
		"tags": {"items": ["`+name+`"]}, "networkInterfaces": [{"network": "global/networks/default"}],
		"serviceAccounts": [{"email": "default", "scopes": ["https://www.googleapis.com/auth/devstorage.read_write", "https://www.googleapis.com/auth/logging.write"]}],
		"metadata": {"items": [{"key": "bucket", "value": "sandbox-project"}`+metadata+`]},
		"disks": [{"boot": true, "autoDelete": true, "initializeParams": {"sourceImage": "`+debian+`"}}]}`, targets...)
}

func (c *cloudify) installShop() {
	c.copyBlueprint("shop.yaml")
	certificate, certificateKey := keys.NewCertificate(c.T)
	c.Write("shop.crt", certificate)
	c.Write("shop.key", certificateKey)
	c.Write("note.sh", "#!/bin/sh\necho \"$word\" >> '"+c.Dir+"/ran'\n")

	c.install("net_aaaaaa", global+"/networks", `{"name": "shop", "autoCreateSubnetworks": false}`)
	c.install("other_aaaaaa", global+"/networks", `{"name": "other", "autoCreateSubnetworks": false}`)
	c.record("default_aaaaaa", c.API(http.MethodGet, global+"/networks/default", nil))
	c.API(http.MethodPost, global+"/networks/shop/addPeering", `{"name": "peering-aaaaaa", "peerNetwork": "global/networks/other", "autoCreateRoutes": true}`)
	c.record("peering_aaaaaa", object{"resource_id": "peering-aaaaaa"})
	c.insert("rule_aaaaaa", global+"/firewalls", `{"allowed": [{"IPProtocol": "udp", "ports": ["53"]}, {"IPProtocol": "tcp", "ports": ["443", "80"]}],
		"sourceRanges": ["10.0.0.0/8"], "sourceTags": ["bastion"]}`)
	c.record("rule_aaaaaa", object{"name": "rule-aaaaaa", "resource_id": "rule-aaaaaa"})
	rule := func(name, source, port string) object {
		return c.insert("ctx-sg-sg-aaaaaa-from-"+name, global+"/firewalls",
			`{"allowed": [{"IPProtocol": "tcp", "ports": ["`+port+`"]}], "sourceRanges": ["`+source+`"], "targetTags": ["ctx-sg-sg-aaaaaa"]}`)
	}
	c.record("sg_aaaaaa", object{"name": "ctx-sg-sg-aaaaaa", "rules": []any{rule("100008-to-tcp22", "10.0.0.0/8", "22"), rule("00000-to-tcp80", "0.0.0.0/0", "80")}})

	signer, err := ssh.ParsePrivateKey(keys.PrivatePEM())
	e2e.Must(c.T, err)
	public := strings.TrimSpace(string(ssh.MarshalAuthorizedKey(signer.PublicKey())))
	c.record("key_aaaaaa", object{"user": "ann", "gcp_public_key": public, "gcp_private_key": string(keys.PrivatePEM())})
	c.record("debian_aaaaaa", object{"name": "debian-aaaaaa", "selfLink": c.API(http.MethodGet, "/compute/v1/"+debian, nil)["selfLink"]})
	const userData = "#cloud-config\nruncmd: [hello]\n"
	c.record("init_aaaaaa", object{"cloud_config": userData, "resource_config": object{"runcmd": []any{"hello"}}})
	ip := c.install("ip_aaaaaa", region+"/addresses", `{}`)
	group := c.install("group_aaaaaa", zone+"/instanceGroups", `{"network": "global/networks/default", "namedPorts": [{"name": "http", "port": 80}]}`)
	line := "ann:" + public + " ann"
	web := c.installVM("web_aaaaaa", `, {"key": "sshKeys", "value": "`+line+`"}, `+e2e.Text(object{"key": "user-data", "value": userData}))
	vm := zone + "/instances/web-aaaaaa"
	maps.Copy(web, object{"ssh_keys": []any{line}, "ip": e2e.At(web, "networkInterfaces.0.networkIP"), "resource_id": "web-aaaaaa"})
	c.API(http.MethodPost, vm+"/setTags", object{"items": []any{"web-aaaaaa", "ctx-sg-sg-aaaaaa"}, "fingerprint": e2e.At(web, "tags.fingerprint")})
	c.API(http.MethodPost, vm+"/addAccessConfig?networkInterface=nic0", object{"name": "External NAT", "type": "ONE_TO_ONE_NAT", "natIP": ip["address"]})
	c.API(http.MethodPost, zone+"/instanceGroups/group-aaaaaa/addInstances", `{"instances": [{"instance": `+link(web)+`}]}`)
	data := c.install("data_aaaaaa", zone+"/disks", `{"sizeGb": "10", "sourceImage": "`+debian+`"}`)
	attached := object{"deviceName": "data-aaaaaa", "boot": false, "mode": "READ_WRITE", "autoDelete": false, "source": data["selfLink"]}
	data["gcp_disk"], data["resource_id"] = attached, attached
	c.API(http.MethodPost, vm+"/attachDisk", attached)
	c.record("app_aaaaaa", object{"token": "left-by-a-script", "ssh_keys": []any{line}}, "web_aaaaaa")
	c.install("route_aaaaaa", global+"/routes", `{"network": "global/networks/default", "destRange": "192.168.0.0/24", "priority": 1000, "nextHopInstance": `+link(web)+`}`)

	check := c.install("check_aaaaaa", global+"/httpHealthChecks", `{}`)
	service := c.install("service_aaaaaa", global+"/backendServices", `{"protocol": "HTTP", "healthChecks": [`+link(check)+`], "backends": [{"group": `+link(group)+`}]}`)
	urlMap := c.install("map_aaaaaa", global+"/urlMaps", `{"defaultService": `+link(service)+`}`)
	uploaded := c.install("certificate_aaaaaa", global+"/sslCertificates", e2e.Text(object{"certificate": certificate, "privateKey": certificateKey}))
	proxy := c.install("proxy_aaaaaa", global+"/targetHttpsProxies", `{"urlMap": `+link(urlMap)+`, "sslCertificates": [`+link(uploaded)+`]}`)
	front := c.install("front_aaaaaa", global+"/addresses", `{}`)
	c.install("forward_aaaaaa", global+"/forwardingRules", `{"target": `+link(proxy)+`, "portRange": "443", "IPAddress": "`+e2e.Text(front["address"])+`"}`)
	for _, beta := range []object{service, uploaded} {
		beta["selfLink"] = strings.Replace(e2e.Text(beta["selfLink"]), "/v1/", "/beta/", 1)
	}

	c.record("spare_aaaaaa", object{})
	c.record("backup_aaaaaa", object{})
	c.install("zone_aaaaaa", "/dns/v1/"+project+"/managedZones", `{"name": "zone", "dnsName": "shop.test."}`)
	c.API(http.MethodPost, "/dns/v1/"+project+"/managedZones/zone/changes", `{"additions": [{"name": "spf.shop.test.", "type": "TXT", "ttl": 86400, "rrdatas": ["v=spf1 -all"]}]}`)
	c.record("spf_aaaaaa", object{"name": "spf", "created": true}, "zone_aaaaaa")
}

func (c *cloudify) installServices() {
	c.copyBlueprint("services.yaml")
	const topic = "/pubsub/v1/" + project + "/topics/orders"
	c.API(http.MethodPut, topic, `{}`)
	c.record("topic_aaaaaa", object{"name": "orders", "topic_path": project + "/topics/orders"})
	c.API(http.MethodPut, "/pubsub/v1/"+project+"/subscriptions/reader", object{"topic": project + "/topics/orders"})
	c.record("reader_aaaaaa", object{"name": "reader", "topic": "orders"})
	c.record("readers_aaaaaa", c.API(http.MethodPost, topic+":setIamPolicy", `{"policy": {"bindings": [{"role": "roles/pubsub.viewer", "members": ["user:ann@example.com"]}]}}`))
	c.record("hello_aaaaaa", c.API(http.MethodPost, topic+":publish", `{"messages": [{"data": "aGVsbG8="}]}`))
	c.record("role_aaaaaa", c.API(http.MethodPost, "/iam/v1/"+project+"/roles",
		`{"roleId": "shopViewer", "role": {"title": "shopViewer", "includedPermissions": ["compute.disks.get"], "stage": "GA"}}`))
	policy := c.projectPolicy()
	bindings, _ := policy["bindings"].([]any)
	policy["bindings"] = append(bindings, object{"role": "roles/viewer", "members": []any{"user:ann@example.com"}})
	c.record("grant_aaaaaa", c.API(http.MethodPost, "/cloudresourcemanager/v1/"+project+":setIamPolicy", object{"policy": policy}))

	const clusters = "/container/v1/" + project + "/locations/us-east1-b/clusters"
	c.API(http.MethodPost, clusters, `{"cluster": {"name": "cluster-aaaaaa", "initialNodeCount": 1}}`)
	c.record("cluster_aaaaaa", c.API(http.MethodGet, clusters+"/cluster-aaaaaa", nil))
	c.API(http.MethodPost, clusters+"/cluster-aaaaaa/nodePools", `{"nodePool": {"name": "pool-aaaaaa", "initialNodeCount": 1}}`)
	c.record("pool_aaaaaa", object{"name": "pool-aaaaaa", "cluster_id": "cluster-aaaaaa"})
	c.API(http.MethodPost, clusters+"/cluster-aaaaaa:setLegacyAbac", `{"enabled": true}`)
	c.record("abac_aaaaaa", object{})

	for node, body := range map[string]object{
		"exclusion": {"name": "noise", "filter": "severity<INFO"}, "metric": {"name": "shop/errors", "filter": "severity>=ERROR"},
		"sink": {"name": "audit", "destination": "pubsub.googleapis.com/" + project + "/topics/orders"},
	} {
		c.API(http.MethodPost, "/logging/v2/"+project+"/"+node+"s", body)
		c.record(node+"_aaaaaa", object{"name": project + "/" + node + "s/" + e2e.Text(body["name"])})
	}
	const monitoring = "/monitoring/v3/" + project
	c.record("watched_aaaaaa", object{"name": c.API(http.MethodPost, monitoring+"/groups", object{"displayName": "Shop", "filter": `resource.type = "gce_instance"`})["name"]})
	c.record("uptime_aaaaaa", object{"name": c.API(http.MethodPost, monitoring+"/uptimeCheckConfigs",
		`{"displayName": "Shop", "timeout": "10s", "httpCheck": {"path": "/"}, "monitoredResource": {"type": "uptime_url", "labels": {"host": "shop.test"}}}`)["name"]})
}

func (c *cloudify) projectPolicy() object {
	return c.API(http.MethodPost, "/cloudresourcemanager/v1/"+project+":getIamPolicy", `{}`)
}
