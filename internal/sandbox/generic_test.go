package sandbox_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

const (
	located = "projects/demo/locations/us-east1/"
	redis   = "/redis/v1/" + located + "instances"
	topics  = "/pubsub/v1/projects/demo/topics"
	secrets = "/secretmanager/v1/projects/demo/secrets"
	sql     = "/sqladmin/v1/projects/demo/instances"
	gke     = "/container/v1/" + located + "clusters"
)

func TestIDs(t *testing.T) {
	t.Parallel()
	c := startCorrupting(t)
	c.run(`
		POST ` + redis + `?instanceId=a {"tier":"BASIC"} => done=; metadata.verb=create
		GET ` + redis + `/a => name=` + located + `instances/a; state=READY
		POST ` + redis + `?instanceId=a {} => 409 ALREADY_EXISTS
		PUT ` + topics + `/top {} => name=projects/demo/topics/top
		PUT ` + topics + `/top {} => 409 ALREADY_EXISTS
		POST /cloudtasks/v2/` + located + `queues {"name":"` + located + `queues/q"} => name=` + located + `queues/q
		POST /cloudtasks/v2/` + located + `queues {"name":"projects/other/locations/us-east1/queues/q"} => 400 INVALID_ARGUMENT
		POST /logging/v2/projects/demo/sinks {"name":"s","destination":"d"} => name=s; resourceName=projects/demo/sinks/s
		POST /logging/v2/projects/demo/sinks {} => 400 INVALID_ARGUMENT
		POST /logging/v2/projects/demo/metrics {"name":"a/b","filter":"f"}
		GET /logging/v2/projects/demo/metrics/a%2Fb => name=a/b
		POST /iam/v1/projects/demo/roles {"roleId":"role","role":{"title":"R","stage":"ALPHA"}} => name=projects/demo/roles/role; title=R; stage=
		POST /iam/v1/projects/demo/serviceAccounts {"accountId":"worker"} => email=worker@demo.iam.gserviceaccount.com
		POST ` + redis + `/a:failover {} => 501 UNIMPLEMENTED; error.message=The sandbox does not implement redis.projects.locations.instances.failover.
		GET ` + redis + `?pageSize=1 => instances.#=1; nextPageToken=`)
	const channels = "/monitoring/v3/projects/demo/notificationChannels"
	name := c.send(http.MethodPost, channels, `{"name":"projects/demo/notificationChannels/mine"}`).at("name")
	c.run("GET /monitoring/v3/" + name + "\nGET " + channels + "/mine => 404 NOT_FOUND")
}

func TestBodiesAreReadAsProtocolBuffers(t *testing.T) {
	t.Parallel()
	open(t, sandbox.Options{}).run(`
		POST ` + redis + ` {} => 400 INVALID_ARGUMENT
		POST ` + redis + `?instanceId=a {"colour":"red"} => 400 INVALID_ARGUMENT
		POST ` + redis + `?instanceId=a {"tier":"GOLD"} => 400 INVALID_ARGUMENT
		POST ` + redis + `?instance_id=a {"tier":"basic","memory_size_gb":"2","authEnabled":false,"replicaCount":0,"displayName":"",
			"labels":{"a":""},"redisConfigs":{},"maintenancePolicy":{},"host":"mine"}
		GET ` + redis + `/a => tier=BASIC; memorySizeGb=2; authEnabled=; replicaCount=; labels=map[a:]; redisConfigs=; maintenancePolicy=map[]; host=
		POST ` + secrets + `?secretId=s {"ttl":"60s","replication":{"automatic":{}}} => ttl=; replication.automatic=map[]`)
}

