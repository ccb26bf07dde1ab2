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
	kindPrefix    string
	busyStatus    int
	busyReason    string
}

var quirks = map[string]quirk{
	"apigee":               {shortNames: []string{"*"}, idFields: map[string]string{"developers": "email", "keys": "consumerKey"}},
	"appengine":            {idFields: map[string]string{"apps": "id", "domainMappings": "id", "versions": "id", "ingressRules": "priority"}},
	"cloudkms":             {keepsChildren: true},
	"cloudresourcemanager": {idFields: map[string]string{"projects": "projectId"}},
	"container":            {busyStatus: http.StatusBadRequest, busyReason: "failedPrecondition"},
	"dns":                  {ownCode: []string{"managedZones", "policies", "resourceRecordSets"}},
	"logging":              {shortNames: []string{"metrics"}},
	"monitoring":           {keepsZero: []string{"enabled"}},
	"run":                  {patchReplaces: true},
	"spanner":              {ownCode: []string{"databases"}}, // A database is named in a statement.
	"sqladmin":             {inputOnly: []string{"password", "rootPassword"}, kindPrefix: "sql", busyReason: "operationInProgress"},
	"storage": {
		ownCode:  []string{"buckets", "objects", "objectAccessControls", "hmacKeys"},
		idFields: map[string]string{"bucketAccessControls": "entity", "defaultObjectAccessControls": "entity"},
	},
}

// completeID gives the id under which an API keeps a new object, and adds the fields that follow from it.
func (c *call) completeID(id string, body object) string {
	if c.create.ID == "iam.projects.serviceAccounts.create" {
		id += "@" + c.Project() + ".iam.gserviceaccount.com"
		body["email"], body["projectId"] = id, c.Project()
	}
	return id
}
