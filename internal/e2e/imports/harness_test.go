// Package imports tests that an import loses nothing: objects made through the API
// come out the same when their blueprint is installed in an empty project.
package imports

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/e2e/keys"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func TestMain(m *testing.M) { e2e.Main(m) }

type object = e2e.Object

const blueprintFile = "blueprint.yaml"

// project is one project, in a sandbox of its own.
type project struct {
	*e2e.Project
	id string
}

func newProject(t testing.TB, id string, tolerate ...string) *project {
	t.Helper()
	return &project{e2e.New(t, sandbox.Options{}, tolerate...), id}
}

// filled starts a parallel test with a project that has had those calls.
func filled(t *testing.T, calls string) *project {
	t.Helper()
	t.Parallel()
	p := newProject(t, "first-home")
	p.fill(calls)
	return p
}

func (p *project) fill(calls string) {
	p.T.Helper()
	for _, c := range parseCalls(p.T, calls) {
		e2e.Must(p.T, p.send(c))
	}
}

// call is a POST to a path within the project, unless that starts with another method. In API/VERSION/~/PATH, ~ is the project.
type call struct {
	path string
	body object
}

// parseCalls reads a YAML list of PATH: BODY. ZONE, REGION and DEBIAN stand for what most calls repeat, and BOOT for a VM's usual disk.
func parseCalls(t testing.TB, text string) (calls []call) {
	t.Helper()
	const debian = "projects/debian-cloud/global/images/family/debian-12"
	var list []map[string]object
	e2e.Must(t, yaml.Unmarshal([]byte(strings.NewReplacer(
		"\t", "  ", "ZONE/", "zones/us-central1-a/", "REGION/", "regions/us-central1/",
		"DEBIAN", debian, "BOOT", "{boot: true, autoDelete: true, initializeParams: {sourceImage: "+debian+"}}",
	).Replace(text)), &list))
	for _, entry := range list {
		for path, body := range entry {
			calls = append(calls, call{path, body})
		}
	}
	return calls
}

func (p *project) url(path string) string {
	if api, rest, isElsewhere := strings.Cut(path, "/~/"); isElsewhere {
		return "/" + api + "/projects/" + p.id + "/" + rest
	} else if strings.HasPrefix(path, "managedZones") {
		return "/dns/v1/projects/" + p.id + "/" + path
	}
	return "/compute/v1/projects/" + p.id + "/" + path
}

// placeholder is "<NAME>" as JSON writes it.
var placeholder = regexp.MustCompile(`"\\u003c([\w-]+)\\u003e"`)

// send makes a call. In its body, <certificate> and <key> are a PEM pair, any
// other <NAME> is the value of that address, and HOME/ starts a full URL.
func (p *project) send(c call) error {
	body := placeholder.ReplaceAllStringFunc(e2e.Text(c.body), func(quoted string) string {
		name := placeholder.FindStringSubmatch(quoted)[1]
		switch name {
		case "key":
			return fmt.Sprintf("%q", keys.PrivatePEM())
		case "certificate":
			certificate, err := keys.CertificatePEM()
			e2e.Must(p.T, err)
			return fmt.Sprintf("%q", certificate)
		}
		for _, address := range p.Resources("compute#address") {
			if address["name"] == name {
				return fmt.Sprintf("%q", address["address"])
			}
		}
		return quoted
	})
	body = strings.NewReplacer("HOME/", "https://www.googleapis.com"+p.url(""), "PROJECT", p.id).Replace(body)
	method, path, hasMethod := strings.Cut(c.path, " ")
	if !hasMethod {
		method, path = http.MethodPost, c.path
	}
	_, err := e2e.Call(http.DefaultClient, p.Cloud.URL(), method, p.url(path), body)
	return err
}

// importing imports the project, which must not change, and returns the blueprint and the warnings.
func (p *project) importing(file string, flags ...string) (blueprint, warnings string) {
	p.T.Helper()
	p.WithoutMutations(func() {
		warnings = p.Run(append([]string{"import", "--project", p.id, "--out", file}, flags...)...).Stderr
	})
	blueprint = e2e.Read(p.T, p.Dir, file)
	p.T.Cleanup(func() {
		if p.T.Failed() && testing.Verbose() {
			p.T.Logf("%s:\n%s\n%s", file, warnings, blueprint)
		}
	})
	return blueprint, warnings
}

// takeOver is importing with --own, after which even a strict plan must be empty.
func (p *project) takeOver() (blueprint, warnings string) {
	p.T.Helper()
	blueprint, warnings = p.importing(blueprintFile, "--own")
	if changes := p.Plan(blueprintFile, "--strict"); len(changes) > 0 {
		p.T.Errorf("the plan after the import is not empty: %+v", changes)
	}
	return blueprint, warnings
}

// copyOf installs a blueprint of the project in an empty one, and checks that the two are then alike.
// As a user would, it changes only the project's id, and supplies the certificates' key.
func (p *project) copyOf(blueprint string) *project {
	p.T.Helper()
	other := newProject(p.T, "second-home")
	other.Write("site.key", string(keys.PrivatePEM()))
	other.Write(blueprintFile, strings.NewReplacer(
		"project: "+p.id, "project: "+other.id, "type: uploaded", "{type: file, data: site.key}",
	).Replace(blueprint))
	other.Run("install", blueprintFile)
	for _, difference := range differences("", p.objects(), other.objects()) {
		p.T.Error(difference)
	}
	other.Settled(blueprintFile)
	return other
}

// survives checks the whole round trip, in which no warning may come but those that hold one of the expected texts.
func (p *project) survives(expected ...string) (blueprint string, copied *project) {
	p.T.Helper()
	blueprint, warnings := p.takeOver()
	for warning := range strings.Lines(warnings) {
		if !regexp.MustCompile(cmp.Or(strings.Join(expected, "|"), "^$")).MatchString(warning) {
			p.T.Errorf("the import says: %s", warning)
		}
	}
	return blueprint, p.copyOf(blueprint)
}
