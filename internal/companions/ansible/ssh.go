package ansible

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/companions/files"
	"github.com/gcp-provision/gcp-provision/internal/companions/plain"
	"github.com/gcp-provision/gcp-provision/internal/companions/process"
	"github.com/gcp-provision/gcp-provision/internal/companions/remote"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// A socket's path has at most 104 bytes, of which Ansible and OpenSSH add 28.
const maxSocketDir = 70

// prepareSSH puts ssh, scp and sftp on PATH with a configuration that pins host
// keys. A file is weaker than any option that the blueprint gives, and unlike an
// option it also reaches the ssh of a ProxyJump or a ProxyCommand.
func (w *workspace) prepareSSH() (err error) {
	if w.pins, err = remote.OpenPins(&w.call.Subject); err != nil {
		return err
	}
	if w.sockets = filepath.Join(w.dir, "s"); len(w.sockets) > maxSocketDir {
		w.sockets, err = os.MkdirTemp("/tmp", "provision-ssh") // it never holds more than sockets
		if err != nil {
			return err
		}
	}
	var text strings.Builder
	if w.call.Environment.Rehearsal {
		// A playbook can add hosts as it runs, which no look at the inventory shows.
		text.WriteString("Match host *,!localhost,!127.*,!::1\n  ProxyCommand sh -c 'echo " + refusedInRehearsal + " >&2'\n")
	}
	if err := w.trustGateways(&text); err != nil {
		return err
	}
	fmt.Fprintf(&text, "Host *\n  StrictHostKeyChecking accept-new\n  UserKnownHostsFile %s\n  GlobalKnownHostsFile /dev/null\n"+
		"  HashKnownHosts no\n  CheckHostIP no\n  UpdateHostKeys no\n  ServerAliveInterval 30\n", quoteSetting(w.pins.Path))
	for _, path := range []string{files.ExpandHome("~/.ssh/config"), "/etc/ssh/ssh_config"} {
		if filepath.IsAbs(path) && files.Exists(path) {
			fmt.Fprintf(&text, "  Include %q\n", path)
		}
	}
	config, err := w.write("ssh_config", []byte(text.String()), 0o600)
	for _, name := range []string{"ssh", "scp", "sftp"} {
		if program, missing := exec.LookPath(name); missing == nil && err == nil {
			_, err = w.write("bin/"+name, process.Launcher(program, "-F", config), 0o700)
		}
	}
	return err
}

const refusedInRehearsal = "a rehearsal connects only to loopback addresses"

func quoteSetting(path string) string { return `"` + strings.ReplaceAll(path, "%", "%%") + `"` }

// trustGateways gives each neighbour's bastion its keys, for which ProxyJump has no option.
func (w *workspace) trustGateways(config *strings.Builder) error {
	for _, node := range remote.Machines(&w.call.Subject) {
		target, _ := remote.AgentTarget(node) // the inventory's review reports faults
		if target.Gateway == nil {
			continue
		}
		for _, key := range target.Gateway.Keys {
			path, err := w.keyFile(key)
			if err != nil {
				return fmt.Errorf("gateway of %s: %w", node.Name, err)
			}
			fmt.Fprintf(config, "Host %q\n  IdentityFile %s\n", target.Gateway.Host, quoteSetting(path))
		}
	}
	return nil
}

// closeSSH ends the connections that OpenSSH keeps in the background.
func (w *workspace) closeSSH() {
	if w.sockets == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	sockets, _ := os.ReadDir(w.sockets)
	for _, socket := range sockets {
		// One that does not answer expires by itself.
		_ = process.Run(ctx, process.Command{Args: []string{"ssh", "-F", os.DevNull, "-S", socket.Name(), "-O", "exit", "localhost"}, Dir: w.sockets})
	}
	_ = os.RemoveAll(w.sockets)
}

// skipReason names a host of the inventory that a rehearsal must leave alone.
func (w *workspace) skipReason(ctx context.Context) (string, error) {
	if !w.call.Environment.Rehearsal {
		return "", nil
	}
	command := w.command(w.tools.sibling("ansible-inventory"), "--list", "--playbook-dir", filepath.Dir(w.playbook))
	listing, err := process.Output(ctx, command)
	if err != nil {
		return "", err
	}
	var groups map[string]struct {
		Hosts    []any
		Hostvars map[string]plugin.Values
	}
	if err := json.Unmarshal(listing, &groups); err != nil {
		return "", fmt.Errorf("read the inventory: %w", err)
	}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		for _, host := range groups[group].Hosts {
			name := plainText(host)
			vars := groups["_meta"].Hostvars[name]
			address := cmp.Or(plainText(vars["ansible_ssh_host"]), plainText(vars["ansible_host"]), name)
			if plainText(vars["ansible_connection"]) != "local" && !remote.IsLoopback(address) {
				return remote.NotLoopback(address), nil
			}
		}
	}
	return "", nil
}

// plainText reads a text from ansible-inventory, which wraps those that are unsafe.
func plainText(value any) string {
	if wrapper, isMap := value.(map[string]any); isMap {
		value = wrapper["__ansible_unsafe"]
	}
	if value == nil {
		return ""
	}
	return plain.Text(value)
}
