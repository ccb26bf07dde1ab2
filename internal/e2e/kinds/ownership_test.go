package kinds

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

const (
	topic   = `topic: {kind: pubsub/topics, name: events}`
	channel = `channel: {kind: monitoring/notificationChannels, body: {type: email}}`
	group   = `group: {kind: monitoring/groups, accept_orphan_risk: true, body: {display_name: web}}`
)

func TestANameProvesNothing(t *testing.T) {
	s := installed(t, topic)
	s.API("DELETE", topicPath, nil)
	s.API("PUT", topicPath, `{"labels": {"theirs": "x"}}`)
	s.refuses("already exists and is not this deployment's")
	s.WithoutMutations(func() { s.Run("uninstall") })

	s.WithoutMutations(func() {
		s.write(`topic: {kind: pubsub/topics, use_external_resource: true, resource_id: projects/` + project + `/topics/events}`).install()
		e2e.Expect(t, s.Status("topic")[0].Attributes, "labels.theirs", "x")
		s.Run("uninstall")
	})
}

func TestANameThatIsTakenWhileOurRequestIsInDoubtIsNotOurs(t *testing.T) {
	t.Parallel()
	s := newSite(t, sandbox.Options{})
	s.write(topic).killAt("hold-before,call=topics.create", "install", blueprint)
	s.API("PUT", topicPath, "{}")
	s.Run("uninstall")
	s.expectCount(1)
}

func TestAForbiddenReadIsNoDeletion(t *testing.T) {
	s := installed(t, topic)
	s.Inject("permission,method=GET")
	s.Fail([]string{"plan", blueprint}, "permission")
	s.Fail([]string{"uninstall"}, "permission")
	s.Cloud.ClearFaults()
	s.Uninstall()
}

func TestAServerNamedObjectIsMadeOnce(t *testing.T) {
	for _, fault := range []string{"drop-reply", "error-after", "reset", "503"} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, sandbox.Options{})
			s.Inject(fault + ",n=2,mutations")
			s.write(channel).install()
			s.expectCount(1)
			s.Uninstall()
		})
	}
}

func TestWhatALateRequestDuplicatesIsDeleted(t *testing.T) {
	t.Parallel()
	s := newSite(t, sandbox.Options{})
	s.write(channel).killAt("hold-before,call=notificationChannels.create", "install", blueprint)
	run, held := s.StartHeld("hold-before,n=1,call=notificationChannels.create", "install", blueprint)
	request, err := held.Wait(t.Context())
	e2e.Must(t, err)
	s.API("POST", request.Path, string(request.Body)) // the same as the first, which arrives only now
	held.Release()
	e2e.Expect(t, run.Wait(), "", "0")
	s.expectCount(1)
	s.Uninstall()
}

func TestAnUninstallFindsWhatAKilledRunMade(t *testing.T) {
	for _, hold := range []string{"hold-before", "hold-after"} {
		t.Run(hold, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, sandbox.Options{})
			s.write(channel).killAt(hold+",mutations", "install", blueprint)
			s.Uninstall()
		})
	}
}

func TestAnObjectThatCannotBeFoundAgainNeedsConsent(t *testing.T) {
	t.Parallel()
	s := newSite(t, sandbox.Options{})
	s.write(strings.Replace(group, "true", "false", 1)).refuses("accept_orphan_risk: true")
	s.Inject("drop-reply,n=1,mutations")
	s.write(group).Fail([]string{"install", blueprint}, "cannot be told from others", "/groups")
	s.expectCount(1)
}

func TestAKilledRunsOperationIsAwaited(t *testing.T) {
	for name, hold := range map[string]string{"known": "hold-before,call=operations.get", "not yet known": "hold-after,mutations"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, sandbox.Options{Latency: 500 * time.Millisecond})
			for _, command := range [][]string{{"install", blueprint}, {"uninstall"}} {
				sent := s.Mutations(func() {
					s.write(cache("memory_size_gb: 1")).killAt(hold, command...)
					s.Run(command...)
				})
				if len(sent) != 1 {
					t.Errorf("%s sent %q", command[0], sent)
				}
				if command[0] == "install" {
					e2e.Expect(t, s.Status("cache")[0].Attributes, "state", "READY")
				}
			}
			s.expectCount(0)
		})
	}
}

