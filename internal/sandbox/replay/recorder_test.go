package replay

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/conform"
)

func TestARecorderCallsGooglesOwnURLs(t *testing.T) {
	for served, want := range map[string]string{
		"GET /compute/v1/projects/p/global/networks/n?alt=json": "https://compute.googleapis.com/compute/v1/projects/p/global/networks/n?alt=json",
		"GET /dns/v1/projects/p/managedZones/z":                 "https://dns.googleapis.com/dns/v1/projects/p/managedZones/z",
		"GET /storage/v1/b/b/o/a%2Fb":                           "https://storage.googleapis.com/storage/v1/b/b/o/a%2Fb",
		"POST /upload/storage/v1/b/b/o":                         "https://storage.googleapis.com/upload/storage/v1/b/b/o",
		"POST /pubsub/v1/projects/p/topics/t:publish":           "https://pubsub.googleapis.com/v1/projects/p/topics/t:publish",
		"GET /sqladmin/v1/projects/p/instances/i":               "https://sqladmin.googleapis.com/v1/projects/p/instances/i",
	} {
		method, target, _ := strings.Cut(served, " ")
		u, _ := url.Parse(target)
		m, _ := conform.Match(method, u)
		if got := googleURL(m, u); got.String() != want {
			t.Errorf("%s goes to %s", served, got)
		}
	}
}

func TestScrubbingLeavesNoSecretAndNobodysName(t *testing.T) {
	var e Exchange
	e.Request.Method, e.Request.URL = http.MethodPost, "https://iam.googleapis.com/v1/projects/acme-prod/x?member=ann%40acme.org"
	e.Request.Body = `{"rootPassword": "s1", "payload": {"data": "s2", "dataCrc32c": "s3"}, "selfManaged": {"privateKey": "s4"},
		"properties": {"metadata": {"items": [{"key": "startup-script", "value": "s5"}]}}, "template": {"containers": [{"env": [{"value": "s6"}]}]},
		"description": "kept -----BEGIN RSA PRIVATE KEY-----\ns7\n-----END RSA PRIVATE KEY----- ya29.s8", "masterAuth": {"clientKey": "s9"}}`
	e.Response.Body = `{"user": "ann@acme.org", "email": "987654321098-compute@developer.gserviceaccount.com", "name": "projects/987654321098/secrets/kept"}`
	notJSON := e
	notJSON.Request.Body, notJSON.Response.Body = "s1", "<html>s2"
	for _, clean := range scrub([]Exchange{e, notJSON}, "acme-prod", []string{"ya29.s8"}) {
		text := clean.Request.URL + clean.Request.Body + clean.Response.Body
		for _, secret := range strings.Fields("s1 s2 s3 s4 s5 s6 s7 s8 s9 acme ann 987654321098") {
			if strings.Contains(text, secret) {
				t.Errorf("%s is still in %s", secret, text)
			}
		}
		if clean.Response.Body != "" && (strings.Count(text, "kept") != 2 || strings.Count(text, "person1@example.com") != 2) {
			t.Errorf("too much is gone from %s", text)
		}
	}
}
