// Package firstrun tests `provision check`, and the role that it prints.
package firstrun

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/examples"
	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/peers"
)

func TestMain(m *testing.M) { e2e.Main(m) }

const file = "blueprint.yaml"

func starter(t *testing.T, name string, options sandbox.Options) *e2e.Project {
	t.Helper()
	p := e2e.New(t, options)
	files, err := fs.Sub(examples.Starters, name)
	e2e.Must(t, err, os.CopyFS(p.Dir, files))
	return p
}

// roleOf prints the role of the project's blueprint, which must take no request.
func roleOf(p *e2e.Project, args ...string) []string {
	p.T.Helper()
	before := p.Cloud.Stats().Requests
	role, err := sandbox.ParseRole([]byte(p.Run(append([]string{"check", file, "--permissions"}, args...)...).Stdout))
	if e2e.Must(p.T, err); p.Cloud.Stats().Requests > before {
		p.T.Error("the role was not worked out offline")
	}
	return role
}

// otherInputs are a change for each input that a starter may have.
var otherInputs = map[string]string{
	"machine_type": "e2-medium", "ssh_source": "192.0.2.0/24", "domain": "changed.example", "max_nodes": "5",
	"database_tier": "db-g1-small", "image": "us-docker.pkg.dev/cloudrun/container/other",
}

func TestEachStarterLivesOnItsRoleAlone(t *testing.T) {
	starters, err := examples.Starters.ReadDir(".")
	e2e.Must(t, err)
	for _, entry := range starters {
		t.Run(entry.Name(), func(t *testing.T) {
			t.Parallel()
			p := starter(t, entry.Name(), sandbox.Options{})
			var declared struct {
				Inputs map[string]any
				Nodes  map[string]struct{ Type string } `yaml:"node_templates"`
			}
			e2e.Must(t, yaml.Unmarshal([]byte(e2e.Read(t, p.Dir, file)), &declared))
			p.Cloud.SetPermissions(roleOf(p))
			p.Run("install", file)

			update := []string{"install", file}
			for name, value := range otherInputs {
				if declared.Inputs[name] != nil {
					update = append(update, "-i", name+"="+value)
				}
			}
			if len(p.Mutations(func() { p.Run(update...) })) == 0 {
				t.Error("nothing was updated; add one of its inputs to otherInputs")
			}
			for name, node := range declared.Nodes {
				if strings.HasSuffix(node.Type, ".Instance") {
					p.Run("scale", name, "--by", "1")
				}
			}
			p.Run("uninstall")
			if left := p.Cloud.Resources(); len(left) > 0 {
				t.Errorf("left behind: %s", e2e.Text(left))
			}
		})
	}
}

func TestARoleNeedsNoSecretAndHoldsNoMoreThanIsUsed(t *testing.T) {
	t.Parallel()
	p := e2e.New(t, sandbox.Options{})
	p.Flags = nil
	p.Write(file, e2e.Header+`
dsl_definitions:
  gcp: &gcp {auth: {get_secret: key}, project: {get_secret: project}, zone: {get_secret: zone}}
node_templates:
  subnet:
    type: cloudify.nodes.gcp.SubNetwork
    properties: {gcp_config: *gcp, use_external_resource: true, name: shared}
  address:
    type: cloudify.nodes.gcp.Address
    properties: {gcp_config: *gcp, deletion_policy: keep, additional_settings: {address_type: INTERNAL, subnetwork: {get_attribute: [subnet, selfLink]}}}
  cache:
    type: cloudify.nodes.gcp.Resource
    properties: {gcp_config: *gcp, kind: redis/instances, body: {tier: BASIC, memorySizeGb: 1}}
`)
	want := strings.Fields(`compute.addresses.create compute.addresses.createInternal compute.addresses.get compute.addresses.setLabels
		compute.regionOperations.get compute.subnetworks.get compute.subnetworks.use
		redis.instances.create redis.instances.delete redis.instances.get redis.instances.update redis.operations.get`)
	if got := roleOf(p); !slices.Equal(got, want) {
		t.Errorf("the role is %v", got)
	}
}

func TestGCloudAcceptsTheRole(t *testing.T) {
	if !peers.Isolate(t, peers.GCloudPrefixVariable) {
		return
	}
	p := starter(t, "web", sandbox.Options{})
	gcloud, err := peers.GCloud(t.TempDir(), p.Cloud.URL(), "sandbox-project")
	e2e.Must(t, err)
	for name, flags := range map[string][]string{"from_yaml": nil, "from_json": {"--json"}} {
		text := p.Run(append([]string{"check", file, "--permissions"}, flags...)...).Stdout
		p.Write(name, text)
		// Without --quiet, gcloud first asks which permissions are still in testing, which the sandbox cannot say.
		made, err := gcloud.Run(t.Context(), "iam", "roles", "create", name, "--project", "sandbox-project", "--file", filepath.Join(p.Dir, name), "--quiet")
		e2e.Must(t, err)
		want, _ := sandbox.ParseRole([]byte(text))
		if got, err := sandbox.ParseRole([]byte(made)); err != nil || len(got) == 0 || !slices.Equal(got, want) {
			t.Errorf("gcloud made %s", made)
		}
	}
}
