package remote

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/gcp-provision/gcp-provision/internal/companions/process"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// janitor makes the operation's folder and waits for its input to end, which
// happens even if this side is killed. Then it stops the command that is still
// running, if any, and removes the folder.
const janitor = `trap '' HUP PIPE
base=${1:-${TMPDIR:-/tmp}}
mkdir -p "$base" && cd "$base" && dir=$(mktemp -d "$PWD/provision.XXXXXXXX") || exit
echo; echo "folder:$dir"
cat >/dev/null
[ -f "$dir/pid" ] && kill -s TERM -- "-$(cat "$dir/pid")"
rm -rf "$dir"`

// Machine is a host that one operation is logged in to.
type Machine struct {
	// Sudo runs commands as root.
	Sudo bool

	target     Target
	client     *ssh.Client
	dir        string
	sweep      func()
	disconnect func()
}

// Open logs in to a host and makes a private folder below base, or below the
// host's temporary folder if base is empty.
func Open(ctx context.Context, subject *plugin.Subject, host plugin.Host, target Target, base string) (*Machine, error) {
	pins, err := OpenPins(subject)
	if err != nil {
		return nil, err
	}
	waiter, err := NewWaiter(host)
	if err != nil {
		return nil, err
	}
	ctx, disconnect := context.WithCancel(ctx)
	machine := &Machine{target: target, disconnect: disconnect}
	machine.client, err = (&dialer{env: subject.Environment, pins: pins, waiter: waiter}).connect(ctx, &target)
	if err == nil {
		err = machine.startJanitor(base)
	}
	if err != nil {
		disconnect()
		return nil, err
	}
	return machine, nil
}

func (m *Machine) startJanitor(base string) error {
	stdin, release := io.Pipe()
	stdout, printed := io.Pipe()
	stderr := process.NewLines(nil)
	done := make(chan error, 1)
	go func() {
		done <- m.exec("sh -c "+process.Quote(strings.ReplaceAll(janitor, "\n", "; "), "sh", base), stdin, printed, stderr)
		_ = printed.Close()
	}()
	for lines := bufio.NewScanner(stdout); lines.Scan(); { // a login script may print first
		if dir, found := strings.CutPrefix(lines.Text(), "folder:"); found {
			_ = stdout.Close()
			m.dir = dir
			m.sweep = func() { _, _ = release.Close(), <-done } // a lost connection sweeps too
			return nil
		}
	}
	_, _ = release.Close(), stdout.Close()
	return fmt.Errorf("make a temporary folder on %s: the shell %w%s", m.target.Host, cmp.Or(<-done, errors.New("printed no path")), stderr.Tail())
}

// Close removes the private folder and logs out.
func (m *Machine) Close() {
	m.sweep()
	m.disconnect()
}

// Path returns the path of a file in the private folder.
func (m *Machine) Path(name string) string { return path.Join(m.dir, name) }

// Listen opens a port on the host's loopback interface that leads here.
func (m *Machine) Listen() (net.Listener, error) {
	listener, err := m.client.Listen("tcp", "127.0.0.1:0")
	return tunnel{listener}, err
}

// tunnel passes connections through a pipe, since SSH channels lack the
// deadlines without which an HTTP server never finishes a request.
type tunnel struct{ net.Listener }

func (t tunnel) Accept() (net.Conn, error) {
	channel, err := t.Listener.Accept()
	if err != nil {
		return nil, err
	}
	ours, theirs := net.Pipe()
	relay := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	go relay(channel, theirs)
	go relay(theirs, channel)
	return ours, nil
}

// WriteFile creates a file and the folders that lead to it. Outside the private
// folder it does so as the user that commands run as.
func (m *Machine) WriteFile(name string, content []byte, mode fs.FileMode) error {
	return m.write(name, bytes.NewReader(content), mode)
}

// CopyFile is like [Machine.WriteFile], but streams a file of this machine.
func (m *Machine) CopyFile(name string, from *os.File, mode fs.FileMode) error {
	return m.write(name, from, mode)
}

func (m *Machine) write(name string, content io.Reader, mode fs.FileMode) error {
	if m.Sudo && !strings.HasPrefix(name, m.dir+"/") {
		staged := m.Path("staged")
		if err := m.write(staged, content, 0o600); err != nil {
			return err
		}
		return m.quietly(m.asRoot(writer(name, process.Quote(staged), mode)))
	}
	return m.quietly(writer(name, "", mode), content)
}

