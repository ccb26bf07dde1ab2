// Package process runs programs on this machine for an operation.
package process

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// DrainTime is how long output is still read after a program has ended, since
// something that it left in the background may never close it.
const DrainTime = 2 * time.Second

// Command is a program to run, here or on a host.
type Command struct {
	Args []string
	// Env is laid over the machine's environment.
	Env map[string]string
	// PathPrefix is a folder to put first on PATH.
	PathPrefix     string
	Dir            string
	Stdout, Stderr io.Writer
}

// ExitError says that a program ran and failed.
type ExitError struct{ Code int }

func (e *ExitError) Error() string {
	if e.Code < 0 {
		return "was killed by a signal"
	}
	return fmt.Sprintf("exited with status %d", e.Code)
}

// Prepare returns a command that ends with ctx, along with all it started. It
// stays in the plugin's process group, which dies with the engine.
func Prepare(ctx context.Context, command Command) *exec.Cmd {
	cmd := exec.CommandContext(ctx, command.Args[0], command.Args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = command.Dir, command.Stdout, command.Stderr
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "PROVISION_SECRET_") || strings.HasPrefix(entry, "PROVISION_STATE_KEY=") ||
			strings.HasPrefix(entry, "PLUGIN_")
	})
	for _, name := range slices.Sorted(maps.Keys(command.Env)) {
		cmd.Env = append(cmd.Env, name+"="+command.Env[name])
	}
	if command.PathPrefix != "" {
		path, given := command.Env["PATH"]
		if !given {
			path = os.Getenv("PATH")
		}
		cmd.Env = append(cmd.Env, "PATH="+command.PathPrefix+string(os.PathListSeparator)+path)
	}
	cmd.Cancel = func() error { return killTree(cmd.Process) }
	cmd.WaitDelay = DrainTime
	return cmd
}

// Run runs a command to its end.
func Run(ctx context.Context, command Command) error {
	err := Prepare(ctx, command).Run()
	var exit *exec.ExitError
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.As(err, &exit):
		return &ExitError{Code: exit.ExitCode()}
	}
	return fmt.Errorf("could not start: %w", err)
}

// Output runs a command and returns what it printed. Its error ends with the
// last lines of the program's complaints.
func Output(ctx context.Context, command Command) ([]byte, error) {
	var stdout bytes.Buffer
	stderr := NewLines(nil)
	command.Stdout, command.Stderr = &stdout, stderr
	if err := Run(ctx, command); err != nil {
		return nil, fmt.Errorf("%s %w%s", command.Args[0], err, stderr.Tail())
	}
	return stdout.Bytes(), nil
}

// Quote makes words literal for a POSIX shell, and joins them.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}

// Launcher is a shell script that runs args with its own arguments after them.
func Launcher(args ...string) []byte {
	return []byte("#!/bin/sh\nexec " + Quote(args...) + ` "$@"` + "\n")
}
