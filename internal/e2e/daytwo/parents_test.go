package daytwo

import (
	"slices"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

const sqlInstances = "/sqladmin/v1/projects/day-two/instances"

func TestAChildThatNamesItsParentIsProtectedFromIt(t *testing.T) {
	d := slowly(t, `
		a_data: {is: SQLDatabase, name: data, instance: sql, deletion_policy: protect}
		a_page: {is: BucketObject, name: page, bucket: 'gs://pages', content: Hello, deletion_policy: keep}
		bucket: {is: Bucket, name: pages, force_destroy: true}
		sql: {is: SQLInstance, name: sql, database_version: POSTGRES_17}`)
	d.install("--parallel", "1")
	d.refuses("install blueprint.yaml --replace sql", "a_data", "protect")
	d.edit(`a_data: {deletion_policy: delete}`).install()
	d.refuses("uninstall", "a_page", "it uses bucket")
}

func TestAGrantThatNamesItsAccountFollowsIt(t *testing.T) {
	d := slowly(t, `
		account: {is: ServiceAccount, name: app-runs}
		views: {is: IAMMember, role: roles/viewer, members: ['serviceAccount:app-runs@day-two.iam.gserviceaccount.com']}`)
	d.install()
	d.install("--replace", "account")
	if grants := d.grants("POST", "/cloudresourcemanager/v1/projects/day-two:getIamPolicy"); !slices.Contains(grants, "roles/viewer serviceAccount:app-runs@day-two.iam.gserviceaccount.com") {
		t.Errorf("the grants are %q", grants)
	}
}

func TestNothingIsDeletedForAParentThatDoesNotExist(t *testing.T) {
	d := slowly(t, `
		orders: {is: Topic}
		worker: {is: Subscription, topic: orders}
		sql: {is: SQLInstance, name: sql, database_version: POSTGRES_17}
		data: {is: SQLDatabase, instance: sql}`)
	d.install()
	d.edit(`worker: {topic: odrers}`).refuses("install blueprint.yaml", "topics/odrers, which does not exist")
	d.edit(`{worker: {topic: orders}, data: {instance: slq}}`).refuses("install blueprint.yaml --replace data", "instances/slq, which does not exist")
	// The blueprint makes that topic, though nothing in its text says so.
	d.edit(`{worker: {topic: returns}, other: {is: Topic, name: {concat: [re, turns]}, links: [depends_on sql]}, data: {instance: sql}}`).install()
}

func TestAFinalBackupHoldsTheDatabases(t *testing.T) {
	d := slowly(t, `
		sql: {is: SQLInstance, name: sql, database_version: POSTGRES_17, additional_settings: {settings: {final_backup_config: {enabled: true}}}}
		related: {is: SQLDatabase, links: [contained_in sql]}
		named: {is: SQLDatabase, instance: sql}
		app: {is: SQLUser, instance: sql}`)
	d.install()
	if sent := d.Mutations(func() { d.install("--replace", "sql") }); sent[0] != "instances.delete" {
		t.Errorf("the replacement sent %q", sent)
	}
	d.Inject("permission,n=1,call=instances.delete")
	d.Fail([]string{"install", blueprintFile, "--replace", "sql"}, "permission")
	d.installs() // nothing was lost, or let go
	d.edit(`named: null`).installs("databases.delete")
	if sent := d.Mutations(func() { d.Uninstall() }); !slices.Equal(sent, []string{"instances.delete"}) {
		t.Errorf("the uninstall sent %q", sent)
	}
}

func TestAnInstanceThatAReplicaHoldsKeepsItsDatabases(t *testing.T) {
	d := slowly(t, `{sql: {is: SQLInstance, name: sql, database_version: POSTGRES_17}, data: {is: SQLDatabase, links: [contained_in sql]}}`)
	d.install()
	d.API("POST", sqlInstances, `{"name": "theirs", "masterInstanceName": "sql", "databaseVersion": "POSTGRES_17", "settings": {"tier": "db-f1-micro"}}`)
	d.refuses("uninstall", "replica theirs")
	d.edit(`replica: {is: SQLInstance, name: theirs, database_version: POSTGRES_17, additional_settings: {master_instance_name: sql}}`)
	d.Run("adopt", blueprintFile, "replica=theirs")
	d.Uninstall() // though nothing relates the two
}

func TestAFailedRemovalFromAStoppedInstanceDoesNotBlockUninstall(t *testing.T) {
	d := slowly(t, `{sql: {is: SQLInstance, name: sql, database_version: POSTGRES_17}, data: {is: SQLDatabase, links: [contained_in sql]}}`)
	d.install()
	d.edit(`sql: {additional_settings: {settings: {activation_policy: NEVER}}}`).install()
	d.edit(`data: null`).Fail([]string{"install", blueprintFile}, "its instance is stopped")
	d.Uninstall()
}

func TestAFullBucketIsReplacedOnlyIfBothBlueprintsSaySo(t *testing.T) {
	d := slowly(t, `
		bucket: {is: Bucket, name: pages, force_destroy: true}
		page: {is: BucketObject, content: Hello, links: [contained_in bucket]}`)
	d.install()
	d.upload("pages", "theirs")
	d.edit(`bucket: {name: sites, force_destroy: false}`).refuses("install blueprint.yaml", "it holds theirs")
	d.edit(`bucket: {name: pages}`).install()
	d.edit(`bucket: {name: sites, force_destroy: true}`).refuses("install blueprint.yaml", "install force_destroy: true by itself")
	d.edit(`bucket: {name: pages}`).install()
	d.edit(`bucket: {name: sites}`).install()
	d.edit(`bucket: {force_destroy: false}`).install()
	d.upload("sites", "adopted")
	d.edit(`adopted: {is: BucketObject, content: Hello, links: [contained_in bucket]}`).Run("adopt", blueprintFile, "adopted=adopted")
	d.edit(`bucket: {name: blogs}`).install() // it holds only what is ours

	d.Write("guest.yaml", e2e.Header+`
node_templates:
  guest: {type: cloudify.nodes.gcp.BucketObject, properties: {bucket: blogs, content: Hello, gcp_config: {project: day-two}}}`)
	d.Run("install", "guest.yaml", "-d", "guest")
	d.edit(`bucket: {name: wikis}`).refuses("install blueprint.yaml", "it holds guest")
}

func TestTheOldVersionsOfOurObjectsDoNotHoldTheirBucket(t *testing.T) {
	d := slowly(t, `
		bucket: {is: Bucket, name: pages, versioning: true}
		page: {is: BucketObject, content: Hello, links: [contained_in bucket]}`)
	d.install()
	d.edit(`page: {content: Goodbye}`).install()
	d.upload("pages", "theirs")
	d.API("DELETE", "/storage/v1/b/pages/o/theirs", nil)
	e2e.Says(t, d.Fail([]string{"uninstall"}).Output(), "an old version of theirs, and 1 in all")
	generation := e2e.At(d.API("GET", "/storage/v1/b/pages/o?versions=true&prefix=theirs", nil), "items.0.generation")
	d.API("DELETE", "/storage/v1/b/pages/o/theirs?generation="+e2e.Text(generation), nil)
	d.Uninstall()
}

func TestForgettingWhatOnlyComesFirstBlocksNothing(t *testing.T) {
	d := slowly(t, `
		apis: {is: ProjectService, services: [run.googleapis.com]}
		account: {is: ServiceAccount, name: deployers}
		views: {is: IAMMember, role: roles/viewer, members: ['group:deployers@example.com']}`)
	d.install()
	d.Run("forget", "apis", "account")
	d.WithoutMutations(func() { d.Run("heal") })
}
