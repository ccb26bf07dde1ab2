package daytwo

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func (d *deployment) upload(bucket, name string) {
	d.T.Helper()
	d.API("POST", "/upload/storage/v1/b/"+bucket+"/o?uploadType=media&name="+name, "{}")
}

func TestABucketIsEmptiedOnlyWhenTold(t *testing.T) {
	d := slowly(t, `{bucket: {is: Bucket, name: my_files.example.com, versioning: true}, page: {is: BucketObject, source: page.html, links: [contained_in bucket]}}`)
	d.Write("page.html", "one")
	d.install()
	d.Write("page.html", "other")
	d.installs("objects.insert")
	d.expect(d.API("GET", "/storage/v1/b/my_files.example.com/o/page.html", nil), "size", "5", "contentType", "text/html")

	d.upload("my_files.example.com", "theirs")
	d.Fail([]string{"uninstall"}, "not empty", "it holds theirs", "force_destroy")
	d.API("GET", "/storage/v1/b/my_files.example.com/o/theirs", nil)
	d.edit(`bucket: {force_destroy: true}`).install()
	d.Uninstall()
}

func TestTheStatesBucketIsNeverEmptied(t *testing.T) {
	d := slowly(t, `bucket: {is: Bucket, name: state_files, force_destroy: true}`)
	d.Flags, d.Env = []string{"--yes"}, slices.Concat(d.Env, e2e.Endpoints(d.Cloud.URL()), []string{"GOOGLE_OAUTH_ACCESS_TOKEN=" + sandbox.Token})
	d.install()
	d.upload("state_files", "other")
	d.Run("state", "move", "gs://state_files/prod")
	d.Flags = append(d.Flags, "--state", "gs://state_files/prod")
	d.Fail([]string{"uninstall"}, "holds the state of a deployment")
	if d.API("GET", "/storage/v1/b/state_files/o/other", nil); len(d.Status("bucket")) != 1 {
		t.Error("the state has lost the bucket")
	}
}

func TestAnInstanceTakesOneOperationAtATime(t *testing.T) {
	e2e.NeedLong(t)
	t.Parallel()
	d := &deployment{Project: e2e.New(t, sandbox.Options{Latency: 50 * time.Millisecond})}
	d.edit(`
		sql: {is: SQLInstance, name: sql, database_version: MYSQL_8_4}
		one: {is: SQLDatabase, links: [contained_in sql]}
		two: {is: SQLDatabase, links: [contained_in sql]}
		three: {is: SQLDatabase, links: [contained_in sql]}`).installs("instances.insert", "databases.insert", "databases.insert", "databases.insert")
	d.Inject("busy,n=2,call=databases.delete")
	d.Uninstall()
}

func TestAStoppedInstanceKeepsItsChildren(t *testing.T) {
	d := slowly(t, `
		sql: {is: SQLInstance, name: sql, database_version: POSTGRES_17}
		database: {is: SQLDatabase, links: [contained_in sql]}
		user: {is: SQLUser, links: [contained_in sql]}`)
	const stopped = `sql: {additional_settings: {settings: {activation_policy: NEVER}}}`
	d.install()
	d.edit(stopped).installs("instances.patch")
	e2e.Says(t, d.edit(`sql: {additional_settings: null}`).install().Output(), "its instance is stopped")
	d.expect(d.get("sql#instance", "sql"), "settings.activationPolicy", "ALWAYS")
	d.edit(stopped).install()
	d.Uninstall()
}

func TestPasswordsAreGeneratedOnceAndCanBeChanged(t *testing.T) {
	d := slowly(t, `
		sql: {is: SQLInstance, name: sql, database_version: MYSQL_8_4, disk_size: 20}
		app: {is: SQLUser, links: [contained_in sql]}
		copy: {is: Secret, name: copy, value: $app.password}`)
	passwords := func() (root, app string) {
		root, _ = d.Cloud.SQLPassword(projectID, "sql", "root", "%")
		app, _ = d.Cloud.SQLPassword(projectID, "sql", "app", "%")
		d.expect(d.API("GET", "/secretmanager/v1/projects/day-two/secrets/copy/versions/latest:access", nil), "payload.data", base64.StdEncoding.EncodeToString([]byte(app)))
		return root, app
	}
	d.install()
	root, app := passwords()
	if len(root) < 20 || len(app) < 20 || root == app {
		t.Errorf("the passwords are %q and %q", root, app)
	}
	d.installs()
	d.install("--replace", "app")
	if _, renewed := passwords(); renewed == app {
		t.Error("a new user has the old password")
	}
	d.edit(`{sql: {password: for-root}, app: {password: for-app}}`).install()
	d.edit(`{sql: {password: null}, app: {password: null}}`).installs()
	if root, app := passwords(); root != "for-root" || app != "for-app" {
		t.Errorf("the passwords are %q and %q", root, app)
	}

	d.byHand(d.get("sql#instance", "sql"), `PATCH @ {"settings": {"dataDiskSizeGb": "50"}}`)
	d.settled()
	d.edit(`sql: {disk_size: 30}`).refuses("install "+blueprintFile, "cannot shrink")
}