func writer(name, source string, mode fs.FileMode) string {
	script := `mkdir -p -- "$(dirname -- "$1")" && umask 077 && cat %s >"$1" && chmod -- %o "$1"`
	return "sh -c " + process.Quote(fmt.Sprintf(script, source, mode), "sh", name)
}

func (m *Machine) quietly(line string, stdin io.Reader) error {
	stderr := process.NewLines(nil)
	if err := m.exec(line, stdin, nil, stderr); err != nil {
		return fmt.Errorf("write a file on %s: the shell %w%s", m.target.Host, err, stderr.Tail())
	}
	return nil
}

// asRoot returns a command line under sudo, and the input that sudo needs.
func (m *Machine) asRoot(line string) (string, io.Reader) {
	if password := cmp.Or(m.target.SudoPassword, m.target.Password); password != "" {
		return "sudo -H -S -p '' " + line, strings.NewReader(password + "\n")
	}
	return "sudo -H -n " + line, nil
}

var variableName = lazy.Compile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// Run runs a command. Its environment travels in a private file, never as
// arguments; a name that no shell variable can have is left out.
func (m *Machine) Run(ctx context.Context, command process.Command) error {
	var script strings.Builder
	for _, name := range slices.Sorted(maps.Keys(command.Env)) {
		if variableName.MatchString(name) {
			fmt.Fprintf(&script, "export %s=%s\n", name, process.Quote(command.Env[name]))
		}
	}
	if command.PathPrefix != "" {
		fmt.Fprintf(&script, "export PATH=%s:\"$PATH\"\n", process.Quote(command.PathPrefix))
	}
	if command.Dir != "" {
		fmt.Fprintf(&script, "cd -- %s || exit\n", process.Quote(command.Dir))
	}
	fmt.Fprintf(&script, "exec %s </dev/null\n", process.Quote(command.Args...))
	if err := m.WriteFile(m.Path("run"), []byte(script.String()), 0o600); err != nil {
		return err
	}
	line, stdin := "sh "+process.Quote(m.Path("run")), io.Reader(nil)
	if m.Sudo {
		line, stdin = m.asRoot(line)
	}
	// sshd makes the shell a group leader, so its id lets the janitor stop everything.
	tracked := `echo $$ >"$1"; ` + line + `; status=$?; rm -f "$1"; exit $status`
	err := m.exec("exec sh -c "+process.Quote(tracked, "sh", m.Path("pid")), stdin, command.Stdout, command.Stderr)
	return cmp.Or(ctx.Err(), err)
}

// exec runs a command line. It uses a bare channel because an ssh.Session waits
// for the output to close, which a daemon that the command started may prevent.
func (m *Machine) exec(line string, stdin io.Reader, stdout, stderr io.Writer) error {
	lost := fmt.Errorf("lost its connection to %s", m.target.Host)
	channel, requests, err := m.client.OpenChannel("session", nil)
	if err != nil {
		return fmt.Errorf("%w: %w", lost, err)
	}
	defer channel.Close()
	if accepted, err := channel.SendRequest("exec", true, ssh.Marshal(struct{ Line string }{line})); err != nil || !accepted {
		return fmt.Errorf("was not accepted by %s", m.target.Host)
	}
	go func() {
		if stdin != nil {
			_, _ = io.Copy(channel, stdin)
		}
		_ = channel.CloseWrite()
	}()
	var copying sync.WaitGroup
	copying.Go(func() { _, _ = io.Copy(cmp.Or(stdout, io.Discard), channel) })
	copying.Go(func() { _, _ = io.Copy(cmp.Or(stderr, io.Discard), channel.Stderr()) })
	result := lost
	for request := range requests {
		var exit struct{ Status uint32 }
		switch {
		case request.Type == "exit-signal":
			result = &process.ExitError{Code: -1}
		case request.Type != "exit-status" || ssh.Unmarshal(request.Payload, &exit) != nil:
			_ = request.Reply(false, nil)
			continue
		case exit.Status != 0:
			result = &process.ExitError{Code: int(exit.Status)}
		default:
			result = nil
		}
		time.AfterFunc(process.DrainTime, func() { _ = channel.Close() })
	}
	copying.Wait()
	return result
}
