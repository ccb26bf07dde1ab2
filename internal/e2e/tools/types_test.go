package tools

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

func TestTypesPageIsCurrent(t *testing.T) {
	t.Parallel()
	p := offline(t)
	p.Run("types", "--markdown", "--out", ".")
	written, err := fs.Glob(os.DirFS(p.Dir), "types/*.md")
	e2e.Must(t, err)
	for _, name := range append(written, "types.md") {
		if e2e.Read(t, p.Dir, name) != e2e.Read(t, e2e.Root(), "docs", name) {
			t.Errorf("docs/%s is stale; run: go run ./cmd/provision types --markdown --out docs", name)
		}
	}
	page := p.Run("types", "--markdown").Stdout
	for _, once := range []string{"| `gcp_config` |", "| `ignore_changes` |", "| `boot_disk_size` |", "cloudify.gcp.nodes."} {
		if count := strings.Count(page, once); count != 1 {
			t.Errorf("the page has %q %d times, want once", once, count)
		}
	}
	headings := strings.NewReplacer(".", "", " ", "-").Replace(strings.ToLower(page))
	for _, link := range regexp.MustCompile(`\]\(#(.*?)\)`).FindAllStringSubmatch(page, -1) {
		if !strings.Contains(headings, "#-"+link[1]+"\n") {
			t.Errorf("the link to #%s leads nowhere", link[1])
		}
	}
}

func TestEveryTypeIsDescribedWithin80Columns(t *testing.T) {
	t.Parallel()
	p := offline(t)
	expectNarrow(t, "the list", p.Run("types").Stdout)
	var catalog struct{ Types []struct{ Name string } }
	p.JSON(&catalog, "types")
	described := 0
	for _, listed := range catalog.Types {
		if e2e.Long() || strings.HasSuffix(listed.Name, ".Instance") || strings.Contains(listed.Name, "ansible") {
			text := p.Run("types", listed.Name).Stdout
			if described++; !strings.HasPrefix(text, listed.Name+"\n") {
				t.Errorf("types %s describes another:\n%s", listed.Name, text)
			}
			expectNarrow(t, listed.Name, text)
		}
	}
	if described == 0 {
		t.Error("no type is listed")
	}
}

// asEditorsRead decodes YAML with its merge keys left in place, since real
// blueprints repeat them, which the library's decoder refuses.
func asEditorsRead(t *testing.T, node *yaml.Node) (value any) {
	switch node.Kind {
	case yaml.DocumentNode:
		return asEditorsRead(t, node.Content[0])
	case yaml.AliasNode:
		return asEditorsRead(t, node.Alias)
	case yaml.MappingNode:
		object := map[string]any{}
		for i := 0; i < len(node.Content); i += 2 {
			object[node.Content[i].Value] = asEditorsRead(t, node.Content[i+1])
		}
		return object
	case yaml.SequenceNode:
		list := []any{}
		for _, item := range node.Content {
			list = append(list, asEditorsRead(t, item))
		}
		return list
	default:
		if err := node.Decode(&value); err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestSchemaJudgesBlueprints(t *testing.T) {
	t.Parallel()
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(offline(t).Run("schema").Stdout))
	compiler := jsonschema.NewCompiler()
	if err != nil || compiler.AddResource("urn:blueprint", document) != nil {
		t.Fatalf("the schema is not JSON: %v", err)
	}
	schema := compiler.MustCompile("urn:blueprint")
	judge := func(t *testing.T, text string) error {
		var root yaml.Node
		if err := yaml.Unmarshal([]byte(text), &root); err != nil {
			t.Fatal(err)
		}
		return schema.Validate(asEditorsRead(t, &root))
	}

	for _, path := range exampleBlueprints(t) {
		if err := judge(t, e2e.Read(t, path)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	misspelt := strings.Replace(e2e.Read(t, e2e.Root(), "examples", "vm", "blueprint.yaml"), "image_id", "imageid", 1)
	if err := judge(t, misspelt); err == nil || !strings.Contains(err.Error(), "imageid") {
		t.Errorf("a misspelt property gave %v", err)
	}
	t.Run("corpus", func(t *testing.T) {
		corpus := os.Getenv("PROVISION_CORPUS")
		if corpus == "" {
			t.Skip("PROVISION_CORPUS is not set")
		}
		cases, err := filepath.Glob(filepath.Join(corpus, "*", "source.json"))
		if err != nil || len(cases) == 0 {
			t.Fatalf("no cases in %s: %v", corpus, err)
		}
		for _, path := range cases {
			var source struct{ Entry string }
			if err := json.Unmarshal([]byte(e2e.Read(t, path)), &source); err != nil {
				t.Fatal(err)
			}
			if err := judge(t, e2e.Read(t, filepath.Dir(path), source.Entry)); err != nil {
				t.Errorf("%s: %v", filepath.Dir(path), err)
			}
		}
	})
}
