package preflight

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// A permission is named SERVICE.COLLECTION.VERB. The first two are here called its family.

const (
	googleAPIs  = ".googleapis.com"
	computeHost = "compute" + googleAPIs
)

var dnsRef = lazy.Compile(`^projects/[^/]+/(managedZones|policies|responsePolicies)/`)

// services are the APIs whose permissions go by another name.
var services = map[string]string{
	"sqladmin": "cloudsql", "cloudresourcemanager": "resourcemanager", "bigtableadmin": "bigtable", "firestore": "datastore",
	"bigqueryconnection": "bigquery", "bigqueryreservation": "bigquery", "bigquerydatapolicy": "bigquery", "billingbudgets": "billing",
}

// families are those that the name of a collection does not give.
var families = map[string]string{
	"dns.rrsets": "dns.resourceRecordSets", "dns.rules": "dns.responsePolicyRules", "storage.b": "storage.buckets", "storage.o": "storage.objects",
	"logging.metrics": "logging.logMetrics", "compute.family": "compute.images", "monitoring.serviceLevelObjectives": "monitoring.slos",
	"cloudbuild.triggers": "cloudbuild.builds", "certificatemanager.certificates": "certificatemanager.certs",
	"certificatemanager.certificateMaps": "certificatemanager.certmaps", "certificatemanager.certificateMapEntries": "certificatemanager.certmapentries",
}

// lowerCase matches the families that are written in small letters.
var lowerCase = lazy.Compile(`^(certificatemanager|datamigration|composer)\.|^(run|cloudbuild)\.workerPools$`)

// freePolls are the services that have no permission for reading an operation.
var freePolls = strings.Fields("accesscontextmanager aiplatform apikeys artifactregistry bigtable cloudidentity dns resourcemanager spanner")

// unscoped are Compute Engine's collections whose regional objects have methods of their own, and no such permissions.
var unscoped = strings.Fields("autoscalers commitments disks instanceGroupManagers instanceGroups instanceTemplates instantSnapshots instantSnapshotGroups snapshots")

// familyOf returns the family of an object's permissions.
func familyOf(ref gcp.Ref) string {
	api, collection := strings.TrimSuffix(hostOf(ref), googleAPIs), ref.Collection()
	if api == "compute" && ref.Zone() == "" && !slices.Contains(unscoped, collection) && collection != "" {
		scoped := "global"
		if ref.Region() != "" {
			scoped = "region"
		}
		scoped += strings.ToUpper(collection[:1]) + collection[1:]
		if slices.ContainsFunc(apispec.Find(api, "v1").Methods(), func(m *apispec.Method) bool { return m.Resource() == scoped }) {
			collection = scoped
		}
	}
	family := cmp.Or(services[api], api) + "." + collection
	if family = cmp.Or(families[family], family); lowerCase.MatchString(family) {
		return strings.ToLower(family)
	}
	return family
}

// complete gives the whole name of a permission that the table writes as VERB or COLLECTION.VERB.
func complete(family, name string) string {
	switch service, _, _ := strings.Cut(family, "."); strings.Count(name, ".") {
	case 0:
		return family + "." + name
	case 1:
		return service + "." + name
	}
	return name
}

// operationsOf returns the permission to wait for a change to an object of Compute Engine.
func operationsOf(ref gcp.Ref) string {
	switch {
	case ref.Zone() != "":
		return "compute.zoneOperations.get"
	case ref.Region() != "":
		return "compute.regionOperations.get"
	}
	return "compute.globalOperations.get"
}

var container = regexp.MustCompile(`^(projects|folders|organizations|billingAccounts)/[^/]{2,}`)

// containerOf returns the project, folder, organization or billing account that an object is in, or "" if its ref does not say.
func containerOf(ref gcp.Ref) string {
	if found := container.FindString(ref.Relative()); fields.Known(found) {
		return found
	}
	return ""
}

func projectOf(container string) (id string, isProject bool) {
	return strings.CutPrefix(container, "projects/")
}
