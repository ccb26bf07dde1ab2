package registry

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/download"
)

// Resolve returns the executable of a third-party plugin. Without fetch it
// makes only the offline checks, and returns an empty path if the plugin would
// have to be downloaded or built.
func (r *Registry) Resolve(ctx context.Context, p *blueprint.Plugin, blueprintDir string, fetch bool) (path string, err error) {
	if path, err = r.resolve(ctx, p, blueprintDir, fetch); err != nil {
		return "", fmt.Errorf("plugin %q: %w", p.Name, err)
	}
	return path, nil
}

func (r *Registry) resolve(ctx context.Context, p *blueprint.Plugin, blueprintDir string, fetch bool) (string, error) {
	switch {
	case !p.Install:
		return onPath(p.Name)
	case p.PackageName == "" && p.Source == "":
		return "", errors.New("give it a package_name or a source, or set install to false if it is on PATH")
	}
	if p.PackageName != "" {
		candidates, err := r.named(p.PackageName)
		if err != nil {
			return "", err
		}
		if i := slices.IndexFunc(candidates, func(one Installed) bool { return one.suits(p) }); i >= 0 {
			return candidates[i].Path, nil
		}
		if p.Source == "" {
			return "", notInstalled(p, candidates)
		}
	}
	location := p.Source
	if !strings.Contains(location, "://") {
		if !filepath.IsLocal(location) {
			return "", fmt.Errorf("the source %q is outside the blueprint's plugins folder; "+
				"name a folder inside it, or give the URL of an archive", location)
		}
		var err error
		if location, err = filepath.Abs(filepath.Join(blueprintDir, "plugins", location)); err != nil {
			return "", err
		}
	}
	from, err := newSource(location, p.Name, p.Checksum, p.InstallArguments)
	if err == nil {
		var path string
		if path, err = r.cached(ctx, from, fetch); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("source %s: %w", download.Display(location), err)
}

func onPath(name string) (string, error) {
	if !plainWord.MatchString(name) {
		return "", errors.New("with install: false its name must be one that a program on PATH can have")
	}
	for _, file := range []string{executablePrefix + name, name} {
		if path, err := exec.LookPath(file); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("install is false, but PATH has neither %s%s nor %[2]s; put the plugin's executable there "+
		"(a Python package will not do), or give it a source or a package_name", executablePrefix, name)
}

func notInstalled(p *blueprint.Plugin, others []Installed) error {
	wanted := strings.Join(strings.Fields(strings.Join([]string{
		p.PackageName, p.PackageVersion, p.SupportedPlatform, p.Distribution, p.DistributionVersion, p.DistributionRelease,
	}, " ")), " ")
	const fix = "add it with `provision plugins install SOURCE`, or give the plugin a source"
	if len(others) > 0 {
		return fmt.Errorf("%s is not installed for %s, only %s; ask for one of those, %s", wanted, thisPlatform(), describeAll(others), fix)
	}
	return fmt.Errorf("%s is not installed; %s. It must be an executable: Python plugins cannot be run", wanted, fix)
}

// suits reports whether the plugin runs here and is what the blueprint asks for.
func (i Installed) suits(p *blueprint.Plugin) bool {
	agree := func(have, want string) bool { return have == "" || want == "" || strings.EqualFold(have, want) }
	return i.Platform == thisPlatform() && platformSuits(p.SupportedPlatform) && versionSuits(i.Version, p.PackageVersion) &&
		agree(i.Distribution, p.Distribution) && agree(i.DistributionVersion, p.DistributionVersion) &&
		agree(i.DistributionRelease, p.DistributionRelease)
}

// versionSuits takes a bare version as exact, and also ranges such as ">=1.2, <2".
func versionSuits(have, want string) bool {
	if want == "" || have == want {
		return true
	}
	installed, err := version.NewVersion(have)
	if err != nil {
		return false
	}
	constraints, err := version.NewConstraint(strings.NewReplacer("==", "=", "~=", "~>").Replace(want))
	return err == nil && constraints.Check(installed)
}

// Blueprints name platforms as Python does.
var pythonSpelling = strings.NewReplacer("amd64", "x86_64", "arm64", "aarch64", "-", "_", "/", "_")

func thisPlatform() string { return pythonSpelling.Replace(runtime.GOOS + "_" + runtime.GOARCH) }

var systemPrefixes = map[string][]string{"linux": {"manylinux", "musllinux"}, "darwin": {"macos"}, "windows": {"win"}}

func platformSuits(want string) bool {
	want = pythonSpelling.Replace(strings.ToLower(want))
	system := slices.ContainsFunc(append([]string{runtime.GOOS}, systemPrefixes[runtime.GOOS]...),
		func(prefix string) bool { return strings.HasPrefix(want, prefix) })
	return want == "" || want == "any" || system && strings.HasSuffix(want, pythonSpelling.Replace(runtime.GOARCH))
}
