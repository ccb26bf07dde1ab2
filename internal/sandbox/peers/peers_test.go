package peers_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/peers"
)

func serve(t *testing.T) *sandbox.Server {
	server, err := sandbox.Start(t.Context(), "", sandbox.Options{Latency: 100 * time.Millisecond, RequireToken: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		for _, r := range server.Requests() {
			if r.Status == 501 {
				t.Errorf("the sandbox lacks %s %s", r.Method, r.Path)
			}
		}
		if left := server.Resources(); len(left) > 0 {
			t.Errorf("%d resources are left, such as %v", len(left), left[0]["name"])
		}
		_ = server.Close()
	})
	return server
}

func run(t *testing.T, p *peers.Peer, command, want string) {
	t.Helper()
	out, err := p.Run(t.Context(), strings.Fields(command)...)
	if err != nil {
		t.Fatal(err)
	}
	if out = strings.Join(strings.Fields(out), " "); !strings.Contains(out, want) {
		t.Errorf("%s printed %q, want %q", command, out, want)
	}
}

func TestOpenTofu(t *testing.T) {
	t.Parallel()
	if !peers.Isolate(t, peers.TofuPrefixVariable) {
		return
	}
	server := serve(t)
	tofu, err := peers.Tofu(t.Context(), t.TempDir(), server.URL(), "demo-project", peers.WebStack)
	if err != nil {
		t.Fatal(err)
	}
	run(t, tofu, "apply -auto-approve -var=poll_interval=100ms", "16 added")
	if n := len(server.Resources()); n != 16 {
		t.Errorf("the sandbox lists %d resources, want 16", n)
	}
	run(t, tofu, "plan -detailed-exitcode", "No changes")
	run(t, tofu, "destroy -auto-approve -var=poll_interval=100ms", "16 destroyed")
}

// TestScenarios takes each configuration in testdata through two days. The provider knows how GCP wants each change made,
// so a refusal or a leftover difference is the sandbox's fault.
func TestScenarios(t *testing.T) {
	t.Parallel()
	if !peers.Isolate(t, peers.TofuPrefixVariable) {
		return
	}
	files, err := filepath.Glob("testdata/*.tf")
	if err != nil || files == nil {
		t.Fatalf("no scenarios: %v", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			configuration, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			tofu, err := peers.Tofu(t.Context(), t.TempDir(), serve(t).URL(), "demo-project", string(configuration)+"variable \"later\" { type = bool }\n")
			if err != nil {
				t.Fatal(err)
			}
			for _, later := range []string{"false", "true"} {
				want := "Apply complete"
				if later == "true" && filepath.Base(file) == "services.tf" {
					want = "0 added, 16 changed, 0 destroyed"
				}
				run(t, tofu, "apply -auto-approve -var=poll_interval=100ms -var=later="+later, want)
				run(t, tofu, "plan -detailed-exitcode -var=later="+later, "No changes")
			}
			run(t, tofu, "destroy -auto-approve -var=poll_interval=100ms -var=later=true", "Destroy complete")
		})
	}
}

func TestGCloud(t *testing.T) {
	t.Parallel()
	if !peers.Isolate(t, peers.GCloudPrefixVariable) {
		return
	}
	gcloud, err := peers.GCloud(t.TempDir(), serve(t).URL(), "demo-project")
	if err != nil {
		t.Fatal(err)
	}
	const worker = "worker@demo-project.iam.gserviceaccount.com"
	for _, step := range [][2]string{
		{"compute networks create net", "net AUTO REGIONAL"},
		{"compute networks list", "default AUTO REGIONAL net AUTO REGIONAL"},
		{"compute networks describe net", "autoCreateSubnetworks: true"},
		{"compute firewall-rules create web --network=net --allow=tcp:80", "web net INGRESS 1000 tcp:80"},
		{"compute firewall-rules list --filter=network:net", "web net INGRESS"},
		{"compute firewall-rules describe web", "sourceRanges: - 0.0.0.0/0"},
		{"compute instances create a b --zone=us-east1-b --network=net", "a us-east1-b n1-standard-1 10.142.0."},
		{"compute instances list", "b us-east1-b n1-standard-1"},
		{"compute instances describe a --zone=us-east1-b", "status: RUNNING"},
		{"dns managed-zones create z --dns-name=example.com. --description=test", ""},
		{"dns record-sets create www.example.com. --zone=z --type=A --ttl=60 --rrdatas=192.0.2.1", "192.0.2.1"},
		{"dns record-sets list --zone=z", "www.example.com. A 60 192.0.2.1"},
		{"dns record-sets describe www.example.com. --zone=z --type=A", "192.0.2.1"},
		{"dns record-sets delete www.example.com. --zone=z --type=A", ""},
		{"dns managed-zones delete z", ""},
		{"compute instances delete a b --zone=us-east1-b", ""},
		{"compute firewall-rules delete web", ""},
		{"compute networks delete net", ""},
		{"pubsub topics create top --labels=a=b", ""},
		{"pubsub topics list", "name: projects/demo-project/topics/top"},
		{"iam service-accounts create worker", ""},
		{"pubsub topics add-iam-policy-binding top --role=roles/pubsub.publisher --member=serviceAccount:" + worker, worker},
		{"iam service-accounts delete " + worker, ""},
		{"pubsub topics get-iam-policy top", "deleted:serviceAccount:" + worker},
		{"pubsub subscriptions create sub --topic=top", ""},
		{"pubsub topics publish top --message=hello", "messageIds"},
		{"pubsub subscriptions pull sub --auto-ack", "hello"},
		{"pubsub subscriptions delete sub", ""},
		{"services enable run.googleapis.com", ""},
		{"projects describe demo-project", "lifecycleState: ACTIVE"},
		{"pubsub topics delete top", ""},
		{"redis instances create r --region=us-east1", ""},
		{"redis instances describe r --region=us-east1", "state: READY"},
		{"redis instances delete r --region=us-east1", ""},
	} {
		run(t, gcloud, step[0], step[1])
	}
}
