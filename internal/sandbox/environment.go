package sandbox

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
)

// Environment gives the variables, as KEY=VALUE, that point gcloud and Terraform's Google provider at a sandbox.
func Environment(url string) []string {
	url = strings.TrimSuffix(url, "/")
	_, host, _ := strings.Cut(url, "://")
	env := []string{
		"CLOUDSDK_AUTH_ACCESS_TOKEN=" + Token,
		"CLOUDSDK_CORE_CHECK_GCE_METADATA=false",
		"CLOUDSDK_CORE_DISABLE_USAGE_REPORTING=true",
		"CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK=true",
		"GOOGLE_OAUTH_ACCESS_TOKEN=" + Token,
		"GCE_METADATA_HOST=" + host,
		"GCE_METADATA_ROOT=" + host,
		"GCE_METADATA_IP=" + host,
	}
	for _, d := range apispec.Documents() {
		env = append(env, endpointVariables(url, d)...)
	}
	slices.Sort(env)
	return slices.Compact(env)
}

func endpointVariables(url string, d *apispec.Document) []string {
	root := url + "/" + d.API + "/"
	gcloud, terraform := root, root+d.Version+"/"
	var variables []string
	switch d.API {
	case "bigquery", "compute", "deploymentmanager", "dns", "storage": // gcloud takes their versions to be part of the endpoint.
		gcloud = terraform
	case "monitoring": // The provider adds the version itself.
		terraform = root
	case "sqladmin":
		terraform = root + "sql/v1beta4/"
		variables = append(variables, "CLOUDSDK_API_ENDPOINT_OVERRIDES_SQL="+gcloud) // gcloud's own name for it
	}
	variables = append(variables, "CLOUDSDK_API_ENDPOINT_OVERRIDES_"+strings.ToUpper(d.API)+"="+gcloud)
	names, listed := terraformNames[d.String()]
	if !listed && len(apispec.Versions(d.API)) == 1 {
		names = strings.ToUpper(d.API)
	}
	for name := range strings.FieldsSeq(names) {
		variables = append(variables, "GOOGLE_"+name+"_CUSTOM_ENDPOINT="+terraform)
	}
	return variables
}
