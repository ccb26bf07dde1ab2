package generic

import "net/http"

// A quirk is what an API's documents do not say about its shapes.
type quirk struct {
	ownCode       []string          // collections that need code of their own
	idFields      map[string]string // by collection, where the id is not in the usual field
	shortNames    []string          // collections whose names hold no path; * for all
	inputOnly     []string          // fields that are never returned
	keepsZero     []string          // fields that are returned even if false
	keepsChildren bool              // a parent cannot be deleted with children, though its delete has no force
	patchReplaces bool              // a patch without a mask replaces the whole object
	secrets       []string          // fields of requests that the log must not keep
	lockDepth     int               // the objects below a name of so many segments take one operation at a time between them
	kindPrefix    string
	busyStatus    int
	busyReason    string
}

var quirks = map[string]quirk{
	"apigee":               {shortNames: []string{"*"}, idFields: map[string]string{"developers": "email", "keys": "consumerKey"}},
	"appengine":            {idFields: map[string]string{"apps": "id", "domainMappings": "id", "versions": "id", "ingressRules": "priority"}},
	"cloudkms":             {keepsChildren: true},
	"cloudresourcemanager": {idFields: map[string]string{"projects": "projectId"}},
	"container":            {busyStatus: http.StatusBadRequest, busyReason: "failedPrecondition", lockDepth: 6},
	"dns":                  {ownCode: []string{"managedZones", "policies", "resourceRecordSets"}},
	"logging":              {shortNames: []string{"metrics"}},
	"monitoring":           {keepsZero: []string{"enabled"}},
	"run":                  {patchReplaces: true},
	"secretmanager":        {secrets: []string{"payload.data"}},
	"spanner":              {ownCode: []string{"databases"}}, // A database is named in a statement.
	"sqladmin": {
		inputOnly: []string{"password", "rootPassword"}, kindPrefix: "sql", busyReason: "operationInProgress", lockDepth: 4,
		secrets: []string{"password", "rootPassword", "onPremisesConfiguration.password", "replicaConfiguration.mysqlReplicaConfiguration.password"},
	},
	"storage": {
		ownCode:  []string{"buckets", "objects", "objectAccessControls", "hmacKeys"},
		idFields: map[string]string{"bucketAccessControls": "entity", "defaultObjectAccessControls": "entity"},
	},
}