func TestMasksAndEtags(t *testing.T) {
	t.Parallel()
	const service = "/run/v2/" + located + "services"
	startCorrupting(t).run(`
		POST ` + secrets + `?secretId=s {"labels":{"a":"1","b":"2"},"annotations":{"x":"y"},"replication":{"automatic":{}}}
		PATCH ` + secrets + `/s?updateMask=labels.a,version_destroy_ttl {"labels":{"a":"3"},"versionDestroyTtl":"9s","annotations":{"x":"z"}}
			=> labels=map[a:3 b:2]; versionDestroyTtl=9s; annotations.x=y
		PATCH ` + secrets + `/s?updateMask=annotations {} => annotations=; labels.b=2
		PATCH ` + secrets + `/s?updateMask=colour {} => 400 INVALID_ARGUMENT
		PATCH ` + secrets + `/s?updateMask=topics.name {} => 400 INVALID_ARGUMENT
		PATCH ` + secrets + `/s?updateMask=replication {"replication":{"userManaged":{}}} => 400 INVALID_ARGUMENT
		PATCH ` + secrets + `/s?updateMask=replication {"replication":{"automatic":{}}}
		PATCH ` + secrets + `/s?updateMask=labels {"etag":"stale"} => 409 ABORTED
		PATCH ` + secrets + `/s?updateMask=labels {"etag":"<` + secrets + `/s etag>"} => labels=
		DELETE ` + secrets + `/s?etag=stale => 409 ABORTED
		DELETE ` + secrets + `/s?etag=<` + secrets + `/s etag>
		PUT ` + topics + `/top {"labels":{"a":"1"}}
		PATCH ` + topics + `/top {"topic":{"messageRetentionDuration":"600s"},"updateMask":"messageRetentionDuration"} => labels.a=1; messageRetentionDuration=600s
		PATCH ` + topics + `/top {"topic":{}} => 400 INVALID_ARGUMENT
		POST ` + service + `?serviceId=s&validateOnly=true {"template":{}} => done=true
		POST ` + service + `?serviceId=s {"description":"a","client":"b","template":{}}
		PATCH ` + service + `/s {"description":"c","template":{}}
		GET ` + service + `/s => description=c; client=; generation=2
		PATCH ` + service + `/s {"etag":"stale"} => 409 ABORTED
		PATCH ` + service + `/new?allowMissing=true {"template":{}}
		GET /run/v2/projects/demo/locations/-/services?pageSize=1 => services.#=1; services.0.name=` + located + `services/new
		POST ` + sql + ` {"name":"db","rootPassword":"p","settings":{"tier":"a","userLabels":{"a":"1"}}} => operationType=CREATE
		PATCH ` + sql + `/db {"settings":{"tier":"b"}}
		GET ` + sql + `/db => settings.tier=b; settings.userLabels.a=1; rootPassword=; state=RUNNABLE; kind=sql#instance
		PUT ` + sql + `/db {"settings":{"tier":"c","settingsVersion":"2"}}
		GET ` + sql + `/db => name=db; settings.userLabels=; project=demo`)
}

func TestParents(t *testing.T) {
	t.Parallel()
	const (
		rings    = "/cloudkms/v1/" + located + "keyRings"
		clusters = "/alloydb/v1/" + located + "clusters"
	)
	c := startCorrupting(t)
	c.run(`
		POST ` + rings + `/r/cryptoKeys?cryptoKeyId=k {} => 404 NOT_FOUND
		GET ` + rings + `/r/cryptoKeys => 404 NOT_FOUND
		POST ` + rings + `?keyRingId=r
		POST ` + rings + `/r/cryptoKeys?cryptoKeyId=k {"purpose":"ENCRYPT_DECRYPT"}
		DELETE ` + rings + `/r => 400 FAILED_PRECONDITION
		POST ` + clusters + `?clusterId=c {}
		POST ` + clusters + `/c/instances?instanceId=i {}
		DELETE ` + clusters + `/c => 400 FAILED_PRECONDITION
		DELETE ` + clusters + `/c?force=true
		POST ` + gke + ` {"cluster":{"name":"c"}} => operationType=CREATE_CLUSTER
		POST ` + gke + `/c/nodePools {"nodePool":{"name":"p"}} => operationType=CREATE_NODE_POOL
		GET /container/v1/projects/demo/zones/us-east1/clusters/c/nodePools/p => name=p; status=RUNNING
		DELETE ` + gke + `/c`)
	c.wantResources("cloudkms#keyRing "+located+"keyRings/r", "cloudkms#cryptoKey "+located+"keyRings/r/cryptoKeys/k")
}

