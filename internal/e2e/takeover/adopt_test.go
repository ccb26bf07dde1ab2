package takeover

import (
	"net/http"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

const keptDisk = e2e.Header + `
inputs: {policy: {default: keep}}
dsl_definitions:
  config: &config {project: sandbox-project, zone: us-east1-b}
node_templates:
  data: {type: cloudify.nodes.gcp.Volume, properties: {client_config: *config, image: ` + debian + `, deletion_policy: {get_input: policy}}}
  vm:
    type: cloudify.nodes.gcp.Instance
    properties: {client_config: *config, image_id: ` + debian + `}
    relationships: [{type: cloudify.relationships.depends_on, target: data}]
`

func TestKeptDiskComesBackUnderItsOldName(t *testing.T) {
	p := newCloudify(t).Project
	p.Write("b.yaml", keptDisk)
	p.Run("install", "b.yaml")
	p.Run("uninstall")
	disk := p.Resource("compute#disk", "data-*")
	same(t, "the next install", summary(takeOver(p, "adopt", "b.yaml", "data="+e2e.Text(disk["name"])).Plan.Changes), "vm create")
	p.Run("install", "b.yaml", "-i", "policy=delete")
	e2e.Expect(t, p.Resource("compute#instance", "vm-*"), "disks.1.source", e2e.Text(disk["selfLink"]))
	p.Run("install", "b.yaml", "-i", "policy=delete", "--replace", "data")
	p.Settled("b.yaml", "-i", "policy=delete")
	p.Uninstall()
}

const (
	inUse = e2e.Header + `
dsl_definitions:
  config: &config {project: sandbox-project, zone: us-east1-b}
node_templates:
  net: {type: cloudify.nodes.gcp.Network, properties: {client_config: *config, name: shop, auto_subnets: false}}
`
	handMade = `
  rule:
    type: cloudify.nodes.gcp.FirewallRule
    properties: {client_config: *config, name: web, allowed: {tcp: [80, 443]}, sources: [10.0.0.0/8]}
    relationships: [{type: cloudify.relationships.depends_on, target: net}]
  disk: {type: cloudify.nodes.gcp.Volume, properties: {client_config: *config}}
  topic: {type: cloudify.nodes.gcp.Topic, properties: {client_config: *config, labels: {team: shop}}}
  queue: {type: cloudify.nodes.gcp.Resource, properties: {client_config: *config, kind: pubsub/topics}}
`
)

func TestAdoptIntoADeploymentInUse(t *testing.T) {
	p := newCloudify(t).Project
	p.Write("b.yaml", inUse)
	p.Run("install", "b.yaml")
	p.Write("b.yaml", inUse+handMade)
	p.API(http.MethodPost, global+"/firewalls", `{"name": "web", "network": "global/networks/shop", "allowed": [{"IPProtocol": "tcp", "ports": ["80"]}], "sourceRanges": ["10.0.0.0/8"]}`)
	p.API(http.MethodPost, zone+"/disks", `{"name": "big", "sizeGb": "50"}`)
	p.API(http.MethodPut, "/pubsub/v1/"+project+"/topics/Orders", `{"labels": {"theirs": "stays"}}`)
	p.API(http.MethodPut, "/pubsub/v1/"+project+"/topics/queue", `{}`)

	p.Fail([]string{"adopt", "b.yaml", "rule=other", "disk=missing", "topic=projects/elsewhere/topics/Orders", "net=default"},
		"calls its resource web, and not other", "disks/missing does not exist", "is not among //pubsub.googleapis.com/"+project+"/topics")
	adopt := []string{"adopt", "b.yaml", "rule=web", "disk=https://www.googleapis.com" + zone + "/disks/big", "topic=Orders", "queue=//pubsub.googleapis.com/" + project + "/topics/queue"}
	taken := takeOver(p, adopt...)
	same(t, "kept", taken.kept(), "disk sizeGb")
	same(t, "the next install", summary(taken.Plan.Changes), "rule update allowed", "topic update labels.team")
	e2e.Says(t, p.Run(adopt...).Output(), "Nothing to do", "~ update rule")
	e2e.Says(t, p.Run("adopt", "b.yaml", "disk=big", "-d", "second").Output(), `deployment "default" also owns disk`, "adopt -d second b.yaml net=")

	same(t, "mutations", p.Mutations(func() { p.Run("install", "b.yaml") }), "firewalls.patch", "projects.topics.patch")
	e2e.Expect(t, p.API(http.MethodGet, "/pubsub/v1/"+project+"/topics/Orders", nil), "labels.theirs", "stays")
	p.Uninstall()
}

func TestAdoptAsksAndSurvivesAKill(t *testing.T) {
	p := newCloudify(t).Project
	p.Write("b.yaml", inUse)
	p.API(http.MethodPost, global+"/networks", `{"name": "shop", "autoCreateSubnetworks": false}`)
	p.Flags, p.Env = nil, append(p.Env, "GOOGLE_OAUTH_ACCESS_TOKEN="+sandbox.Token) // the endpoints lead to the sandbox
	p.Fail([]string{"adopt", "b.yaml", "net=shop"}, "will own 1 resource", "add --yes")

	p.Flags = []string{"--yes"}
	running, hold := p.StartHeld("hold-before,path=networks/shop", "adopt", "b.yaml", "net=shop")
	e2e.Must(t, running.Command.Process.Kill())
	running.Wait()
	hold.Drop()
	p.Cloud.ClearFaults()
	if taken := takeOver(p, "adopt", "b.yaml", "net=shop"); taken.Instances[0].Already {
		t.Error("a run that was refused or killed took it over")
	}
	p.Uninstall()
}

// adoptAll has a second deployment adopt each resource that the first one claims, and returns what its install would do.
func (c *cloudify) adoptAll(blueprint string) []string {
	adopt := []string{"adopt", blueprint, "-d", "second"}
	for _, taken := range takeOver(c.Project, c.export(blueprint)...).Instances {
		if node := taken.Instance[:len(taken.Instance)-len("_aaaaaa")]; taken.Resource != "" && node != "sg" {
			adopt = append(adopt, node+"="+taken.Resource)
		}
	}
	return summary(takeOver(c.Project, adopt...).Plan.Changes)
}

func TestAdoptEachServiceType(t *testing.T) {
	e2e.NeedLong(t)
	c := newCloudify(t)
	c.installServices()
	same(t, "the next install", c.adoptAll("services.yaml"), "readers create", "hello create", "grant create", "abac create")
}

func TestAdoptEachComputeTypeWithItsRelationships(t *testing.T) {
	e2e.NeedLong(t)
	c := newCloudify(t)
	c.installShop()
	same(t, "the next install", c.adoptAll("shop.yaml"), "default create", "sg create", "key create", "debian create", "init create", "spare create", "backup create",
		"app create",
		"web update metadata.items[ssh-keys] metadata.items[user-data].value relationships.key relationships.sg",
		"route replace description name", "check update port", "spf update rrdatas")
}

func TestAnAdoptedNameReachesPartsAndGrants(t *testing.T) {
	e2e.NeedLong(t)
	p := newCloudify(t).Project
	p.Write("b.yaml", e2e.Header+`
dsl_definitions:
  config: &config {project: sandbox-project, zone: us-east1-b}
node_templates:
  service: {type: cloudify.nodes.gcp.CloudRunService, properties: {client_config: *config, image: us-docker.pkg.dev/cloudrun/container/hello, public: true}}
  account: {type: cloudify.nodes.gcp.ServiceAccount, properties: {client_config: *config}}
  sg: {type: cloudify.nodes.gcp.SecurityGroup, properties: {client_config: *config, name: web, rules: [{allowed: {tcp: [80]}, sources: [10.0.0.0/8]}]}}
  template: {type: cloudify.nodes.gcp.InstanceTemplate, properties: {client_config: *config, image_id: `+debian+`}}
  group:
    type: cloudify.nodes.gcp.ManagedInstanceGroup
    properties: {client_config: *config, instance_template: {get_attribute: [template, selfLink]}, autoscaling: {max_num_replicas: 2}}
`)
	p.Run("install", "b.yaml", "-d", "first")
	var first struct{ Instances []struct{ ID, Node string } }
	p.JSON(&first, "status", "-d", "first")
	adopt := []string{"adopt", "b.yaml", "sg=web"}
	for _, each := range first.Instances {
		if each.Node != "sg" {
			adopt = append(adopt, each.Node+"="+strings.ReplaceAll(each.ID, "_", "-"))
		}
	}
	same(t, "the next install", summary(takeOver(p, adopt...).Plan.Changes))
	p.Uninstall()
}

func TestAdoptWhatWasExternalOrRecreated(t *testing.T) {
	e2e.NeedLong(t)
	p := newCloudify(t).Project
	const network = `{"name": "shop", "autoCreateSubnetworks": false}`
	p.API(http.MethodPost, global+"/networks", network)
	p.Write("b.yaml", strings.Replace(inUse, "name: shop", "name: shop, use_external_resource: true", 1))
	p.Run("install", "b.yaml")
	p.Fail([]string{"adopt", "b.yaml", "net=shop"}, "remove use_external_resource")
	p.Write("b.yaml", inUse)
	same(t, "the next install", summary(takeOver(p, "adopt", "b.yaml", "net=shop").Plan.Changes))
	p.API(http.MethodDelete, global+"/networks/shop", nil)
	p.API(http.MethodPost, global+"/networks", network)
	same(t, "the next install", summary(takeOver(p, "adopt", "b.yaml", "net=shop").Plan.Changes))
	p.Write("b.yaml", strings.Replace(inUse, "name: shop", "name: default", 1))
	p.Fail([]string{"adopt", "b.yaml", "net=default"}, "it owns "+project+"/global/networks/shop", "provision forget")
	p.Uninstall()
}
