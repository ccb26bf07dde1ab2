//go:build linux

package reliability

import (
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

// journal returns the path of the one journal of a run that has not ended well.
func (s *site) journal() string {
	s.T.Helper()
	paths, err := filepath.Glob(s.stateFile("journal-*"))
	if err != nil || len(paths) != 1 {
		s.T.Fatalf("the journals are %q (%v)", paths, err)
	}
	return paths[0]
}

func (s *site) rewrite(path string, change func(text string) string) {
	s.T.Helper()
	text := e2e.Read(s.T, path)
	if change(text) == text {
		s.T.Fatalf("the change leaves %s as it is:\n%s", path, text)
	}
	e2e.Must(s.T, os.WriteFile(path, []byte(change(text)), 0o600))
}

func TestATornJournalTailIsTolerated(t *testing.T) {
	s := siteWith(t, chain)
	s.killAt("hold-after,call=instances.insert", installIt...)
	s.rewrite(s.journal(), func(text string) string { return text + `{"sum":"0badf00d","batch":{"instances":{"vm` })
	s.finishChain()
	s.Uninstall()
}

// withFormat gives a snapshot another format, and the checksums that go with it.
func withFormat(snapshot string, format int) (text string) {
	var sum uint32
	for line := range strings.Lines(strings.Replace(snapshot, `"format":2`, `"format":`+strconv.Itoa(format), 1)) {
		body := line[len(`{"sum":"00000000",`):]
		sum = crc32.Update(sum, crc32.MakeTable(crc32.Castagnoli), []byte(body))
		text += fmt.Sprintf(`{"sum":"%08x",%s`, sum, body)
	}
	return text
}

func TestAnUnreadableStateIsRefusedAndLeftAlone(t *testing.T) {
	s := siteWith(t, chain)
	s.killAt("hold-after,call=instances.insert", installIt...)
	snapshot, calls := s.stateFile("snapshot.jsonl"), s.Cloud.Stats().Requests
	for _, c := range []struct {
		path   string
		change func(string) string
		says   string
	}{
		{s.journal(), func(text string) string { return strings.Replace(text, "networks", "netwerks", 1) }, "damaged"},
		{snapshot, func(text string) string { return text[:len(text)/2] }, "damaged"},
		{snapshot, func(string) string { return "" }, "damaged"},
		{snapshot, func(text string) string { return withFormat(text, 3) }, "format 3"},
	} {
		sound := e2e.Read(t, c.path)
		s.rewrite(c.path, c.change)
		files := func() map[string]file {
			tree := readTree(t, s.stateFile(""))
			delete(tree, s.stateFile("holder"))
			return tree
		}
		before := files()
		for _, command := range [][]string{installIt, uninstall, {"status"}} {
			s.Fail(command, c.says, filepath.Base(c.path))
		}
		if !maps.EqualFunc(files(), before, sameFile) || s.Cloud.Stats().Requests != calls {
			t.Errorf("a state that is %s was written to, or acted on", c.says)
		}
		s.rewrite(c.path, func(string) string { return sound })
	}
	s.finishChain()
}

func TestThePreviousSnapshotMendsADamagedOne(t *testing.T) {
	s := siteWith(t, network("first"))
	s.Run(installIt...)
	s.writeBlueprint(network("first"), network("second"))
	s.Run(installIt...)
	s.rewrite(s.stateFile("snapshot.jsonl"), func(string) string { return "junk\n" })
	s.Fail(words("status"), "previous.jsonl")
	s.rewrite(s.stateFile("snapshot.jsonl"), func(string) string { return e2e.Read(t, s.stateFile("previous.jsonl")) })
	s.Fail(installIt, "networks/second", "provision import")
	s.Run(uninstall...)
	s.expectNames("second")
}

// The kernel refuses to let the running command's files grow, as it does on a full disk.
func TestAFullDiskStopsTheRunBeforeItsNextChange(t *testing.T) {
	s := siteWith(t, chain)
	r, held := s.startHeld("hold-after,call=networks.insert", installIt...)
	// A few bytes fit, so that the last line is torn.
	limit := uint64(len(e2e.Read(t, s.journal())) + 10)
	e2e.Must(t, unix.Prlimit(r.Command.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: limit, Max: limit}, nil))
	held.Release()
	e2e.Says(t, r.wait(1), "write the state", "repeat the command")
	if sent := s.Cloud.Stats().Mutations; sent != 1 {
		t.Errorf("%d changes were sent after the disk was full", sent-1)
	}
	s.finishChain()
	s.Uninstall()
}

func TestASecondRunIsRefusedWhileReadersAreNot(t *testing.T) {
	s := siteWith(t, chain, "outputs:\n  network: {value: {get_attribute: [net, name]}}\n")
	r, held := s.startHeld("hold-after,call=instances.insert", installIt...)
	host, err := os.Hostname()
	e2e.Must(t, err)
	for _, command := range [][]string{installIt, uninstall, {"unlock"}} {
		s.Fail(command, "locked by install", host, fmt.Sprint("pid ", r.Command.Process.Pid))
	}
	var status, outputs any
	s.JSON(&status, "status")
	e2e.Expect(t, status, "instances.node=net.state", "started")
	e2e.Expect(t, status, "instances.node=vm.in_flight", "true")
	s.JSON(&outputs, "outputs")
	e2e.Expect(t, outputs, "network", "net")

	r.kill()
	held.Drop()
	s.finishChain()
}

// The fixture was written by the first release, and is never regenerated. Its
// deployment "interrupted" was killed after GCP had accepted a VM.
func TestFormat1StillOpens(t *testing.T) {
	t.Parallel()
	s := newSite(t, sandbox.Options{})
	e2e.Must(t, os.CopyFS(s.Dir, os.DirFS(testdata("format1"))))
	s.Flags = words("--sandbox --state state")
	if started := s.Status(); len(started) != 9 || started[0].State != "started" {
		t.Errorf("the status is %+v", started)
	}
	var outputs any
	s.JSON(&outputs, "outputs")
	e2e.Expect(t, outputs, "host", "www.shop.example.")
	s.Converged("blueprint.yaml")
	s.Uninstall()
	e2e.Says(t, s.Run(words("uninstall -d interrupted")...).Stderr, "Checking 1 change")

	s.options.Dir = filepath.Join(s.Dir, "state", "sandbox", "cloud")
	s.startCloud()
	s.expectNames()
}
