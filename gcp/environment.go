package gcp

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
)

func firstSet(names ...string) string {
	for _, name := range names {
		if value := os.Getenv(name); value != "" {
			return value
		}
	}
	return ""
}

func environmentProject() string {
	return firstSet("GOOGLE_PROJECT", "GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT", "CLOUDSDK_CORE_PROJECT")
}

func environmentImpersonation() string {
	return firstSet("GOOGLE_IMPERSONATE_SERVICE_ACCOUNT", "CLOUDSDK_AUTH_IMPERSONATE_SERVICE_ACCOUNT")
}

// endpoints are the APIs' roots: each is followed by NAME/v1/, and has no final slash.
type endpoints struct{ compute, dns, storage, iam string }

func (a Access) endpoints() (endpoints, error) {
	var roots endpoints
	apis := map[string]*string{"compute": &roots.compute, "dns": &roots.dns, "storage": &roots.storage, "iamcredentials": &roots.iam}
	for api := range a.Endpoints {
		if len(apispec.Versions(api)) == 0 {
			return roots, fmt.Errorf("endpoints has %q, which is not the short name of an API%s; examples are compute, dns and pubsub",
				api, spelling.Suggest(api, apispec.APIs()))
		}
	}
	for api, root := range apis {
		if a.Rehearsal {
			*root = strings.TrimRight(a.SandboxURL, "/")
			continue
		}
		address, err := a.override(api)
		if err != nil {
			return roots, err
		}
		*root = strings.TrimSuffix(cmp.Or(address, "https://"+api+".googleapis.com"), "/"+api)
	}
	return roots, nil
}

var versionSuffix = lazy.Compile(`(/(v\d\w*|beta))?/*$`)

// override returns the URL that takes the place of an API's host, without a version, or "".
func (a Access) override(api string) (string, error) {
	address := cmp.Or(a.Endpoints[api], terraformEndpoint(api), firstSet(
		"CLOUDSDK_API_ENDPOINT_OVERRIDES_"+strings.ToUpper(api), "CLOUDSDK_API_ENDPOINT_OVERRIDES_"+strings.ToUpper(shortNames[api])))
	if parsed, err := url.Parse(address); address != "" && (err != nil || parsed.Host == "" || !strings.HasPrefix(parsed.Scheme, "http")) {
		return "", fmt.Errorf("the %s endpoint %q is not an http or https URL", api, address)
	}
	// Terraform speaks a beta of Cloud SQL, whose paths alone start with sql.
	return versionSuffix.ReplaceAllString(strings.Replace(address, "/sql/v1beta4", "/v1", 1), ""), nil
}

// shortNames are what other tools call an API, where that is not its name give or take "cloud".
var shortNames = map[string]string{
	"sqladmin": "sql", "file": "filestore", "aiplatform": "vertexai", "bigtableadmin": "bigtable", "datamigration": "databasemigrationservice",
	"metastore": "dataprocmetastore", "dlp": "datalossprevention",
}

var terraformVariable = lazy.Compile(`^GOOGLE_(\w+?)(_?V?\d)?_CUSTOM_ENDPOINT=(.+)`)

// terraformEndpoint finds a variable such as GOOGLE_SECRET_MANAGER_CUSTOM_ENDPOINT, whose words the API's name runs together.
func terraformEndpoint(api string) string {
	bare := func(name string) string {
		return strings.TrimPrefix(strings.ToLower(strings.ReplaceAll(name, "_", "")), "cloud")
	}
	for _, variable := range slices.Sorted(slices.Values(os.Environ())) {
		if match := terraformVariable.FindStringSubmatch(variable); match != nil && (bare(match[1]) == bare(api) || bare(match[1]) == shortNames[api]) {
			return match[3]
		}
	}
	return ""
}
