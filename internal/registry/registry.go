// Package registry finds the executables of third-party plugins: installed
// ones, those that a blueprint brings or points to, and those on PATH.
package registry

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
)

const (
	dirVariable  = "PROVISION_PLUGIN_DIR"
	manifestFile = "manifest.json"
	// executablePrefix starts the usual name of a plugin's executable.
	executablePrefix = "provision-plugin-"
)

var errNoFolder = errors.New("there is no home directory to keep plugins in; set " + dirVariable + " to a folder")

// Registry is the user's folder of installed and cached plugins.
type Registry struct {
	// dir is empty for a user with no home, who simply has no plugins.
	dir string
}

// Installed is a plugin in the registry.
type Installed struct {
	Name     string `json:"name"`
	Version  string `json:"version"`
	Platform string `json:"platform"`
	// The distribution's fields are empty for a plugin that runs on any.
	Distribution        string `json:"distribution,omitempty"`
	DistributionVersion string `json:"distribution_version,omitempty"`
	DistributionRelease string `json:"distribution_release,omitempty"`
	// Path is the executable.
	Path string `json:"-"`
	// Schema is the plugin.yaml that it gave when it was installed.
	Schema []byte `json:"schema"`
}

// Open returns the registry in PROVISION_PLUGIN_DIR, or else in the user's
// configuration folder. It creates nothing.
func Open() (*Registry, error) {
	dir := os.Getenv(dirVariable)
	if dir == "" {
		if config, _ := os.UserConfigDir(); config != "" {
			return &Registry{filepath.Join(config, "provision", "plugins")}, nil
		}
		return &Registry{}, nil
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dirVariable, err)
	}
	return &Registry{dir}, nil
}

func (r *Registry) installedDir() string { return filepath.Join(r.dir, "installed") }

// List returns the installed plugins by name, and newest first within a name.
func (r *Registry) List() ([]Installed, error) {
	if r.dir == "" {
		return nil, nil
	}
	folders, err := os.ReadDir(r.installedDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("list the installed plugins: %w", err)
	}
	var all []Installed
	for _, folder := range folders {
		if !folder.IsDir() {
			continue
		}
		dir := filepath.Join(r.installedDir(), folder.Name())
		one := Installed{Path: executableIn(dir)}
		data, err := os.ReadFile(filepath.Join(dir, manifestFile))
		if errors.Is(err, fs.ErrNotExist) {
			continue // an installation that has not finished
		} else if err == nil {
			err = json.Unmarshal(data, &one)
		}
		if err != nil {
			return nil, fmt.Errorf("read the installed plugin in %s: %w; delete that folder and install it again", dir, err)
		}
		all = append(all, one)
	}
	slices.SortStableFunc(all, func(a, b Installed) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), compareVersions(b.Version, a.Version),
			cmp.Compare(len(b.distribution()), len(a.distribution())))
	})
	return all, nil
}

// Remove uninstalls a version of a plugin, for every platform and distribution.
// The version may be empty if only one is installed.
func (r *Registry) Remove(name, version string) error {
	all, err := r.named(name)
	if err != nil {
		return err
	}
	if len(all) == 0 {
		return fmt.Errorf("no plugin named %q is installed; `provision plugins list` shows those that are", name)
	}
	if version == "" {
		if version = all[0].Version; compareVersions(version, all[len(all)-1].Version) != 0 {
			return fmt.Errorf("say which version of %s to remove: %s", name, describeAll(all))
		}
	}
	doomed := slices.DeleteFunc(slices.Clone(all), func(one Installed) bool { return compareVersions(one.Version, version) != 0 })
	if len(doomed) == 0 {
		return fmt.Errorf("version %s of %s is not installed, only %s", version, name, describeAll(all))
	}
	for _, one := range doomed {
		dir := filepath.Dir(one.Path)
		if err = os.Remove(filepath.Join(dir, manifestFile)); err == nil {
			err = os.RemoveAll(dir)
		}
		if err != nil {
			return fmt.Errorf("remove %s %s: %w", name, one.Version, err)
		}
	}
	return nil
}

func (r *Registry) named(name string) ([]Installed, error) {
	all, err := r.List()
	return slices.DeleteFunc(all, func(one Installed) bool { return one.Name != name }), err
}

// distribution returns the distribution's fields that are set.
func (i Installed) distribution() []string {
	return slices.DeleteFunc([]string{i.Distribution, i.DistributionVersion, i.DistributionRelease}, func(s string) bool { return s == "" })
}

func describeAll(all []Installed) string {
	texts := make([]string, len(all))
	for i, one := range all {
		texts[i] = fmt.Sprintf("%s (%s)", one.Version, strings.Join(append([]string{one.Platform}, one.distribution()...), " "))
	}
	return strings.Join(texts, ", ")
}

func compareVersions(a, b string) int {
	first, errFirst := version.NewVersion(a)
	second, errSecond := version.NewVersion(b)
	if errFirst != nil || errSecond != nil {
		return cmp.Compare(a, b)
	}
	return first.Compare(second)
}

func executableIn(dir string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(dir, "plugin.exe")
	}
	return filepath.Join(dir, "plugin")
}
