package blueprint

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

// eachCorpusCase runs a test on a copy of each public blueprint.
func eachCorpusCase(t *testing.T, test func(t *testing.T, dir, entry string)) {
	corpus := os.Getenv("PROVISION_CORPUS")
	if corpus == "" {
		t.Skip("PROVISION_CORPUS is not set")
	}
	sources, err := filepath.Glob(filepath.Join(corpus, "*", "source.json"))
	if err != nil || len(sources) == 0 {
		t.Fatalf("no cases in %s: %v", corpus, err)
	}
	for _, path := range sources {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			var source struct{ Entry string }
			dir := t.TempDir()
			for _, err := range []error{
				json.Unmarshal(mustRead(t, path), &source),
				os.CopyFS(dir, os.DirFS(filepath.Dir(path))),
				os.WriteFile(filepath.Join(dir, "plugin.yaml"), mustRead(t, "../../plugin.yaml"), 0o600),
			} {
				if err != nil {
					t.Fatal(err)
				}
			}
			test(t, dir, filepath.Join(dir, source.Entry))
		})
	}
}

func TestCorpusLoadsAsCloudifyParsesIt(t *testing.T) {
	type link struct{ Type, Target string }
	type node struct {
		Type          string
		Instances     int
		Relationships []link
	}
	options := shippedOptions(t)
	eachCorpusCase(t, func(t *testing.T, dir, entry string) {
		var want struct{ Nodes map[string]node }
		if err := json.Unmarshal(mustRead(t, filepath.Join(dir, "expected.json")), &want); err != nil {
			t.Fatal(err)
		}
		m, diags := Load(t.Context(), entry, options)
		given, inputDiags := ReadValues(filepath.Join(dir, "inputs.yaml"))
		secrets, secretDiags := ReadSecrets(filepath.Join(dir, "secrets.yaml"))
		if diags = append(append(diags, inputDiags...), secretDiags...); diags.HasErrors() {
			t.Fatal(diags)
		}
		inputs, diags := m.BindInputs(given, true)
		if diags.HasErrors() {
			t.Fatal(diags)
		}
		m, err := Thaw(throughJSON(t, m.Freeze()), dir)
		if err != nil {
			t.Fatal(err)
		}
		e := &Evaluator{Model: m, Inputs: inputs, Secret: func(name string) (string, bool) { return secrets[name], secrets[name] != "" }}
		if err := evalAll(e); err != nil {
			t.Error(err)
		}
		got := map[string]node{}
		for _, n := range m.Nodes {
			count, _, _, err := e.Count(n.Scale)
			if err != nil {
				t.Fatal(err)
			}
			links := []link{}
			for _, r := range n.Relationships {
				links = append(links, link{r.Types[0], r.Target})
			}
			got[n.Name] = node{n.Types[0], count, links}
		}
		expectEqual(t, got, want.Nodes)
	})
}
