package sandbox_test

import (
	"net/http"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

const (
	projectsV1 = "/cloudresourcemanager/v1/projects"
	projectsV3 = "/cloudresourcemanager/v3/projects"
	accounts   = "/iam/v1/projects/demo/serviceAccounts"
	worker     = "worker@demo.iam.gserviceaccount.com"
	roles      = "/iam/v1/projects/demo/roles"
	services   = "/serviceusage/v1/projects/demo/services"
)

var number = core.ProjectNumber("demo")

func grant(role, member string) string {
	return `{"policy":{"bindings":[{"role":"` + role + `","members":["` + member + `"]}]}}`
}

func TestPolicies(t *testing.T) {
	t.Parallel()
	const (
		get, set    = "GET " + topics + "/top:getIamPolicy", "POST " + topics + "/top:setIamPolicy "
		conditional = `"bindings":[{"role":"roles/a","members":["allUsers"],"condition":{"title":"t","expression":"true"}}]`
		subnet      = region + "subnetworks/default"
	)
	c := startCorrupting(t)
	c.run(get + ` => 404 NOT_FOUND
		PUT ` + topics + `/top {}
		` + set + `{"policy":{"etag":"ACAB","bindings":[{"role":"roles/a","members":["user:A@x.io","user:a@x.io"]},{"role":"roles/b"}]}}
			=> bindings.#=1; bindings.0.members=[user:a@x.io]; version=1
		` + set + `{"policy":{"etag":"ACAB"}} => 409 ABORTED
		` + set + grant("roles/a", "a@x.io") + ` => 400 INVALID_ARGUMENT
		` + set + grant("roles/a", "serviceAccount:"+worker) + ` => 400 INVALID_ARGUMENT
		` + set + grant("projects/demo/roles/mine", "allUsers") + ` => 400 INVALID_ARGUMENT
		` + set + grant("roles/a", "serviceAccount:service-1@gcp-sa-pubsub.iam.gserviceaccount.com") + `
		` + set + `{"policy":{` + conditional + `}} => 400 INVALID_ARGUMENT
		` + set + `{"policy":{"version":3,` + conditional + `}} => version=3
		` + get + ` => version=1; bindings.0.condition=
		` + get + `?options.requestedPolicyVersion=3 => version=3; bindings.0.role=roles/a
		DELETE ` + topics + `/top
		PUT ` + topics + `/top {}
		` + get + ` => bindings=
		POST ` + projectsV1 + `/demo:getIamPolicy {} => bindings.#=2
		POST ` + projectsV1 + `/demo:setIamPolicy {"policy":{"auditConfigs":[{"service":"allServices"}]},"updateMask":"auditConfigs"} => bindings.#=2
		POST ` + projectsV1 + `/demo:setIamPolicy ` + grant("roles/a", "group:g@x.io") + `
		POST ` + projectsV3 + `/` + number + `:getIamPolicy {} => bindings.#=1; auditConfigs.#=1
		POST /cloudresourcemanager/v3/folders/1:setIamPolicy ` + grant("roles/a", "domain:x.io") + `
		POST /cloudresourcemanager/v2/folders/1:getIamPolicy {} => bindings.#=1
		POST ` + subnet + `/setIamPolicy ` + grant("roles/a", "allUsers") + `
		GET ` + subnet + `/getIamPolicy => bindings.#=1
		POST ` + subnet + `/setIamPolicy {"policy":{"etag":"ACAB"}} => 412 conditionNotMet
		GET /storage/v1/b/demo/iam => bindings.#=2; resourceId=projects/_/buckets/demo
		PUT /storage/v1/b/demo/iam {"etag":"ACAB"} => bindings=
		PUT /storage/v1/b/demo/iam {"etag":"ACAB"} => 412 conditionNotMet
		POST managedZones/none:getIamPolicy {} => 404 notFound`)
	c.wantResources("pubsub#topic projects/demo/topics/top")
}

func TestAccountsAndRoles(t *testing.T) {
	t.Parallel()
	c := startCorrupting(t)
	c.run(`
		POST ` + accounts + ` {"accountId":"short"} => 400 INVALID_ARGUMENT
		POST ` + accounts + ` {"accountId":"worker","serviceAccount":{"displayName":"W"}}
		POST ` + roles + ` {"roleId":"my-role"} => 400 INVALID_ARGUMENT
		POST ` + roles + ` {"roleId":"mine","role":{"includedPermissions":["b.b.b","a.a.a"]}} => includedPermissions=[a.a.a b.b.b]`)
	id := c.get(accounts + "/" + worker).at("uniqueId")
	c.run(`
		PATCH ` + accounts + `/` + id + ` {"serviceAccount":{"description":"d"},"updateMask":"description"} => description=d; email=
		GET /iam/v1/projects/-/serviceAccounts/` + id + ` => displayName=W; description=d
		POST ` + projectsV1 + `/demo:setIamPolicy ` + grant("projects/demo/roles/mine", "serviceAccount:"+worker) + `
		DELETE ` + accounts + `/` + id + `
		GET /iam/v1/projects/-/serviceAccounts/` + worker + ` => 403 PERMISSION_DENIED
		DELETE ` + roles + `/mine => deleted=true
		GET ` + roles + ` => roles=
		GET ` + roles + `?showDeleted=true => roles.#=1
		POST ` + roles + ` {"roleId":"mine"} => 400 FAILED_PRECONDITION
		PATCH ` + roles + `/mine {"title":"T"} => 400 FAILED_PRECONDITION`)
	if got := c.send(http.MethodPost, projectsV1+"/demo:getIamPolicy", "{}").at("bindings.0.members.0"); got != "deleted:serviceAccount:"+worker+"?uid="+id {
		t.Errorf("the deleted account is granted as %s", got)
	}
	c.wantResources()
	c.run(`
		POST ` + roles + `/mine:undelete {"etag":"ACAB"} => 409 ABORTED
		POST ` + roles + `/mine:undelete {} => deleted=`)
	c.wantResources("iam#role projects/demo/roles/mine")
}

func TestSlowAccounts(t *testing.T) {
	t.Parallel()
	machine := "POST " + zone + "instances " + vm("a", `"serviceAccounts":[{"email":"`+worker+`"}]`)
	start(t, sandbox.Options{Behaviors: []sandbox.Behavior{sandbox.SlowAccounts}}).run(`
		POST ` + accounts + ` {"accountId":"worker"}
		GET ` + accounts + `/` + worker + ` => 404 NOT_FOUND
		GET ` + accounts + `/` + worker + `
		POST ` + projectsV1 + `/demo:setIamPolicy ` + grant("roles/a", "serviceAccount:"+worker) + ` => 400 INVALID_ARGUMENT
		` + machine + ` => SERVICE_ACCOUNT_ACCESS_DENIED
		` + machine)
}

func TestEnablingAPIs(t *testing.T) {
	t.Parallel()
	const pubsub = services + "/pubsub.googleapis.com"
	c := startCorrupting(t)
	c.run("GET " + topics + "\nGET " + pubsub + " => state=DISABLED; name=projects/" + number + "/services/pubsub.googleapis.com")
	c.SetBehavior(sandbox.DisabledAPIs, true)
	c.run(`
		GET ` + topics + ` => 403 PERMISSION_DENIED; error.details.0.reason=SERVICE_DISABLED; error.details.0.metadata.service=pubsub.googleapis.com
		GET global/networks => 403 accessNotConfigured
		POST ` + pubsub + `:disable {} => 400 FAILED_PRECONDITION
		POST ` + services + `:batchEnable {"serviceIds":["pubsub.googleapis.com","dns.googleapis.com"]}
		POST ` + pubsub + `:enable {} => name=operations/noop.DONE_OPERATION; done=true
		GET ` + services + `?filter=state:ENABLED => services.#=5
		GET ` + topics + ` => 403 PERMISSION_DENIED
		GET ` + topics + ` => 403 PERMISSION_DENIED
		GET ` + topics + `
		POST ` + pubsub + `:disable {}
		GET ` + topics + ` => 403 PERMISSION_DENIED`)
	c.wantResources()
}

func TestProjects(t *testing.T) {
	t.Parallel()
	c := startCorrupting(t)
	c.run(`
		GET ` + projectsV1 + `/demo => 403 PERMISSION_DENIED
		GET ` + topics + `
		GET ` + projectsV1 + `/demo => projectNumber=` + number + `; lifecycleState=ACTIVE
		GET /compute/v1/projects/` + number + `/global/networks/default => selfLink=` + links + `global/networks/default
		POST ` + projectsV1 + `/fresh-one:getIamPolicy {}
		POST ` + projectsV1 + ` {"projectId":"fresh-one","name":"Fresh","parent":{"type":"folder","id":"1"}}
		GET ` + projectsV3 + `/fresh-one => displayName=Fresh; parent=folders/1; name=projects/` + core.ProjectNumber("fresh-one") + `
		PUT ` + projectsV1 + `/fresh-one {"name":"Fresher"} => name=Fresher; parent.id=1
		PATCH ` + projectsV3 + `/fresh-one?updateMask=labels {"labels":{"a":"b"}}
		POST ` + projectsV3 + `/fresh-one:move {"destinationParent":"organizations/2"}
		PUT /pubsub/v1/projects/fresh-one/topics/top {}
		DELETE ` + projectsV1 + `/fresh-one
		GET ` + projectsV1 + `/fresh-one => lifecycleState=DELETE_REQUESTED; labels.a=b; parent.type=organization
		GET /pubsub/v1/projects/fresh-one/topics/top => 403 PERMISSION_DENIED
		POST ` + projectsV3 + ` {"projectId":"fresh-one"} => 409 ALREADY_EXISTS`)
	c.wantResources()
	c.run("POST " + projectsV1 + "/fresh-one:undelete {}\nGET /pubsub/v1/projects/fresh-one/topics/top")
}
