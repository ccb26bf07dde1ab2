package sandbox_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func TestACallTakesEachOfItsPermissions(t *testing.T) {
	t.Parallel()
	const project = "/compute/v1/projects/demo/"
	for _, test := range []struct{ method, path, body, permissions string }{
		{http.MethodPost, project + "global/firewalls", `{"name": "f", "allowed": [{"IPProtocol": "icmp"}]}`, "compute.firewalls.create compute.networks.updatePolicy"},
		{
			http.MethodPost, project + "zones/us-east1-b/instances",
			`{"name": "vm", "machineType": "projects/demo/zones/us-east1-b/machineTypes/e2-micro", "serviceAccounts": [{"email": "default"}], "tags": {"items": ["a"]},
			"disks": [{"boot": true, "initializeParams": {"sourceImage": "projects/debian-cloud/global/images/family/debian-12"}}], "networkInterfaces": [{"accessConfigs": [{}]}]}`,
			`compute.instances.create compute.disks.create compute.subnetworks.use compute.subnetworks.useExternalIp compute.instances.setTags
			compute.instances.setServiceAccount iam.serviceAccounts.actAs`,
		},
		{
			http.MethodPost, project + "regions/us-east1/addresses",
			`{"name": "a", "addressType": "INTERNAL", "subnetwork": "projects/demo/regions/us-east1/subnetworks/default"}`,
			"compute.addresses.create compute.addresses.createInternal compute.subnetworks.use",
		},
		{http.MethodGet, project + "regions/us-east1/disks", "", "compute.disks.list"},
		{http.MethodPut, "/pubsub/v1/projects/demo/topics/top", "{}", "pubsub.topics.create"},
	} {
		c, needed := start(t, sandbox.Options{}), strings.Fields(test.permissions)
		for i, name := range needed {
			c.SetPermissions(slices.Delete(slices.Clone(needed), i, i+1))
			if r := c.send(test.method, test.path, test.body); r.at("error.code") != "403" || !strings.Contains(r.at("error.message"), name) {
				t.Errorf("%s without %s: %s", test.path, name, r.outcome())
			}
		}
		c.SetPermissions(needed)
		if r := c.send(test.method, test.path, test.body); r.at("error.code") != "" {
			t.Errorf("%s: %s", test.path, r.at("error.message"))
		}
	}
}

func TestTestIamPermissionsAndQuotas(t *testing.T) {
	t.Parallel()
	const test = "POST " + projectsV1 + "/demo:testIamPermissions "
	c := start(t, sandbox.Options{Permissions: []string{"compute.networks.create", "compute.projects.get"}, Quotas: map[string]int{"NETWORKS": 5}})
	c.run(test + `{"permissions": ["compute.networks.create", "compute.networks.delete"]} => permissions=[compute.networks.create]
		` + test + `{"permissions": ["compute.*"]} => 400 INVALID_ARGUMENT
		` + test + `{"permissions": ["resourcemanager.projects.create"]} => 400 INVALID_ARGUMENT`)
	c.send(http.MethodPost, "/compute/v1/projects/demo/global/networks", `{"name": "n", "autoCreateSubnetworks": false}`)
	c.run(`GET /compute/v1/projects/demo => quotas.0.metric=NETWORKS; quotas.0.limit=5; quotas.0.usage=1`)
}

func TestParseRole(t *testing.T) {
	for _, text := range []string{"", "title: x", "- a", "includedPermissions: compute.instances.get", "includedPermissions: [roles/owner]", "\x00"} {
		if _, err := sandbox.ParseRole([]byte(text)); err == nil {
			t.Errorf("%q is taken for a role", text)
		}
	}
	if none, err := sandbox.ParseRole([]byte("includedPermissions: []")); err != nil || none == nil {
		t.Errorf("an empty role would grant everything: %v", err)
	}
}