func TestOneObjectInTwoVersions(t *testing.T) {
	t.Parallel()
	start(t, sandbox.Options{}).run(`
		POST /cloudfunctions/v2/` + located + `functions?functionId=f {"description":"a","buildConfig":{"runtime":"go"}}
		PATCH /cloudfunctions/v1/` + located + `functions/f?updateMask=description {"description":"b"}
		GET /cloudfunctions/v1/` + located + `functions/f => description=b; buildConfig=
		GET /cloudfunctions/v2/` + located + `functions/f => description=b; buildConfig.runtime=go`)
}

func TestOperationsOutlastARestart(t *testing.T) {
	t.Parallel()
	const (
		clusters = "/redis/v1/" + located + "clusters"
		create   = clusters + "?clusterId=a&requestId=1"
	)
	opts := sandbox.Options{Latency: time.Hour, Dir: t.TempDir()}
	c := open(t, opts)
	finish := func(operation string) {
		if err := c.Finish(operation[strings.LastIndex(operation, "/")+1:]); err != nil {
			t.Fatal(err)
		}
	}
	operation := c.send(http.MethodPost, create, "{}").at("name")
	database := c.send(http.MethodPost, sql, `{"name":"db"}`).at("name")
	if err := c.Close(); err != nil {
		t.Fatal(err)
	}
	c = open(t, opts)
	c.run(`
		GET /redis/v1/` + operation + ` => done=
		GET ` + clusters + `/a => state=CREATING
		POST ` + create + ` {} => name=` + operation + `
		DELETE ` + clusters + `/a => 409 ABORTED
		GET /sqladmin/v1/projects/demo/operations/` + database + ` => status=RUNNING
		POST ` + sql + `/db/databases {"name":"d"} => 409 operationInProgress`)
	finish(operation)
	finish(database)
	update := c.send(http.MethodPatch, clusters+"/a?updateMask=shardCount", `{"shardCount":3}`).at("name")
	c.run(`
		GET /redis/v1/` + operation + ` => done=true; response.state=ACTIVE
		GET /sqladmin/sql/v1beta4/projects/demo/operations/` + database + ` => status=DONE
		GET ` + clusters + `/a => state=UPDATING; shardCount=`)
	finish(update)
	c.run(`GET ` + clusters + `/a => state=ACTIVE; shardCount=3`)
}

func TestFaultsInOtherAPIs(t *testing.T) {
	t.Parallel()
	c := start(t, sandbox.Options{Behaviors: []sandbox.Behavior{sandbox.InstantOperations}, Faults: []sandbox.Fault{
		{Kind: sandbox.StockOut, Call: `redis.projects.locations.instances.create|alloydb`, Count: 2},
		{Kind: sandbox.Quota, Call: "pubsub", Count: 1},
		{Kind: sandbox.RateLimit, Call: "pubsub", Count: 1},
	}})
	c.run(`
		POST ` + redis + `?instanceId=a {} => done=true; error.code=8
		PUT ` + topics + `/top {} => 429 RESOURCE_EXHAUSTED
		PUT ` + topics + `/top {} => 429 RESOURCE_EXHAUSTED`)
	c.wantResources()
	c.SetBehavior(sandbox.KeepFailedCreates, true)
	c.run(`
		POST /alloydb/v1/` + located + `clusters?clusterId=c {} => error.code=8
		GET /alloydb/v1/` + located + `clusters/c => state=FAILED`)
	if got, want := c.Stats(), (sandbox.Stats{Requests: 5, Mutations: 4}); got != want {
		t.Errorf("stats are %v, want %v", got, want)
	}
}

func TestBatchesAreNotTakenForTheBatchAPI(t *testing.T) {
	t.Parallel()
	start(t, sandbox.Options{}).run(`
		POST /batch/compute/v1 => 400 badRequest
		POST /batch/v1/` + located + `jobs?jobId=j {} => name=` + located + `jobs/j`)
}
