package daytwo

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

// grantByHand adds a grant to the project as another writer would, under the etag.
func (d *deployment) grantByHand(role, member string) (err error) {
	for range 100 {
		var policy object
		if policy, err = e2e.Call(http.DefaultClient, d.Cloud.URL(), "POST", projectPolicy+":getIamPolicy", "{}"); err != nil {
			return err
		}
		policy["bindings"] = append(policy["bindings"].([]any), object{"role": role, "members": []string{member}})
		if _, err = e2e.Call(http.DefaultClient, d.Cloud.URL(), "POST", projectPolicy+":setIamPolicy", object{"policy": policy}); err == nil {
			break
		}
	}
	return err
}

func TestFiftyGrantsBesideAnotherWriter(t *testing.T) {
	t.Parallel()
	d := newDeployment(t)
	var ours []string
	for i := range 50 {
		d.edit(fmt.Sprintf(`grant%d: {is: IAMMember, role: roles/viewer, members: ['user:ours%[1]d@example.com']}`, i))
		ours = append(ours, fmt.Sprintf("roles/viewer user:ours%d@example.com", i))
	}
	e2e.Must(t, d.grantByHand("roles/viewer", "user:ours0@example.com"))
	theirs := []string{ours[0]}
	// The other writer comes between the first read and its write, and then goes on beside the run.
	beside := func(args ...string) {
		run, held := d.StartHeld("hold-before,n=1,call=setIamPolicy", args...)
		for i := range 20 {
			member := fmt.Sprintf("user:theirs%d@example.com", len(theirs))
			e2e.Must(t, d.grantByHand("roles/viewer", member))
			if theirs = append(theirs, "roles/viewer "+member); i == 0 {
				held.Release()
			}
		}
		if run.Wait() != 0 {
			t.Fatal(run.Printed())
		}
	}
	beside("install", blueprintFile)
	d.expectSet("the grants", d.projectGrants(), slices.Concat(ours[1:], theirs))
	beside("uninstall")
	d.expectSet("the grants that are left", d.projectGrants(), theirs)
}

func TestGrantsToOneResourceGoInOneWrite(t *testing.T) {
	d := slowly(t, `all: {is: IAMMember, role: roles/viewer, members: ['user:a@example.com', 'user:b@example.com', 'user:c@example.com', 'user:d@example.com']}`)
	d.Inject("slow,delay=3s,n=1,call=setIamPolicy") // on a busy machine, an instant write may end before the next grant is ready
	if sent := d.Mutations(func() { d.install() }); len(sent) >= 4 {
		t.Errorf("the install sent %q", sent)
	}
}

func TestAGrantStaysWhileAnyNodeWantsIt(t *testing.T) {
	const grant = `{is: IAMMember, role: roles/viewer, members: ['user:ann@example.com']}`
	d := slowly(t, `{topic: {is: Topic}, one: `+grant+`}`)
	d.install()
	d.edit(`other: ` + grant).installs()
	d.edit(`one: null`).installs()
	d.edit(`{other: null, renamed: ` + grant + `, next: {is: IAMMember, role: roles/viewer}}`).install()
	d.edit(`{renamed: {members: []}, next: {members: ['user:ann@example.com']}}`).install()
	d.expectSet("the grants", d.projectGrants(), []string{"roles/viewer user:ann@example.com"})
	d.Uninstall()
	d.expectSet("the grants that are left", d.projectGrants(), nil)
}

func TestANewAccountGetsItsGrantsBack(t *testing.T) {
	d := slowly(t, `
		account: {is: ServiceAccount, name: app-runs}
		related: {is: IAMMember, role: roles/viewer, links: [grants_to account]}
		reading: {is: PolicyBinding, policy: {bindings: [{role: roles/browser, members: [$account.member]}]}}
		vm: {is: Instance, image_id: debian-cloud/debian-12, links: [runs_as account]}
		cluster: {is: KubernetesCluster}
		pool: {is: KubernetesNodePool, links: [contained_in cluster, runs_as account]}`, sandbox.SlowAccounts)
	expectGrants := func(name string) {
		t.Helper()
		member := " serviceAccount:" + name + "@day-two.iam.gserviceaccount.com"
		d.expectSet("the grants", d.projectGrants(), []string{"roles/viewer" + member, "roles/browser" + member})
	}
	d.install()
	d.install("--replace", "account")
	expectGrants("app-runs")

	d.byHand(d.get("iam#serviceAccount", "*/*/*/*"), "DELETE @")
	d.install()
	expectGrants("app-runs")

	sent := d.Mutations(func() { d.edit(`account: {name: app-renamed}`).install() })
	if expectGrants("app-renamed"); slices.Index(sent, "projects.serviceAccounts.delete") < slices.Index(sent, "instances.setServiceAccount") {
		t.Errorf("the old account went before its users had moved: %q", sent)
	}
	d.Uninstall()
	d.expectSet("the grants that are left", d.projectGrants(), nil)
}

