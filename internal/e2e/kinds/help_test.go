package kinds

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func TestMistakesAreFoundOffline(t *testing.T) {
	t.Parallel()
	mistakes := map[string]string{
		`kind: reddis/instances`:                                           `did you mean "redis"`,
		`kind: redis/instnaces`:                                            `did you mean "redis/v1/projects.locations.instances"`,
		`kind: secretmanager/secrets`:                                      "secretmanager/v1/projects.locations.secrets or secretmanager/v1/projects.secrets",
		`kind: bigquery/datasets`:                                          "its objects have no name",
		`kind: compute/instances`:                                          "cloudify.nodes.gcp.Instance",
		`kind: ""`:                                                         "kind is not set",
		`kind: redis/instances, body: {memory_sise_gb: 1}`:                 `did you mean "memorySizeGb"`,
		`kind: redis/instances, body: {tier: BASIK}`:                       `did you mean "BASIC"`,
		`kind: redis/instances, body: {auth_enabled: maybe}`:               "auth_enabled must be true or false",
		`kind: redis/instances, body: {memory_size_gb: 1.5}`:               "memory_size_gb must be a whole number",
		`kind: redis/instances, update_mask: [teir]`:                       `update_mask: Instance has no field "teir"`,
		`kind: redis/instances, body: [a]`:                                 "body must be a map",
		`kind: redis/instances, parent: projects/p`:                        "looks like projects/*/locations/*",
		`kind: redis/instances, name: projects/p/instances/a`:              "is not the name of one of the instances",
		`kind: pubsub/topics, location: us`:                                `"us" is no location`,
		`kind: pubsub/topics, parent: projects/..`:                         `"projects/.." does not`,
		`kind: pubsub/topics, sensitive: [kms_key]`:                        `has no field "kms_key"`,
		`kind: pubsub/topics, replace_on_change: [lables]`:                 `did you mean "labels"`,
		`kind: run/services, parameters: {allow_missing: true}`:            `takes a parameter "allow_missing"`,
		`kind: servicedirectory/services`:                                  "relate it to that with cloudify.relationships.contained_in",
		`kind: pubsub/topics, use_external_resource: true`:                 "needs name or resource_id",
		`kind: pubsub/topics, additional_settings: {newer_than_this: "1"}`: "warning",
	}
	var nodes, wanted []string
	for properties, message := range mistakes {
		nodes, wanted = append(nodes, fmt.Sprintf("n%d: {%s}", len(nodes), properties)), append(wanted, message)
	}
	s := newSite(t, sandbox.Options{})
	s.write(strings.Join(nodes, "\n")).Fail([]string{"validate", blueprint}, wanted...)
	e2e.Expect(t, s.Cloud.Stats().Requests, "", "0")
}

func TestANameStaysOneStepOfThePath(t *testing.T) {
	s := installed(t, `metric: {kind: logging/metrics, name: "web/errors?a=b#c", body: {filter: a}}`)
	e2e.Expect(t, s.Status("metric")[0].Attributes, "resource_id", "web/errors?a=b#c")
	s.Uninstall()
}

func TestARehearsalSaysWhatItCannotKnow(t *testing.T) {
	t.Parallel()
	e2e.Says(t, newSite(t, sandbox.Options{}).write(topic).install().Stderr, "topic_", "checked for shape only")
}

func TestTypesDescribesKinds(t *testing.T) {
	t.Parallel()
	s := newSite(t, sandbox.Options{})
	e2e.Says(t, s.Run("types", "redis/instances").Stdout, "Tier 1", "Marked in: labels", "memorySizeGb (number, required)", "STANDARD_HA")
	e2e.Says(t, s.Run("types", "--kinds", "Redis").Stdout, "tier 1  redis/v1/projects.locations.instances\n")
	s.Fail([]string{"types", "--kinds", "pubsob"}, `did you mean "pubsub"`)
	var described object
	s.JSON(&described, "types", "monitoring/groups")
	e2e.Expect(t, described, "tier", "4")
	e2e.Expect(t, described, "fields.path=displayName.type", "string")
}
