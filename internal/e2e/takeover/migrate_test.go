package takeover

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/e2e/keys"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
)

// result is what both commands print with --json.
type result struct {
	Instances []struct {
		Instance, Resource string
		Already            bool
		Kept               []struct{ Path string }
	}
	Plan struct {
		Changes     []e2e.Change
		Diagnostics []struct{ Message string }
	}
}

func takeOver(p *e2e.Project, args ...string) (taken result) {
	p.T.Helper()
	p.WithoutMutations(func() { p.JSON(&taken, args...) })
	return taken
}

func (r result) kept() (paths []string) {
	for _, taken := range r.Instances {
		for _, field := range taken.Kept {
			paths = append(paths, taken.Instance[:strings.LastIndex(taken.Instance, "_")]+" "+field.Path)
		}
	}
	return paths
}

// summary lists changes as "NODE ACTION PATH...".
func summary(changes []e2e.Change) (lines []string) {
	for _, change := range changes {
		line := change.Node + " " + change.Action
		for _, field := range change.Fields {
			if change.Action != "create" {
				line += " " + field.Path
			}
		}
		lines = append(lines, line)
	}
	return lines
}

func same(t testing.TB, what string, got []string, want ...string) {
	t.Helper()
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func TestMigratedShopKeepsItsDifferencesUntilTheyAreEdited(t *testing.T) {
	c := newCloudify(t)
	c.installShop()
	c.Flags = append(c.Flags, "--run-scripts")
	e2e.Says(t, c.Fail([]string{"plan", "shop.yaml"}).Output(),
		"instances/web-aaaaaa for this node", "firewalls/ctx-sg-sg-aaaaaa-from-", "`provision migrate shop.yaml --from PATH`",
		"`provision adopt shop.yaml net="+project+"/global/networks/shop`")

	taken := takeOver(c.Project, c.export("shop.yaml")...)
	same(t, "kept", taken.kept(), "sg rules[0].name", "sg rules[1].name", "web metadata.items[ssh-keys]", "check port", "spf rrdatas",
		"route description", "data sourceImage")
	same(t, "the next install", summary(taken.Plan.Changes))
	c.Converged("shop.yaml")
	if _, err := os.Stat(filepath.Join(c.Dir, "ran")); err == nil {
		t.Error("a script ran again")
	}
	keyLine := strings.Split(string(keys.PrivatePEM()), "\n")[2]
	e2e.Must(t, filepath.WalkDir(filepath.Join(c.Dir, ".provision"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.Contains(e2e.Read(t, path), keyLine) {
			t.Errorf("%s holds the private key in the clear", path)
		}
		return err
	}))
	if again := takeOver(c.Project, c.export("shop.yaml")...); !again.Instances[0].Already {
		t.Errorf("a repeat took over again: %+v", again)
	}

	edits := []string{"shop.yaml", "-i", "port=9090", "-i", "user=bob", "-i", "greeting=welcome"}
	c.Run(append([]string{"install"}, edits...)...)
	c.Settled(edits...)
	e2e.Expect(t, c.Resource("compute#httpHealthCheck", "check-aaaaaa"), "port", "9090")
	metadata := e2e.Text(c.Resource("compute#instance", "web-aaaaaa")["metadata"])
	if e2e.Says(t, metadata, "bob:ssh-rsa", "welcome"); strings.Contains(metadata, "ann:") {
		t.Errorf("the former user's key is still there: %s", metadata)
	}
	c.Uninstall()
	e2e.Says(t, e2e.Read(t, c.Dir, "ran"), "left-by-a-script")
}

func TestMigratedServices(t *testing.T) {
	c := newCloudify(t)
	c.installServices()
	taken := takeOver(c.Project, c.export("services.yaml")...)
	same(t, "kept", taken.kept())
	same(t, "the next install", summary(taken.Plan.Changes))
	c.Converged("services.yaml")
	c.Uninstall()
	if policy := e2e.Text(c.projectPolicy()); strings.Contains(policy, "ann@") {
		t.Errorf("the grant is left: %s", policy)
	}
}

const pairs = e2e.Header + `
dsl_definitions:
  config: &config {project: sandbox-project, zone: us-east1-b}
node_templates:
  ip: {type: cloudify.nodes.gcp.Address, properties: {client_config: *config}}
  vm:
    type: cloudify.nodes.gcp.Instance
    properties: {client_config: *config, image_id: ` + debian + `}
    relationships: [{type: cloudify.relationships.gcp.instance_connected_to_ip, target: ip}]
groups:
  pair: {members: [vm, ip]}
policies:
  pairs: {type: cloudify.policies.scaling, properties: {default_instances: 1}, targets: [pair]}
`

// installPairs makes a scaled group whose ids sort differently for its two nodes.
func (c *cloudify) installPairs() {
	c.Write("pairs.yaml", pairs)
	for vm, ip := range map[string]string{"vm_aaaaaa": "ip_bbbbbb", "vm_bbbbbb": "ip_aaaaaa"} {
		address := c.install(ip, region+"/addresses", `{}`)["address"]
		c.API(http.MethodPost, e2e.Text(c.installVM(vm, "", ip)["selfLink"])+"/addAccessConfig?networkInterface=nic0", object{"name": "External NAT", "natIP": address})
	}
}

func TestMigratedGroupKeepsItsCountAndPairs(t *testing.T) {
	e2e.NeedLong(t)
	c := newCloudify(t)
	c.installPairs()
	same(t, "the next install", summary(takeOver(c.Project, c.export("pairs.yaml")...).Plan.Changes))
	if said := c.Run("scale", "pair", "--by", "1").Output(); strings.Contains(said, "migrate") || len(c.Resources("compute#instance")) != 3 {
		t.Errorf("scaling out made %d VMs, and said:\n%s", len(c.Resources("compute#instance")), said)
	}
	c.Uninstall()
}

func TestMigratedInstancesStayInTheirHostsAndGroups(t *testing.T) {
	c := newCloudify(t)
	c.Write("b.yaml", e2e.Header+`
node_templates:
  host: {type: cloudify.nodes.Compute, properties: {agent_config: {install_method: none}}}
  app: {type: cloudify.nodes.SoftwareComponent, relationships: [{type: cloudify.relationships.contained_in, target: host}]}
  store: {type: cloudify.nodes.Root}
groups:
  cell: {members: [host, store]}
policies:
  cells: {type: cloudify.policies.scaling, targets: [cell]}
`)
	for id, around := range map[string]string{
		"host_a": "cell_1", "store_b": "cell_1", "app_a": "host_a", "app_d": "host_a",
		"host_b": "cell_2", "store_a": "cell_2", "app_b": "host_b", "app_c": "host_b",
	} {
		c.record(id, object{})
		if record := c.records[len(c.records)-1]; strings.HasPrefix(around, "host") {
			record["host_id"] = around
		} else {
			record["scaling_groups"] = []any{object{"name": "cell", "id": around}}
		}
	}
	same(t, "the next install", summary(takeOver(c.Project, c.export("b.yaml")...).Plan.Changes))
	c.Run("scale", "cell", "--by", "-1")
	var left []string
	for _, instance := range c.Status() {
		left = append(left, instance.ID)
	}
	same(t, "the first cell", left, "host_a", "store_b", "app_a", "app_d")
}

func TestMigrationChecksEachResource(t *testing.T) {
	c := newCloudify(t)
	c.Write("disks.yaml", e2e.Header+`
inputs: {zone: {default: us-east1-b}}
node_templates:
  disk:
    type: cloudify.nodes.gcp.Volume
    properties: {client_config: {project: sandbox-project, zone: {get_input: zone}}}
    capabilities: {scalable: {properties: {default_instances: 3}}}
  check: {type: cloudify.nodes.gcp.HealthCheck, properties: {client_config: {project: sandbox-project}, additional_settings: {timeout_sec: 2}}}
  late: {type: cloudify.nodes.gcp.GlobalAddress, properties: {client_config: {project: sandbox-project}}}
`)
	for _, id := range []string{"disk_aaaaaa", "disk_bbbbbb", "disk_cccccc"} {
		c.install(id, zone+"/disks", `{"sizeGb": "10"}`)
	}
	c.install("check_aaaaaa", global+"/httpHealthChecks", `{"timeoutSec": 2}`)
	c.records = append(c.records, object{"id": "late_aaaaaa", "node_id": "late", "runtime_properties": object{}})
	c.API(http.MethodPatch, global+"/httpHealthChecks/check-aaaaaa", `{"timeoutSec": 3}`)
	c.API(http.MethodDelete, zone+"/disks/disk-bbbbbb", nil)
	c.insert("disk_bbbbbb", zone+"/disks", `{"sizeGb": "10"}`)

	c.Fail(c.export("disks.yaml"), "disk-bbbbbb is not the one that Cloudify made")
	c.Fail(c.export("disks.yaml", "-i", "zone=us-east1-c"), "is not among "+project+"/zones/us-east1-c/disks")
	c.API(http.MethodDelete, zone+"/disks/disk-bbbbbb", nil)
	taken := takeOver(c.Project, c.export("disks.yaml")...)
	same(t, "the next install", summary(taken.Plan.Changes), "disk create", "check update timeoutSec", "late create")
	e2e.Says(t, fmt.Sprint(taken.Plan.Diagnostics), "disk-bbbbbb, which Cloudify recorded, no longer exists")
	c.Run("install", "disks.yaml")
	c.Resource("compute#address", "late-aaaaaa")
	c.Resource("compute#disk", "disk-bbbbbb")
}

// TestRecordedCase replays what Cloudify itself once sent, and migrates the records that it kept.
func TestRecordedCase(t *testing.T) {
	folder := os.Getenv("PROVISION_TAKEOVER")
	if folder == "" {
		t.Skip("PROVISION_TAKEOVER is not set")
	}
	c := newCloudify(t)
	var mutations []struct {
		Method, Path string
		Body         object
	}
	records := e2e.Read(t, folder, "node-instances.json")
	e2e.Must(t, json.Unmarshal([]byte(e2e.Read(t, folder, "mutations.json")), &mutations), json.Unmarshal([]byte(records), &c.records))
	for _, sent := range mutations {
		if holder, isTags := strings.CutSuffix(sent.Path, "/setTags"); isTags {
			sent.Body["fingerprint"] = e2e.At(c.API(http.MethodGet, holder, nil), "tags.fingerprint")
		}
		c.API(sent.Method, sent.Path, jsontree.Rewrite(sent.Body, func(value any, path []string) (any, bool) {
			_, isNumber := value.(float64) // GCP converts these, and the sandbox's judge would blame us
			return e2e.Text(value), isNumber && slices.Contains(path, "ports")
		}))
	}
	for _, record := range c.records {
		recorded, _ := e2e.At(record, "runtime_properties.rules").([]any)
		for _, each := range append(recorded, record["runtime_properties"]) {
			if was := each.(object); was["id"] != nil { // a replay gives new ids
				was["id"] = c.Resource(e2e.Text(was["kind"]), e2e.Text(was["name"]))["id"]
			}
		}
	}
	blueprint := filepath.Join(folder, "blueprint.yaml")
	c.Flags = append(c.Flags, "--secret", "gcp_credentials="+e2e.Text(keys.ServiceAccount("demo-project", c.Cloud.URL()+"/token")))
	e2e.Says(t, c.Try("plan", blueprint).Output(), "provision migrate")
	taken := takeOver(c.Project, c.export(blueprint)...)
	if len(taken.Instances) != len(c.records) {
		t.Errorf("%d of %d instances were taken over", len(taken.Instances), len(c.records))
	}
	c.Converged(blueprint)
	for _, count := range []int{3, 1} {
		if c.Run("scale", "web", "--to", fmt.Sprint(count)); len(c.Resources("compute#instance")) != count {
			t.Errorf("there are %d VMs, want %d", len(c.Resources("compute#instance")), count)
		}
	}
	c.Uninstall()
}
