package sandboxtest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/sandboxtest"
)

type report struct{ strings.Builder }

func (r *report) Errorf(format string, args ...any) { fmt.Fprintf(r, format, args...) }

func TestJudge(t *testing.T) {
	for _, test := range []struct{ method, path, body, want string }{
		{"POST", "global/firewalls", `{"name": "a", "allowed": [{"ports": ["80"]}], "tolerated": 1}`, ""},
		{"PUT", "global/firewalls/a", `{"creationTimestamp": "x"}`, ""},
		{"POST", "global/firewalls", `{"creationTimestamp": "x"}`, "creationTimestamp is output only"},
		{"POST", "global/firewalls", `{"source_ranges": []}`, "source_ranges is unknown"},
		{"POST", "global/firewalls", `{"direction": "ingress"}`, "direction is not one of"},
		{"POST", "global/firewalls", `{"allowed": [{"ports": [80]}]}`, "allowed[0].ports[0] has a type"},
		{"POST", "global/firewalls", `{"allowed": {}}`, "allowed has the wrong type"},
		{"POST", "global/images/a/setLabels?requestId=1", `{}`, "requestId is unknown"},
		{"POST", "zones/z/instances/a/detachDisk", ``, "deviceName is required"},
		{"POST", "global/targetHttpProxies/a/setUrlMap", `{}`, "no such method"},
	} {
		var got report
		request := httptest.NewRequest(test.method, "/compute/v1/projects/p/"+test.path, strings.NewReader(test.body))
		sandboxtest.Judge(&got, http.NotFoundHandler(), "tolerated").ServeHTTP(httptest.NewRecorder(), request)
		if !strings.Contains(got.String(), test.want) || test.want == "" && got.Len() > 0 {
			t.Errorf("%s %s %s: got %q, want %q", test.method, test.path, test.body, &got, test.want)
		}
	}
}
