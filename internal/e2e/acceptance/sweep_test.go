package acceptance

import (
	"cmp"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

// sweep deletes the chosen objects without provision's help, and returns their links.
func (p *project) sweep(chosen func(e2e.Object) bool) (swept []string, failures error) {
	for _, collection := range collections {
		objects, err := p.objects(collection)
		failures = errors.Join(failures, err)
		for _, object := range objects {
			// An automatic subnetwork has its network's name, and goes with it.
			automatic := object["kind"] == "compute#subnetwork" && path.Base(e2e.Text(object["network"])) == object["name"]
			if chosen(object) && !automatic {
				swept, failures = append(swept, e2e.Text(object["selfLink"])), errors.Join(failures, p.remove(object))
			}
		}
	}
	return swept, failures
}

func (p *project) remove(object e2e.Object) error {
	link := e2e.Text(object["selfLink"])
	if api := strings.Split(link, "/")[1]; versions[api] != "" && object["kind"] != "storage#object" {
		return p.removeFromService(object)
	}
	if object["purpose"] == "VPC_PEERING" { // the peering holds the range, unless it was never made
		_, _ = p.call(http.MethodPost, e2e.Text(object["network"])+"/removePeering", e2e.Object{"name": "servicenetworking-googleapis-com"})
	}
	peerings, _ := object["peerings"].([]any)
	for _, peering := range peerings {
		if _, err := p.call(http.MethodPost, link+"/removePeering", e2e.Object{"name": e2e.At(peering, "name")}); err != nil {
			return err
		}
	}
	if object["kind"] == "dns#managedZone" {
		sets, err := p.records(object)
		for _, set := range sets {
			_, failure := p.call(http.MethodDelete, link+"/rrsets/"+e2e.Text(set["name"])+"/"+e2e.Text(set["type"]), nil)
			err = errors.Join(err, failure)
		}
		if err != nil {
			return err
		}
	}
	_, err := p.call(http.MethodDelete, link, nil)
	return err
}

// leftFor chooses what any scenario made at least that long ago. An object that shows no time goes with the rest of its scenario.
func leftFor(age time.Duration) func(e2e.Object) bool {
	old := map[string]bool{}
	return func(object e2e.Object) bool {
		stamp := cmp.Or(object["creationTimestamp"], object["creationTime"], object["timeCreated"], object["createTime"])
		made, err := time.Parse(time.RFC3339, e2e.Text(stamp))
		if err != nil {
			return prefixOf(object) != "" && (age == 0 || old[prefixOf(object)])
		}
		old[prefixOf(object)] = old[prefixOf(object)] || time.Since(made) >= age
		return prefixOf(object) != "" && time.Since(made) >= age
	}
}

// TestSweep is the sweeper: it removes what killed runs left in the real project.
func TestSweep(t *testing.T) {
	given := os.Getenv("PROVISION_ACC_SWEEP")
	if given == "" || os.Getenv(projectVariable) == "" {
		t.Skip("PROVISION_ACC_SWEEP or PROVISION_ACC_PROJECT is not set")
	}
	age, err := time.ParseDuration(given)
	if err != nil {
		t.Fatalf("PROVISION_ACC_SWEEP is the least age of what to remove, such as 2h: %v", err)
	}
	swept, err := realProject(t).sweep(leftFor(age))
	for _, link := range swept {
		t.Log(link)
	}
	if err != nil {
		t.Error(err)
	}
}

func TestSweeperTakesOnlyLeftovers(t *testing.T) {
	cloud := poseAsProject(t)
	p := realProject(t)
	install := func(prefix string) {
		command := exec.CommandContext(t.Context(), e2e.Binary(), "install", "testdata/leftovers.yaml", "--yes",
			"--state", t.TempDir(), "-i", "prefix="+prefix)
		command.Env = append(os.Environ(), "GOOGLE_PROJECT="+p.id, "GOOGLE_ZONE="+p.zone)
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	links := func() (links []string) {
		for _, resource := range slices.DeleteFunc(cloud.Resources(), isSpent) {
			links = append(links, e2e.Text(resource["kind"])+" "+e2e.Text(resource["name"]))
		}
		slices.Sort(links)
		return links
	}
	install("pacc-accounts")
	others := links()
	install(newPrefix())
	all := links()

	t.Setenv("PROVISION_ACC_SWEEP", "1h")
	if TestSweep(t); !slices.Equal(links(), all) {
		t.Errorf("the sweeper took the objects of a run in progress, leaving %v", links())
	}
	t.Setenv("PROVISION_ACC_SWEEP", "0s")
	if TestSweep(t); !slices.Equal(links(), others) {
		t.Errorf("the sweeper left %v, want %v", links(), others)
	}

	t.Run("a scenario that fails", func(t *testing.T) { install(begin(failed{t}, p).prefix) })
	if !slices.Equal(links(), others) {
		t.Errorf("a failed scenario left %v, want %v", links(), others)
	}
}

type failed struct{ testing.TB }

func (failed) Failed() bool { return true }
