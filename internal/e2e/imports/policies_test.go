package imports

import (
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

const withPolicies = `
- iam/v1/~/serviceAccounts: {accountId: former}
- PUT pubsub/v1/~/topics/orders: {}
- PUT pubsub/v1/~/topics/private: {}
- PUT pubsub/v1/~/subscriptions/orders: {topic: projects/PROJECT/topics/orders}
- pubsub/v1/~/topics/orders:setIamPolicy:
    policy: {bindings: [{role: roles/pubsub.publisher, members: ['user:ann@example.com', 'serviceAccount:former@PROJECT.iam.gserviceaccount.com']}]}
- pubsub/v1/~/subscriptions/orders:setIamPolicy: {policy: {bindings: [{role: roles/pubsub.subscriber, members: ['user:bob@example.com']}]}}
- DELETE iam/v1/~/serviceAccounts/former@first-home.iam.gserviceaccount.com:`

func (p *project) expectMembers(resource, want string) {
	p.T.Helper()
	bindings, _ := p.API("GET", p.url("pubsub/v1/~/"+resource+":getIamPolicy"), nil)["bindings"].([]any)
	if len(bindings) != 1 || e2e.Text(bindings[0].(object)["members"]) != want {
		p.T.Errorf("the policy of %s has %v, want the members %s", resource, bindings, want)
	}
}

func TestPoliciesSurvive(t *testing.T) {
	p := filled(t, withPolicies)
	blueprint, warnings := p.takeOver()
	e2e.Says(t, blueprint+warnings, "\n  orders_policy:\n", "\n  orders_subscription_policy:\n", "TopicPolicy is the whole policy")
	if strings.Contains(blueprint, "private_policy") {
		t.Errorf("an empty policy is imported:\n%s", blueprint)
	}

	other := newProject(t, "second-home")
	other.Write(blueprintFile, strings.ReplaceAll(blueprint, p.id, other.id))
	other.Run("install", blueprintFile)
	other.expectMembers("topics/orders", `["user:ann@example.com"]`)
	other.expectMembers("subscriptions/orders", `["user:bob@example.com"]`)

	p.Write(blueprintFile, strings.ReplaceAll(blueprint, "ann@", "cy@"))
	if sent := p.Mutations(func() { p.Run("install", blueprintFile) }); len(sent) != 1 {
		t.Errorf("the edit sent %q", sent)
	}
	p.expectMembers("topics/orders", `["user:cy@example.com"]`)
	p.Uninstall()
}

func TestExternalPoliciesAreNeverWritten(t *testing.T) {
	e2e.NeedLong(t)
	p := filled(t, withPolicies)
	blueprint, warnings := p.importing(blueprintFile)
	if e2e.Says(t, blueprint, "TopicPolicy\n", "SubscriptionPolicy\n"); warnings != "" {
		t.Errorf("the import says: %s", warnings)
	}
	p.API("POST", p.url("pubsub/v1/~/topics/orders:setIamPolicy"), `{"policy": {"bindings": [{"role": "roles/viewer", "members": ["allUsers"]}]}}`)
	p.WithoutMutations(func() {
		p.Run("install", blueprintFile)
		p.Settled(blueprintFile)
		p.Run("uninstall")
	})
}

func TestAPolicyComesOnlyWithItsResource(t *testing.T) {
	e2e.NeedLong(t)
	p := filled(t, withPolicies)
	if blueprint, _ := p.importing("narrow.yaml", "--name", "private"); strings.Contains(blueprint, "Policy") {
		t.Errorf("a policy came without its topic:\n%s", blueprint)
	}
	p.Inject("permission,call=topics.getIamPolicy")
	blueprint, warnings := p.importing(blueprintFile)
	if e2e.Says(t, blueprint+warnings, "SubscriptionPolicy\n", "the policies of 2 of the topics are left out"); strings.Contains(blueprint, "TopicPolicy") {
		t.Errorf("a policy that could not be read is imported:\n%s", blueprint)
	}
}
