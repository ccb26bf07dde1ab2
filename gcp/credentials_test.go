package gcp_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gcp-provision/gcp-provision/gcp"
)

const someNetwork = "projects/p/global/networks/n"

func userCredentials(url string) map[string]any {
	return map[string]any{
		"type": "authorized_user", "client_id": "i", "client_secret": "s", "refresh_token": "r",
		"token_uri": url + "/token", "quota_project_id": "the-users",
	}
}

func TestWhoPaysTheQuota(t *testing.T) {
	for _, test := range []struct{ impersonate, variable, want string }{
		{"", "", "the-users"}, {"robot", "", ""}, {"", "chosen", "chosen"}, {"robot", "chosen", "chosen"},
	} {
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, `{"access_token":"t","accessToken":"t","expireTime":"2999-01-01T00:00:00Z","payer":%q}`, r.Header.Get("X-Goog-User-Project"))
		})
		t.Setenv("GOOGLE_CLOUD_QUOTA_PROJECT", test.variable)
		client, err := gcp.NewClient(t.Context(), gcp.Access{Auth: userCredentials(url), Impersonate: test.impersonate})
		if err != nil {
			t.Fatal(err)
		}
		if reply, err := client.Get(t.Context(), someNetwork); err != nil || reply["payer"] != test.want {
			t.Errorf("%+v: the quota project is %q (%v)", test, reply["payer"], err)
		}
	}
}

func TestARefusedSignInIsNotRetried(t *testing.T) {
	workload := func(url string) map[string]any {
		return map[string]any{
			"type": "external_account", "audience": "pool", "subject_token_type": "urn:ietf:params:oauth:token-type:jwt",
			"token_url": url + "/token", "credential_source": map[string]any{"file": writeFile(t, t.TempDir(), "oidc", "federated")},
		}
	}
	for fix, test := range map[string]struct {
		auth    func(url string) map[string]any
		refusal string
	}{
		"attribute condition":       {workload, `{"error":"unauthorized_client"}`},
		"application-default login": {userCredentials, `{"error":"invalid_grant","error_subtype":"invalid_rapt"}`},
	} {
		var tries atomic.Int32
		url := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			tries.Add(1)
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprint(w, test.refusal)
		})
		client, err := gcp.NewClient(t.Context(), gcp.Access{Auth: test.auth(url)})
		if err == nil {
			_, err = client.Get(t.Context(), someNetwork)
		}
		// The library may try the client's id both in a header and in the form.
		if err == nil || !strings.Contains(err.Error(), "refused") || !strings.Contains(err.Error(), fix) || tries.Load() > 2 {
			t.Errorf("got %v after %d tries, want a refusal that says %q", err, tries.Load(), fix)
		}
	}
}
