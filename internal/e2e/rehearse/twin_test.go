package rehearse

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/pause"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

const shop = e2e.Header + `
inputs:
  range: {default: 10.1.0.0/24}
  machine: {default: e2-micro}
  config: {default: {project: shop-prod, zone: us-central1-a}}
node_templates:
  net:
    type: cloudify.nodes.gcp.Network
    properties: {gcp_config: {get_input: config}, name: shop, auto_subnets: false}
  subnet:
    type: cloudify.nodes.gcp.SubNetwork
    properties: {gcp_config: {get_input: config}, name: shop, region: us-central1, subnet: {get_input: range}}
    relationships: [{type: cloudify.relationships.gcp.contained_in_network, target: net}]
  web:
    type: cloudify.nodes.gcp.Instance
    properties: {gcp_config: {get_input: config}, name: web, instance_type: {get_input: machine}, image_id: debian-cloud/debian-12}
    relationships: [{type: cloudify.relationships.gcp.instance_contained_in_network, target: subnet}]
`

func (p project) addOthersVM() {
	p.API("POST", "/compute/v1/projects/shop-prod/zones/us-central1-b/instances", `{
		"name": "theirs", "machineType": "zones/us-central1-b/machineTypes/e2-micro",
		"networkInterfaces": [{"subnetwork": "regions/us-central1/subnetworks/shop"}],
		"disks": [{"boot": true, "initializeParams": {"sourceImage": "projects/debian-cloud/global/images/family/debian-12"}}]}`)
}

func TestPredictsWhatThePlanCannotSee(t *testing.T) {
	t.Parallel()
	p := inSandbox(t, sandbox.Options{Behaviors: []sandbox.Behavior{sandbox.SmallPages}})
	p.Write("shop.yaml", shop)
	if empty := p.succeeds("shop.yaml"); empty.Counts["create"] != 3 {
		t.Errorf("an empty deployment: %+v", empty)
	}
	p.Run("install", "shop.yaml")

	move := []string{"shop.yaml", "-i", "range=10.2.0.0/24"}
	alone := p.succeeds(move...)
	if want := []step{{"web", "delete", ""}, {"subnet", "delete", ""}, {"subnet", "create", ""}, {"web", "create", ""}}; !slices.Equal(alone.Order, want) {
		t.Errorf("the order is %v, want %v", alone.Order, want)
	}
	if down := alone.Down; len(down) != 2 || down[0].Node != "web" || down[0].From != 1 || down[0].Until != 4 {
		t.Errorf("down: %+v", down)
	}

	p.addOthersVM()
	p.untouched(func() {
		p.Fail(append([]string{"rehearse"}, move...), "Plan: 2 to replace", "instances/theirs", "deleted in step 1, and left down", "The rehearsal failed.")
	})
	if r := p.rehearse("--destroy"); len(r.Failed) != 1 || r.Failed[0].Node != "subnet" {
		t.Errorf("--destroy: %+v", r)
	}
	p.Fail(append([]string{"install"}, move...), "instances/theirs")
}

func TestDuringAnotherRun(t *testing.T) {
	t.Parallel()
	p := inSandbox(t, sandbox.Options{})
	p.Write("shop.yaml", shop)
	install, held := p.StartHeld("hold-after,call=instances.insert", "install", "shop.yaml")
	p.WithoutMutations(func() {
		e2e.Says(t, p.Run("rehearse", "shop.yaml").Output(), "left in flight", "The rehearsal succeeded")
	})
	if held.Release(); install.Wait() != 0 {
		t.Errorf("the install failed:\n%s", install.Printed())
	}
}

func TestDisabledAPI(t *testing.T) {
	e2e.NeedLong(t)
	t.Parallel()
	p := inSandbox(t, sandbox.Options{Behaviors: []sandbox.Behavior{sandbox.DisabledAPIs}})
	const topic = e2e.Header + `
node_templates:
  topic: {type: cloudify.nodes.gcp.Topic, properties: {name: orders}}
`
	p.Write("without.yaml", topic)
	p.Write("with.yaml", topic+"  apis: {type: cloudify.nodes.gcp.ProjectService, properties: {services: [pubsub.googleapis.com]}}")
	p.untouched(func() {
		p.Fail([]string{"rehearse", "without.yaml"}, "pubsub.googleapis.com")
		e2e.Says(t, p.Run("rehearse", "with.yaml").Stdout, "The rehearsal succeeded")
	})
}

