package remote_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/companions/process"
	"github.com/gcp-provision/gcp-provision/internal/companions/remote"
	"github.com/gcp-provision/gcp-provision/internal/companions/sshtest"
	"github.com/gcp-provision/gcp-provision/plugin"
)

type quietHost struct{ plugin.Host }

func (quietHost) Log(plugin.Level, string) {}
func (quietHost) Progress(string)          {}

func open(t *testing.T) *remote.Machine {
	t.Helper()
	if _, err := sshtest.Program(); err != nil {
		t.Skip(err)
	}
	server, err := sshtest.Start(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	subject := &plugin.Subject{Environment: plugin.Environment{WorkDir: t.TempDir()}}
	target := remote.Target{Host: "127.0.0.1", Port: server.Port, User: server.User, Keys: []string{server.KeyPath}, Timeout: 10 * time.Second}
	machine, err := remote.Open(context.Background(), subject, quietHost{}, target, "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		machine.Close()
		if left, _ := os.ReadDir(filepath.Join(server.Dir, "tmp")); len(left) > 0 {
			t.Errorf("left on the host: %v", left)
		}
	})
	return machine
}

func TestDaemonDoesNotHoldUpCommand(t *testing.T) {
	t.Parallel()
	machine := open(t)
	var stdout bytes.Buffer
	daemon := `(while [ -d "$0" ]; do sleep 1; done) & echo started`
	err := machine.Run(t.Context(), process.Command{Args: []string{"sh", "-c", daemon, machine.Path(".")}, Stdout: &stdout})
	if err != nil || !strings.Contains(stdout.String(), "started") {
		t.Fatalf("got %q, %v", stdout.String(), err)
	}
}
