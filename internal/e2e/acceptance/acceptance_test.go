// Package acceptance runs the scenarios of testdata/acceptance against a
// sandbox, or against the real project that PROVISION_ACC_PROJECT names.
package acceptance

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func TestScenarios(t *testing.T) {
	if os.Getenv(projectVariable) != "" {
		runInProject(t)
	} else {
		runInSandboxes(t, sandbox.Options{})
	}
}

// The mode for real projects runs here against loopback, so that it cannot rot.
func TestRealProjectMode(t *testing.T) {
	e2e.NeedLong(t)
	cloud := poseAsProject(t)
	t.Cleanup(func() {
		if left := slices.DeleteFunc(cloud.Resources(), isSpent); len(left) > 0 || cloud.Stats().Mutations == 0 {
			t.Errorf("%d mutations left %s", cloud.Stats().Mutations, e2e.Text(left))
		}
	})
	runInProject(t)
}

// Between them, the plain sandbox and these sets take each side of all that GCP leaves open.
func TestEitherSideOfOpenQuestions(t *testing.T) {
	e2e.NeedLong(t)
	const latency = 30 * time.Millisecond
	for name, options := range map[string]sandbox.Options{
		"slow": {Latency: latency, MaxOperations: 2},
		"strict": {Latency: latency, Behaviors: []sandbox.Behavior{
			sandbox.EarlyWait, sandbox.HideUnfinished, sandbox.LateErrors, sandbox.ExclusiveInstances, sandbox.ExclusiveNetworks,
			sandbox.FixedMTU, sandbox.RefuseUnknownFields, sandbox.SmallPages, sandbox.DNSRefusesRepeats, sandbox.ForgetRequests,
			sandbox.CNAMEConflict409, sandbox.ZoneDescriptionRequired, sandbox.ObjectWriteLimit, sandbox.SlowAccounts,
		}},
		"lenient": {Behaviors: []sandbox.Behavior{
			sandbox.InstantOperations, sandbox.RetryFailedRequests, sandbox.EarlyErrors, sandbox.KeepInsertLabels,
			sandbox.LiveScheduling, sandbox.DropUnknownFields, sandbox.NewerImages, sandbox.DNSDeduplicates,
		}},
	} {
		t.Run(name, func(t *testing.T) { runInSandboxes(t, options) })
	}
}

func TestEveryTypeIsInAScenario(t *testing.T) {
	var schema struct {
		Nodes         map[string]e2e.Object `yaml:"node_types"`
		Relationships map[string]e2e.Object `yaml:"relationships"`
	}
	e2e.Must(t, yaml.Unmarshal([]byte(e2e.Read(t, e2e.Root(), "plugin.yaml")), &schema))
	used := map[string]bool{}
	for _, file := range scenarioFiles(t) {
		text := e2e.Read(t, file)
		if strings.Contains(text, "[!sandbox] skip") || !strings.Contains(text, "provision install") {
			continue // it makes nothing in a real project
		}
		for _, match := range regexp.MustCompile(`type: (cloudify[\w.]+)`).FindAllStringSubmatch(text, -1) {
			used[respell.Replace(match[1])] = true
		}
	}
	for _, types := range []map[string]e2e.Object{schema.Nodes, schema.Relationships} {
		if len(types) == 0 {
			t.Error("a section of plugin.yaml is empty")
		}
		for name, declared := range types {
			// A node type with no operations of its own is covered by its parent.
			if shares := declared["interfaces"] == nil && schema.Nodes[e2e.Text(declared["derived_from"])] != nil; !used[respell.Replace(name)] && !shares {
				t.Errorf("%s is in no scenario of testdata/acceptance", name)
			}
		}
	}
}

var respell = strings.NewReplacer(".gcp.nodes.", ".nodes.gcp.", ".gcp.relationships.", ".relationships.gcp.")

func scenarioFiles(t *testing.T) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(e2e.Root(), "testdata", "acceptance", "*.txtar"))
	if err != nil || len(files) == 0 {
		t.Fatalf("there are no scenarios: %v", err)
	}
	return files
}

func runInSandboxes(t *testing.T, options sandbox.Options) {
	run(t, true, func(own testing.TB) *project { return sandboxProject(own, options) })
}

func runInProject(t *testing.T) {
	shared := realProject(t)
	run(t, false, func(testing.TB) *project { return shared })
}

// scenario is one script's share of a project: whatever bears its prefix.
type scenario struct {
	*project
	prefix string
}

type scenarioKey struct{}

func run(t *testing.T, inSandbox bool, projectFor func(testing.TB) *project) {
	testscript.Run(t, testscript.Params{
		Files: scenarioFiles(t),
		Cmds:  confined(t, commands()),
		Condition: func(name string) (bool, error) {
			if name != "sandbox" {
				return false, errors.New("the only condition is sandbox")
			}
			return inSandbox, nil
		},
		Setup: func(env *testscript.Env) error {
			own := env.T().(testing.TB)
			s := begin(own, projectFor(own))
			s.record(own)
			env.Values[scenarioKey{}] = s
			env.Defer(func() { s.saveRequests(own) })
			e2e.Aim(env, s.sandbox, s.flags...)
			env.Vars = append(env.Vars, s.env...)
			env.Vars = append(env.Vars, "P="+s.prefix, "ROLE_P="+strings.ReplaceAll(s.prefix, "-", "_"), "NOW="+time.Now().UTC().Format(time.RFC3339), "PROJECT="+s.id, "ZONE="+s.zone, "REGION="+s.region(),
				"FAR_REGION="+s.farRegion(), "DOMAIN="+s.prefix+"."+s.domain, "HEADER="+e2e.Header,
				"GOOGLE_PROJECT="+s.id, "GOOGLE_ZONE="+s.zone, "GOOGLE_REGION=", "GCLOUD_REGION=", "CLOUDSDK_COMPUTE_REGION=",
				"SMALL=image_id: debian-cloud/debian-12, instance_type: e2-micro")
			return expandFiles(env)
		},
	})
}

// begin gives a test a prefix, and removes what bears it when the test ends, however it ends.
func begin(t testing.TB, p *project) *scenario {
	s := &scenario{p, newPrefix()}
	t.Cleanup(func() {
		swept, err := p.sweep(s.owns)
		if err != nil {
			t.Errorf("clean up: %v", err)
		}
		if len(swept) > 0 && !t.Failed() {
			t.Errorf("the scenario left these behind: %s", strings.Join(swept, ", "))
		}
	})
	return s
}

func (s *scenario) owns(object e2e.Object) bool { return prefixOf(object) == s.prefix }

var variable = regexp.MustCompile(`\$\{[A-Z_]+\}`)

// expandFiles puts the scenario's variables, written ${NAME}, into its files.
func expandFiles(env *testscript.Env) error {
	return filepath.WalkDir(env.WorkDir, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		return os.WriteFile(file, variable.ReplaceAllFunc(content, func(name []byte) []byte {
			return []byte(os.Expand(string(name), env.Getenv))
		}), 0o600)
	})
}
