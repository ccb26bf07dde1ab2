package imports

import (
	"cmp"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/nodes"
)

// keyWarning is due for each object with a secret, such as an uploaded certificate.
const keyWarning = "cannot be read; supply it"

// TestOutlinesSurvive also checks that every kind has an outline.
func TestOutlinesSurvive(t *testing.T) {
	p := filled(t, e2e.Read(t, "testdata", "outlines.yaml"))
	blueprint, _ := p.survives(keyWarning)
	for _, of := range nodes.Types() {
		kinds, _ := of.Import.([]importer.Kind)
		for _, kind := range kinds {
			if kind.API != "" || kind.Option != "" || kind.PolicyOf != "" { // the tests of services have those
				continue
			}
			listed := func(each object) bool {
				return strings.Contains(e2e.Text(each["selfLink"]), "/"+path.Base(kind.List)+"/")
			}
			if !strings.Contains(blueprint, "type: cloudify.nodes.gcp."+kind.NodeType) || strings.Contains(kind.List, "/") && !slices.ContainsFunc(p.Cloud.Resources(), listed) {
				t.Errorf("there is no outline for %s (%s)", kind.NodeType, kind.List)
			}
		}
	}
	p.Uninstall()
}

// TestRandomObjectsSurvive gives each outline random fields of its discovery schema.
func TestRandomObjectsSurvive(t *testing.T) {
	e2e.NeedLong(t)
	t.Parallel()
	first, err := strconv.ParseUint(cmp.Or(os.Getenv("PROVISION_SEED"), "1"), 10, 64)
	e2e.Must(t, err)
	const seeds = 16
	for seed := first; seed < first+seeds; seed++ {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			t.Parallel()
			p, d := newProject(t, "first-home"), dice{rand.New(rand.NewPCG(seed, 0))}
			calls, refused := parseCalls(t, e2e.Read(t, "testdata", "outlines.yaml")), 0
			for _, c := range calls {
				if err := d.sendVaried(p, c); err != nil { // an earlier object's random field rules it out
					t.Log(err)
					refused++
				}
			}
			if t.Logf("%d objects", len(p.Cloud.Resources())); refused > len(calls)/4 {
				t.Errorf("%d of %d calls were refused", refused, len(calls))
			}
			p.importing("external.yaml")
			p.WithoutMutations(func() { p.Run("install", "external.yaml", "-d", "external") })
			p.Settled("external.yaml", "-d", "external")
			p.survives(keyWarning)
		})
	}
}
