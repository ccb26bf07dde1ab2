package tools

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestEveryExampleIsAStarterThatInstalls(t *testing.T) {
	t.Parallel()
	offered := completions(offline(t), "init", "")
	for _, path := range exampleBlueprints(t) {
		name := filepath.Base(filepath.Dir(path))
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			programs, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*.go"))
			wanted := len(programs) == 0
			if slices.Contains(offered, name) != wanted {
				t.Fatalf("init offers %v; fix the list in examples/examples.go", offered)
			}
			if wanted {
				p := offline(t)
				p.Run("init", name)
				p.Flags = []string{"--sandbox"}
				if p.Run("install", "blueprint.yaml"); len(p.Status()) == 0 {
					t.Error("nothing was installed")
				}
				p.Run("plan", "blueprint.yaml", "-i", "project=my-project", "-d", "real") // as init suggests; a real run has a state of its own
			}
		})
	}
}
