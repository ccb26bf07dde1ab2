package kinds

import (
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

const (
	cachePath = "/redis/v1/" + region + "/instances/cache"
	topicPath = "/pubsub/v1/projects/" + project + "/topics/events"
)

func cache(body string) string {
	return `cache: {kind: redis/instances, name: cache, body: {tier: basic, ` + body + `}}`
}

func TestAnUpdateMasksItsLeavesAndSparesWhatOthersSet(t *testing.T) {
	s := installed(t, cache(`memory_size_gb: 1, labels: {team: a}, persistence_config: {persistence_mode: RDB}`))
	labels := s.API("GET", cachePath, nil)["labels"].(object)
	labels["theirs"] = "x"
	s.API("PATCH", cachePath+"?updateMask=labels,displayName", object{"labels": labels, "displayName": "theirs"})
	s.Settled(blueprint)

	s.write(cache(`memory_size_gb: 2, labels: {team: b}, persistence_config: {persistence_mode: RDB, rdb_snapshot_period: ONE_HOUR}`)).install()
	request, _ := s.lastSent("redis.projects.locations.instances.patch")
	e2e.Says(t, request.Query.Encode(), "updateMask="+url.QueryEscape("labels,memorySizeGb,persistenceConfig.rdbSnapshotPeriod"))
	s.write(cache(`memory_size_gb: 2`)).install()
	live := s.API("GET", cachePath, nil)
	e2e.Expect(t, live, "labels", e2e.Text(object{"provision-nonce": labels["provision-nonce"], "theirs": "x"}))
	e2e.Expect(t, live, "persistenceConfig", "null")
	e2e.Expect(t, live, "displayName", "theirs")
}

func TestDriftIsRepairedAndALostObjectIsHealed(t *testing.T) {
	s := installed(t, cache(`memory_size_gb: 1`))
	s.API("PATCH", cachePath+"?updateMask=memorySizeGb", `{"memorySizeGb": 5}`)
	if changes := s.Plan(blueprint); len(changes) != 1 || !changes[0].Drift {
		t.Fatalf("the plan is %+v, want drift", changes)
	}
	s.install()
	e2e.Expect(t, s.API("GET", cachePath, nil), "memorySizeGb", "1")
	s.API("DELETE", cachePath, nil)
	s.Run("heal")
	e2e.Expect(t, s.Status("cache")[0].Attributes, "uid", e2e.Text(s.API("GET", cachePath, nil)["uid"]))
	s.Uninstall()
}

func TestAnEmptyObjectIsAValue(t *testing.T) {
	subscription := func(more string) string {
		return `
			topic: {kind: pubsub/topics, name: events}
			reader: {kind: pubsub/subscriptions, name: reader, body: {topic: {get_attribute: [topic, resource_name]}` + more + `}}`
	}
	s := installed(t, subscription(", expiration_policy: {ttl: 86400s}"))
	policy := func() any {
		return s.API("GET", "/pubsub/v1/projects/"+project+"/subscriptions/reader", nil)["expirationPolicy"]
	}
	s.WithoutMutations(func() { s.write(subscription(", expiration_policy: {ttl: 86400.0s}")).install() })
	s.write(subscription(", expiration_policy: {}")).install()
	e2e.Expect(t, policy(), "", "{}")
	s.write(subscription("")).install()
	e2e.Expect(t, policy(), "ttl", "2678400s") // the default
}

func TestTheUserChoosesTheMaskAndTheParameters(t *testing.T) {
	node := func(memory string) string {
		return `
			cache: {kind: redis/instances, name: cache, update_mask: [memory_size_gb, tier], body: {tier: BASIC, memory_size_gb: ` + memory + `}}
			sink: {kind: logging/v2/projects.sinks, parameters: {unique_writer_identity: true}, body: {destination: d, filter: "` + memory + `"}}`
	}
	s := installed(t, node("1"))
	s.write(node("2")).install()
	for method, want := range map[string]string{
		"redis.projects.locations.instances.patch": "updateMask=memorySizeGb%2Ctier",
		"logging.projects.sinks.create":            "uniqueWriterIdentity=true",
		"logging.projects.sinks.patch":             "uniqueWriterIdentity=true",
	} {
		request, _ := s.lastSent(method)
		e2e.Says(t, request.Query.Encode(), want)
	}
}

func TestAnotherWriterBetweenReadAndWriteIsNotOverwritten(t *testing.T) {
	secret := func(team string) string {
		return `key: {kind: secretmanager/v1/projects.secrets, name: key, body: {replication: {automatic: {}}, labels: {team: ` + team + `}}}`
	}
	s, path := installed(t, secret("a")), "/secretmanager/v1/projects/"+project+"/secrets/key"
	run, held := s.write(secret("b")).StartHeld("hold-before,n=1,call=secrets.patch", "install", blueprint)
	labels := s.API("GET", path, nil)["labels"].(object)
	labels["theirs"] = "x"
	s.API("PATCH", path+"?updateMask=labels", object{"labels": labels})
	held.Release()
	e2e.Expect(t, run.Wait(), "", "0")
	e2e.Expect(t, s.API("GET", path, nil), "labels.theirs", "x")
	e2e.Expect(t, s.API("GET", path, nil), "labels.team", "b")
}

func TestAReplacementIsNeverASurprise(t *testing.T) {
	secret := func(properties string) string {
		return `key: {kind: secretmanager/v1/projects.secrets, ` + properties + `}`
	}
	const automatic, managed = `body: {replication: {automatic: {}}}`, `body: {replication: {user_managed: {replicas: [{location: us-east1}]}}}`
	s := installed(t, secret("name: key, "+automatic))
	s.write(secret("name: key, "+managed)).refuses("replication", "replace_on_change", "--replace key")
	s.write(secret("name: other, " + automatic)).refuses("a change of name takes a replacement")
	e2e.Says(t, s.install("--replace", "key").Stderr, "[loses data]")
	s.write(secret("name: other, replace_on_change: [replication], " + managed)).install()
	plan := s.write(secret("name: other, replace_on_change: labels, additional_settings: {labels: {a: b}}, "+managed)).Run("plan", blueprint)
	e2e.Says(t, plan.Stdout, "± replace", "it is in replace_on_change")
	s.expectCount(1)
}

func TestARefusedUpdateStaysAnUpdate(t *testing.T) {
	s := installed(t, cache(`memory_size_gb: 1`))
	s.Inject("permission,call=instances.patch")
	if sent := s.Mutations(func() { s.write(cache(`memory_size_gb: 2`)).Fail([]string{"install", blueprint}) }); len(sent) != 1 {
		t.Errorf("the install sent %q", sent)
	}
	e2e.Expect(t, s.Plan(blueprint)[0].Action, "", "update")
}

func TestAChildFollowsItsParent(t *testing.T) {
	nodes := func(name string) string {
		return `
			space: {kind: servicedirectory/namespaces, name: ` + name + `, replace_on_change: [name]}
			service: {kind: servicedirectory/services, name: api, in: space}`
	}
	s := installed(t, nodes("first"))
	s.write(nodes("second")).install()
	e2e.Expect(t, s.Status("service")[0].Attributes, "resource_name", region+"/namespaces/second/services/api")
	s.expectCount(2)
	s.Uninstall()
}

func TestSensitiveFieldsAreSealed(t *testing.T) {
	node := func(word string) string {
		return `db: {kind: sqladmin/instances, name: db, sensitive: [root_password, connection_name], body: {root_password: ` + word + `}}
vault: {kind: secretmanager/v1/projects.secrets, sensitive: [annotations.example.com/token],
	body: {replication: {automatic: {}}, annotations: {example.com/token: ` + strings.ToUpper(word) + `}}}`
	}
	t.Parallel()
	s := newSite(t, sandbox.Options{})
	printed := s.write(node("first-password")).install("-v").Output() + s.write(node("other-password")).Run("plan", blueprint, "-v").Output() +
		s.install("--json").Output() + s.Run("status", "--json").Output()
	e2e.Must(t, filepath.WalkDir(filepath.Join(s.Dir, ".provision"), func(path string, _ fs.DirEntry, err error) error {
		text, _ := os.ReadFile(path) // a folder has none
		printed += string(text)
		return err
	}))
	if printed = strings.ToLower(printed); strings.Contains(printed, "first-password") || strings.Contains(printed, "other-password") {
		t.Errorf("a password is in the clear:\n%s", regexp.MustCompile(`.{0,200}(first|other)-password`).FindString(printed))
	}
}

func TestANameThatGCPDoesNotUseReplacesNothing(t *testing.T) {
	s := installed(t, `channel: {kind: monitoring/notificationChannels, body: {type: email}}`)
	s.write(`channel: {kind: monitoring/notificationChannels, name: mail, body: {type: email}}`).Settled(blueprint)
	s.install("--replace", "channel")
	s.expectCount(1)
}

func TestAnyContainerIsAParent(t *testing.T) {
	s := installed(t, `
		key: {kind: cloudresourcemanager/tagKeys, parent: projects/`+project+`, body: {short_name: env}}
		value: {kind: cloudresourcemanager/tagValues, in: key, body: {short_name: prod}}
		server: {is: SQLInstance, name: server, database_version: POSTGRES_16}
		db: {kind: sqladmin/databases, name: db, in: server}`)
	e2e.Expect(t, s.Status("value")[0].Attributes, "parent", e2e.Text(s.Status("key")[0].Attributes["name"]))
	e2e.Expect(t, s.Status("db")[0].Attributes, "instance", "server")
	s.Uninstall()
}

func TestDroppingAServersDefaultConverges(t *testing.T) {
	reader := func(more string) string {
		return topic + `
reader: {kind: pubsub/subscriptions, name: reader, body: {topic: {get_attribute: [topic, resource_name]}` + more + `}}`
	}
	installed(t, reader(`, message_retention_duration: 604800s`)).write(reader(``)).install()
}
