// Package corpus runs the public blueprints in the folders that PROVISION_CORPUS and PROVISION_SERVICE_CORPUS name.
package corpus

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/e2e/keys"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func TestMain(m *testing.M) { e2e.Main(m) }

// prerequisites are the cases that make what another one uses.
var prerequisites = map[string]string{"st-external-nets": "st-external-nets-setup"}

var ownSchema = filepath.Join(e2e.Root(), "plugin.yaml")

func TestServedSandbox(t *testing.T) {
	eachCase(t, corpora, func(t *testing.T, folder string) { runServed(t, folder, ownSchema) })
}

func TestVendoredSchemaOfRelease1(t *testing.T) {
	e2e.NeedLong(t)
	eachCase(t, corpora[:1], func(t *testing.T, folder string) {
		// gcp-internal-lb has types that came later.
		if !sourceOf(t, folder).Vendored || filepath.Base(folder) == "gcp-internal-lb" {
			t.Skip("the case takes no plugin.yaml of release 1.0")
		}
		runServed(t, folder, filepath.Join("testdata", "plugin-1.0.yaml"))
	})
}

func TestVendoredSchemaOfServices(t *testing.T) {
	e2e.NeedLong(t)
	eachCase(t, corpora[1:], func(t *testing.T, folder string) {
		if !sourceOf(t, folder).Vendored {
			t.Skip("the case takes no plugin.yaml")
		}
		runServed(t, folder, filepath.Join("testdata", "plugin-services.yaml"))
	})
}

func runServed(t *testing.T, folder, schema string) {
	p, name := e2e.New(t, sandbox.Options{}), filepath.Base(folder)
	args := installCase(t, p, folder, schema)
	if len(p.Cloud.Resources()) == 0 {
		t.Error("nothing was made")
	}
	for _, rule := range p.Resources("compute#forwardingRule") {
		if rule["target"] != nil && rule["region"] != nil {
			t.Errorf("%s is regional, but has a global proxy", rule["name"])
		}
	}
	p.Converged(args...)
	if prerequisite := prerequisites[name]; prerequisite != "" {
		p.Run("uninstall", "-d", name)
		name = prerequisite
	}
	p.Uninstall("-d", name)
}

func TestEmbeddedSandbox(t *testing.T) {
	e2e.NeedLong(t)
	eachCase(t, corpora, func(t *testing.T, folder string) {
		p, name := e2e.New(t, sandbox.Options{}), filepath.Base(folder)
		p.Flags = []string{"--sandbox"}
		args := installCase(t, p, folder, ownSchema)
		p.Run(append([]string{"plan", "--detailed-exitcode"}, args...)...)
		if again := p.Run(append([]string{"install", "--verbose"}, args...)...); mutation.MatchString(again.Stderr) {
			t.Errorf("a second install sent a mutation:\n%s", again.Stderr)
		}
		// st-logging makes nothing in the cases' project.
		if found := importAll(p, "before.yaml"); !strings.Contains(found, "type: cloudify.") && name != "st-logging" {
			t.Errorf("nothing was made:\n%s", found)
		}
		p.Run("uninstall", "-d", name)
		if prerequisite := prerequisites[name]; prerequisite != "" {
			p.Run("uninstall", "-d", prerequisite)
		}
		if found := importAll(p, "after.yaml"); strings.Contains(found, "type: cloudify.") {
			t.Errorf("left behind:\n%s", found)
		}
		if requests := p.Cloud.Stats().Requests; requests > 0 {
			t.Errorf("%d requests left the embedded sandbox", requests)
		}
	})
}

// mutation matches the trace of a change. Some reads are POSTs too, so Compute's changes show by their operations.
var mutation = regexp.MustCompile(`(?m)\b(DELETE|PATCH|PUT) /|POST /\S*/(operations/\S*|changes|managedZones): `)

// importAll returns a blueprint of the cases' project. It is the way to look into an embedded cloud.
func importAll(p *e2e.Project, file string) string {
	result := p.Try("import", "--project", "demo-project", "--out", file, "-d", "onlooker")
	content, err := os.ReadFile(filepath.Join(p.Dir, file))
	if err != nil && !strings.Contains(result.Output(), "nothing") {
		p.T.Fatalf("%v\n%s", err, result.Output())
	}
	return string(content)
}

var corpora = []string{"PROVISION_CORPUS", "PROVISION_SERVICE_CORPUS"}

// eachCase gives a test the folder of each case of the corpora that those variables name.
func eachCase(t *testing.T, variables []string, test func(t *testing.T, folder string)) {
	variables = slices.DeleteFunc(slices.Clone(variables), func(name string) bool { return os.Getenv(name) == "" })
	if len(variables) == 0 {
		t.Skip("no corpus is set")
	}
	for _, variable := range variables {
		sources, err := filepath.Glob(filepath.Join(os.Getenv(variable), "*", "source.json"))
		if err != nil || len(sources) == 0 {
			t.Fatalf("there are no cases in %s: %v", os.Getenv(variable), err)
		}
		for _, source := range sources {
			t.Run(filepath.Base(filepath.Dir(source)), func(t *testing.T) {
				t.Parallel()
				test(t, filepath.Dir(source))
			})
		}
	}
}

type source struct {
	Entry    string
	Vendored bool `json:"imports_plugin_yaml"`
}

func sourceOf(t *testing.T, folder string) (s source) {
	readJSON(t, folder, "source.json", &s)
	return s
}

func readJSON(t *testing.T, folder, file string, into any) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(folder, file))
	if err == nil {
		err = json.Unmarshal(content, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// installCase copies, validates and installs a case as a deployment of its name, and returns the arguments of install.
func installCase(t *testing.T, p *e2e.Project, folder, schema string) []string {
	name := filepath.Base(folder)
	if prerequisite := prerequisites[name]; prerequisite != "" {
		installCase(t, p, filepath.Join(folder, "..", prerequisite), schema)
	}
	if err := os.CopyFS(filepath.Join(p.Dir, name), os.DirFS(folder)); err != nil {
		t.Fatal(err)
	}
	origin := sourceOf(t, folder)
	if origin.Vendored {
		content, err := os.ReadFile(schema)
		if err != nil {
			t.Fatal(err)
		}
		p.Write(name+"/plugin.yaml", string(content))
		p.Write("plugin.yaml", string(content)) // for a case that is meant to be run from its own root
	}
	args := []string{name + "/" + origin.Entry, "-d", name, "-i", name + "/inputs.yaml", "--secrets", name + "/secrets.yaml"}
	if name == "st-https-forwarding" {
		certificate, err := keys.CertificatePEM()
		if err != nil {
			t.Fatal(err)
		}
		p.Write("tls.json", e2e.Text(map[string]string{"ssl_cert": string(certificate), "ssl_key": string(keys.PrivatePEM())}))
		args = append(args, "-i", "tls.json")
	}
	var got, want struct {
		Valid bool
		Nodes map[string]struct {
			Type          string
			Instances     int
			Relationships []struct{ Type, Target string }
		}
	}
	readJSON(t, folder, "expected.json", &want)
	if p.JSON(&got, slices.Concat([]string{"validate"}, args)...); !reflect.DeepEqual(got, want) {
		t.Errorf("validate gives\n%+v\nwant\n%+v", got, want)
	}
	p.Run(slices.Concat([]string{"install"}, args)...)
	return args
}