func TestFaultsHitOnlyTheTwin(t *testing.T) {
	t.Parallel()
	p := inSandbox(t, sandbox.Options{})
	p.Flags = []string{"--sandbox"}
	p.Write("shop.yaml", shop)
	p.Run("install", "shop.yaml")
	p.Fail([]string{"rehearse", "shop.yaml", "-i", "machine=e2-small", "--fault", "stock-out"}, "ZONE_RESOURCE_POOL_EXHAUSTED", "may be left down")
	p.Fail([]string{"rehearse", "shop.yaml", "--fault", "stockout"}, "stock-out")
	p.Run("plan", "shop.yaml", "--detailed-exitcode")
}

// renumbered gives shop-prod another number than a sandbox would, as GCP does.
func renumbered(next http.Handler) http.Handler {
	own, other := core.ProjectNumber("shop-prod"), "4242424242"
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "/b/shop-prod/o") { // the state, which has checksums
			next.ServeHTTP(w, r)
			return
		}
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(bytes.ReplaceAll(body, []byte(other), []byte(own))))
		r.URL.Path, r.URL.RawQuery = strings.ReplaceAll(r.URL.Path, other, own), strings.ReplaceAll(r.URL.RawQuery, other, own)
		answer := httptest.NewRecorder()
		next.ServeHTTP(answer, r)
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = w.Write(bytes.ReplaceAll(answer.Body.Bytes(), []byte(own), []byte(other)))
	})
}

func TestServicesOfARealProject(t *testing.T) {
	t.Parallel()
	p := asIfReal(t, sandbox.Options{Wrap: renumbered})
	p.Write("services.yaml", strings.ReplaceAll(e2e.Read(t, "testdata", "services.yaml"), "{project:", "{auth: key.json, project:"))
	p.Flags = append(p.Flags, "--secret", "password=correct-horse", "--state", "gs://shop-prod/state")
	p.Env = append(p.Env, "GOOGLE_APPLICATION_CREDENTIALS=key.json")
	for _, args := range [][]string{{"services.yaml"}, {"services.yaml", "-i", "edition=two", "-i", "size=20"}} {
		predicted := p.succeeds(args...)
		var actual result
		if p.JSON(&actual, append([]string{"install"}, args...)...); !maps.Equal(predicted.Counts, actual.Counts) || len(actual.Counts) == 0 {
			t.Errorf("the rehearsal did %v, and the install %v", predicted.Counts, actual.Counts)
		}
		p.settled(args...)
	}
	p.succeeds("--destroy")
}

func TestWhatOthersPutInOurResources(t *testing.T) {
	e2e.NeedLong(t)
	t.Parallel()
	p := inSandbox(t, sandbox.Options{})
	p.Write("services.yaml", e2e.Read(t, "testdata", "services.yaml"))
	p.Run("install", "services.yaml", "--secret", "password=correct-horse")
	p.API("POST", "/upload/storage/v1/b/shop-prod-assets/o?uploadType=media&name=theirs", "content")
	p.API("POST", "/dns/v1/projects/shop-prod/managedZones/shop/rrsets", `{"name": "theirs.shop.example.", "type": "A", "rrdatas": ["192.0.2.1"]}`)
	p.API("POST", "/container/v1/projects/shop-prod/locations/us-east1/clusters", `{"cluster": {"name": "theirs", "network": "shop", "initialNodeCount": 1}}`)
	var predicted, actual []string
	for _, failure := range p.rehearse("--destroy").Failed {
		predicted = append(predicted, failure.Node)
	}
	var uninstall result
	e2e.Must(t, json.Unmarshal([]byte(p.Try("uninstall", "--json").Stdout), &uninstall))
	for _, failure := range uninstall.Failed {
		actual = append(actual, failure.Node)
	}
	slices.Sort(actual)
	if slices.Sort(predicted); !slices.Equal(predicted, actual) || !slices.Equal(actual, []string{"bucket", "net", "zone"}) {
		t.Errorf("the rehearsal failed at %q, and the uninstall at %q", predicted, actual)
	}
}

