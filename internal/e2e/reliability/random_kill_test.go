//go:build linux

package reliability

import (
	"bytes"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/sandboxtest"
)

// A command is one of a history.
type command struct {
	args []string
	// declined leaves out --yes, so that the plan is not confirmed.
	declined bool
	kill     kill
}

// A kill comes at a mutation, which meets a fate, or else after a write to the journal.
// The zero value never comes.
type kill struct {
	count int
	fate  fate
}

func (h *history) pickKill(wanted bool) kill {
	if !wanted {
		return kill{}
	}
	return kill{1 + h.random.IntN(pick(h, 3, 10, 25)), pick(h, dropped, applied, running, "", "")}
}

// execute runs a command through a door of its own, so that each mutation is known to be that command's.
func (h *history) execute(c command) (process *e2e.Process, sent []*mutation) {
	due, over := make(chan struct{}), make(chan struct{})
	strike := sync.OnceFunc(func() { close(due) })
	var noting sync.Mutex
	door := &wire{}
	door.intercept = func(m *mutation) bool {
		noting.Lock()
		sent = append(sent, m)
		struck := len(sent) == c.kill.count && c.kill.fate != ""
		noting.Unlock()
		if struck {
			door.meet(h.Cloud, m, c.kill.fate)
			strike()
			<-over
		}
		return !struck
	}
	server := httptest.NewServer(sandboxtest.Judge(h.T, door.wrap(h.wire.cloud)))
	defer server.Close()
	defer close(over)
	if c.kill.count > 0 && c.kill.fate == "" {
		defer h.onJournalWrite(c.kill.count, strike)()
	}

	project := *h.Project
	project.Env = slices.Concat(h.Env, e2e.Endpoints(server.URL))
	if project.Flags = []string{"--json", "--yes"}; c.declined {
		project.Flags = []string{"--json"}
	}
	process = project.Start(c.args...)
	select {
	case <-due:
		_ = process.Command.Process.Kill() // it may have just ended
	case <-process.Ended.Done():
	}
	process.Wait()
	h.expectNoProcess()
	server.CloseClientConnections()
	noting.Lock()
	defer noting.Unlock()
	return process, slices.Clone(sent)
}

// onJournalWrite calls strike after that many writes to the deployment's journal.
func (h *history) onJournalWrite(count int, strike func()) (stop func()) {
	dir := filepath.Join(h.Dir, ".provision", "deployments", "default")
	descriptor, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	e2e.Must(h.T, err, os.MkdirAll(dir, 0o700))
	_, err = unix.InotifyAddWatch(descriptor, dir, unix.IN_MODIFY)
	e2e.Must(h.T, err)
	events := os.NewFile(uintptr(descriptor), "inotify")
	go func() {
		for buffer := make([]byte, 4096); count > 0; {
			size, err := events.Read(buffer)
			if err != nil {
				return
			}
			count -= bytes.Count(buffer[:size], []byte("journal-"))
		}
		strike()
	}()
	return func() { e2e.Must(h.T, events.Close()) }
}