// failing makes each finished operation of an API report an error, though it has taken effect.
func failing(on *atomic.Bool) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			reply := httptest.NewRecorder()
			next.ServeHTTP(reply, r)
			var body object
			if json.Unmarshal(reply.Body.Bytes(), &body) == nil && body["done"] == true && on.Load() {
				body["error"], body["response"] = object{"code": 9, "message": "The image was not found."}, nil
			}
			w.WriteHeader(reply.Code)
			_ = json.NewEncoder(w).Encode(body) // the client will say so
		})
	}
}

func TestWhatAFailedCreateLeavesIsOurs(t *testing.T) {
	t.Parallel()
	var on atomic.Bool
	on.Store(true)
	s := newSite(t, sandbox.Options{Wrap: failing(&on)})
	s.write(`app: {kind: run/services, body: {template: {containers: [{image: wrong}]}}}`).Fail([]string{"install", blueprint}, "The image was not found")
	on.Store(false)
	sent := s.Mutations(func() {
		s.write(`app: {kind: run/services, body: {template: {containers: [{image: right}]}}}`).install()
	})
	e2e.Expect(t, sent, "", `["projects.locations.services.patch"]`)
	s.Uninstall()
}

func TestAStackOfEveryStyleSurvivesFaults(t *testing.T) {
	t.Parallel()
	s := newSite(t, sandbox.Options{Seed: 3})
	stack := func(word string) string {
		return strings.ReplaceAll(`
			cache: {kind: redis/instances, body: {tier: BASIC, memory_size_gb: 1, display_name: WORD}}
			topic: {kind: pubsub/topics, body: {labels: {a: WORD}}}
			channel: {kind: monitoring/notificationChannels, body: {type: email, description: WORD}}
			db: {kind: sqladmin/instances, body: {settings: {tier: WORD}}}
			robot: {kind: iam/serviceAccounts, name: some-robot, body: {display_name: WORD}}
			bucket: {kind: storage/buckets, body: {labels: {a: WORD}}}
			queue: {kind: cloudtasks/queues, body: {retry_config: {max_attempts: 3}}}`, "WORD", word)
	}
	s.Inject("flaky,p=0.2")
	s.write(stack("first")).install()
	s.write(stack("second")).install()
	s.expectCount(7)
	s.Uninstall()
}

func TestAnyAPITakesAnEndpoint(t *testing.T) {
	t.Parallel()
	s := newSite(t, sandbox.Options{RequireToken: true})
	s.Flags = []string{"--yes"}
	s.Env = append(s.Env, "HTTPS_PROXY="+s.Cloud.URL(), "GOOGLE_OAUTH_ACCESS_TOKEN="+sandbox.Token,
		"GOOGLE_SECRET_MANAGER_CUSTOM_ENDPOINT="+s.Cloud.URL()+"/secretmanager/v1/", "CLOUDSDK_API_ENDPOINT_OVERRIDES_PUBSUB="+s.Cloud.URL()+"/pubsub/")
	s.Write(blueprint, e2e.Header+fmt.Sprintf(`
dsl_definitions: {gcp: &gcp {project: p, region: us-east1, endpoints: {redis: %q}}}
node_templates:
  key: {type: cloudify.nodes.gcp.Resource, properties: {gcp_config: *gcp, kind: secretmanager/v1/projects.secrets, body: {replication: {automatic: {}}}}}
  topic: {type: cloudify.nodes.gcp.Resource, properties: {gcp_config: *gcp, kind: pubsub/topics}}
  cache: {type: cloudify.nodes.gcp.Resource, properties: {gcp_config: *gcp, kind: redis/instances}}`, s.Cloud.URL()+"/redis"))
	if output := s.install().Stderr; strings.Contains(output, "shape only") {
		t.Errorf("a real run speaks of the sandbox:\n%s", output)
	}
	s.expectCount(3)
	s.Uninstall()
}
