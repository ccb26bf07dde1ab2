package script

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/companions/files"
	"github.com/gcp-provision/gcp-provision/internal/companions/plain"
	"github.com/gcp-provision/gcp-provision/internal/companions/process"
	"github.com/gcp-provision/gcp-provision/plugin"
)

var (
	//go:embed python/*.py python/cloudify/*.py
	pythonFiles embed.FS
	//go:embed ctx.bash
	remoteClient []byte
)

// Machine is where a script runs, with a private folder that Close removes.
type Machine interface {
	// Path returns the path of a file in the private folder.
	Path(name string) string
	WriteFile(path string, content []byte, mode fs.FileMode) error
	// CopyFile streams a file of this machine to path.
	CopyFile(path string, from *os.File, mode fs.FileMode) error
	// Listen opens a port on the machine's loopback interface.
	Listen() (net.Listener, error)
	Run(ctx context.Context, command process.Command) error
	Close()
}

type localMachine struct{ dir string }

func openLocal(env plugin.Environment) (Machine, error) {
	dir, err := files.Scratch(env)
	return localMachine{dir}, err
}

func (m localMachine) Path(name string) string     { return filepath.Join(m.dir, name) }
func (localMachine) Listen() (net.Listener, error) { return net.Listen("tcp", "127.0.0.1:0") }
func (m localMachine) Close()                      { _ = os.RemoveAll(m.dir) } // the engine sweeps what is left

func (localMachine) WriteFile(path string, content []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, mode)
}

func (localMachine) CopyFile(path string, from *os.File, mode fs.FileMode) error {
	source, _ := from.Stat()
	if target, err := os.Stat(path); err == nil && os.SameFile(source, target) {
		return nil // opening it would empty it
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	to, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}

func (localMachine) Run(ctx context.Context, command process.Command) error {
	return process.Run(ctx, command)
}

// Run runs the script and returns the runtime properties that it set, even if
// it failed. The error wraps a [process.ExitError] if the script failed without
// asking for an abort or a retry.
func (j *Job) Run(ctx context.Context, call *plugin.Invocation, host plugin.Host, machine Machine) (plugin.Result, error) {
	python := j.isPython(ctx)
	command, err := j.install(machine, python)
	if err != nil {
		return plugin.Result{}, err
	}
	session := newSession(call, host, machine, j)
	stopServing := func() {}
	if python || !j.noContext {
		if listener, err := machine.Listen(); err == nil {
			command.Env["CTX_SOCKET_URL"], stopServing = session.serve(listener)
		} else {
			host.Log(plugin.LevelWarning, "ctx will not work, as the host allows no port forwarding: "+err.Error())
		}
	}
	output := NewOutput(host, j.logStdout, j.logStderr)
	command.Stdout, command.Stderr = output.Stdout, output.Stderr
	if j.mergeStderr {
		command.Stderr = output.Stdout
	}
	err = output.Explain(j.name, machine.Run(ctx, command))
	stopServing()
	result, verdict := session.end()
	return result, cmp.Or(verdict, err)
}

// install puts the script and its helpers on the machine.
func (j *Job) install(machine Machine, python bool) (process.Command, error) {
	_, local := machine.(localMachine)
	name := "script/" + path.Base(filepath.ToSlash(j.name))
	if j.inline {
		name = "script/inline"
	}
	script := machine.Path(name)
	command := process.Command{Env: map[string]string{}, Dir: j.dir, PathPrefix: machine.Path("bin")}
	maps.Copy(command.Env, j.hostEnv)
	for name, value := range j.parameters {
		if !python { // which reads them from ctx_parameters
			command.Env[name] = plain.Text(value)
		}
	}
	maps.Copy(command.Env, j.env)

	switch {
	case python:
		command.Args = []string{"python3", "-B", "-u", machine.Path("python/launch.py"), script}
		if local {
			command.Args[0] = cmp.Or(findPython(), "python3")
		}
	case len(j.prefix) > 0:
		command.Args = append(slices.Clone(j.prefix), script)
	case path.Ext(j.name) == ".ps1":
		command.Args = []string{"powershell", "-File", script}
	case j.shebang() != nil: // naming the interpreter also works in a folder mounted noexec
		command.Args = append(j.shebang(), script)
	case strings.ContainsRune(string(j.content), 0):
		command.Args = []string{script}
	default:
		command.Args = []string{"sh", script}
	}
	command.Args = append(command.Args, j.args...)

	err := errors.Join(machine.WriteFile(script, j.runnable(), 0o700), installClient(machine, local))
	if err == nil && (python || strings.Contains(string(j.content), "cloudify")) {
		rest, separator := command.Env["PYTHONPATH"], ":"
		if local {
			rest, separator = cmp.Or(rest, os.Getenv("PYTHONPATH")), string(os.PathListSeparator)
		}
		command.Env["PYTHONPATH"] = strings.TrimSuffix(machine.Path("python")+separator+rest, separator)
		err = installPython(machine)
	}
	return command, err
}

func installClient(machine Machine, local bool) error {
	if !local {
		return machine.WriteFile(machine.Path("bin/ctx"), remoteClient, 0o700)
	}
	self, err := os.Executable()
	if err != nil {
		return fmt.Errorf("find the program that serves as ctx: %w", err)
	}
	if runtime.GOOS == "windows" {
		return machine.WriteFile(machine.Path("bin/ctx.cmd"), []byte(`@"`+self+`" `+HelperArgument+" %*\r\n"), 0o700)
	}
	return machine.WriteFile(machine.Path("bin/ctx"), process.Launcher(self, HelperArgument), 0o700)
}

func installPython(machine Machine) error {
	return fs.WalkDir(pythonFiles, "python", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := pythonFiles.ReadFile(name)
		if err != nil {
			return err
		}
		return machine.WriteFile(machine.Path(name), content, 0o600)
	})
}

// Output logs what a program prints, line by line.
type Output struct{ Stdout, Stderr *process.Lines }

// NewOutput returns writers that log the streams which are wanted. What is not
// wanted stays out of errors too.
func NewOutput(host plugin.Host, stdout, stderr bool) Output {
	stream := func(wanted bool) *process.Lines {
		if !wanted {
			return process.Discard()
		}
		return process.NewLines(func(line string) { host.Log(plugin.LevelInfo, line) })
	}
	return Output{Stdout: stream(stdout), Stderr: stream(stderr)}
}

// Explain ends the output, and adds its last lines to the program's error, if any.
func (o Output) Explain(program string, err error) error {
	tail := cmp.Or(o.Stderr.Tail(), o.Stdout.Tail())
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %w%s", program, err, tail)
}
