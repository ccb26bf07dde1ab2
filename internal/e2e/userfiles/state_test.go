//go:build unix

package userfiles

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

const network = "node_templates: {net: {type: cloudify.nodes.gcp.Network, properties: {name: shop, auto_subnets: false}}}\n"

var importOwn = strings.Fields("import --own --project sandbox-project --out found.yaml")

func addNetwork(p *e2e.Project, name string) {
	p.API("POST", "/compute/v1/projects/sandbox-project/global/networks", e2e.Object{"name": name, "autoCreateSubnetworks": false})
}

func TestAKilledImportIsFinishedByItsRepeat(t *testing.T) {
	for name, c := range map[string]struct {
		hold   string
		change bool
	}{"before the record": {"hold-before", false}, "after the record": {"hold-after", false}, "in a project that then changes": {"hold-before", true}} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "")
			addNetwork(p, "shop")
			killAfterWriting(p, c.hold)
			if c.change {
				addNetwork(p, "office")
			}
			e2e.Says(t, p.Run(importOwn...).Stdout, "now owns")
			p.Settled("found.yaml")
			p.Run("uninstall")
			if left := p.Resources("compute#network"); len(left) > 0 {
				t.Errorf("not owned: %v", left)
			}
		})
	}
}

// killAfterWriting kills an import at the first write to its state that follows the blueprint's.
func killAfterWriting(p *e2e.Project, hold string) {
	flags := p.Flags
	for skip := 0; ; skip++ {
		p.Flags = append(flags[:len(flags):len(flags)], "--state", fmt.Sprint("gs://team-state/", skip))
		process, held := p.StartHeld(fmt.Sprintf("%s,n=1,skip=%d,call=storage.objects.insert", hold, skip), importOwn...)
		e2e.Must(p.T, process.Command.Process.Kill())
		process.Wait()
		held.Drop()
		if _, err := os.Stat(filepath.Join(p.Dir, "found.yaml")); err == nil {
			return
		}
	}
}

func TestARepeatedImportSparesAnEditedFile(t *testing.T) {
	p := newProject(t, "")
	addNetwork(p, "shop")
	killAfterWriting(p, "hold-before")
	for _, text := range []string{e2e.Read(t, p.Dir, "found.yaml") + "# mine\n", ""} {
		p.Write("found.yaml", text)
		p.Fail(importOwn, "exists, and is left as it is")
		if got := e2e.Read(t, p.Dir, "found.yaml"); got != text {
			t.Errorf("the file became %q", got)
		}
	}
}

func TestAnImportRemovesTheDraftOfAKilledOne(t *testing.T) {
	p := newProject(t, "")
	addNetwork(p, "shop")
	const draft = ".found.yaml.provision-draft"
	p.Write(draft, "tosca_defin")
	p.Run(importOwn...)
	p.Settled("found.yaml")
	if _, err := os.Stat(filepath.Join(p.Dir, draft)); err == nil {
		t.Error("the draft is still there")
	}
}

func TestASecondFolderIsNotWarnedOfAnotherSandbox(t *testing.T) {
	for _, storage := range []string{"the sandbox's", "named by a variable"} {
		t.Run(storage, func(t *testing.T) {
			p := newProject(t, network)
			p.Flags = append(p.Flags, "--state", "gs://team-state/prod")
			if storage == "named by a variable" {
				p.Env = append(p.Env, e2e.Endpoints(p.Cloud.URL())...)
			}
			p.Run("install", "b.yaml")
			p.Dir = t.TempDir()
			if printed := p.Run("uninstall").Stderr; strings.Contains(printed, "warning") {
				t.Errorf("it warned:\n%s", printed)
			}
		})
	}
}
