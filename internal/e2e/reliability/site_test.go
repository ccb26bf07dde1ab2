//go:build linux

// Package reliability proves, through the binary, that nothing is lost and nothing leaks.
package reliability

import (
	"bytes"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/sandboxtest"
)

func TestMain(m *testing.M) {
	// These tests spend much of their time waiting. A -parallel flag still wins.
	if err := flag.Set("test.parallel", strconv.Itoa(3*runtime.GOMAXPROCS(0))); err != nil {
		panic(err)
	}
	e2e.Main(m)
}

// A site is a user's machine and a cloud. All their files are under one root,
// so that they can be searched, saved and put back.
type site struct {
	*e2e.Project
	root    string
	options sandbox.Options
	wire    *wire
	// keyFiles are those that an install of the site's stack makes.
	keyFiles []string
}

func newSite(t *testing.T, options sandbox.Options) *site {
	t.Helper()
	s := newMachine(t)
	s.options = options
	s.startCloud()
	return s
}

func newMachine(t *testing.T) *site {
	t.Helper()
	// A test's own folder has too long a name for the plugin's socket.
	root, err := os.MkdirTemp("", "site-")
	e2e.Must(t, err)
	t.Cleanup(func() { e2e.Must(t, os.RemoveAll(root)) })
	s := &site{Project: &e2e.Project{T: t, Dir: filepath.Join(root, "project")}, root: root}
	e2e.Must(t, os.Mkdir(s.Dir, 0o700), os.Mkdir(s.home(), 0o700), os.Mkdir(s.temp(), 0o700))
	return s
}

func (s *site) home() string { return filepath.Join(s.root, "home") }
func (s *site) temp() string { return filepath.Join(s.root, "tmp") }

// stateFile returns the path of a file of the rehearsed deployment.
func (s *site) stateFile(name string) string {
	return filepath.Join(s.Dir, ".provision", "sandbox", "deployments", "default", name)
}

func (s *site) startCloud() {
	s.wire = &wire{}
	s.options.Wrap = s.wire.wrap
	s.useCloud(sandboxtest.Start(s.T, s.options))
}

func (s *site) useCloud(cloud *sandbox.Server) {
	s.Cloud, s.Flags = cloud, []string{"--sandbox-url", cloud.URL()}
	s.Env = append(e2e.Environment(s.home(), cloud.URL()), "TMPDIR="+s.temp())
}

// colleague returns another machine that reaches the same cloud with the same flags.
func (s *site) colleague(t *testing.T) *site {
	t.Helper()
	other := newMachine(t)
	other.useCloud(s.Cloud)
	other.wire, other.Flags = s.wire, slices.Clone(s.Flags)
	return other
}

// signIn makes the commands real ones, whose endpoints and token server are the sandbox.
func (s *site) signIn() {
	s.Flags, s.Env = []string{"--yes"}, append(s.Env, e2e.Endpoints(s.Cloud.URL())...)
}

// signInWithToken is signIn for a blueprint that has no key.
func (s *site) signInWithToken() {
	s.signIn()
	s.Env = append(s.Env, "GOOGLE_OAUTH_ACCESS_TOKEN=sandbox-token")
}

// expectNames checks that the cloud holds resources of these names, and no others.
func (s *site) expectNames(want ...string) {
	s.T.Helper()
	names := e2e.Column(s.Cloud.Resources(), "name")
	if slices.Sort(names); !slices.Equal(names, slices.Sorted(slices.Values(want))) {
		s.T.Errorf("the cloud holds %q, want %q", names, want)
	}
}

type file struct {
	mode    fs.FileMode
	content []byte
}

// readTree returns the folders and regular files under a folder, by their whole path.
func readTree(t testing.TB, root string) map[string]file {
	t.Helper()
	tree := map[string]file{}
	e2e.Must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil && info.IsDir() {
			tree[path] = file{mode: info.Mode()}
		} else if err == nil && info.Mode().IsRegular() {
			var content []byte
			content, err = os.ReadFile(path)
			tree[path] = file{info.Mode(), content}
		}
		return err
	}))
	return tree
}

func sameFile(a, b file) bool { return a.mode == b.mode && bytes.Equal(a.content, b.content) }

// save stops the cloud, which must have a folder, and returns all the site's files.
func (s *site) save() map[string]file {
	e2e.Must(s.T, s.Cloud.Close())
	return readTree(s.T, s.root)
}

// restore puts back what save returned, at the same paths, and starts the cloud.
func (s *site) restore(tree map[string]file) {
	e2e.Must(s.T, s.Cloud.Close(), os.RemoveAll(s.root))
	for path, f := range tree {
		if f.mode.IsDir() {
			e2e.Must(s.T, os.MkdirAll(path, 0o700))
		} else {
			e2e.Must(s.T, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, f.content, f.mode))
		}
	}
	s.startCloud()
}

func words(line string) []string { return strings.Fields(line) }
