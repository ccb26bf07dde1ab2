// Package rehearse tests rehearsals on a twin, and with stand-ins.
package rehearse

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/e2e/keys"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func TestMain(m *testing.M) { e2e.Main(m) }

type project struct {
	*e2e.Project
	temporary string
}

// inSandbox returns a project whose original is a served sandbox.
func inSandbox(t *testing.T, options sandbox.Options) project {
	p := project{e2e.New(t, options), t.TempDir()}
	p.Env = append(p.Env, "TMPDIR="+p.temporary)
	return p
}

// asIfReal returns a project that is run with no sandbox flag. Its APIs are on loopback and
// want a token, which key.json gives.
func asIfReal(t *testing.T, options sandbox.Options) project {
	options.RequireToken = true
	p := inSandbox(t, options)
	p.Env, p.Flags = append(p.Env, e2e.Endpoints(p.Cloud.URL())...), []string{"--yes"}
	p.Write("key.json", e2e.Text(keys.ServiceAccount("shop-prod", p.Cloud.URL()+"/token")))
	return p
}

type step struct{ Node, Step, Message string }

type result struct {
	Succeeded bool
	Counts    map[string]int
	Plan      struct {
		Changes     []e2e.Change
		Diagnostics []struct{ Message string }
	}
	Order, Failed, Skipped []step
	Down                   []struct {
		Node        string
		From, Until int
		LeftDown    bool `json:"left_down"`
	}
	NotCopied []struct{ What, Why string } `json:"not_copied"`
}

// untouched checks that an action changes nothing in the cloud or the project's folder, and leaves no temporary folder.
func (p project) untouched(action func()) {
	p.T.Helper()
	before := filesIn(p.T, p.Dir)
	p.WithoutMutations(action)
	if after := filesIn(p.T, p.Dir); !maps.Equal(before, after) {
		p.T.Errorf("files were written: there were %q, and are %q", slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after)))
	}
	if left := p.twinFolders(); len(left) > 0 {
		p.T.Errorf("left behind: %q", left)
	}
}

func (p project) twinFolders() []string {
	folders, _ := filepath.Glob(filepath.Join(p.temporary, "provision-twin-*"))
	return folders
}

func (p project) rehearse(args ...string) (r result) {
	p.T.Helper()
	p.untouched(func() {
		p.T.Helper()
		ran := p.Try(append([]string{"rehearse", "--json"}, args...)...)
		if err := json.Unmarshal([]byte(ran.Stdout), &r); err != nil || r.Succeeded != (ran.Code == 0) {
			p.T.Fatalf("exit %d, %v:\n%s", ran.Code, err, ran.Output())
		}
	})
	return r
}

// succeeds rehearses, and checks that all was copied.
func (p project) succeeds(args ...string) result {
	p.T.Helper()
	r := p.rehearse(args...)
	if !r.Succeeded || len(r.NotCopied) > 0 {
		p.T.Fatalf("rehearse %q: failed %+v, diagnostics %+v, not copied %+v", args, r.Failed, r.Plan.Diagnostics, r.NotCopied)
	}
	return r
}

func (p project) settled(args ...string) {
	p.T.Helper()
	if changes := p.succeeds(args...).Plan.Changes; len(changes) > 0 {
		p.T.Errorf("the twin plans changes: %+v", changes)
	}
}

// filesIn gives each file's time of change and content.
func filesIn(t testing.TB, dir string) map[string]string {
	files := map[string]string{}
	e2e.Must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if files[path] = ""; err != nil || !entry.Type().IsRegular() {
			return err
		}
		info, err := os.Stat(path)
		if err == nil {
			files[path] = info.ModTime().String() + e2e.Read(t, path)
		}
		return err
	}))
	return files
}
