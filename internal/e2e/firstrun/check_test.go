package firstrun

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/e2e/keys"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

type report struct {
	OK       bool
	Problems int
	Findings []struct {
		Check, Status, Message string
		Fix                    []string
	}
	Diagnostics []struct{ Message string }
}

// check runs the command, which must change nothing, exit by its problems, and give each a fix.
func check(p *e2e.Project, args ...string) (r report) {
	p.T.Helper()
	var result e2e.Result
	p.WithoutMutations(func() { result = p.Try(append([]string{"check", file, "--json"}, args...)...) })
	if err := json.Unmarshal([]byte(result.Stdout), &r); err != nil || result.Code != min(r.Problems, 1) || r.OK != (r.Problems == 0) {
		p.T.Fatalf("exit %d: %s", result.Code, result.Output())
	}
	for _, f := range r.Findings {
		if f.Status == "problem" && len(f.Fix) == 0 {
			p.T.Errorf("%q has no fix", f.Message)
		}
	}
	return r
}

// with gives the findings of one status as lines.
func (r report) with(status string) (text string) {
	for _, f := range r.Findings {
		if f.Status == status {
			text += fmt.Sprintln(f.Check+":", f.Message, f.Fix)
		}
	}
	return text
}

func (r report) expect(t *testing.T, problems int, wanted ...string) {
	t.Helper()
	if r.Problems != problems {
		t.Errorf("%d problems, want %d:\n%s%v", r.Problems, problems, r.with("problem"), r.Diagnostics)
	}
	e2e.Says(t, fmt.Sprint(r.with("problem"), r.Diagnostics), wanted...)
}

// asReal has the project's commands sign in with a key, and take its sandbox for GCP.
func asReal(p *e2e.Project) {
	p.Write("key.json", e2e.Text(keys.ServiceAccount("acme-prod", p.Cloud.URL()+"/token")))
	p.Flags, p.Env = []string{"--yes"}, append(append(p.Env, e2e.Endpoints(p.Cloud.URL())...), "GOOGLE_APPLICATION_CREDENTIALS=key.json")
}

func enable(p *e2e.Project, api string) {
	p.API(http.MethodPost, "/serviceusage/v1/projects/acme-prod/services/"+api+".googleapis.com:enable", "{}")
}

func TestEveryProblemIsListedAtOnce(t *testing.T) {
	t.Parallel()
	p := e2e.New(t, sandbox.Options{Quotas: map[string]int{"CPUS": 6, "NETWORKS": 9}})
	asReal(p)
	enable(p, "compute")
	p.API(http.MethodPost, "/compute/v1/projects/acme-prod/global/networks", `{"name": "taken", "autoCreateSubnetworks": false}`)
	p.Env = append(p.Env, "GOOGLE_ZONE=europe-west9-a")
	p.Write(file, e2e.Header+`
node_templates:
  network: {type: cloudify.nodes.gcp.Network, properties: {name: taken}}
  old: {type: cloudify.nodes.gcp.Instance, properties: {instance_type: n1-standard-1, image_id: global/images/absent}}
  template: {type: cloudify.nodes.gcp.InstanceTemplate, properties: {instance_type: e2-standard-4, image_id: debian-cloud/debian-12}}
  group:
    type: cloudify.nodes.gcp.ManagedInstanceGroup
    properties: {size: 2, instance_template: {get_attribute: [template, selfLink]}}
  topic: {type: cloudify.nodes.gcp.Topic}
  theirs: {type: cloudify.nodes.gcp.Volume, properties: {use_external_resource: true, name: lost}}
`)
	readers := strings.Fields("resourcemanager.projects.get serviceusage.services.get compute.regions.get compute.projects.get compute.machineTypes.get")
	p.Cloud.SetPermissions(slices.DeleteFunc(append(roleOf(p), readers...), func(name string) bool {
		return name == "iam.serviceAccounts.actAs" || name == "compute.networks.delete"
	}))
	r := check(p)
	r.expect(t, 7,
		"gcloud services enable pubsub.googleapis.com --project acme-prod",
		"the plan needs these in acme-prod: iam.serviceAccounts.actAs [",
		"--member serviceAccount:tester@acme-prod.iam.gserviceaccount.com",
		"8 more CPUS in europe-west9, where 0 of 6", "--quota-id CPUS-per-project-region --preferred-value 8",
		"n1-standard-1 in europe-west9-a does not exist", "images/absent does not exist", "disks/lost does not exist", "networks/taken already exists")
	e2e.Says(t, r.with("ok"), "signed in as tester@acme-prod.iam.gserviceaccount.com", "acme-prod exists", "compute.googleapis.com is enabled", "NETWORKS 2 of 9")
	e2e.Says(t, r.with("warning"), "compute.networks.delete")
	p.Fail([]string{"check", file}, "problem  quota:", "gcloud services enable pubsub", "Found 7 problems.")
}

func TestOnlyWhatThePlanDoesIsDemanded(t *testing.T) {
	t.Parallel()
	p := starter(t, "web", sandbox.Options{Quotas: map[string]int{"CPUS": 6}})
	p.Run("install", file)
	p.Cloud.SetPermissions(slices.DeleteFunc(append(roleOf(p), "compute.regions.get", "compute.machineTypes.get"), func(name string) bool {
		return strings.HasSuffix(name, ".create") || strings.HasSuffix(name, ".setMachineType") || name == "compute.instances.delete"
	}))
	check(p).expect(t, 0)
	check(p, "-i", "machine_type=e2-standard-4", "-i", "servers=2").expect(t, 2,
		"sandbox-project: compute.instances.delete, compute.instances.setMachineType [", "2 more CPUS in us-central1, where 6 of 6")
}

func TestWhatMayNotBeReadIsUnknown(t *testing.T) {
	t.Parallel()
	p := starter(t, "web", sandbox.Options{})
	asReal(p)
	p.Inject("permission")
	r := check(p)
	r.expect(t, 0)
	e2e.Says(t, r.with("unknown"), "project:", "api:", "permissions:", "quota:", "machine_type:", "image:", "plan:")
}

func TestADisabledAPIShowsEvenIfServiceUsageMayNotBeRead(t *testing.T) {
	t.Parallel()
	p := starter(t, "vm", sandbox.Options{Behaviors: []sandbox.Behavior{sandbox.DisabledAPIs}})
	asReal(p)
	p.Inject("permission,call=serviceusage")
	check(p).expect(t, 1, "gcloud services enable compute.googleapis.com")
}

func TestNoAnswerIsWaitedForOnlyOnce(t *testing.T) {
	t.Parallel()
	p := starter(t, "web", sandbox.Options{})
	asReal(p)
	p.Inject("reset")
	check(p).expect(t, 1, "GCP does not answer")
	if calls := p.Calls("compute.instances.get"); len(calls) > 0 {
		t.Error("the nodes that depend on the unread ones were read too")
	}
}

func TestAMissingProjectOrAccountIsTheOnlyProblem(t *testing.T) {
	t.Parallel()
	p := starter(t, "vm", sandbox.Options{})
	asReal(p)
	check(p, "-i", "project=it's;gone").expect(t, 1, "does not exist", `gcloud projects create 'it'\''s;gone'`)
	p.Inject("401")
	check(p).expect(t, 1, "nobody is signed in", "gcloud auth application-default login")
	p.Env = p.Env[:len(p.Env)-1]
	check(p, "-i", "project=acme-prod").expect(t, 1, "no credentials were found")
}
