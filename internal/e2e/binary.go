// Package e2e is the harness of the end-to-end tests in its subfolders. They
// run the built provision binary against a sandbox, as a user would.
package e2e

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

var binary string

// Binary returns the path of the provision binary that Main built.
func Binary() string {
	dependOnSources()
	return binary
}

// dependOnSources makes the tests' cached results go stale when the command changes, since go test
// notes the folders that a running test opens. Importing the command would triple the time to link.
var dependOnSources = sync.OnceFunc(func() {
	_ = filepath.WalkDir(Root(), func(_ string, entry fs.DirEntry, err error) error { // it has just been built
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return err
	})
})

// Root returns the repository's root.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Main builds the binary, with the race detector if the tests have it, and runs them.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "provision-bin-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	if binary = filepath.Join(dir, "provision"); runtime.GOOS == "windows" {
		binary += ".exe"
	}
	if err := build(); err != nil {
		log.Panic(err)
	}
	m.Run()
}

// build links into a file that all test packages of this checkout share, since
// go build leaves an up-to-date one alone, and then takes a copy.
func build() error {
	args := []string{"build", "-ldflags=-w"} // DWARF is half of the time to link
	if info, _ := debug.ReadBuildInfo(); info != nil && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	name := sha256.Sum256(fmt.Append(nil, Root(), args, os.Getuid()))
	shared := filepath.Join(os.TempDir(), fmt.Sprintf("provision-test-%x", name[:6]))
	lock := flock.New(shared + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	command := exec.Command("go", append(args, "-o", shared, "./cmd/provision")...)
	command.Dir = Root()
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("build provision: %w\n%s", err, output)
	}
	if os.Link(shared, binary) == nil { // a later build makes a new file
		return nil
	}
	program, err := os.ReadFile(shared)
	return errors.Join(err, os.WriteFile(binary, program, 0o755))
}

// Environment returns the whole environment of a test's commands. Nothing in it
// leads to the user's credentials, or beyond loopback.
func Environment(home, sandboxURL string) []string {
	// Storage is left to Endpoints, since its override also takes the place of an embedded sandbox's.
	overrides := slices.DeleteFunc(overrides(sandboxURL), func(variable string) bool { return strings.HasSuffix(variable, "/storage/v1/") })
	return append([]string{
		"HOME=" + home,
		"PATH=" + filepath.Dir(Binary()) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"GCE_METADATA_HOST=" + sandboxURL[len("http://"):],
		"PROVISION_BACKOFF_SCALE=0.01",
		"GORACE=halt_on_error=1 atexit_sleep_ms=0",
		"LANG=C.UTF-8",
	}, overrides...)
}

// Endpoints returns the variables that send a real run's every API to a sandbox,
// which as a proxy also refuses any other host.
func Endpoints(sandboxURL string) []string {
	return append(overrides(sandboxURL), "HTTPS_PROXY="+sandboxURL)
}

func overrides(sandboxURL string) []string {
	return slices.DeleteFunc(sandbox.Environment(sandboxURL), func(variable string) bool { return !strings.Contains(variable, "_ENDPOINT") })
}
