// Package clients checks `provision sandbox serve` as other clients meet it.
package clients

import (
	"bufio"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/peers"
)

func TestMain(m *testing.M) { e2e.Main(m) }

const networks = "/compute/v1/projects/demo-project/global/networks"

// serve starts the command, and returns the first line that it prints.
func serve(t *testing.T, flags ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), e2e.Binary(), append([]string{"sandbox", "serve"}, flags...)...)
	command.Env, command.Stderr = []string{"HOME=" + t.TempDir()}, t.Output()
	stdout, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = command.Wait() }) // the test's context has killed it
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSuffix(line, "\n")
}

func TestServeBindsLoopback(t *testing.T) {
	for _, flags := range [][]string{nil, {"--listen", ":0"}, {"--listen", "127.0.0.1:0"}} {
		root := serve(t, flags...)
		if parsed, err := url.Parse(root); err != nil || parsed.Scheme != "http" || !net.ParseIP(parsed.Hostname()).IsLoopback() {
			t.Fatalf("with %v the first line is %q, want a loopback URL", flags, root)
		}
		if _, err := e2e.Call(http.DefaultClient, root, http.MethodGet, networks+"/default", nil); err != nil {
			t.Error(err)
		}
	}
}

func TestServeHonorsLatency(t *testing.T) {
	const latency = 400 * time.Millisecond
	root, start := serve(t, "--latency", latency.String()), time.Now()
	if _, err := e2e.Call(http.DefaultClient, root, http.MethodPost, networks, `{"name": "net", "autoCreateSubnetworks": false}`); err != nil {
		t.Fatal(err)
	}
	if took := time.Since(start); took < latency {
		t.Errorf("the insert took %s, less than the latency", took)
	}
}

func TestServeHonorsFaults(t *testing.T) {
	root := serve(t, "--fault", "503,n=1", "--fault", "permission,n=1")
	for _, want := range []string{"503", "403", "null"} {
		reply, _ := e2e.Call(http.DefaultClient, root, http.MethodGet, networks+"/default", nil)
		e2e.Expect(t, reply, "error.code", want)
	}
	output, err := exec.CommandContext(t.Context(), e2e.Binary(), "sandbox", "serve", "--fault", "flood").CombinedOutput()
	if err == nil || !strings.Contains(string(output), "stock-out") {
		t.Errorf("an unknown fault gives %v, and no list of the known ones:\n%s", err, output)
	}
}

func TestGCloudSeesWhatProvisionMade(t *testing.T) {
	if !peers.Isolate(t, peers.GCloudPrefixVariable) {
		return
	}
	root := serve(t)
	p := &e2e.Project{T: t, Dir: t.TempDir(), Env: e2e.Environment(t.TempDir(), root), Flags: []string{"--sandbox-url", root}}
	p.Write("blueprint.yaml", blueprint)
	p.Run("install", "blueprint.yaml")
	address := e2e.Text(p.Status("web")[0].Attributes["public_ip_address"])

	// gcloud knows of the sandbox only what `provision sandbox env` tells a shell.
	gcloud := func(args, want string) {
		t.Helper()
		command := exec.CommandContext(t.Context(), "sh", "-ec", `eval "$(provision sandbox env "$0")"; gcloud `+args, root)
		bin := filepath.Join(os.Getenv(peers.GCloudPrefixVariable), "bin")
		command.Env = []string{
			"HOME=" + p.Dir, "PATH=" + bin + ":" + filepath.Dir(e2e.Binary()) + ":/usr/bin:/bin",
			"CLOUDSDK_CORE_PROJECT=demo-project", "CLOUDSDK_CORE_DISABLE_PROMPTS=1", "HTTPS_PROXY=" + root,
		}
		command.Stderr = t.Output()
		output, err := command.Output()
		if got := strings.Join(strings.Fields(string(output)), " "); err != nil || got != want {
			t.Errorf("gcloud %s printed %q (%v), want %q", args, got, err, want)
		}
	}
	const listNetworks = "compute networks list --format='value(name)'"
	gcloud(listNetworks, "default shop")
	gcloud("compute instances list --format='value(name,status,tags.items,networkInterfaces[0].accessConfigs[0].natIP)'",
		"web RUNNING http;web "+address)
	gcloud("compute firewall-rules describe http --format='value(network.basename(),allowed[0].ports,targetTags)'", "shop 80 http")
	gcloud("dns record-sets describe www.example.com. --zone=shop --type=A --format='value(rrdatas)'", address)

	// The reverse holds too.
	gcloud("compute instances stop web --zone=us-east1-b", "")
	if plan := p.Try("plan", "blueprint.yaml", "--detailed-exitcode"); plan.Code != 2 || !strings.Contains(plan.Stdout, "TERMINATED") {
		t.Errorf("the plan misses the VM that gcloud stopped:\n%s", plan.Output())
	}
	p.Run("uninstall")
	gcloud(listNetworks, "default")
}

const blueprint = e2e.Header + `
dsl_definitions:
  gcp: &gcp {project: demo-project, zone: us-east1-b}
  in_network: &in_network [{type: cloudify.relationships.gcp.contained_in_network, target: network}]
node_templates:
  network: {type: cloudify.nodes.gcp.Network, properties: {gcp_config: *gcp, name: shop}}
  http:
    type: cloudify.nodes.gcp.FirewallRule
    properties: {gcp_config: *gcp, name: http, allowed: {tcp: 80}, sources: 0.0.0.0/0, target_tags: [http]}
    relationships: *in_network
  web:
    type: cloudify.nodes.gcp.Instance
    properties: {gcp_config: *gcp, name: web, image_id: debian-cloud/debian-12, external_ip: true, tags: [http]}
    relationships: *in_network
  shop: {type: cloudify.nodes.gcp.DNSZone, properties: {gcp_config: *gcp, dns_name: example.com}}
  www:
    type: cloudify.nodes.gcp.DNSRecord
    properties: {gcp_config: *gcp}
    relationships:
      - {type: cloudify.relationships.gcp.dns_record_contained_in_zone, target: shop}
      - {type: cloudify.relationships.gcp.dns_record_connected_to_instance, target: web}
`
