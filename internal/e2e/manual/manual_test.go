// Package manual holds the docs to the product: it runs the commands and
// installs the blueprints that they show.
package manual

import (
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/shlex"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func read(t *testing.T, page string) string {
	t.Helper()
	return e2e.Read(t, e2e.Root(), page)
}

func pages(t *testing.T) []string {
	var found []string
	for _, pattern := range []string{"docs/*.md", "docs/*/*.md"} {
		more, err := fs.Glob(os.DirFS(e2e.Root()), pattern)
		e2e.Must(t, err)
		found = append(found, more...)
	}
	return append(found, "README.md", "CONTRIBUTING.md")
}

func blocks(text, language string) (found []string) {
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// newUser returns a project whose "real" cloud is a sandbox, by endpoint override.
func newUser(t *testing.T) *e2e.Project {
	t.Parallel()
	p := e2e.New(t, sandbox.Options{})
	url := p.Cloud.URL()
	p.Flags = []string{"--yes"}
	p.Env = append(p.Env, "GOOGLE_OAUTH_ACCESS_TOKEN="+sandbox.Token, "GOOGLE_COMPUTE_CUSTOM_ENDPOINT="+url+"/compute/v1/",
		"GOOGLE_DNS_CUSTOM_ENDPOINT="+url+"/dns/v1/", "GOOGLE_STORAGE_CUSTOM_ENDPOINT="+url+"/storage/v1/")
	return p
}

// follow runs a page's provision commands in order. Other pages with commands
// are followed by the suites of their subjects.
func follow(p *e2e.Project, text string) {
	ran := 0
	for line := range strings.Lines(strings.Join(blocks(text, "sh"), "")) {
		words, err := shlex.Split(strings.Replace(line, "go run ./cmd/provision", "provision", 1))
		if err != nil {
			p.T.Fatal(err)
		}
		if len(words) == 0 || words[0] != "provision" {
			continue
		}
		for i, word := range words {
			if strings.HasPrefix(word, "examples/") {
				words[i] = filepath.Join(e2e.Root(), word)
			}
		}
		p.Run(words[1:]...)
		ran++
	}
	if ran < 2 {
		p.T.Errorf("the page has only %d commands", ran)
	}
}

func TestReadme(t *testing.T) {
	// Its two ways to start are for two folders.
	first, second, _ := strings.Cut(read(t, "README.md"), "To install it")
	p := newUser(t)
	follow(p, first+"```sh\nprovision uninstall --sandbox\n```")
	follow(p, second)
}

func TestGettingStarted(t *testing.T) {
	p := newUser(t)
	follow(p, read(t, "docs/getting-started.md"))
	if p.Cloud.Stats().Mutations == 0 || len(p.Cloud.Resources()) > 0 {
		t.Errorf("after %+v the project holds %d resources", p.Cloud.Stats(), len(p.Cloud.Resources()))
	}
}

func TestInCI(t *testing.T) {
	p := newUser(t)
	page := read(t, "docs/ci.md")
	p.Run("init", "web")
	p.Flags = nil // no step may need --yes
	p.Write("provision.yaml", blocks(page, "yaml")[0])
	p.API(http.MethodPost, "/storage/v1/b?project=my-project", `{"name": "my-bucket"}`)
	follow(p, page)
	for _, command := range regexp.MustCompile(`provision [a-z][^>\n]*[^>\s]`).FindAllString(blocks(page, "yaml")[1], -1) {
		if !strings.Contains(strings.Join(blocks(page, "sh"), ""), command+"\n") {
			t.Errorf("the workflow runs %s, which is none of the steps", command)
		}
	}
}

func TestTeam(t *testing.T) {
	p, page := newUser(t), read(t, "docs/team.md")
	p.Run("init", "web")
	p.Write("provision.yaml", blocks(page, "yaml")[0])
	p.Write("prod.yaml", "project: my-project")
	p.API(http.MethodPost, "/storage/v1/b?project=my-project", `{"name": "my-bucket"}`)
	follow(p, page)
}

func TestComponents(t *testing.T) { follow(newUser(t), read(t, "docs/components.md")) }

func TestAnyResource(t *testing.T) {
	p, page := newUser(t), read(t, "docs/any-resource.md")
	p.Write("blueprint.yaml", blocks(page, "yaml")[0])
	follow(p, page)
}

func TestMovingFromCloudify(t *testing.T) {
	p := newUser(t)
	p.Run("init")
	p.Write("inputs.yaml", "zone: europe-west1-b")
	p.Write("secrets.yaml", "{}")
	follow(p, read(t, "docs/cloudify.md"))
}

func TestPlugins(t *testing.T) {
	p := newUser(t)
	// Building the example takes this machine's Go settings and caches.
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOFLAGS"} {
		value, err := exec.Command("go", "env", name).Output()
		if err != nil {
			t.Fatal(err)
		}
		p.Env = append(p.Env, name+"="+strings.TrimSpace(string(value)))
	}
	follow(p, read(t, "docs/plugins.md"))
}

func TestBlueprintsInstall(t *testing.T) {
	installed := 0
	for _, page := range pages(t) {
		for _, text := range blocks(read(t, page), "yaml") {
			switch {
			case strings.HasPrefix(text, "tosca_definitions_version"):
			case regexp.MustCompile(`(?m)^node_templates:`).MatchString(text):
				text = e2e.Header + text
			default:
				continue
			}
			installed++
			t.Run(page, func(t *testing.T) {
				t.Parallel()
				p := e2e.New(t, sandbox.Options{})
				p.Write("b.yaml", text)
				p.Run("install", "b.yaml")
				p.Converged("b.yaml")
				p.Uninstall()
			})
		}
	}
	if installed == 0 {
		t.Error("no page shows a blueprint")
	}
}

func TestContributingShowsRealCode(t *testing.T) {
	if shown := blocks(read(t, "CONTRIBUTING.md"), "go")[0]; !strings.Contains(read(t, "nodes/internal/compute/url_map.go"), shown) {
		t.Errorf("nodes/internal/compute/url_map.go does not hold\n%s", shown)
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	link, notInAnchor := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`), regexp.MustCompile(`[^a-z0-9_ -]`)
	for _, page := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(read(t, page), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(filepath.Join(e2e.Root(), target)); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if match[2] != "" && !slices.ContainsFunc(strings.Split(read(t, target), "\n"), func(line string) bool {
				title := strings.TrimSpace(notInAnchor.ReplaceAllString(strings.ToLower(line), ""))
				return strings.HasPrefix(line, "#") && strings.ReplaceAll(title, " ", "-") == match[2]
			}) {
				t.Errorf("%s: %s has no heading %s", page, target, match[2])
			}
		}
	}
}
