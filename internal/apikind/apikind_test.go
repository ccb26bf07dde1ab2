package apikind

import (
	"fmt"
	"testing"
)

// The expected values are read from each API's reference.
func TestClassification(t *testing.T) {
	for name, want := range map[string]string{
		"redis/instances":                 "tier 1, query instanceId, mark labels",
		"pubsub/topics":                   "tier 1, path , mark labels",
		"logging/v2/projects.metrics":     "tier 1, body name, mark description",
		"sqladmin/instances":              "tier 1, body name, mark settings.userLabels",
		"iam/v1/projects.roles":           "tier 1, wrapper roleId, mark description",
		"dns/responsePolicyRules":         "tier 2, body ruleName, mark ",
		"monitoring/notificationChannels": "tier 3, server , mark description",
		"monitoring/groups":               "tier 4, server , mark ",
		"apigee/v1/organizations":         "tier 4, server , mark ",
		"storage/objects":                 "tier 5,  , mark ",
	} {
		k, err := Find(name)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintf("tier %d, %s %s, mark %s", int(k.Tier()), k.Naming, k.IDName, k.Mark); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestAParentFitsItsTemplate(t *testing.T) {
	k := &Kind{Parent: "projects/*/locations/*"}
	for parent, fits := range map[string]bool{
		"projects/p/locations/l": true, "projects/p": false, "projects//locations/l": false, "projects/../locations/l": false, "projects/p/locations/l/x": false,
	} {
		if k.Fits(parent) != fits {
			t.Errorf("%q fits: want %v", parent, fits)
		}
	}
}
