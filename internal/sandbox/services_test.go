package sandbox_test

import (
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func TestPubSub(t *testing.T) {
	t.Parallel()
	const sub, ofTopic = "/pubsub/v1/projects/demo/subscriptions/sub", `{"topic":"projects/demo/topics/top"}`
	c := startCorrupting(t)
	c.run(`
		PUT ` + sub + ` ` + ofTopic + ` => 404 NOT_FOUND
		PUT ` + topics + `/top {}
		PUT ` + sub + ` ` + ofTopic + ` => ackDeadlineSeconds=10; expirationPolicy.ttl=2678400s; pushConfig=map[]
		PATCH ` + sub + ` {"subscription":{"expirationPolicy":{},"retryPolicy":{"minimumBackoff":"1.5s"}},"updateMask":"expirationPolicy,retryPolicy"}
			=> expirationPolicy=map[]; retryPolicy=map[maximumBackoff:600s minimumBackoff:1.500s]
		PATCH ` + sub + ` {"subscription":{"filter":"a"},"updateMask":"filter"} => 400 INVALID_ARGUMENT
		POST ` + topics + `/top:publish {"messages":[{}]} => 400 INVALID_ARGUMENT
		POST ` + topics + `/top:publish {"messages":[{"data":"YQ=="},{"data":"Yg=="}]} => messageIds.#=2
		POST ` + sub + `:pull {"maxMessages":2} => receivedMessages.#=1; receivedMessages.0.ackId=1000000000000001
		POST ` + sub + `:pull {"maxMessages":2} => receivedMessages.0.message.data=Yg==
		POST ` + sub + `:pull {"maxMessages":2} => receivedMessages=
		POST ` + sub + `:acknowledge {"ackIds":["1000000000000001"]}
		POST ` + sub + `:modifyAckDeadline {"ackIds":["1000000000000001","1000000000000002"]}
		POST ` + sub + `:pull {"maxMessages":2} => receivedMessages.0.message.data=Yg==
		DELETE ` + topics + `/top
		GET ` + sub + ` => topic=_deleted-topic_`)
	c.wantResources("pubsub#subscription projects/demo/subscriptions/sub")
}

func TestBuckets(t *testing.T) {
	t.Parallel()
	const bucket, upload = "/storage/v1/b/mine", "POST /upload/storage/v1/b/mine/o?uploadType=media&name=a text"
	c := start(t, sandbox.Options{})
	c.run(`
		POST /storage/v1/b?project=demo {"name":"mine","location":"us-east1","labels":{"a":"1","b":"2"},"versioning":{"enabled":true}}
			=> location=US-EAST1; locationType=region; softDeletePolicy.retentionDurationSeconds=604800
		PATCH ` + bucket + ` {"labels":{"a":null},"lifecycle":{"rule":[]},"iamConfiguration":{"uniformBucketLevelAccess":{"enabled":true}}}
			=> labels=map[b:2]; lifecycle=; iamConfiguration.bucketPolicyOnly.enabled=true
		PATCH ` + bucket + `?ifMetagenerationMatch=1 {} => 412 conditionNotMet
		PATCH ` + bucket + ` {"location":"EU"} => 400 invalid
		` + upload + `
		` + upload + `
		DELETE ` + bucket + `/o/a
		GET ` + bucket + `/o => items=
		GET ` + bucket + `/o?versions=true => items.#=2
		DELETE ` + bucket + ` => 409 conflict
		DELETE ` + bucket + `/o/a?generation=<` + bucket + `/o?versions=true items.0.generation>
		PATCH ` + bucket + ` {"retentionPolicy":{"retentionPeriod":"600"}}
		DELETE ` + bucket + `/o/a?generation=<` + bucket + `/o?versions=true items.0.generation> => 403 retentionPolicyNotMet
		POST ` + bucket + `/lockRetentionPolicy?ifMetagenerationMatch=3 => retentionPolicy.isLocked=true
		PATCH ` + bucket + ` {"retentionPolicy":null} => 403 forbidden`)
	c.wantResources("storage#bucket mine", "storage#object a")
}

func (c client) wantUnlogged(secret string) {
	c.Helper()
	if strings.Contains(string(mustJSON([]any{c.Requests(), c.Resources()})), secret) {
		c.Errorf("the log or the list of resources holds %s", secret)
	}
}

func TestSecrets(t *testing.T) {
	t.Parallel()
	const versions = secrets + "/s/versions"
	name := "projects/" + number + "/secrets/s"
	c := startCorrupting(t)
	c.run(`
		POST ` + secrets + `?secretId=s {} => 400 INVALID_ARGUMENT
		POST ` + secrets + `?secretId=s {"replication":{"automatic":{}}} => name=` + name + `
		GET ` + versions + `/latest:access => 404 NOT_FOUND
		POST ` + secrets + `/s:addVersion {"payload":{"data":"` + strings.Repeat("A", 90_000) + `"}} => 400 INVALID_ARGUMENT
		POST ` + secrets + `/s:addVersion {"payload":{"data":"c2VjcmV0"}} => name=` + name + `/versions/1; state=ENABLED
		POST /secretmanager/v1/` + name + `:addVersion {"payload":{"data":"////"}}
		GET ` + versions + `/latest:access => payload.data=////; name=` + name + `/versions/2
		POST ` + versions + `/2:disable {} => state=DISABLED
		GET ` + versions + `/latest:access => 400 FAILED_PRECONDITION
		GET ` + versions + `/1:access => payload.data=c2VjcmV0
		GET ` + versions + ` => versions.0.state=DISABLED; versions.#=2
		GET ` + versions + `?filter=state:ENABLED => versions.#=1
		POST ` + versions + `/2:destroy {} => state=DESTROYED
		POST ` + versions + `/2:enable {} => 400 FAILED_PRECONDITION`)
	c.wantUnlogged("c2VjcmV0")
	c.wantResources("secretmanager#secret " + name)
}

func TestCloudSQL(t *testing.T) {
	t.Parallel()
	c := startCorrupting(t)
	c.run(`
		POST ` + sql + ` {"name":"db"}
		POST ` + sql + ` {"name":"db"} => 409 instanceAlreadyExists
		POST ` + sql + ` {"name":"pg","databaseVersion":"POSTGRES_16","rootPassword":"hidden-1"}
		GET ` + sql + `/db => connectionName=demo:us-central1:db; ipAddresses.0.type=PRIMARY; settings.settingsVersion=1
		GET ` + sql + `/db/users => items.0.name=root; items.0.host=%
		POST ` + sql + `/db/users {"name":"app","host":"Web","password":"hidden-2"} => status=DONE
		PUT ` + sql + `/db/users?name=app&host=web {"password":"hidden-3"}
		GET ` + sql + `/db/users/app => host=web; password=
		DELETE ` + sql + `/db/users?name=app&host=other => 404 notFound
		POST ` + sql + `/pg/databases {"name":"d"}
		GET ` + sql + `/pg/databases/d => charset=UTF8
		PATCH ` + sql + `/db {"databaseVersion":"MYSQL_8_4","settings":{"tier":"b"}} => 400 invalid
		PATCH ` + sql + `/db {"databaseVersion":"MYSQL_8_4"}
		PATCH ` + sql + `/db {"databaseVersion":"MYSQL_8_0"} => 400 invalid
		PATCH ` + sql + `/db {"region":"us-east1"} => 400 invalid
		PUT ` + sql + `/db {"settings":{"settingsVersion":"1"}} => 412 staleData
		PATCH ` + sql + `/db {"settings":{"activationPolicy":"NEVER","deletionProtectionEnabled":true}}
		GET ` + sql + `/db/users => 400 invalid
		DELETE ` + sql + `/db => 400 protectedInstance`)
	for _, user := range [][3]string{{"db", "root", ""}, {"db", "app", "hidden-3"}, {"pg", "postgres", "hidden-1"}} {
		if password, exists := c.SQLPassword("demo", user[0], user[1], ""); !exists || password != user[2] {
			t.Errorf("%s has the password %q, and exists: %t", user, password, exists)
		}
	}
	c.wantUnlogged("hidden-")
	c.wantResources("sql#instance db", "sql#user app", "sql#instance pg", "sql#database d")
	c.run(`
		POST /sandbox/faults slow,delay=1h,n=1
		POST ` + sql + `/pg/databases {"name":"e"}
		POST ` + sql + `/pg/users {"name":"u"} => 409 operationInProgress
		DELETE ` + sql + `/pg => 409 operationInProgress`)
}

func TestPrivateServiceAccess(t *testing.T) {
	t.Parallel()
	const (
		connections = "/servicenetworking/v1/services/servicenetworking.googleapis.com/connections"
		instance    = sql + ` {"name":"db","settings":{"ipConfiguration":{"ipv4Enabled":false,"privateNetwork":"projects/demo/global/networks/n"}}}`
		address     = `","addressType":"INTERNAL","purpose":"VPC_PEERING","prefixLength":20,"network":"global/networks/n"}`
	)
	network := "projects/" + number + "/global/networks/n"
	with := func(ranges string) string {
		return ` {"network":"` + network + `","reservedPeeringRanges":[` + ranges + `]}`
	}
	disconnect := "POST " + connections + `/servicenetworking-googleapis-com {"consumerNetwork":"` + network + `"}`
	c := start(t, sandbox.Options{Behaviors: []sandbox.Behavior{sandbox.InstantOperations, sandbox.LingeringProducers}})
	c.run(`
		POST global/networks {"name":"n","autoCreateSubnetworks":false}
		POST global/addresses {"name":"a` + address + `
		POST global/addresses {"name":"b` + address + `
		POST ` + instance + ` => 400 invalid
		GET ` + connections + `?network=projects/demo/global/networks/n => 400 INVALID_ARGUMENT
		POST ` + connections + with(`"c"`) + ` => error.code=9
		POST ` + connections + with(`"a"`) + ` => error=
		` + disconnect + ` => error=
		GET global/networks/n => peerings=
		POST ` + connections + with(`"a"`) + ` => response.peering=servicenetworking-googleapis-com
		POST ` + connections + with(`"b"`) + ` => error.code=9
		PATCH ` + connections + `/-` + with(`"b"`) + ` => error.code=9
		PATCH ` + connections + `/-?force=true` + with(`"b"`) + ` => error=
		GET ` + connections + `?network=` + network + ` => connections.0.reservedPeeringRanges=[b]
		GET global/networks/n => peerings.0.state=ACTIVE
		POST ` + instance + `
		GET ` + sql + `/db => ipAddresses.0.type=PRIVATE
		` + disconnect + ` => error.code=9
		DELETE ` + sql + `/db
		` + disconnect + ` => error.code=9
		POST global/networks/n/removePeering {"name":"servicenetworking-googleapis-com"}
		GET ` + connections + `?network=` + network + ` => connections=
		DELETE global/addresses/a
		DELETE global/addresses/b
		DELETE global/networks/n`)
	c.wantResources()
}

func TestCloudRun(t *testing.T) {
	t.Parallel()
	const (
		all        = "/run/v2/" + located + "services"
		web        = all + "/web"
		withSecret = ` {"template":{"serviceAccount":"` + worker + `","containers":[{"image":"a","env":[{"name":"S","valueSource":{"secretKeyRef":{"secret":"s"}}}]}]}}`
	)
	c := startCorrupting(t)
	c.SetBehavior(sandbox.InstantOperations, true)
	c.run(`
		POST ` + all + `?serviceId=` + strings.Repeat("a", 50) + ` {"template":{}} => 400 INVALID_ARGUMENT
		POST ` + all + `?serviceId=web {"template":{"containers":[{"image":"missing"}]}} => error.code=9
		GET ` + web + ` => terminalCondition.reason=CONTAINER_MISSING; latestReadyRevision=; uri=
		PATCH ` + web + ` {"template":{"revision":"web-a","containers":[{"image":"a"}]}} => error=
		GET ` + web + ` => terminalCondition.state=CONDITION_SUCCEEDED; observedGeneration=2; template.containers.0.ports.0.containerPort=8080
		PATCH ` + web + ` {"template":{"revision":"web-a","containers":[{"image":"b"}]}} => 409 ALREADY_EXISTS
		POST ` + accounts + ` {"accountId":"worker"}
		POST ` + secrets + `?secretId=s {"replication":{"automatic":{}}}
		POST ` + secrets + `/s:addVersion {"payload":{"data":"YQ=="}}
		PATCH ` + web + withSecret + ` => error.code=9
		GET ` + web + ` => terminalCondition.reason=SECRETS_ACCESS_CHECK_FAILED; latestReadyRevision=` + located + `services/web/revisions/web-a
		POST ` + secrets + `/s:setIamPolicy ` + grant("roles/secretmanager.secretAccessor", "serviceAccount:"+worker) + `
		PATCH ` + web + withSecret + ` => error=
		PATCH ` + web + withSecret + ` => error=
		GET ` + web + `/revisions => revisions.#=4`)
}

func TestGKE(t *testing.T) {
	t.Parallel()
	const cluster, pool = gke + "/c", gke + "/c/nodePools/p"
	c := startCorrupting(t)
	c.run(`
		POST ` + gke + ` {"cluster":{"name":"c","initialNodeCount":1,"nodePools":[{"name":"p"}]}} => 400 INVALID_ARGUMENT
		POST ` + gke + ` {"cluster":{"name":"c","initialNodeCount":1,"network":"none"}} => 400 INVALID_ARGUMENT
		POST ` + gke + ` {"cluster":{"name":"c","initialNodeCount":1,"initialClusterVersion":"1.34"}}
			=> targetLink=https://container.googleapis.com/v1/projects/` + number + `/locations/us-east1/clusters/c
		POST ` + cluster + `/nodePools {"nodePool":{"name":"p","initialNodeCount":1}}
		POST ` + pool + `:setSize {"nodeCount":2}
		PUT ` + pool + ` {"labels":{"labels":{"a":"b"}},"machineType":"e2-small"} => operationType=UPGRADE_NODES
		PUT ` + pool + ` {"nodeVersion":"1.35"} => 400 INVALID_ARGUMENT
		POST ` + pool + `:setManagement {"management":{"autoRepair":true}}
		PUT ` + cluster + ` {"update":{"desiredNodePoolId":"p","desiredNodePoolAutoscaling":{"enabled":true,"maxNodeCount":3}}}
		GET ` + pool + ` => config.labels.a=b; config.machineType=e2-small; management.autoUpgrade=; autoscaling.maxNodeCount=3
		GET ` + cluster + ` => nodePools.#=2; nodePools.0.name=default-pool; currentNodeCount=9; network=default; currentMasterVersion=1.34.1-gke.1000
		PUT ` + cluster + ` {"update":{"desiredMasterVersion":"1.35","desiredLocations":["us-east1-b"]}} => 400 INVALID_ARGUMENT
		PUT ` + cluster + ` {"update":{"desiredLocations":["us-east1-b"]}}
		PUT ` + cluster + ` {"update":{"desiredReleaseChannel":{"channel":"STABLE"}}}
		POST ` + cluster + `:setMonitoring {"monitoringService":"monitoring.googleapis.com"} => 400 INVALID_ARGUMENT
		POST ` + cluster + `:setNetworkPolicy {"networkPolicy":{"enabled":true}} => 400 FAILED_PRECONDITION
		PUT ` + cluster + ` {"update":{"desiredAddonsConfig":{"networkPolicyConfig":{"disabled":false}}}}
		POST ` + cluster + `:setNetworkPolicy {"networkPolicy":{"enabled":true}}
		POST ` + cluster + `:setResourceLabels {"labelFingerprint":"stale"} => 400 FAILED_PRECONDITION
		POST ` + cluster + `:setResourceLabels {"resourceLabels":{"a":"b"},"labelFingerprint":"<` + cluster + ` labelFingerprint>"}
		GET /container/v1/projects/demo/locations/-/clusters => clusters.0.currentNodeCount=3; clusters.0.releaseChannel.channel=STABLE; clusters.0.resourceLabels.a=b
		POST /sandbox/faults slow,delay=1h,n=1
		DELETE ` + pool + `
		POST ` + cluster + `:setLegacyAbac {"enabled":true} => 400 FAILED_PRECONDITION`)
	c.wantResources("container#cluster c", "container#nodePool p")
}

func TestKMS(t *testing.T) {
	t.Parallel()
	const keys = "/cloudkms/v1/" + located + "keyRings/r/cryptoKeys"
	const first, create = keys + "/k/cryptoKeyVersions/1", "POST " + keys + `?cryptoKeyId=k {"purpose":"ENCRYPT_DECRYPT",`
	startCorrupting(t).run(`
		POST /cloudkms/v1/` + located + `keyRings?keyRingId=r
		` + create + `"rotationPeriod":"86400s"} => 400 INVALID_ARGUMENT
		` + create + `"destroyScheduledDuration":"0s"} => primary.state=ENABLED; primary.algorithm=GOOGLE_SYMMETRIC_ENCRYPTION
		DELETE ` + keys + `/k => 400 FAILED_PRECONDITION
		DELETE ` + first + ` => 400 FAILED_PRECONDITION
		POST ` + first + `:destroy {} => state=DESTROYED
		POST ` + first + `:restore {} => 400 FAILED_PRECONDITION
		DELETE ` + first + `
		DELETE ` + keys + `/k
		` + create + `"labels":{}} => 409 ALREADY_EXISTS
		POST ` + keys + `?cryptoKeyId=l {"purpose":"ENCRYPT_DECRYPT"}
		POST ` + keys + `/l/cryptoKeyVersions/1:destroy {} => state=DESTROY_SCHEDULED
		POST ` + keys + `/l/cryptoKeyVersions/1:restore {} => state=DISABLED`)
}

func TestLoggingAndMonitoring(t *testing.T) {
	t.Parallel()
	const (
		logging, monitoring = "/logging/v2/projects/demo/", "/monitoring/v3/projects/demo/"
		group, check        = "<" + monitoring + "groups group.0.name>", "<" + monitoring + "uptimeCheckConfigs uptimeCheckConfigs.0.name>"
		write               = "POST " + monitoring + `timeSeries {"timeSeries":[{"metric":{"type":"custom.googleapis.com/a"},` +
			`"points":[{"interval":{"endTime":"2026-01-01T00:00:00Z"},"value":{"int64Value":"1"}}]}]}`
	)
	c := startCorrupting(t)
	c.run(`
		DELETE ` + logging + `sinks/_Default => 400 FAILED_PRECONDITION
		POST ` + logging + `sinks?uniqueWriterIdentity=true {"name":"s","destination":"d"}
			=> writerIdentity=serviceAccount:service-` + number + `@gcp-sa-logging.iam.gserviceaccount.com
		PATCH ` + logging + `sinks/s {"destination":"e"} => 400 INVALID_ARGUMENT
		PATCH ` + logging + `sinks/s?uniqueWriterIdentity=true {"destination":"e","description":"d"} => destination=e; description=
		GET ` + logging + `sinks => sinks.#=3
		PUT ` + logging + `metrics/m {"filter":"f","description":"d"} => name=m; metricDescriptor.description=d
		PUT ` + logging + `metrics/m {"filter":"f","metricDescriptor":{"valueType":"DISTRIBUTION"}} => 400 INVALID_ARGUMENT
		POST ` + monitoring + `uptimeCheckConfigs {"timeout":"5s","httpCheck":{"path":"a","useSsl":true},"monitoredResource":{"type":"uptime_url"}}
			=> period=60s; httpCheck.path=/a; httpCheck.port=443; monitoredResource.labels.project_id=demo
		PATCH /monitoring/v3/` + check + `?updateMask=checkerType {"checkerType":"VPC_CHECKERS"} => 400 INVALID_ARGUMENT
		DELETE /monitoring/v3/` + check + `
		` + write + `
		` + write + ` => 400 INVALID_ARGUMENT
		POST ` + monitoring + `groups {}`)
	parent := c.get(monitoring + "groups").at("group.0.name")
	c.run(`
		POST ` + monitoring + `groups {"parentName":"` + group + `"}
		DELETE /monitoring/v3/` + parent + ` => 400 FAILED_PRECONDITION
		DELETE /monitoring/v3/` + parent + `?recursive=true`)
	c.wantResources("logging#metric m", "logging#sink s")
}
