//go:build linux

package reliability

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/e2e/keys"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

const bucketState = "gs://team-state/prod"

// A team is two machines that share a cloud and a bucket. They make real runs,
// whose key and endpoints lead to loopback.
type team struct{ first, second *site }

func forEachStorage(t *testing.T, test func(*testing.T, team)) {
	t.Parallel()
	for name, start := range map[string]func(*site) string{
		"sandbox":         func(s *site) string { return s.Cloud.URL() },
		"fake-gcs-server": startFakeGCS,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			first := newSite(t, sandbox.Options{Behaviors: []sandbox.Behavior{sandbox.ObjectWriteLimit}})
			storage, both := start(first), team{first, first.colleague(t)}
			if storage != first.Cloud.URL() { // the sandbox has any bucket that could be a project's
				_, err := e2e.Call(http.DefaultClient, storage, http.MethodPost, "/storage/v1/b?project=crash-test", `{"name": "team-state"}`)
				e2e.Must(t, err)
			}
			for _, s := range []*site{both.first, both.second} {
				s.signIn()
				s.Write("key.json", e2e.Text(keys.ServiceAccount("crash-test", s.Cloud.URL()+"/token")))
				s.Env = append(s.Env, "GOOGLE_APPLICATION_CREDENTIALS="+filepath.Join(s.Dir, "key.json"), "GOOGLE_STORAGE_CUSTOM_ENDPOINT="+storage+"/storage/v1/")
				s.Flags = append(s.Flags, "--state", bucketState)
				s.writeBlueprint(chain)
			}
			test(t, both)
		})
	}
}

func startFakeGCS(s *site) string {
	program := os.Getenv("PROVISION_FAKE_GCS")
	if program == "" {
		s.T.Skip("PROVISION_FAKE_GCS does not name fsouza/fake-gcs-server")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	e2e.Must(s.T, err)
	address := listener.Addr().(*net.TCPAddr)
	server := exec.CommandContext(s.T.Context(), program, words(fmt.Sprintf("-backend memory -scheme http -host %s -port %d", address.IP, address.Port))...)
	log, err := server.StderrPipe()
	server.Stdout = server.Stderr
	e2e.Must(s.T, err, listener.Close(), server.Start())
	s.T.Cleanup(func() { _ = server.Wait() }) // the test's end kills it
	lines := bufio.NewScanner(log)
	for !strings.Contains(lines.Text(), "server started") {
		if !lines.Scan() {
			s.T.Fatal("fake-gcs-server did not start")
		}
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	return "http://" + address.String()
}

// made returns the Compute resources' names, leaving out the state's own objects.
func (s *site) made() (names []string) {
	for _, resource := range s.Cloud.Resources() {
		if strings.HasPrefix(e2e.Text(resource["kind"]), "compute#") {
			names = append(names, e2e.Text(resource["name"]))
		}
	}
	return slices.Sorted(slices.Values(names))
}

func (s *site) computeMutations() int {
	return len(slices.DeleteFunc(s.Cloud.Requests(), func(r sandbox.Request) bool { return !r.Mutation || !strings.HasPrefix(r.Call, "compute.") }))
}

func (s *site) stateKeyFile() string {
	return filepath.Join(s.home(), ".config", "provision", "state.key")
}

func TestARunKilledOnOneMachineIsFinishedFromAnother(t *testing.T) {
	forEachStorage(t, func(t *testing.T, both team) {
		first, second := both.first, both.second
		for _, s := range []*site{first, second} {
			s.writeBlueprint(network("net"), vm("vm", "metadata: {password: {get_secret: password}}", "instance_contained_in_network net"))
		}
		first.killAt("hold-after,call=instances.insert", append(installIt, "--secret", "password=typed-on-the-first")...)
		second.Env = append(second.Env, "PROVISION_STATE_KEY="+e2e.Read(t, first.stateKeyFile()))
		e2e.Must(t, os.RemoveAll(first.Dir))

		second.Run(installIt...)
		e2e.Expect(t, second.Resource("compute#instance", "vm"), "metadata.items.key=password.value", "typed-on-the-first")
		second.Settled("blueprint.yaml")
		second.Run(uninstall...)
		e2e.Expect(t, second.made(), "", "null")
	})
}

func TestAStaleWriterIsFencedOff(t *testing.T) {
	forEachStorage(t, func(t *testing.T, both team) {
		first, second := both.first, both.second
		stale, held := first.startHeld("hold-after,call=networks.insert,n=1", installIt...)
		stale.signal(syscall.SIGSTOP)
		second.Fail(installIt, "locked by install", fmt.Sprint("pid ", stale.Command.Process.Pid), "provision unlock")
		e2e.Says(t, second.Run("unlock").Stdout, "Freed the lock of install")
		second.writeBlueprint(network("net"), network("other"))
		second.Run(installIt...)

		sent := first.computeMutations()
		held.Release()
		stale.signal(syscall.SIGCONT)
		e2e.Says(t, stale.wait(1), "lock was lost")
		if more := first.computeMutations() - sent; more > 0 {
			t.Errorf("the stale run sent %d more changes", more)
		}
		second.Run(uninstall...)
		e2e.Expect(t, second.made(), "", "null")
	})
}

func TestALocalStateMovesToABucket(t *testing.T) {
	forEachStorage(t, func(t *testing.T, both team) {
		first, second := both.first, both.second
		first.Flags = words("--yes")
		first.killAt("hold-after,call=instances.insert", installIt...)
		first.Run("state", "move", bucketState)
		first.Fail(installIt, "was moved", bucketState)
		second.Run(installIt...)
		e2e.Expect(t, second.made(), "", `["disk","net","vm"]`)
	})
}

func TestARehearsalsBucketOutlastsFaults(t *testing.T) {
	s := siteWith(t, chain)
	s.Flags = append(s.Flags, "--state", bucketState)
	flaky := s.Inject("flaky,p=0.2,call=storage.objects")
	s.Run(installIt...)
	s.Run(uninstall...)
	const history = "prod/sandbox/deployments/default/run-00000"
	if s.expectNames(history+"1.jsonl", history+"2.jsonl"); flaky.Hits() == 0 {
		t.Error("no request failed")
	}
}
