package gcpprovision_test

import (
	"context"
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	gcpprovision "github.com/gcp-provision/gcp-provision"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/sandboxtest"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// engine is the least that another engine would be: a record of one instance.
type engine struct {
	node        *plugin.Node
	checkpoints int
	traced      []string
}

func (e *engine) Log(_ plugin.Level, line string)                    { e.traced = append(e.traced, line) }
func (*engine) Progress(string)                                      {}
func (*engine) Secret(context.Context, string) (string, bool, error) { return "", false, nil }

func (e *engine) Checkpoint(_ context.Context, changes plugin.Changes) error {
	e.checkpoints++
	e.store(changes)
	return nil
}

func (e *engine) store(changes plugin.Changes) {
	patch := func(values, edits plugin.Values) {
		maps.Copy(values, edits)
		maps.DeleteFunc(values, func(_ string, value any) bool { return value == nil })
	}
	patch(e.node.Memo, changes.Memo)
	patch(e.node.Attributes, changes.Attributes)
}

// serviceAccount returns a new key, whose token server admits only what it signs.
func serviceAccount(t *testing.T) plugin.Values {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	tokens := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assertion := r.FormValue("assertion")
		at := max(strings.LastIndex(assertion, "."), 0)
		signature, _ := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(assertion[at:], "."))
		digest := sha256.Sum256([]byte(assertion[:at]))
		if rsa.VerifyPKCS1v15(&key.PublicKey, crypto.SHA256, digest[:], signature) != nil {
			http.Error(w, `{"error":"invalid_grant"}`, http.StatusBadRequest)
			return
		}
		fmt.Fprintf(w, `{"access_token":%q,"token_type":"Bearer","expires_in":3600}`, sandbox.Token)
	}))
	t.Cleanup(tokens.Close)
	return plugin.Values{
		"type": "service_account", "project_id": "key-project", "client_email": "robot@key-project.example", "token_uri": tokens.URL,
		"private_key": string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})),
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestAnotherEngineDrivesTheBinary(t *testing.T) {
	ctx, binary := t.Context(), filepath.Join(t.TempDir(), "provision-plugin-gcp.exe")
	if output, err := exec.CommandContext(ctx, "go", "build", "-ldflags=-s -w", "-o", binary, "./cmd/provision-plugin-gcp").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	cloud := sandboxtest.Start(t, sandbox.Options{RequireToken: true})
	client := must(plugin.Launch(ctx, binary, plugin.LaunchOptions{Env: []string{
		"HOME=" + t.TempDir(), "GCE_METADATA_HOST=" + strings.TrimPrefix(cloud.URL(), "http://"),
		"GOOGLE_COMPUTE_CUSTOM_ENDPOINT=" + cloud.URL() + "/compute/v1/",
	}}))(t)
	defer client.Close()
	if described := must(client.Describe(ctx))(t); !reflect.DeepEqual(described, gcpprovision.Description()) {
		t.Errorf("the binary is %s %s", described.Name, described.Version)
	}

	create := plugin.Operation{Name: "cloudify.interfaces.lifecycle.create", Task: "cloudify_gcp.compute.network.create", Phase: plugin.PhaseInstall}
	auth := serviceAccount(t)
	subject := plugin.Subject{
		Environment: plugin.Environment{Trace: true},
		Operations:  []plugin.Operation{create},
		Node: plugin.Node{
			ID: "my_net_1", Name: "my_net", Types: []string{"cloudify.gcp.nodes.Network"}, Memo: plugin.Values{}, Attributes: plugin.Values{},
			Properties: plugin.Values{"auto_subnets": false, "gcp_config": plugin.Values{"auth": auth, "project": "other-project"}},
		},
	}
	host := &engine{node: &subject.Node}
	propose := func() plugin.Proposal {
		planner := must(client.Plan(ctx))(t)
		defer planner.Close()
		return must(planner.Propose(ctx, &subject, plugin.GoalConverge))(t)
	}
	invoke := func(operation plugin.Operation) {
		host.store(must(client.Invoke(ctx, &plugin.Invocation{Subject: subject, Operation: operation}, host))(t).Changes)
	}

	planned := propose()
	if planned.Action != plugin.ActionCreate || planned.Claim != "projects/other-project/global/networks/my-net-1" ||
		!slices.Contains(planned.Secrets, auth["private_key"].(string)) {
		t.Fatalf("planned %s of %q with %v", planned.Action, planned.Claim, planned.Diagnostics)
	}
	invoke(create)
	invoke(create)
	if made := cloud.Resources(); len(made) != 1 || made[0]["selfLink"] != planned.Attributes["selfLink"] || made[0]["id"] != subject.Node.Attributes["id"] {
		t.Errorf("the project holds %v", made)
	}
	if host.checkpoints != 1 || cloud.Stats().Mutations != 1 {
		t.Errorf("%d checkpoints and %d mutations, want one of each", host.checkpoints, cloud.Stats().Mutations)
	}
	if trace := strings.Join(host.traced, "\n"); !strings.Contains(trace, "POST /compute/v1/projects/other-project/global/networks") || strings.Contains(trace, sandbox.Token) {
		t.Errorf("the trace is %s", trace)
	}
	if again := propose(); again.Action != plugin.ActionNone || len(again.Attributes) > 0 {
		t.Errorf("the second plan is %s of %v, with the changed attributes %v", again.Action, again.Fields, again.Attributes)
	}
	invoke(plugin.Operation{Name: "cloudify.interfaces.lifecycle.delete", Task: "cloudify_gcp.compute.network.delete"})
	if left := cloud.Resources(); len(left)+len(subject.Node.Memo)+len(subject.Node.Attributes) > 0 {
		t.Errorf("left: %v, %v and %v", left, subject.Node.Memo, subject.Node.Attributes)
	}
}
