package registry

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hashicorp/go-version"

	"github.com/gcp-provision/gcp-provision/internal/download"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const describeTimeout = 30 * time.Second

// InstallOptions adjust an installation. The zero value is fine.
type InstallOptions struct {
	// Checksum is that of the archive or executable: sha256:HEX, sha512:HEX or just HEX.
	Checksum string
	// BuildArguments go to `go build`, split into words as a shell would, but without one.
	BuildArguments string
	// These narrow which blueprints the plugin is chosen for.
	Distribution, DistributionVersion, DistributionRelease string
}

var plainWord = lazy.Compile(`^[A-Za-z0-9][A-Za-z0-9._+~-]{0,99}$`)

// Install adds the plugin in source, which is an executable, a folder that
// holds one, a folder of Go source, an archive of either, or an archive's URL.
// It starts the plugin to learn its name, version and schema, and replaces an
// installed one that is the same in name, version, platform and distribution.
func (r *Registry) Install(ctx context.Context, source string, options InstallOptions) (Installed, error) {
	installed, err := r.install(ctx, source, options)
	if err != nil {
		return Installed{}, fmt.Errorf("install a plugin from %s: %w", download.Display(source), err)
	}
	return installed, nil
}

func (r *Registry) install(ctx context.Context, location string, options InstallOptions) (Installed, error) {
	one := Installed{
		Platform: thisPlatform(), Distribution: options.Distribution,
		DistributionVersion: options.DistributionVersion, DistributionRelease: options.DistributionRelease,
	}
	for _, word := range one.distribution() {
		if !plainWord.MatchString(word) {
			return one, fmt.Errorf("%q cannot describe a distribution; use one word, such as ubuntu or 24.04", word)
		}
	}
	from, err := newSource(location, "", options.Checksum, options.BuildArguments)
	if err != nil {
		return one, err
	}
	err = r.produce(ctx, from, func(executable string) error {
		if err := one.describe(ctx, executable); err != nil {
			return err
		}
		folder := strings.Join(append([]string{one.Name, one.Version, one.Platform}, one.distribution()...), "@")
		dir := filepath.Join(r.installedDir(), folder)
		one.Path = executableIn(dir)
		manifest, err := json.Marshal(one)
		if err != nil {
			return err
		}
		return keep(executable, dir, manifestFile, manifest)
	})
	return one, err
}

// describe fills in what the executable says of itself.
func (i *Installed) describe(ctx context.Context, executable string) error {
	ctx, cancel := context.WithTimeout(ctx, describeTimeout)
	defer cancel()
	client, err := plugin.Launch(ctx, executable, plugin.LaunchOptions{})
	if err != nil {
		return fmt.Errorf("it does not start as a plugin, which is a program for %s that calls plugin.Serve: %w", thisPlatform(), err)
	}
	description, err := client.Describe(ctx)
	if err = errors.Join(err, client.Close()); err != nil {
		return fmt.Errorf("ask the plugin what it is: %w", err)
	}
	if !plainWord.MatchString(description.Name) {
		return fmt.Errorf("it calls itself %q; its Description.Name must be letters, digits, '-', '_' and '.'", description.Name)
	}
	if _, err := version.NewVersion(description.Version); err != nil || !plainWord.MatchString(description.Version) {
		return fmt.Errorf("it gives its version as %q; its Description.Version must be one such as 1.0.0", description.Version)
	}
	i.Name, i.Version, i.Schema = description.Name, description.Version, description.Schema
	return nil
}

// keep moves an executable into dir, and then a note that marks it as complete.
func keep(executable, dir, noteName string, note []byte) error {
	draft := executable + "." + noteName
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(draft, note, 0o600)); err != nil {
		return err
	}
	if err := os.Rename(executable, executableIn(dir)); err != nil {
		return err
	}
	return os.Rename(draft, filepath.Join(dir, noteName))
}
