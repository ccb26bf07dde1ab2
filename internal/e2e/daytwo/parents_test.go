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
	d.edit(`{worker: {topic: returns}, returns: {is: Topic}, data: {instance: sql}}`).install()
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
	d.edit(`named: null`).installs("databases.delete")
	if sent := d.Mutations(func() { d.Uninstall() }); !slices.Equal(sent, []string{"instances.delete"}) {
		t.Errorf("the uninstall sent %q", sent)
	}
}

func TestAnInstanceThatAReplicaHoldsKeepsItsDatabases(t *testing.T) {
	d := slowly(t, `{sql: {is: SQLInstance, name: sql, database_version: POSTGRES_17}, data: {is: SQLDatabase, links: [contained_in sql]}}`)
	d.install()
	d.API("POST", sqlInstances, `{"name": "theirs", "masterInstanceName": "sql", "databaseVersion": "POSTGRES_17", "settings": {"tier": "db-f1-micro"}}`)
	d.Fail([]string{"uninstall"}, "replica theirs")
	d.expect(d.API("GET", sqlInstances+"/sql/databases/data", nil), "name", "data")
	d.API("DELETE", sqlInstances+"/theirs", nil)
	d.Uninstall()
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
	d.edit(`bucket: {name: blogs}`).install() // it holds only what the blueprint put there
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
