package cfy_test

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/gcp-provision/gcp-provision/internal/cfy"
)

type files = map[string]string

func instance(id, more string) string {
	return fmt.Sprintf(`{"id": %q, "node_id": "web", "state": "started", "runtime_properties": {"size": 9007199254740993}%s}`, id, more)
}

var a, b = instance("web_a", ""), instance("web_b", "")

// write makes a folder of files, and beside them all.zip, which holds them too.
func write(t *testing.T, content files) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range content {
		path := filepath.Join(dir, "all", name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
	}
	file, err := os.Create(filepath.Join(dir, "all.zip"))
	must(t, err)
	archive := zip.NewWriter(file)
	must(t, archive.AddFS(os.DirFS(filepath.Join(dir, "all"))), archive.Close(), file.Close())
	return dir
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestEachFormGivesTheSameRecords(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("[" + a + ",\r\n" + b + "]")
	must(t, err)
	page := func(item string) string {
		return `{"items": [` + item + `], "metadata": {"pagination": {"total": 2, "size": 1}}}`
	}
	const local = ".cloudify/profiles/local/"
	localRun := files{
		local + "deployments/shop/node-instances/web_a.json": a, local + "deployments/shop/node-instances/web_b.json": b,
		local + "deployments/shop/deployment.json":               `{"id": "shop", "inputs": {}, "plan": {"inputs": {"size": 2}}}`,
		local + "blueprints/shop/resources/node-instances/notes": "not JSON", ".cloudify/config.yaml": "colors: true",
	}
	for name, c := range map[string]struct {
		content  files
		from, id string
	}{
		"a list":            {files{"x": "[" + b + "," + a + "]"}, "all/x", ""},
		"UTF-16":            {files{"x": utf16}, "all/x", ""},
		"one after another": {files{"x": "\ufeff" + a + "\n" + b}, "all/x", ""},
		"a file for each":   {files{"a.json": a, "b.json": b, "notes.txt": "hello"}, "all", ""},
		"a list and each":   {files{"a.json": a, "b.json": b, "list.json": `[{"id": "web_a", "node_id": "web", "state": "started"}]`}, "all", ""},
		"pages":             {files{"1.json": page(instance("web_a", `, "deployment_id": "shop"`)), "2.json": page(instance("web_b", `, "deployment_id": "shop"`))}, "all", "shop"},
		"a home folder":     {localRun, "all", "shop"},
		"a local profile":   {localRun, "all/" + local, "shop"},
		"a local run":       {localRun, "all/" + local + "deployments/shop", ""},
		"its instances":     {localRun, "all/" + local + "deployments/shop/node-instances", ""},
		"before 6.3":        {files{"shop/data": "{}", "shop/node-instances/web_a": a, "shop/node-instances/web_b": b}, "all", "shop"},
		"7.0.0":             {files{"metadata.json": "{}", "tenants/t/node_instances/shop.json": "[" + a + "," + b + "]", "tenants/t/secrets/0.json": "?"}, "all.zip", "t/shop"},
		"7.0.1": {files{
			"metadata.json":           `{"snapshot_version": "7.0.1"}`,
			"tenants/t/00000001.json": `{"type": "nodes", "source_id": "shop", "items": [{"id": "web", "node_id": "x"}]}`,
			"tenants/t/00000002.json": `{"type": "node_instances", "source_id": "shop", "items": [` + a + `, {"id": "web_b", "node_id": "web", "state": "creating", "runtime_properties": {}}]}`,
			"tenants/t/00000003.json": `{"type": "node_instances", "source_id": "shop", "items": [` + b + `]}`,
		}, "all.zip", "t/shop"},
	} {
		found, err := cfy.Read(t.Context(), filepath.Join(write(t, c.content), c.from))
		if err != nil || len(found) != 1 {
			t.Errorf("%s: %d deployments: %v", name, len(found), err)
			continue
		}
		got := found[0].ID
		for _, i := range found[0].Instances {
			got += fmt.Sprintln("", i.ID, i.Node, i.State, i.Attributes["size"])
		}
		if want := c.id + " web_a web started 9007199254740993\n web_b web started 9007199254740993\n"; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
		if name == "a home folder" && found[0].Inputs["size"] != int64(2) {
			t.Errorf("the inputs are %v", found[0].Inputs)
		}
	}
}

func TestWhatIsNoCompleteRecordIsRefused(t *testing.T) {
	for want, content := range map[string]files{
		"x.json: it is not JSON, by line 2":    {"x.json": "[\nListing instances..."},
		"holds no node instances":              {"x.json": `[1, "two", null, {}]`},
		"`cfy node-instances list` leaves out": {"x.json": `[{"id": "web_a", "node_id": "web", "state": "started"}]`},
		"only 1 of 7":                          {"x.json": `{"items": [` + a + `], "metadata": {"pagination": {"total": 7}}}`},
		`the id "../a"`:                        {"x.json": instance("../a", "")},
		"Cloudify 6":                           {"metadata.json": "{}", "pg_data": "COPY"},
		"damaged zip":                          {"x.json": "PK\x03\x04"},
	} {
		if _, err := cfy.Read(t.Context(), filepath.Join(write(t, content), "all.zip")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestChoose(t *testing.T) {
	of := func(id, node string) *cfy.Deployment {
		return &cfy.Deployment{ID: id, Instances: []*cfy.Instance{{Node: node}}}
	}
	all := []*cfy.Deployment{of("a/shop", "web"), of("b/shop", "web"), of("a/blog", "web"), of("a/dns", "zone")}
	for _, c := range []struct{ id, preferred, node, want string }{
		{"b/shop", "blog", "web", "b/shop"}, {"", "blog", "web", "a/blog"}, {"", "default", "zone", "a/dns"},
		{"shop", "", "web", ""}, {"", "default", "web", ""}, {"typo", "", "zone", ""},
	} {
		chosen, err := cfy.Choose(all, c.id, c.preferred, func(node string) bool { return node == c.node })
		if (err != nil) != (c.want == "") || err == nil && chosen.ID != c.want {
			t.Errorf("%+v: got %+v, %v", c, chosen, err)
		}
	}
}
