//go:build linux

package reliability

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/e2e/keys"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

const (
	projectPath     = "/compute/v1/projects/crash-test"
	projectResource = "/cloudresourcemanager/v1/projects/crash-test"
	zonePath        = projectPath + "/zones/us-east1-b"
)

var (
	firstStack   = words("stack.yaml")
	updatedStack = words("stack.yaml -i update.yaml")
)

// A stack is a folder of testdata with a stack.yaml and an update.yaml. The time to
// kill one at each call grows with the square of its size, so there are several.
type stack struct {
	name, folder string
	// update is the blueprint and the flags of the second install, which must make these calls.
	update, calls []string
	keyFiles      []string
	// sparse marks a stack of further services, whose samples are smaller.
	sparse bool
}

var (
	mainStack = &stack{
		name: "main", update: updatedStack, keyFiles: words("admin.pem"),
		calls: []string{"instances.resized.stop", "DELETE zones.us-east1-b.instances.rebuilt", "setSslCertificates", "DELETE global.instanceTemplates.worker "},
	}
	stacks = []*stack{
		mainStack,
		{
			name: "armor", folder: "armor", update: updatedStack,
			calls: words("addRule patchRule removeRule setEdgeSecurityPolicy setSslPolicy attachNetworkEndpoints detachNetworkEndpoints"),
		},
		{name: "regional", folder: "regional", update: updatedStack, calls: words("setUrlMap setSslCertificates sslPolicies.tls")},
		{
			name: "machines", folder: "machines", update: words("stack.yaml -i update.yaml --rolling 1"),
			calls: words("vm.removeResourcePolicies data.addResourcePolicies data.resize updateNetworkInterface PUT recreateInstances"),
		},
		{name: "kinds", folder: "kinds", update: updatedStack, calls: words("instances.cache queues.one notificationChannels")},
		{name: "app", folder: "app", update: updatedStack, sparse: true, calls: words("token:addVersion token:setIamPolicy services.web upload")},
		{name: "databases", folder: "databases", update: updatedStack, sparse: true, calls: words("sql.users pool:setSize setResourceLabels")},
		{name: "events", folder: "events", update: updatedStack, sparse: true, calls: words("sinks.audit groups.ID uptimeCheckConfigs.ID")},
	}
)

func install(blueprint []string) []string { return append([]string{"install"}, blueprint...) }

func testdata(name ...string) string {
	return filepath.Join(e2e.Root(), "testdata", "reliability", filepath.Join(name...))
}

// sharesCode matches the types that add at most a default to their parent.
var sharesCode = regexp.MustCompile(`\.(Project|sinks|exclusions)$`)

func TestStackHasEveryTypeAndRelationship(t *testing.T) {
	t.Parallel()
	type types map[string]struct {
		DerivedFrom string `yaml:"derived_from"`
		Description string
	}
	var plugin struct {
		Nodes         types `yaml:"node_types"`
		Relationships types
	}
	e2e.Must(t, yaml.Unmarshal([]byte(e2e.Read(t, e2e.Root(), "plugin.yaml")), &plugin))
	maps.Copy(plugin.Nodes, plugin.Relationships)
	var used []string
	for _, each := range stacks {
		used = append(used, regexp.MustCompile(`cloudify\.[\w.]+`).FindAllString(e2e.Read(t, testdata(each.folder, "stack.yaml")), -1)...)
	}
	for name, declared := range plugin.Nodes {
		_, derivesFromOurs := plugin.Nodes[declared.DerivedFrom]
		if alias := derivesFromOurs && (declared.Description == "" || sharesCode.MatchString(name)); !alias && !slices.Contains(used, name) {
			t.Errorf("no stack.yaml has %s", name)
		}
	}
	if len(plugin.Relationships) == 0 {
		t.Error("plugin.yaml seems to have no relationships")
	}
}

// A reference is how the stack's life goes when nothing disturbs it.
type reference struct {
	*stack
	files map[string]string
	// The cloud before the install, after it, and after the update.
	bare, installed, updated inventory
	// lasting are the resources that the update does not make again.
	lasting []string
	// mutations are named as the wire names them, by phase.
	mutations map[string][]string
}

var undisturbed = struct {
	sync.Mutex
	references map[*stack]*reference
}{references: map[*stack]*reference{}}

func referenceRun(t *testing.T) *reference { return mainStack.referenceRun(t) }

func (k *stack) referenceRun(t *testing.T) *reference {
	t.Helper()
	undisturbed.Lock()
	defer undisturbed.Unlock()
	if r := undisturbed.references[k]; r != nil {
		return r
	}
	r := &reference{stack: k, mutations: map[string][]string{}, files: map[string]string{
		"stack.yaml": e2e.Read(t, testdata(k.folder, "stack.yaml")), "update.yaml": e2e.Read(t, testdata(k.folder, "update.yaml")),
	}}
	for _, name := range []string{"first", "second"} {
		r.files[name+".crt"], r.files[name+".key"] = keys.NewCertificate(t)
		image, err := e2e.DiskImage(name, len(name))
		e2e.Must(t, err)
		r.files[name+".tar.gz"] = string(image)
	}
	s := newSite(t, sandbox.Options{})
	r.furnish(s)
	r.bare = s.inventory()
	s.wire.reset(nil)
	s.Run(install(firstStack)...)
	r.installed, r.mutations["install"] = s.inventory(), s.wire.reset(nil)
	before := s.serverIDs()
	s.Run(install(k.update)...)
	r.updated, r.mutations["update"] = s.inventory(), s.wire.reset(nil)
	for link, id := range s.serverIDs() {
		if before[link] == id {
			r.lasting = append(r.lasting, link)
		}
	}
	s.expectInstalled(r.updated, k.update)
	s.Run("uninstall")
	r.mutations["uninstall"] = s.wire.reset(nil)
	if s.expectUninstalled(r.bare); t.Failed() {
		t.FailNow()
	}
	undisturbed.references[k] = r
	return r
}