func TestTheUsersOfANewAccountWaitForIt(t *testing.T) {
	const domain = "@day-two.iam.gserviceaccount.com"
	d := slowly(t, strings.ReplaceAll(`
		grant: {is: IAMMember, role: roles/viewer, members: ['serviceAccount:for-grant@']}
		vm: {is: Instance, image_id: debian-cloud/debian-12, service_account: for-vm@}
		web: {is: CloudRunService, image: example/web, service_account: for-web@}
		cluster: {is: KubernetesCluster, service_account: for-cluster@}`, "@", domain), sandbox.SlowAccounts)
	for name := range d.nodes {
		d.API("POST", "/iam/v1/projects/day-two/serviceAccounts", object{"accountId": "for-" + name})
	}
	if sent := d.Mutations(func() { d.install() }); len(sent) <= len(d.nodes) {
		t.Errorf("nothing was refused at first: %q", sent)
	}
}

func TestAGrantWorksOnAnythingThatHasAPolicy(t *testing.T) {
	d := slowly(t, `
		account: {is: ServiceAccount, name: app-runs}
		disk: {is: Volume, name: disk}
		zone: {is: DNSZone, name: zone, dns_name: example.com}
		key: {is: KMSKey}
		images: {is: Resource, kind: artifactregistry/repositories, name: images, body: {format: DOCKER}}
		topic: {is: Topic}
		bucket: {is: Bucket, name: files}
		related: {is: IAMMember, role: roles/viewer, members: allUsers, links: [grants_on account, grants_on disk, grants_on zone, grants_on key, grants_on images]}
		by_name: {is: IAMMember, role: roles/viewer, members: allUsers, resource: $topic.topic_path}
		by_url: {is: IAMMember, role: roles/viewer, members: allUsers, resource: $bucket.url}
		folder: {is: IAMMember, role: roles/viewer, members: allUsers, resource: folders/1}`)
	d.install()
	const region = "/v1/projects/day-two/locations/us-central1"
	expectAll := func(want bool) {
		for _, call := range []string{
			"POST /iam/v1/projects/day-two/serviceAccounts/app-runs@day-two.iam.gserviceaccount.com:getIamPolicy",
			"GET " + zonePath + "/disks/disk/getIamPolicy", "POST /dns/v1/projects/day-two/managedZones/zone:getIamPolicy",
			"GET /cloudkms" + region + "/keyRings/default/cryptoKeys/key:getIamPolicy", "GET /artifactregistry" + region + "/repositories/images:getIamPolicy",
			"GET /pubsub/v1/projects/day-two/topics/topic:getIamPolicy", "GET /storage/v1/b/files/iam", "POST /cloudresourcemanager/v3/folders/1:getIamPolicy",
		} {
			if method, url, _ := strings.Cut(call, " "); slices.Contains(d.grants(method, url), "roles/viewer allUsers") != want {
				t.Errorf("%s gives %q", call, d.grants(method, url))
			}
		}
	}
	expectAll(true)
	d.install("--replace", "disk", "--replace", "topic", "--replace", "bucket", "--replace", "zone")
	expectAll(true)
	d.edit(`{related: null, by_name: null, by_url: null, folder: null}`).install()
	expectAll(false)
}

func TestNothingIsWrittenAfterAFailedRead(t *testing.T) {
	d := slowly(t, `binding: {is: PolicyBinding, policy: {bindings: [{role: roles/viewer, members: [allUsers]}]}}`)
	d.Inject("permission,call=getIamPolicy")
	d.refuses("install "+blueprintFile, "permission")
}

func TestAWholePolicyShowsWhoLosesAccess(t *testing.T) {
	d := slowly(t, `policy: {is: TopicPolicy, topic: theirs, policy: {bindings: [{role: roles/viewer, members: [allUsers]}]}}`)
	d.API("PUT", "/pubsub/v1/projects/day-two/topics/theirs", "{}")
	d.API("POST", "/pubsub/v1/projects/day-two/topics/theirs:setIamPolicy", `{"policy": {"bindings": [{"role": "roles/owner", "members": ["user:ann@example.com"]}]}}`)
	e2e.Says(t, d.install().Output(), "user:ann@example.com loses roles/owner")
	output := d.edit(`policy: {policy: {bindings: [{role: roles/viewer, members: [allAuthenticatedUsers]}]}}`).install().Output()
	if e2e.Says(t, output, "allUsers loses roles/viewer"); strings.Contains(output, "stays as it is") {
		t.Errorf("the plan says that the former policy stays:\n%s", output)
	}
	d.WithoutMutations(func() { d.Run("uninstall") })
}

func TestOnlyOurOwnDeletedRoleIsUndeleted(t *testing.T) {
	const roles = "/iam/v1/projects/day-two/roles"
	d := slowly(t, `role: {is: cloudify.gcp.nodes.IAM.Role, name: ours, permissions: [storage.objects.get], description: First}`)
	d.install()
	d.Uninstall()
	d.edit(`role: {permissions: [storage.objects.list], description: null}`).installs("projects.roles.undelete", "projects.roles.patch")
	d.expect(d.API("GET", roles+"/ours", nil), "includedPermissions", `["storage.objects.list"]`)

	d.API("POST", roles, `{"roleId": "theirs", "role": {}}`)
	d.edit(`role: {name: theirs}`).refuses("install "+blueprintFile, "already exists")
	d.API("DELETE", roles+"/theirs", nil)
	d.refuses("install "+blueprintFile, "44 days")
}
