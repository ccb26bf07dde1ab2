package acceptance

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/oauth2/google"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/sandboxtest"
)

const (
	projectVariable = "PROVISION_ACC_PROJECT"
	defaultZone     = "us-central1-a"
	defaultDomain   = "provision-acceptance.test."
)

// project is where scenarios run. Its objects are read through the public API alone.
type project struct {
	id, zone, domain string
	// env is the commands' environment, and flags go with each of them.
	env, flags []string
	client     *http.Client
	roots      map[string]string // by API
	// sandbox is nil in the mode for real projects.
	sandbox *sandbox.Server
}

func sandboxProject(t testing.TB, options sandbox.Options) *project {
	cloud := sandboxtest.Start(t, options, "fieldOfTomorrow")
	root := cloud.URL()
	return &project{
		id: "sandbox-project", zone: defaultZone, domain: defaultDomain, sandbox: cloud,
		env:    append(e2e.Environment(t.TempDir(), root), append(e2e.Endpoints(root), "SANDBOX="+root)...),
		flags:  []string{"--sandbox-url", root, "--run-scripts"},
		client: http.DefaultClient, roots: map[string]string{"compute": root, "dns": root, "storage": root, "sandbox": root},
	}
}

// realProject is the project that the environment names, with its default credentials.
func realProject(t *testing.T) *project {
	// Cleaning up signs in after the test's own context has ended.
	client, err := google.DefaultClient(context.WithoutCancel(t.Context()), "https://www.googleapis.com/auth/cloud-platform")
	if err != nil {
		t.Fatal(err)
	}
	p := &project{
		id:     os.Getenv(projectVariable),
		zone:   cmp.Or(os.Getenv("PROVISION_ACC_ZONE"), defaultZone),
		domain: strings.TrimSuffix(cmp.Or(os.Getenv("PROVISION_ACC_DOMAIN"), defaultDomain), ".") + ".",
		env:    os.Environ(), flags: []string{"--yes"}, client: client, roots: map[string]string{},
	}
	for _, api := range []string{"compute", "dns", "storage"} {
		endpoint := cmp.Or(os.Getenv("GOOGLE_"+strings.ToUpper(api)+"_CUSTOM_ENDPOINT"), "https://"+api+".googleapis.com")
		p.roots[api] = strings.TrimSuffix(strings.TrimSuffix(endpoint, "/"), "/"+api+"/v1")
	}
	return p
}

// poseAsProject makes the environment that of a user with a real project, which is a sandbox that demands a token.
func poseAsProject(t *testing.T) *sandbox.Server {
	cloud := sandboxtest.Start(t, sandbox.Options{RequireToken: true})
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if family, _, _ := strings.Cut(name, "_"); family == "GOOGLE" || family == "GCLOUD" || family == "CLOUDSDK" {
			t.Setenv(name, "")
		}
	}
	home := t.TempDir()
	key := filepath.Join(home, "key.json")
	if err := os.WriteFile(key, serviceAccountKey("key-project", cloud.URL()), 0o600); err != nil {
		t.Fatal(err)
	}
	env := append(e2e.Environment(home, cloud.URL()), e2e.Endpoints(cloud.URL())...)
	for _, entry := range append(env, "GOOGLE_APPLICATION_CREDENTIALS="+key, projectVariable+"=posing-project", "PROVISION_ACC_ZONE=europe-west1-b") {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	return cloud
}

func (p *project) region() string { return p.zone[:strings.LastIndex(p.zone, "-")] }

// farRegion is a region other than the zone's. Both candidates lack a zone a.
func (p *project) farRegion() string {
	if p.region() == "us-east1" {
		return "europe-west1"
	}
	return "us-east1"
}

// call sends a request to a selfLink or a path such as /dns/v1/projects/..., and awaits its operation.
func (p *project) call(method, target string, body any) (e2e.Object, error) {
	api, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(target, "https://www.googleapis.com"), "/"), "/")
	root := p.roots[api]
	switch {
	case root != "":
	case versions[api] == "":
		return nil, fmt.Errorf("%s is in none of the APIs", target)
	case strings.HasPrefix(p.roots["compute"], "http://"): // a sandbox serves them all
		root = p.roots["compute"]
	default:
		root, target = "https://"+api+".googleapis.com", strings.TrimPrefix(target, "/"+api)
	}
	const attempts, pause = 10, 8 * time.Second // together they outlast a rate quota's minute
	for attempt := 1; ; attempt++ {
		reply, err := e2e.Call(p.client, root, method, target, body)
		status, _ := e2e.At(reply, "error.code").(float64)
		passing := status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable ||
			e2e.At(reply, "error.errors.0.reason") == "rateLimitExceeded"
		if !passing || attempt == attempts {
			return reply, err
		}
		time.Sleep(pause)
	}
}

// list reads every page of a list, or of an aggregated one, whose entries are under field.
func (p *project) list(method, target, field string) (objects []e2e.Object, err error) {
	for query := ""; ; {
		page, err := p.call(method, target+query, nil)
		if err != nil {
			return nil, err
		}
		entries, _ := page[field].([]any)
		scopes, _ := page[field].(e2e.Object)
		for _, scope := range scopes {
			scoped, _ := e2e.At(scope, target[strings.LastIndex(target, "/")+1:]).([]any)
			entries = append(entries, scoped...)
		}
		for _, entry := range entries {
			objects = append(objects, entry.(e2e.Object))
		}
		token, _ := page["nextPageToken"].(string)
		if token == "" {
			return objects, nil
		}
		if query = "?pageToken=" + url.QueryEscape(token); strings.Contains(target, "?") {
			query = "&" + query[1:]
		}
	}
}
