// Package release tests provision as users get it: from an archive or from
// git, with no repository at hand.
package release

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/sandboxtest"
)

func needLong(t *testing.T) {
	t.Helper()
	if !e2e.Long() || runtime.GOOS == "windows" {
		t.Skip("needs PROVISION_LONG=1, tar and git")
	}
}

func run(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Env = dir, env
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, output)
	}
	return string(output)
}

// pack builds this platform's archive as .goreleaser.yaml says.
func pack(t *testing.T, version string) string {
	t.Helper()
	var config struct {
		Builds []struct {
			Binary, Main        string
			Env, Flags, Ldflags []string
		}
	}
	text, err := os.ReadFile(filepath.Join(e2e.Root(), ".goreleaser.yaml"))
	if err == nil {
		err = yaml.Unmarshal(text, &config)
	}
	if err != nil {
		t.Fatal(err)
	}
	dir, archive := t.TempDir(), filepath.Join(t.TempDir(), "release.tar.gz")
	for _, build := range config.Builds {
		ldflags := strings.ReplaceAll(strings.Join(build.Ldflags, " "), "{{ .Version }}", version)
		args := append(append([]string{"build"}, build.Flags...), "-ldflags", ldflags, "-o", filepath.Join(dir, build.Binary), build.Main)
		run(t, e2e.Root(), append(os.Environ(), build.Env...), "go", args...)
	}
	run(t, dir, nil, "tar", "-czf", archive, ".")
	return archive
}

func TestInstallFromArchive(t *testing.T) {
	needLong(t)
	archive := os.Getenv("PROVISION_ARCHIVE")
	version := "1.2.3"
	if archive == "" {
		archive = pack(t, version)
	} else if parts := strings.Split(filepath.Base(archive), "_"); len(parts) == 4 {
		version = parts[1]
	} else {
		t.Fatalf("PROVISION_ARCHIVE is %q, not one file named NAME_VERSION_OS_ARCH.tar.gz", archive)
	}
	bin := t.TempDir()
	run(t, e2e.Root(), nil, "tar", "-xzf", archive, "-C", bin)
	if got := run(t, bin, nil, filepath.Join(bin, "provision"), "version"); !strings.HasPrefix(got, "provision "+version+" ") {
		t.Errorf("the version is %q, want %s", got, version)
	}
	useAsNewcomer(t, bin)
}

// TestInstallFromGit installs what is committed, so it also finds a needed file
// that git ignores.
func TestInstallFromGit(t *testing.T) {
	needLong(t)
	if _, err := os.Stat(filepath.Join(e2e.Root(), ".git")); err != nil {
		t.Skip("the source is not a git checkout")
	}
	clone, bin := t.TempDir(), t.TempDir()
	run(t, clone, nil, "git", "clone", "--depth=1", "file://"+e2e.Root(), ".")
	// With the release's flags, the two tests share the build cache.
	run(t, clone, append(os.Environ(), "GOBIN="+bin, "CGO_ENABLED=0"), "go", "install", "-trimpath", "./cmd/...")
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	useAsNewcomer(t, bin)
}

// useAsNewcomer runs the first commands in an empty folder, with nothing else on PATH.
func useAsNewcomer(t *testing.T, bin string) {
	t.Helper()
	if _, err := exec.LookPath(filepath.Join(bin, "provision-plugin-gcp")); err != nil {
		t.Errorf("the plugin is missing: %v", err)
	}
	dir, env := t.TempDir(), append(e2e.Environment(t.TempDir(), sandboxtest.Start(t, sandbox.Options{}).URL()), "PATH="+bin)
	provision := func(args ...string) string { return run(t, dir, env, filepath.Join(bin, "provision"), args...) }
	provision("init")
	provision("install", "blueprint.yaml", "--sandbox")
	if status := provision("status", "--sandbox"); !strings.Contains(status, "started") {
		t.Errorf("nothing is started:\n%s", status)
	}
	provision("plan", "blueprint.yaml", "--sandbox", "--detailed-exitcode")
	provision("uninstall", "--sandbox")
	if status := provision("status", "--sandbox"); !strings.Contains(status, "nothing installed") {
		t.Errorf("something is left:\n%s", status)
	}
}