func TestReadsWithTheBlueprintsCredentialsAndListsWhatItMayNot(t *testing.T) {
	t.Parallel()
	p := asIfReal(t, sandbox.Options{})
	p.Write("shop.yaml", shop)
	p.Write("inputs.yaml", "config: {auth: key.json, zone: us-central1-a}") // the key gives the project too
	args := []string{"shop.yaml", "-i", "inputs.yaml"}
	p.Run(append([]string{"install"}, args...)...)

	p.Inject("permission,call=compute.instances.aggregatedList")
	r := p.rehearse(args...)
	if !r.Succeeded || len(r.Plan.Changes) > 0 || len(r.NotCopied) != 1 || r.NotCopied[0].What != "compute: projects/shop-prod/instances" {
		t.Errorf("where VMs can be read but not listed: %+v", r)
	}

	p.Inject("permission,call=compute.instances.get")
	if r := p.rehearse(args...); r.Succeeded || len(r.Plan.Changes) > 0 || len(r.NotCopied) != 2 {
		t.Errorf("a VM that cannot be read must not seem to be gone: %+v", r)
	}
}

const withKeys = e2e.Header + `
inputs: {file: {default: id_one}}
node_templates:
  pair:
    type: cloudify.nodes.gcp.KeyPair
    properties: {gcp_config: {project: shop-prod, auth: key.json}, user: ann, private_key_path: {get_input: file}}
`

func TestKeyFilesStayAsTheyAre(t *testing.T) {
	t.Parallel()
	for _, p := range []project{asIfReal(t, sandbox.Options{}), inSandbox(t, sandbox.Options{})} {
		p.Write("keys.yaml", withKeys)
		p.Run("install", "keys.yaml")
		p.settled("keys.yaml")
		if r := p.succeeds("keys.yaml", "--replace", "pair"); r.Counts["replace"] != 1 {
			t.Errorf("%+v", r)
		}
	}
}

func TestNothingIsLeftHoweverItEnds(t *testing.T) {
	t.Parallel()
	var holds atomic.Bool
	held := make(chan struct{}, 100)
	p := inSandbox(t, sandbox.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if holds.Load() && strings.HasSuffix(r.URL.Path, "/aggregated/instances") {
				held <- struct{}{}
				<-r.Context().Done()
			}
			next.ServeHTTP(w, r)
		})
	}})
	const secret = "correct-horse-battery"
	p.Write("shop.yaml", strings.Replace(shop, "name: web,", "name: web, metadata: {token: {get_secret: token}},", 1))
	p.Run("install", "shop.yaml", "--secret", "token="+secret)
	holds.Store(true)
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		process := p.Start("rehearse", "shop.yaml")
		select {
		case <-held:
		case <-process.Ended.Done():
			t.Fatalf("it ended early:\n%s", process.Printed())
		}
		folders := p.twinFolders()
		if len(folders) != 1 {
			t.Fatalf("the temporary folders are %q", folders)
		}
		files := filesIn(t, folders[0])
		if files[filepath.Join(folders[0], "sandbox", "deployments", "default", "snapshot.jsonl")] == "" || strings.Contains(e2e.Text(files), secret) {
			t.Errorf("the copy lacks the state, or holds the secret: %q", slices.Collect(maps.Keys(files)))
		}
		e2e.Must(t, process.Command.Process.Signal(signal))
		if code := process.Wait(); code == 0 {
			t.Errorf("it succeeded:\n%s", process.Printed())
		}
		// After a kill, the folder goes a moment after the command.
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		for polls := new(pause.Poller); signal == os.Kill && len(p.twinFolders()) > 0 && polls.Pause(ctx) == nil; {
			continue
		}
		if cancel(); len(p.twinFolders()) > 0 {
			t.Errorf("%v left %q", signal, p.twinFolders())
		}
	}
}