func TestPrivateAccessOwnsOnlyItsRanges(t *testing.T) {
	d := slowly(t, `access: {is: PrivateServiceAccess, name: theirs, range: 10.8.0.0/16}`)
	d.Run("install", blueprintFile, "-d", "theirs")
	ranges := func() []string {
		return e2e.Column(d.all("servicenetworking#connection")[0]["reservedPeeringRanges"], "")
	}
	d.edit(`{access: {name: ours, range: 10.9.0.0/16}, more: {is: PrivateServiceAccess, name: more, range: /20}}`).install()
	d.expectSet("the ranges", ranges(), []string{"theirs", "ours", "more"})
	d.Run("uninstall")
	d.expectSet("the ranges that are left", ranges(), []string{"theirs"})
	d.Uninstall("-d", "theirs")
}

func TestALingeringConnectionOfAnothersNetworkIsReported(t *testing.T) {
	d := slowly(t, `
		a_sql: {is: SQLInstance, database_version: POSTGRES_17, additional_settings: {settings: {ip_configuration: {private_network: projects/day-two/global/networks/default}}}}
		z_access: {is: PrivateServiceAccess}`, sandbox.LingeringProducers)
	d.installs("globalAddresses.insert", "services.connections.create", "instances.insert")
	if sent := d.Mutations(func() { d.Fail([]string{"uninstall"}, "z_access", "days") }); sent[0] != "instances.delete" || slices.Contains(sent, "networks.removePeering") {
		t.Errorf("the uninstall sent %q", sent)
	}
	d.Cloud.SetBehavior(sandbox.LingeringProducers, false)
	d.Uninstall()
}

func TestANewValueMakesOneVersionAcrossAKill(t *testing.T) {
	d := installed(t, `token: {is: Secret, name: token, value: first-value}`)
	interruptions := []string{"hold-after"}
	if e2e.Long() {
		interruptions = append(interruptions, "hold-before", "drop-reply", "error-after", "reset")
	}
	for i, fault := range interruptions {
		if d.edit(`token: {value: value-for-` + fault + `}`); strings.HasPrefix(fault, "hold") {
			run, held := d.StartHeld(fault+",n=1,call=addVersion", "install", blueprintFile)
			e2e.Must(t, run.Command.Process.Kill())
			run.Wait()
			held.Drop()
		} else {
			d.Inject(fault + ",n=1,call=addVersion")
		}
		d.Run("install", blueprintFile)
		d.expect(d.API("GET", "/secretmanager/v1/projects/day-two/secrets/token/versions/latest:access", nil),
			"name", fmt.Sprint("/versions/", i+2), "payload.data", base64.StdEncoding.EncodeToString([]byte("value-for-"+fault)))
	}
	d.edit(`token: {value: null}`).installs("projects.secrets.patch")
}

func TestAKeyOutlastsItsDeployment(t *testing.T) {
	const key = "/cloudkms/v1/projects/day-two/locations/us-central1/keyRings/ring/cryptoKeys/key"
	d := slowly(t, `key: {is: KMSKey, key_ring: ring, rotation_days: 30}`)
	states := func() []string {
		return e2e.Column(d.API("GET", key+"/cryptoKeyVersions", nil)["cryptoKeyVersions"], "state")
	}
	d.install()
	d.API("POST", key+"/cryptoKeyVersions", "{}")
	d.API("POST", key+"/cryptoKeyVersions/2:destroy", "{}")
	d.WithoutMutations(func() { d.Run("uninstall") })
	d.refuses("install "+blueprintFile+" -d other", "already exists")
	d.installs()
	d.expectSet("the versions", states(), []string{"ENABLED", "DESTROY_SCHEDULED"})
	d.refuses("install "+blueprintFile+" --replace key", "never free again")

	d.edit(`key: {deletion_policy: delete}`).install()
	d.Run("uninstall")
	d.expectSet("the versions", states(), []string{"DESTROY_SCHEDULED", "DESTROY_SCHEDULED"})
	d.expect(d.API("GET", key, nil), "rotationPeriod", "null")
	d.install()
	d.expectSet("the versions", states(), []string{"ENABLED", "DISABLED"})
	d.expect(d.API("GET", key, nil), "rotationPeriod", "2592000s", "labels.provision-destroyed", "null")

	d.API("POST", key+"/cryptoKeyVersions/1:destroy", "{}")
	e2e.Says(t, d.Run("plan", blueprintFile).Output(), "its primary version is DESTROY_SCHEDULED")
}
