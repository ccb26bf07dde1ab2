package sandbox_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func TestEnvironmentCoversEveryAPI(t *testing.T) {
	const url = "http://127.0.0.1:4000"
	values := map[string]string{}
	for _, variable := range sandbox.Environment(url) {
		name, value, _ := strings.Cut(variable, "=")
		if values[name] != "" {
			t.Errorf("%s is set twice", name)
		}
		values[name] = value
	}
	for _, d := range apispec.Documents() {
		if name := "CLOUDSDK_API_ENDPOINT_OVERRIDES_" + strings.ToUpper(d.API); !strings.HasPrefix(values[name], url+"/"+d.API+"/") {
			t.Errorf("%s is %q", name, values[name])
		}
	}
	got := []string{values["GOOGLE_REDIS_CUSTOM_ENDPOINT"], values["GOOGLE_CLOUD_RUN_V2_CUSTOM_ENDPOINT"], values["CLOUDSDK_API_ENDPOINT_OVERRIDES_SQL"]}
	if want := []string{url + "/redis/v1/", url + "/run/v2/", url + "/sqladmin/"}; !slices.Equal(got, want) {
		t.Errorf("endpoints are %q, want %q", got, want)
	}
}
