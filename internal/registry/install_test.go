package registry_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/registry"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// describeVariable makes the test binary a plugin with that NAME@VERSION.
const describeVariable = "REGISTRY_TEST_PLUGIN"

func TestMain(m *testing.M) {
	if name, version, ok := strings.Cut(os.Getenv(describeVariable), "@"); ok {
		plugin.Serve(&plugin.Simple{Description: plugin.Description{Name: name, Version: version}})
		return
	}
	os.Exit(m.Run())
}

func installSelf(t *testing.T, r *registry.Registry, as string, options registry.InstallOptions) (registry.Installed, error) {
	t.Setenv(describeVariable, as)
	self, err := os.Executable()
	check(t, err)
	return r.Install(t.Context(), self, options)
}

type quietHost struct{ plugin.Host }

func (quietHost) Log(plugin.Level, string)                         {}
func (quietHost) Checkpoint(context.Context, plugin.Changes) error { return nil }

func TestTheExampleIsBuiltInstalledAndInvoked(t *testing.T) {
	const example = "../../examples/plugin"
	r, _ := open(t)
	_, err := r.Install(t.Context(), example, registry.InstallOptions{BuildArguments: `-ldflags "-s -X main.version=1.2.3"`})
	check(t, err)
	all, err := r.List()
	check(t, err)
	if len(all) != 1 || all[0].Name != "names" || all[0].Version != "1.2.3" || string(all[0].Schema) != contentOf(t, example+"/plugin.yaml") {
		t.Fatalf("installed %+v", all)
	}

	model, diagnostics := blueprint.Load(t.Context(), example+"/blueprint.yaml", blueprint.Options{
		Packages: []blueprint.Package{{Name: all[0].Name, Version: all[0].Version, Schema: all[0].Schema}},
	})
	if len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	path, err := r.Resolve(t.Context(), model.Plugins["names"], example, false)
	check(t, err)
	client, err := plugin.Launch(t.Context(), path, plugin.LaunchOptions{})
	check(t, err)
	defer client.Close()
	call := &plugin.Invocation{Operation: plugin.Operation{
		Name: "cloudify.interfaces.lifecycle.create", Task: "pick", Inputs: plugin.Values{"prefix": "web"},
	}}
	first, err := client.Invoke(t.Context(), call, quietHost{})
	check(t, err)
	call.Node.Attributes = first.Attributes
	second, err := client.Invoke(t.Context(), call, quietHost{})
	check(t, err)
	if name, _ := first.Attributes["name"].(string); !strings.HasPrefix(name, "web-") || second.Attributes["name"] != name {
		t.Errorf("picked %v, and then %v", first.Attributes, second.Attributes)
	}
}

func TestChoosingAndRemovingInstalledPlugins(t *testing.T) {
	r, _ := open(t)
	paths := map[string]string{}
	for _, variant := range []string{"1.9.0 ", "1.10.0 ", "1.9.0 centos", "0.1.0 ubuntu", "1.9.0 "} {
		version, distribution, _ := strings.Cut(variant, " ")
		installed, err := installSelf(t, r, "acme@"+version, registry.InstallOptions{Distribution: distribution})
		check(t, err)
		paths[variant] = installed.Path
	}
	resolve := func(p blueprint.Plugin) (string, error) {
		p.Name, p.PackageName, p.Install = "mine", "acme", true
		return r.Resolve(t.Context(), &p, t.TempDir(), false)
	}
	for _, test := range []struct {
		asked blueprint.Plugin
		want  string
	}{
		{blueprint.Plugin{}, "1.10.0 "},
		{blueprint.Plugin{Source: "unused", SupportedPlatform: "any"}, "1.10.0 "},
		{blueprint.Plugin{SupportedPlatform: runtime.GOOS + "/" + runtime.GOARCH}, "1.10.0 "},
		{blueprint.Plugin{PackageVersion: "1.9", Distribution: "CentOS"}, "1.9.0 centos"},
		{blueprint.Plugin{PackageVersion: "1.9.0", Distribution: "ubuntu"}, "1.9.0 "},
		{blueprint.Plugin{PackageVersion: "<1"}, "0.1.0 ubuntu"},
		{blueprint.Plugin{PackageVersion: "0.1.0", Distribution: "centos"}, ""},
		{blueprint.Plugin{PackageVersion: "2.0"}, ""},
		{blueprint.Plugin{SupportedPlatform: "solaris_sparc"}, ""},
	} {
		path, err := resolve(test.asked)
		if test.want == "" {
			failsWith(t, err, "only 1.10.0 (")
		} else if path != paths[test.want] {
			t.Errorf("%+v gave %q, %v; want %q", test.asked, path, err, test.want)
		}
	}

	failsWith(t, r.Remove("acme", ""), "say which version")
	failsWith(t, r.Remove("acme", "3"), "is not installed")
	failsWith(t, r.Remove("../acme", "1.9.0"), "no plugin named")
	check(t, r.Remove("acme", "1.9.0"))
	check(t, r.Remove("acme", "1.10.0"))
	check(t, r.Remove("acme", ""))
	_, err := resolve(blueprint.Plugin{})
	failsWith(t, err, "provision plugins install")
}

func TestBadInstallsLeaveNothing(t *testing.T) {
	r, dir := open(t)
	_, err := installSelf(t, r, "../up@1.0.0", registry.InstallOptions{})
	failsWith(t, err, "Description.Name")
	_, err = installSelf(t, r, "acme@", registry.InstallOptions{})
	failsWith(t, err, "Description.Version")
	_, err = installSelf(t, r, "acme@1", registry.InstallOptions{Distribution: "../up"})
	failsWith(t, err, "cannot describe a distribution")
	_, err = installSelf(t, r, "acme@1", registry.InstallOptions{Checksum: checksumOf(nil)})
	failsWith(t, err, "its checksum is")
	folder := writeFiles(t, t.TempDir(), map[string]string{"tool": script, "notes.txt": "text"})
	for name, want := range map[string]string{"": "plugin.Serve", "notes.txt": "neither an executable nor", "absent": "does not exist"} {
		_, err = r.Install(t.Context(), filepath.Join(folder, name), registry.InstallOptions{})
		failsWith(t, err, want)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}
