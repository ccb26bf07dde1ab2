package gcp_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"testing"

	"github.com/gcp-provision/gcp-provision/gcp"
)

func TestPrincipal(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		claims := base64.RawURLEncoding.EncodeToString([]byte(`{"email": "ann@example.com"}`))
		fmt.Fprintf(w, `{"access_token":"t","id_token":"h.%s.s","accessToken":"t","expireTime":"2999-01-01T00:00:00Z"}`, claims)
	})
	for want, access := range map[string]gcp.Access{
		"ann@example.com":   {Auth: userCredentials(url)},
		"robot@example.com": {Auth: userCredentials(url), Impersonate: "robot@example.com"},
		"":                  {Auth: map[string]any{"access_token": "t"}},
	} {
		client, err := gcp.NewClient(t.Context(), access)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := client.Principal(t.Context()); got != want || err != nil {
			t.Errorf("signed in as %q, want %q (%v)", got, want, err)
		}
	}
}