// furnish gives a site the stack's files, and the VM that is somebody else's.
func (r *reference) furnish(s *site) {
	for name, text := range r.files {
		s.Write(name, text)
	}
	s.keyFiles = r.keyFiles
	s.makeTheirVM()
}

func (s *site) makeTheirVM() {
	s.API(http.MethodPost, zonePath+"/instances", `{"name": "theirs", "machineType": "zones/us-east1-b/machineTypes/e2-small",
		"tags": {"items": ["their-tag"]}, "networkInterfaces": [{"accessConfigs": [{"name": "their-nat"}]}],
		"disks": [{"boot": true, "autoDelete": true, "initializeParams": {"sourceImage": "projects/debian-cloud/global/images/family/debian-12"}}]}`)
}

// An inventory is each resource in full, but for what the server or a run picks
// freely: ids, times, addresses, keys, marks and generations.
type inventory map[string]string

var incidental = regexp.MustCompile(`\s*"(id|uid|etag|provision-nonce|stateDetails|isReached|\w*[fF]ingerprint|\w*Timestamp|\w*Time|\w*Id|` +
	`\w*[gG]eneration|initialNodeCount|timeCreated|timeFinalized|timeStorageClassUpdated|updated|mediaLink|settingsVersion|version|latest\w+Revision)": .*|(?m:,$)| \[provision \w+\]|-?g\d\b|ssh-rsa [^ "]+|` +
	`\b(198\.1[89]|10\.10)\.\d+\.\d+"|2001:db8:(0|8000):[\da-f:]+|/images/debian-\d+[-\w]*|ns-cloud-\w+|/\d{15,}`)

func (s *site) inventory() inventory { return s.inventoryOf(func(e2e.Object) bool { return true }) }

func (s *site) inventoryOf(chosen func(e2e.Object) bool) inventory {
	found := inventory{"the project's policy": e2e.Text(s.API(http.MethodPost, projectResource+":getIamPolicy", "{}")["bindings"])}
	for _, resource := range s.Cloud.Resources() {
		if !chosen(resource) || isSpent(resource) {
			continue
		}
		s.addUnlisted(resource)
		if resource["kind"] == "compute#instanceGroup" {
			resource["members"] = s.API(http.MethodPost, fmt.Sprint(resource["selfLink"], "/listInstances"), "{}")["items"]
		}
		if resource["kind"] == "compute#networkEndpointGroup" {
			resource["members"] = s.API(http.MethodPost, fmt.Sprint(resource["selfLink"], "/listNetworkEndpoints"), "")["items"]
		}
		text, err := json.MarshalIndent(inOrder(resource), "", " ")
		e2e.Must(s.T, err)
		found[incidental.ReplaceAllString(keyOf(resource), "")] += incidental.ReplaceAllString(string(text), "")
	}
	return found
}

// inOrder sorts every list, since entries that come side by side may come in any order.
func inOrder(value any) any {
	switch value := value.(type) {
	case e2e.Object:
		for _, field := range value {
			inOrder(field)
		}
	case []any:
		for _, item := range value {
			inOrder(item)
		}
		slices.SortFunc(value, func(a, b any) int { return strings.Compare(e2e.Text(a), e2e.Text(b)) })
	}
	return value
}

func (s *site) serverIDs() map[string]any {
	ids := map[string]any{}
	for _, resource := range s.Cloud.Resources() {
		if resource["id"] != nil {
			ids[fmt.Sprint(resource["kind"], " ", resource["name"])] = resource["id"]
		}
	}
	return ids
}

func (s *site) expectInventory(want inventory) {
	s.T.Helper()
	compareInventories(s.T, s.inventory(), want)
}

func compareInventories(t testing.TB, got, want inventory) {
	t.Helper()
	for name := range want {
		if got[name] == "" {
			t.Errorf("missing: %s", name)
		}
	}
	for name, text := range got {
		if want[name] == "" {
			t.Errorf("left over: %s", name)
		} else if text != want[name] {
			t.Errorf("%s has\n%s\nand lacks\n%s", name, linesOnlyIn(text, want[name]), linesOnlyIn(want[name], text))
		}
	}
}

func linesOnlyIn(text, other string) string {
	lines := strings.Split(text, "\n")
	for line := range strings.SplitSeq(other, "\n") {
		if at := slices.Index(lines, line); at >= 0 {
			lines = slices.Delete(lines, at, at+1)
		}
	}
	return strings.Join(lines, "\n")
}

func (s *site) expectInstalled(want inventory, blueprint []string) {
	s.T.Helper()
	s.expectInventory(want)
	s.Settled(blueprint...)
	s.expectKeyFiles(s.keyFiles...)
	s.expectNoProcess()
}

func (s *site) expectUninstalled(want inventory) {
	s.T.Helper()
	s.expectInventory(want)
	if _, err := os.Stat(s.stateFile("snapshot.jsonl")); err == nil {
		s.T.Errorf("still in the state: %+v", s.Status())
	}
	s.expectKeyFiles()
	s.expectNoProcess()
}

// expectKeyFiles checks which files the commands have made that hold a private key.
func (s *site) expectKeyFiles(want ...string) {
	s.T.Helper()
	var names []string
	for path, f := range readTree(s.T, s.root) {
		if bytes.Contains(f.content, []byte("PRIVATE KEY")) && filepath.Dir(path) != s.Dir {
			names = append(names, filepath.Base(path))
		}
	}
	if slices.Sort(names); !slices.Equal(names, want) {
		s.T.Errorf("the files with a private key are %q, want %q", names, want)
	}
}
