package kinds

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func (s site) imported(flags ...string) string {
	s.T.Helper()
	file := filepath.Join(s.Dir, blueprint)
	e2e.Must(s.T, os.RemoveAll(file))
	s.WithoutMutations(func() { s.Run(append([]string{"import", "--project", project, "--out", blueprint}, flags...)...) })
	text, err := os.ReadFile(file)
	e2e.Must(s.T, err)
	return string(text)
}

func TestImportTakesOverAnyKind(t *testing.T) {
	t.Parallel()
	s := newSite(t, sandbox.Options{})
	s.API("POST", "/redis/v1/"+region+"/instances?instanceId=cache", `{"tier": "BASIC", "memorySizeGb": 2, "labels": {"concat": "a"}}`)
	s.API("POST", "/redis/v1/projects/"+project+"/locations/us-west1/instances?instanceId=cache", `{"tier": "BASIC"}`)
	s.API("PUT", topicPath, "{}")
	s.API("PUT", "/pubsub/v1/projects/"+project+"/subscriptions/reader", object{"topic": "projects/" + project + "/topics/events"})
	s.API("POST", "/servicedirectory/v1/"+region+"/namespaces?namespaceId=space", "{}")
	s.API("POST", "/servicedirectory/v1/"+region+"/namespaces/space/services?serviceId=api", "{}")
	s.API("POST", "/monitoring/v3/projects/"+project+"/groups", `{"displayName": "web", "filter": "resource.type=gce_instance"}`)
	s.API("POST", "/compute/v1/projects/"+project+"/regions/us-east1/targetPools", `{"name": "pool"}`)
	s.API("POST", "/storage/v1/b?project="+project, `{"name": "some.files", "labels": {"a": "b"}}`)

	if text := s.imported("--kind", "redis/instances", "--location", "us-west1"); strings.Contains(text, "us-east1") {
		t.Errorf("another location was imported:\n%s", text)
	}
	s.WithoutMutations(func() { s.install(); s.Run("uninstall") })

	kinds := "redis/instances,pubsub/subscriptions,pubsub/topics,servicedirectory/services,servicedirectory/namespaces,monitoring/groups,compute/targetPools"
	text := s.imported("--kind", kinds, "--kind", "storage/buckets", "--name", "[^a]*", "--own")
	e2e.Says(t, text, "memorySizeGb: 2", "location: us-west1", "resource_name", "accept_orphan_risk: true")
	s.Settled(blueprint)
	s.Write(blueprint, strings.Replace(text, "memorySizeGb: 2", "memorySizeGb: 3", 1))
	e2e.Expect(t, s.Mutations(func() { s.install() }), "", `["projects.locations.instances.patch"]`)
	s.Uninstall()
}

func TestAnImportedChildIsContainedInItsParent(t *testing.T) {
	t.Parallel()
	s := newSite(t, sandbox.Options{})
	s.API("POST", "/servicedirectory/v1/"+region+"/namespaces?namespaceId=space", "{}")
	s.API("POST", "/servicedirectory/v1/"+region+"/namespaces/space/services?serviceId=api", "{}")
	e2e.Says(t, s.imported("--kind", "servicedirectory/services"), "parent: "+region+"/namespaces/space")
	e2e.Says(t, s.imported("--kind", "servicedirectory/services,servicedirectory/namespaces", "--own"), "cloudify.relationships.contained_in")
	s.Settled(blueprint)
	s.Uninstall()
}

func TestImportSaysWhatItCannotList(t *testing.T) {
	t.Parallel()
	s := newSite(t, sandbox.Options{})
	for flags, message := range map[string]string{
		"--kind redis/instnaces":                   "did you mean",
		"--kind compute/instances":                 "cloudify.nodes.gcp.Instance",
		"--kind logging/v2/organizations.sinks":    "give its --parent",
		"--kind redis/instances --network default": "--network does not go with --kind",
		"--location us-east1":                      "name a kind too",
	} {
		s.Fail(append([]string{"import", "--project", project, "--out", blueprint}, strings.Fields(flags)...), message)
	}
}
