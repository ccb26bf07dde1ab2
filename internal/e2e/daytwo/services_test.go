package daytwo

import (
	"encoding/base64"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

const projectPolicy = "/cloudresourcemanager/v1/projects/" + projectID

// slowly starts a parallel test of the long suite, whose blueprint is written and not yet installed.
func slowly(t *testing.T, nodes string, behaviors ...sandbox.Behavior) *deployment {
	t.Helper()
	e2e.NeedLong(t)
	t.Parallel()
	return (&deployment{Project: e2e.New(t, sandbox.Options{Behaviors: behaviors})}).edit(nodes)
}

// grants returns those of the policy that a method reads, as ROLE MEMBER.
func (d *deployment) grants(method, url string) (grants []string) {
	d.T.Helper()
	bindings, _ := d.API(method, url, nil)["bindings"].([]any)
	for _, binding := range bindings {
		for _, member := range e2e.Column(e2e.At(binding, "members"), "") {
			grants = append(grants, e2e.Text(e2e.At(binding, "role"))+" "+member)
		}
	}
	return grants
}

// projectGrants leaves out those that a project starts with.
func (d *deployment) projectGrants() []string {
	d.T.Helper()
	return slices.DeleteFunc(d.grants("POST", projectPolicy+":getIamPolicy"), func(grant string) bool {
		return strings.HasPrefix(grant, "roles/editor ") || strings.HasPrefix(grant, "roles/owner ")
	})
}

func TestTheAppInstallsInANewProject(t *testing.T) {
	t.Parallel()
	p := e2e.New(t, sandbox.Options{Behaviors: []sandbox.Behavior{sandbox.DisabledAPIs, sandbox.SlowAccounts, sandbox.LingeringProducers}})
	app := filepath.Join(e2e.Root(), "examples", "app", blueprintFile)
	p.Run("install", app)
	p.Settled(app)
	service := p.Resource("run#service", "*/*/*/*/*/*")
	e2e.Expect(t, p.Resource("compute#networkEndpointGroup", "*"), "cloudRun.service", path.Base(e2e.Text(service["name"])))
	e2e.Expect(t, p.Resource("sql#instance", "*"), "ipAddresses.0.ipAddress", e2e.Text(e2e.At(service, "template.containers.0.env.name=DATABASE_HOST.value")))

	stored := p.API("GET", e2e.Link(p.Resource("secretmanager#secret", "*/*/*/*"))+"/versions/1:access", nil)
	password, _ := p.Cloud.SQLPassword("sandbox-project", e2e.Text(p.Resource("sql#instance", "*")["name"]), "app", "")
	if password == "" || e2e.At(stored, "payload.data") != base64.StdEncoding.EncodeToString([]byte(password)) {
		t.Errorf("the secret does not hold the user's password %q", password)
	}
	p.Uninstall()
	e2e.Expect(t, p.API("GET", "/serviceusage/v1/projects/sandbox-project/services/run.googleapis.com", nil), "state", "ENABLED")
}

func TestADisabledAPIIsNamedUnlessANodeEnablesIt(t *testing.T) {
	d := slowly(t, `topic: {is: Topic}`, sandbox.DisabledAPIs)
	d.refuses("install "+blueprintFile, "pubsub.googleapis.com")
	d.edit(`apis: {is: ProjectService, services: pubsub}`).plans("create apis", "create topic")
	d.install()
	d.edit(`{apis: {services: [pubsub, secretmanager]}, token: {is: Secret}, topic: null}`).install()
	d.edit(`topic: {is: Topic}`).install()

	d.API("POST", "/serviceusage/v1/projects/day-two/services/pubsub.googleapis.com:disable", "{}")
	d.install()
	d.Uninstall()
}

func TestAProjectThatWasThereIsNeverDeleted(t *testing.T) {
	d := slowly(t, `old: {is: cloudify.gcp.project, id: Day Two}`)
	d.API("GET", projectPath, nil)
	d.installs()
	d.WithoutMutations(func() { d.Uninstall() })
}

func TestANewProjectComesBeforeWhatIsInIt(t *testing.T) {
	d := slowly(t, `{annex: {is: Project, name: day-two-annex}, topic: {is: Topic, gcp_config: {project: day-two-annex}}}`)
	d.installs("projects.create", "projects.topics.create")
	d.refuses("install "+blueprintFile+" --replace annex", "never replaced")
	d.Uninstall()
	e2e.Says(t, d.install().Output(), "taken back")
}

func TestEveryNewTypeCanBeExternal(t *testing.T) {
	d := slowly(t, `
		account: {is: ServiceAccount, name: app-runs}
		bucket: {is: Bucket, name: my_files}
		page: {is: BucketObject, name: a/b.txt, bucket: $bucket.name}
		secret: {is: Secret, name: Token, value: first-value}
		key: {is: KMSKey, name: data, key_ring: ring}
		service: {is: CloudRunService, name: web, image: example/web}
		access: {is: PrivateServiceAccess, name: range}
		sql: {is: SQLInstance, name: sql, database_version: POSTGRES_17}
		database: {is: SQLDatabase, instance: $sql.name}
		user: {is: SQLUser, name: user, instance: $sql.name}`)
	d.Run("install", blueprintFile, "-d", "owner")
	for name := range d.nodes {
		d.edit(name + ": {use_external_resource: true}")
	}
	d.edit(`{database: {resource_id: database}, account: {name: null, resource_id: app-runs@day-two.iam.gserviceaccount.com}}`).installs()
	d.expect(d.Status("account")[0].Attributes, "member", "serviceAccount:app-runs@day-two.iam.gserviceaccount.com")
	d.WithoutMutations(func() { d.Run("uninstall") })
}

func TestADeletedTopicTakesItsSubscriptionAlong(t *testing.T) {
	d := slowly(t, `{topic: {is: Topic}, reader: {is: Subscription, links: [subscription_connected_to_topic topic]}}`)
	d.install()
	d.byHand(nil, "DELETE /pubsub/v1/projects/day-two/topics/topic")
	if change := d.plans("create topic", "replace reader")["reader"]; !change.LosesData {
		t.Errorf("the backlog is not marked as lost: %+v", change)
	}
	d.install()
	d.expect(d.get("pubsub#subscription", "*/*/*/reader"), "topic", "/topics/topic")
}

func TestAFailedDeploySaysWhyAndIsRepaired(t *testing.T) {
	t.Parallel()
	d := newDeployment(t).edit(`web: {is: CloudRunService, name: web, image: example/missing, public: true}`)
	d.Fail([]string{"install", blueprintFile}, "example/missing")
	failed := d.get("run#service", "*/*/*/*/*/web")
	d.edit(`web: {image: example/web}`).installs("projects.locations.services.patch", "projects.locations.services.setIamPolicy")
	d.expect(d.get("run#service", "*/*/*/*/*/web"), "uid", e2e.Text(failed["uid"]), "terminalCondition.state", "CONDITION_SUCCEEDED")
}

func TestAServiceIsDeployedAgainOnceItHasWhatItLacked(t *testing.T) {
	d := slowly(t, `
		account: {is: ServiceAccount, name: app-runs}
		token: {is: Secret, value: first-value}
		web: {is: CloudRunService, name: web, image: example/web, secrets: {API_KEY: token}, links: [runs_as account, uses_secret token]}`)
	for range 2 {
		d.Fail([]string{"install", blueprintFile}, "app-runs@")
	}
	d.edit(`reads: {is: IAMMember, role: roles/secretmanager.secretAccessor, links: [grants_to account, grants_on token]}`).install()
	d.edit(`token: {value: second-value}`).installs("projects.secrets.addVersion", "projects.locations.services.patch")
	d.expect(d.get("run#service", "*/*/*/*/*/web"), "template.containers.0.env.name=API_KEY.valueSource.secretKeyRef.version", "2")

	d.edit(`web: {image: example/missing}`).Fail([]string{"install", blueprintFile}, "example/missing")
	d.plans("update web")
	d.edit(`web: {image: example/web}`).install()
	d.Uninstall()
}

func TestAClusterOutlastsStopAndWaitsOutOtherOperations(t *testing.T) {
	d := slowly(t, `{cluster: {is: KubernetesCluster, name: My_Shop}, pool: {is: KubernetesNodePool, cluster_id: My_Shop, links: [depends_on cluster]}}`)
	d.Inject("busy,n=3,call=nodePools.create")
	d.install()
	d.WithoutMutations(func() { d.Run("run", "stop") })
	d.edit(`cluster: {name: other}`).refuses("install "+blueprintFile, "--replace cluster")
	d.Uninstall()
}

func TestAFailedClusterIsOnRecord(t *testing.T) {
	d := slowly(t, `cluster: {is: KubernetesCluster, name: shop}`, sandbox.KeepFailedCreates)
	d.Inject("stock-out,n=1,call=clusters.create")
	d.Fail([]string{"install", blueprintFile})
	d.Fail([]string{"install", blueprintFile}, "--replace cluster")
	d.install("--replace", "cluster")
	d.Uninstall()
}
