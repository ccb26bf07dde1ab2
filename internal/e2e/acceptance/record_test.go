package acceptance

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/e2e/keys"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/replay"
)

// recordVariable names a folder for the traffic of each scenario that runs in a real project.
const recordVariable = "PROVISION_ACC_RECORD"

// record sends the scenario's calls through a recorder, whose exchanges are saved when the test ends.
func (s *scenario) record(t testing.TB) {
	dir := os.Getenv(recordVariable)
	if dir == "" || s.sandbox != nil {
		return
	}
	if !filepath.IsAbs(dir) { // a test runs in its package's folder
		dir = filepath.Join(e2e.Root(), dir)
	}
	e2e.Must(t, os.MkdirAll(dir, 0o700))
	recorder := &replay.Recorder{Project: s.id}
	if root := s.roots["compute"]; root != "https://compute.googleapis.com" {
		recorder.Upstream = root
	}
	server, own := httptest.NewServer(recorder), *s.project
	own.env = slices.Concat(own.env, replay.Endpoints(server.URL))
	own.client = &http.Client{Transport: detour{server.Listener.Addr().String(), s.client.Transport}}
	s.project = &own
	t.Cleanup(func() {
		server.Close()
		if err := recorder.Save(filepath.Join(dir, path.Base(t.Name())+".yaml")); err != nil {
			t.Errorf("save the recording: %v", err)
		}
	})
}

// detour sends the suite's own calls to a recorder, at the sandbox's paths.
type detour struct {
	host string
	next http.RoundTripper
}

func (d detour) RoundTrip(request *http.Request) (*http.Response, error) {
	path := request.URL.RequestURI()
	if api, isGoogles := strings.CutSuffix(request.URL.Host, ".googleapis.com"); isGoogles {
		path = "/" + api + strings.TrimPrefix(path, "/"+api)
	}
	target, err := url.Parse("http://" + d.host + path)
	if err != nil {
		return nil, err
	}
	request = request.Clone(request.Context())
	request.URL, request.Host = target, ""
	return d.next.RoundTrip(request)
}

const recorded = e2e.Header + `
inputs: {ttl: {default: 300}}
node_templates:
  network: {type: cloudify.nodes.gcp.Network}
  image:
    type: cloudify.nodes.gcp.Image
    properties: {image_path: disk.tar.gz}
  vm:
    type: cloudify.nodes.gcp.Instance
    properties: {image_id: {get_attribute: [image, selfLink]}, startup_script: {concat: ['login ', {get_secret: password}]}}
    relationships: [{type: cloudify.relationships.gcp.contained_in_network, target: network}]
  certificate:
    type: cloudify.nodes.gcp.SslCertificate
    properties: {certificate: {type: file, data: certificate.pem}, private_key: {type: file, data: key.pem}}
  zone:
    type: cloudify.nodes.gcp.DNSZone
    properties: {dns_name: recorded.test.}
  www:
    type: cloudify.nodes.gcp.DNSRecord
    properties: {ttl: {get_input: ttl}, resources: [192.0.2.1]}
    relationships: [{type: cloudify.relationships.gcp.dns_record_contained_in_zone, target: zone}]
  secret:
    type: cloudify.nodes.gcp.Secret
    properties: {value: {get_secret: password}}
`

func TestARecordingHoldsNoSecretAndIsReplayed(t *testing.T) {
	const password = "correct-horse-battery"
	dir := t.TempDir()
	t.Setenv(recordVariable, dir)
	cloud := poseAsProject(t)
	t.Run("scenario", func(t *testing.T) {
		s := begin(t, realProject(t))
		s.record(t)
		p := &e2e.Project{T: t, Dir: t.TempDir(), Cloud: cloud, Flags: append(s.flags, "--secret", "password="+password)}
		p.Env = append(s.env, "GOOGLE_PROJECT="+s.id, "GOOGLE_ZONE="+s.zone)
		image, err := e2e.DiskImage("recorded", 1<<10)
		certificate, key := keys.NewCertificate(t)
		e2e.Must(t, err)
		p.Write("disk.tar.gz", string(image))
		p.Write("certificate.pem", certificate)
		p.Write("key.pem", key)
		p.Write("blueprint.yaml", recorded)
		p.Run("install", "blueprint.yaml")
		p.Run("install", "blueprint.yaml", "-i", "ttl=60")
		_, err = s.call(http.MethodGet, "/compute/v1/projects/"+s.id+"/regions/"+s.region(), nil)
		e2e.Must(t, err)
		p.Run("uninstall")
	})
	text := e2e.Read(t, dir, "scenario.yaml")
	e2e.Says(t, text, "https://compute.googleapis.com/compute/v1/projects/example-project/zones/", "https://secretmanager.googleapis.com/v1/", "startup-script", "/regions/europe-west1\n")
	for _, secret := range []string{password, "Y29ycmVjdC1ob3JzZS1iYXR0ZXJ5", "PRIVATE KEY", sandbox.Token, "Bearer", "posing-project"} {
		if strings.Contains(text, secret) {
			t.Errorf("the recording holds %s", secret)
		}
	}
	exchanges, err := replay.Read(filepath.Join(dir, "scenario.yaml"))
	if err != nil || len(exchanges) < cloud.Stats().Mutations {
		t.Fatalf("%d exchanges for %d mutations: %v", len(exchanges), cloud.Stats().Mutations, err)
	}
	replay.Play(t, dir, true)
}
