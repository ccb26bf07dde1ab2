package daytwo

import (
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

const webService = "*/*/*/*/*/web"

const serviceWithSecret = `
		token: {is: Secret, value: first-value}
		account: {is: ServiceAccount, name: app-runs}
		reads: {is: IAMMember, role: roles/secretmanager.secretAccessor, links: [grants_to account]}
		web: {is: CloudRunService, name: web, image: example/web, links: [runs_as account, uses_secret token]}`

func TestTheDefaultProbeFollowsThePort(t *testing.T) {
	d := slowly(t, `web: {is: CloudRunService, name: web, image: example/web}`)
	d.install()
	d.edit(`web: {port: 80}`).install()
	d.expect(d.get("run#service", webService), "template.containers.0.startupProbe.tcpSocket.port", "80")
}

func TestAFailedDeployCanBeTakenBack(t *testing.T) {
	d := slowly(t, `web: {is: CloudRunService, name: web, image: example/web}`)
	d.install()
	d.edit(`web: {secrets: {KEY: absent}, port: 90}`).Fail([]string{"install", blueprintFile}, "absent")
	d.edit(`web: {secrets: null, port: null}`).install()
	d.expect(d.get("run#service", webService), "template.containers.0.ports.0.containerPort", "8080")
}

func TestHalfAnUpdateCanBeTakenBack(t *testing.T) {
	d := slowly(t, `cluster: {is: KubernetesCluster, name: shop}`)
	d.install()
	d.edit(`cluster: {additional_settings: {legacy_abac: {enabled: true}, workload_identity_config: {workload_pool: wrong}}}`).Fail([]string{"install", blueprintFile}, "wrong")
	d.edit(`cluster: {additional_settings: null}`).installs("projects.locations.clusters.setLegacyAbac")
}

func TestARefusedPasswordIsSentAgain(t *testing.T) {
	d := slowly(t, `{sql: {is: SQLInstance, name: sql, database_version: MYSQL_8_4}, app: {is: SQLUser, password: first-value, links: [contained_in sql]}}`)
	d.install()
	d.Inject("permission,n=1,call=users.update")
	d.edit(`app: {password: second-value}`).Fail([]string{"install", blueprintFile}, "permission")
	d.installs("users.update")
}

func TestAPasswordThatMayHaveArrivedIsTakenBack(t *testing.T) {
	d := slowly(t, `{sql: {is: SQLInstance, name: sql, database_version: MYSQL_8_4}, app: {is: SQLUser, password: first-value, links: [contained_in sql]}}`)
	d.install()
	d.edit(`app: {password: second-value}`).killAt("hold-after,n=1,call=users.update", "install", blueprintFile)
	d.edit(`app: {password: first-value}`).installs("users.update")
}

func TestAServiceFollowsASecretThatIsLeftToOthers(t *testing.T) {
	d := slowly(t, serviceWithSecret)
	d.install()
	d.edit(`token: {value: null}`).install()
	d.expect(d.get("run#service", webService), "template.containers.0.env.0.valueSource.secretKeyRef.version", "latest")
}

func TestTheValueOfAnExternalSecretIsNotRead(t *testing.T) {
	d := slowly(t, `token: {is: Secret, name: token, value: first-value}`)
	d.install()
	d.Inject("permission,call=versions")
	d.edit(`token: {value: null, use_external_resource: true}`).Run("install", blueprintFile, "-d", "user")
	d.Run("uninstall", "-d", "user")
}

func TestASecretThatLosesItsTTLNoLongerExpires(t *testing.T) {
	d := slowly(t, `token: {is: Secret, name: token, additional_settings: {ttl: 3600s}}`)
	d.install()
	d.edit(`token: {additional_settings: null}`).install()
	if expiry := d.get("secretmanager#secret", "*/*/*/token")["expireTime"]; expiry != nil {
		t.Errorf("it expires at %v", expiry)
	}
}

func TestAURLInAValueIsNoUse(t *testing.T) {
	d := slowly(t, `
		ip: {is: Address, name: ip, region: us-central1}
		token: {is: Secret, value: $ip.selfLink}
		web: {is: CloudRunService, image: example/web, env: {IP: $ip.selfLink}, additional_settings: {template: {containers: [{args: [$ip.selfLink]}]}}}`)
	d.install()
	d.edit(`ip: {name: other}`).plans("replace ip", "update token", "update web")
	d.install()
}

func TestASinkGainsItsOwnWriter(t *testing.T) {
	d := slowly(t, `
		sink: {is: LoggingSink, log_sink: {name: audit, destination: storage.googleapis.com/logs, filter: one}}
		writes: {is: IAMMember, role: roles/storage.objectCreator, members: $sink.writerIdentity}`)
	d.install()
	d.edit(`sink: {unique_writer_identity: true}`).plans("update sink", "update writes")
	d.install()
	sink := d.get("logging#sink", "audit")
	d.expect(sink, "filter", "one")
	e2e.Says(t, e2e.Text(sink["writerIdentity"]), "@gcp-sa-logging")
	d.expectSet("the grants", d.projectGrants(), []string{"roles/storage.objectCreator " + e2e.Text(sink["writerIdentity"])})
}

func TestAMetricOnlyGainsLabelsInPlace(t *testing.T) {
	d := slowly(t, `metric: {is: cloudify.nodes.gcp.Logging.Projects.metrics, log_metric: {filter: one, metric_descriptor: {labels: [{key: a}]}}}`)
	d.install()
	for _, step := range [][2]string{
		{"{labels: [{key: b}, {key: a, value_type: STRING, description: A}]}", "update"},
		{"{labels: [{key: b}, {key: a, value_type: BOOL}]}", "replace"}, {"{labels: [{key: b}]}", "replace"}, {"null", "replace"},
	} {
		d.edit("metric: {log_metric: {metric_descriptor: " + step[0] + "}}").plans(step[1] + " metric")
		d.install()
	}
}

func TestAGroupIsReplacedUnderItsSubgroup(t *testing.T) {
	d := slowly(t, `{all: {is: StackDriverGroup, filter_name: one}, web: {is: StackDriverGroup, filter_name: two, parent_name: $all.name}}`)
	d.install()
	d.install("--replace", "all")
	d.Uninstall()
}

func TestAnUptimeCheckIsReplacedUnderItsAlert(t *testing.T) {
	d := slowly(t, `
		check: {is: StackDriverUpTimeCheckConfig, uptime_check_config: {timeout: 10s, monitored_resource: {type: uptime_url, labels: {host: example.com}}}}
		alert: {is: Resource, kind: monitoring/alertPolicies, body: {conditions: [{condition_threshold: {filter: $check.resource_id}}]}}`)
	d.install()
	d.edit(`check: {uptime_check_config: {monitored_resource: {labels: {host: example.org}}}}`).install()
	d.Uninstall()
}

func TestAMaskedHeaderOutlastsAChangeToAnother(t *testing.T) {
	d := slowly(t, `check: {is: StackDriverUpTimeCheckConfig, uptime_check_config: {timeout: 10s, http_check: {mask_headers: true, headers: {A: first-value, B: other-value}}}}`)
	d.install()
	d.edit(`check: {uptime_check_config: {http_check: {headers: {A: second-value}}}}`).install()
	e2e.Says(t, e2e.Text(d.Calls("monitoring.projects.uptimeCheckConfigs.patch")), `{"A":"second-value","B":"other-value"}`)
}

func TestPubSubIsToldOfWholeFields(t *testing.T) {
	d := slowly(t, `{events: {is: Topic}, reader: {is: Subscription, additional_settings: {retry_policy: {minimum_backoff: 20s}}, links: [depends_on events]}}`)
	d.install()
	d.edit(`reader: {additional_settings: {retry_policy: {maximum_backoff: 30s}}}`).install()
	e2e.Says(t, e2e.Text(d.Calls("pubsub.projects.subscriptions.patch")), `"updateMask":"retryPolicy"`, `"minimumBackoff":"20s"`)
}

func TestAnEmptyDescriptionIsTheSameCondition(t *testing.T) {
	d := slowly(t, `views: {is: IAMMember, role: roles/viewer, members: 'user:ann@example.com', condition: {title: Never, expression: 'false'}}`)
	d.install()
	d.edit(`views: {condition: {description: ''}}`).installs()
}

func TestAGrantSurvivesAnotherNameForItsProject(t *testing.T) {
	d := slowly(t, `views: {is: IAMMember, role: roles/viewer, members: 'user:ann@example.com'}`)
	d.install()
	d.edit(`views: {resource: projects/` + core.ProjectNumber(projectID) + `}`).install()
	d.expectSet("the grants", d.projectGrants(), []string{"roles/viewer user:ann@example.com"})
	d.Run("uninstall")
	d.expectSet("the grants", d.projectGrants(), nil)
}

func TestLosingThePublicAddressIsAnOutage(t *testing.T) {
	d := slowly(t, `{access: {is: PrivateServiceAccess}, sql: {is: SQLInstance, database_version: POSTGRES_17, public_ip: true, links: [depends_on access]}}`)
	d.install()
	d.edit(`sql: {public_ip: false}`).refuses("install blueprint.yaml --deny outage", "public address")
}

func TestAPrimaryIsNotReplacedUnderItsReplica(t *testing.T) {
	d := slowly(t, `
		sql: {is: SQLInstance, name: sql, database_version: POSTGRES_17}
		data: {is: SQLDatabase, links: [contained_in sql]}
		copy: {is: SQLInstance, name: copy, database_version: POSTGRES_17, additional_settings: {master_instance_name: $sql.name}}`)
	d.install()
	d.refuses("install blueprint.yaml --replace sql", "--replace copy")
	d.install("--replace", "sql", "--replace", "copy")
}

func TestMySQLShortensTheNameOfAnIAMUser(t *testing.T) {
	d := slowly(t, `
		sql: {is: SQLInstance, name: sql, database_version: MYSQL_8_4}
		ann: {is: SQLUser, name: ann@example.com, additional_settings: {type: CLOUD_IAM_USER}, links: [contained_in sql]}`)
	d.install()
	d.get("sql#user", "ann")
	d.edit(`ann: null`).installs("users.delete")
}

func TestAProjectStaysInAParentThatIsNoLongerNamed(t *testing.T) {
	d := slowly(t, `
		folder: {is: Resource, kind: cloudresourcemanager/v3/folders, accept_orphan_risk: true, body: {display_name: Team, parent: organizations/1}}
		annex: {is: project, project_id: my-annex, parent: {type: folder, id: $folder.resource_id}}`)
	d.Run("validate", blueprintFile)
	d.edit(`{folder: null, annex: {parent: {id: 1}}}`).install()
	d.edit(`annex: {parent: null}`).installs()
}

func TestAnObjectStaysInItsBucketWhateverItsName(t *testing.T) {
	d := slowly(t, `{files: {is: Bucket, name: my_files}, page: {is: BucketObject, name: b/theirs/o/page, bucket: $files.url}}`)
	d.install()
	d.API("GET", "/storage/v1/b/my_files/o/b%2Ftheirs%2Fo%2Fpage", nil)
	d.edit(`same: {is: Bucket, use_external_resource: true, resource_id: 'gs://my_files'}`).install()
}

func TestAFailedRenameCanBeTakenBack(t *testing.T) {
	d := slowly(t, `
		account: {is: ServiceAccount, name: app-runs}
		views: {is: IAMMember, role: roles/viewer, links: [grants_to account]}`)
	d.install()
	d.Inject("permission,n=1,call=serviceAccounts.create")
	d.edit(`account: {name: app-serves}`).Fail([]string{"install", blueprintFile}, "permission")
	d.edit(`account: {name: app-runs}`).installs()
	d.edit(`account: {name: app-serves}`).plans("replace account", "update views")
}

func TestAnUndeleteThatLandsLateIsOurs(t *testing.T) {
	d := slowly(t, `role: {is: cloudify.nodes.gcp.IAM.Role, name: reader, permissions: [storage.objects.get]}`)
	d.install()
	d.Run("uninstall")
	request := d.killAt("hold-before,n=1,call=roles.undelete", "install", blueprintFile)
	d.refuses("install blueprint.yaml --replace nothing", "nothing") // which still checks what was in flight
	d.API("POST", request.Path, "{}")
	d.install()
}

func TestADisabledNetworkPolicyTurnsItsAddonOff(t *testing.T) {
	d := slowly(t, `
		cluster: {is: KubernetesCluster, name: shop}
		policy: {is: KubernetesClusterNetworkPolicy, network_policy_config: {enabled: true}, links: [depends_on cluster]}`)
	d.install()
	d.Run("forget", "policy")
	d.edit(`policy: {network_policy_config: {enabled: false}}`).install()
	d.expect(d.get("container#cluster", "shop"), "addonsConfig.networkPolicyConfig.disabled", "true")
}

func TestADeleteThatLandsAfterThePlanIsUndone(t *testing.T) {
	d := slowly(t, `orders: {is: Topic}`)
	d.install()
	request := d.killAt("hold-before,n=1,call=topics.delete", "uninstall")

	d.edit(`{first: {is: Secret}, orders: {links: [depends_on first]}}`)
	run, held := d.StartHeld("hold-before,n=1,call=secrets.create", "install", blueprintFile)
	d.API("DELETE", request.Path, nil)
	if held.Release(); run.Wait() != 0 {
		t.Fatal(run.Printed())
	}
	d.settled()
}

func TestAnUndeleteThatComesFirstIsNoFailure(t *testing.T) {
	d := slowly(t, `home: {is: project, name: new-home}`)
	d.install()
	d.Run("uninstall")
	run, held := d.StartHeld("hold-before,n=1,call=projects.undelete", "install", blueprintFile)
	request, err := held.Wait(t.Context())
	e2e.Must(t, err)
	d.API("POST", request.Path, "{}")
	if held.Release(); run.Wait() != 0 {
		t.Fatal(run.Printed())
	}
	d.settled()
}

func TestASecretThatIsMadeAgainMakesARevision(t *testing.T) {
	d := slowly(t, serviceWithSecret)
	d.install()
	for _, edit := range []string{`token: {value: second-value}`, `{token: {value: third-value}, web: {ingress: internal}}`} {
		last := d.get("run#service", webService)["latestReadyRevision"]
		if d.edit(edit).install("--replace", "token"); d.get("run#service", webService)["latestReadyRevision"] == last {
			t.Errorf("after %s, %s still serves", edit, last)
		}
	}
}

func TestAnUptimeChecksOwnPortFollowsItsProtocol(t *testing.T) {
	d := slowly(t, `front: {is: StackDriverUpTimeCheckConfig, project_id: day-two, uptime_check_config: {
		displayName: Front, timeout: 10s, httpCheck: {path: /}, monitoredResource: {type: uptime_url, labels: {host: example.com}}}}`)
	d.install()
	for _, step := range [][2]string{{"useSsl: true", "443"}, {"useSsl: null", "80"}, {"useSsl: true, port: 80", "80"}} {
		d.edit(`front: {uptime_check_config: {httpCheck: {` + step[0] + `}}}`).install()
		d.expect(d.API("GET", "/monitoring/v3/projects/day-two/uptimeCheckConfigs", nil), "uptimeCheckConfigs.0.httpCheck.port", step[1])
	}
}

func TestAStrictPlanShowsAnEndpointThatOthersAdded(t *testing.T) {
	d := slowly(t, `{orders: {is: Topic}, worker: {is: Subscription, topic: orders}}`)
	d.install()
	d.API("PATCH", "/pubsub/v1/projects/day-two/subscriptions/worker", `{"subscription": {"pushConfig": {"pushEndpoint": "https://example.com/in"}}, "updateMask": "pushConfig"}`)
	e2e.Says(t, d.Run("plan", blueprintFile, "--strict").Output(), "https://example.com/in")
	d.edit(`worker: {ignore_changes: [pushConfig]}`).settled("--strict")
}

func TestWhatHasLostItsMarkIsSaidToStay(t *testing.T) {
	const role = "/iam/v1/projects/day-two/roles/reader"
	d := slowly(t, `role: {is: cloudify.nodes.gcp.IAM.Role, name: reader, permissions: [storage.objects.get]}`)
	d.install()
	d.API("PATCH", role+"?updateMask=description", `{"description": "Theirs now"}`)
	d.refuses("install blueprint.yaml", "has lost the mark", "provision adopt")
	d.WithoutMutations(func() { e2e.Says(t, d.Run("uninstall").Output(), "roles/reader is left as it is") })
}

func TestTheDefaultSinkCanOnlyBeReleased(t *testing.T) {
	d := slowly(t, `sink: {is: cloudify.nodes.gcp.Logging.Projects.sinks, parent: projects/day-two, log_sink: {
		name: _Default, destination: logging.googleapis.com/projects/day-two/locations/global/buckets/_Default}}`)
	d.Run("adopt", blueprintFile, "sink=_Default")
	d.refuses("uninstall", "provision forget sink")
}

func TestAKeyIsNotTakenByADeploymentWithASimilarName(t *testing.T) {
	d := slowly(t, `key: {is: KMSKey}`)
	d.Run("install", blueprintFile, "-d", "prod_eu")
	d.refuses("install blueprint.yaml -d prod-eu", "is not this deployment's")
	d.Run("uninstall", "-d", "prod_eu")
	d.Run("install", blueprintFile, "-d", "prod_eu")
}

func TestTurningOffAnInstancesProtectionIsMarked(t *testing.T) {
	d := slowly(t, `sql: {is: SQLInstance, database_version: POSTGRES_17, additional_settings: {settings: {deletion_protection_enabled: true}}}`)
	d.install()
	if !d.edit(`sql: {additional_settings: {settings: {deletion_protection_enabled: false}}}`).plans("update sql")["sql"].LosesProtection {
		t.Error("the plan does not say that it loses its protection")
	}
}

func TestReadingAnAdoptedPasswordWarns(t *testing.T) {
	d := slowly(t, `{sql: {is: SQLInstance, name: sql, database_version: POSTGRES_17}, token: {is: Secret, value: $sql.password}}`)
	d.API("POST", sqlInstances, `{"name": "sql", "databaseVersion": "POSTGRES_17", "settings": {"tier": "db-f1-micro"}}`)
	d.Run("adopt", blueprintFile, "sql=sql")
	e2e.Says(t, d.Run("plan", blueprintFile).Output(), `node "sql" has no attribute "password"`)
}

func TestATimeSeriesCanBeInstalledAgain(t *testing.T) {
	d := slowly(t, `points: {is: StackDriverTimeSeries, time_series: {timeSeries: [{
		metric: {type: custom.googleapis.com/visits}, points: [{interval: {endTime: '2026-01-01T00:00:00Z'}, value: {int64Value: 1}}]}]}}`)
	d.install()
	d.Run("uninstall")
	e2e.Says(t, d.install().Output(), "a point is left out")
	d.edit(`points: {time_series: {timeSeries: [{metric: {type: custom.googleapis.com/visits}, points: []}]}}`).Fail([]string{"install", blueprintFile}, "exactly one")
}

func TestARenameCanBeTakenBackOnceTheNewOneIsMade(t *testing.T) {
	d := slowly(t, `
		account: {is: ServiceAccount, name: app-runs}
		views: {is: IAMMember, role: roles/viewer, links: [grants_to account]}`)
	d.install()
	const accounts = "/iam/v1/projects/day-two/serviceAccounts"
	before := e2e.Text(d.API("GET", accounts, nil))
	d.Inject("permission,n=1,call=setIamPolicy")
	d.edit(`account: {name: app-serves}`).Fail([]string{"install", blueprintFile}, "permission")
	d.edit(`account: {name: app-runs}`).installs("projects.serviceAccounts.delete")
	d.expect(d.API("GET", accounts, nil), "", before)
}

func TestAPolicyThatNeverArrivedIsNotSentOverTheNext(t *testing.T) {
	d := slowly(t, `{orders: {is: Topic}, policy: {is: TopicPolicy, topic: orders, policy: {bindings: [{role: roles/viewer, members: [allUsers]}]}}}`)
	d.killAt("hold-before,n=1,call=topics.setIamPolicy", "install", blueprintFile)
	d.edit(`policy: {policy: {bindings: [{role: roles/viewer, members: ['user:ann@example.com']}]}}`).installs("projects.topics.setIamPolicy")
}
