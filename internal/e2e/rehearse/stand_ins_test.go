package rehearse

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func TestStandInsServeTheirUsers(t *testing.T) {
	t.Parallel()
	p := inSandbox(t, sandbox.Options{})
	p.Write("external.yaml", e2e.Read(t, "testdata", "external.yaml"))
	p.Fail([]string{"plan", "external.yaml"}, "networks/theirs does not exist", "add --stand-ins")
	if made := p.Cloud.Resources(); len(made) > 0 {
		t.Errorf("without the flag it made %s", e2e.Text(made))
	}
	e2e.Says(t, p.Run("plan", "external.yaml", "--stand-ins").Stderr,
		"Stand-ins", "  projects/shop-prod/global/networks/theirs\n", "  //pubsub.googleapis.com/projects/shop-prod/topics/theirs\n")
	e2e.Says(t, p.Run("install", "external.yaml", "--stand-ins", "--json").Stderr,
		`"event":"stand_ins"`, `"projects/shop-prod/managedZones/theirs"`, `"projects/shop-prod/global/networks/named-only"`)
	e2e.Expect(t, p.Resource("compute#subnetwork", "their-subnet"), "network", "https://www.googleapis.com/compute/v1/projects/shop-prod/global/networks/theirs")
	p.Settled("external.yaml")
	p.Run("uninstall")
}

func TestStandInsAreOnlyForRehearsals(t *testing.T) {
	t.Parallel()
	p := asIfReal(t, sandbox.Options{})
	p.Write("external.yaml", e2e.Read(t, "testdata", "external.yaml"))
	p.untouched(func() { p.Fail([]string{"install", "external.yaml", "--stand-ins"}, "only for a rehearsal") })
	p.Env = append(p.Env, "GOOGLE_APPLICATION_CREDENTIALS=key.json")
	if said := p.Fail([]string{"plan", "external.yaml"}, "does not exist").Output(); strings.Contains(said, "--stand-ins") {
		t.Errorf("a real plan suggests stand-ins:\n%s", said)
	}
	p.untouched(func() {
		e2e.Says(t, p.Run("rehearse", "external.yaml", "--stand-ins").Stdout, "Stand-ins", "networks/theirs")
	})
}

// locating are the properties, beyond a name, that say which resource an external node is.
var locating = map[string]string{
	"Image": "image_name: theirs", "SubNetwork": "name: theirs, region: us-east1", "VPCNetworkPeering": "name: theirs, network: near",
	"BucketObject": "name: theirs, bucket: their-bucket", "SQLDatabase": "name: theirs, instance: their-sql", "SQLUser": "name: theirs, host: 10.0.0.%, instance: their-sql",
	"KubernetesNodePool": "name: theirs, cluster_id: their-cluster", "Resource": "name: theirs, kind: redis/instances",
	"Route": "name: theirs, dest_range: 10.0.0.0/8", "project": "id: their-project",
}

func TestEveryTypeHasAStandIn(t *testing.T) {
	t.Parallel()
	var schema struct {
		Types map[string]struct{ Properties map[string]any } `yaml:"node_types"`
	}
	e2e.Must(t, yaml.Unmarshal([]byte(e2e.Read(t, e2e.Root(), "plugin.yaml")), &schema))
	text, nodes := e2e.Header+"node_templates:\n", 0
	for name, described := range schema.Types {
		short, isOurs := strings.CutPrefix(name, "cloudify.nodes.gcp.")
		properties, relationships := locating[short], ""
		if properties == "" && described.Properties["name"] != nil {
			properties = "name: theirs"
		}
		// A security group is only a tag.
		if !isOurs || described.Properties["use_external_resource"] == nil || properties == "" || short == "SecurityGroup" {
			continue
		} else if short == "DNSRecord" {
			relationships = "{type: cloudify.relationships.gcp.dns_record_contained_in_zone, target: DNSZone}"
		}
		nodes++
		text += fmt.Sprintf("  %s: {type: %s, relationships: [%s], properties: {gcp_config: {project: shop-prod, zone: us-east1-b}, use_external_resource: true, %s}}\n",
			strings.ReplaceAll(short, ".", "_"), name, relationships, properties)
	}
	p := inSandbox(t, sandbox.Options{})
	p.Flags = []string{"--sandbox"}
	p.Write("all.yaml", text)
	var installed result
	if p.JSON(&installed, "install", "all.yaml", "--stand-ins"); installed.Counts["use"] != nodes || nodes < 40 {
		t.Errorf("of %d nodes: %v", nodes, installed.Counts)
	}
}

func TestCorpusCaseNeedsNoSetup(t *testing.T) {
	t.Parallel()
	p := inSandbox(t, sandbox.Options{})
	p.Flags = []string{"--sandbox"}
	args := p.copyCase(filepath.Join(corpus(t, "PROVISION_CORPUS"), "st-external-nets"))
	e2e.Says(t, p.Run(append([]string{"install", "--stand-ins"}, args...)...).Stderr, "Stand-ins", "subnetworks/demo-subnet-2")
}
