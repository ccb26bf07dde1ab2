package policy

import (
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func TestMethodsOfEachStyle(t *testing.T) {
	for resource, want := range map[string]string{
		"//cloudresourcemanager.googleapis.com/projects/p": "POST //cloudresourcemanager.googleapis.com/v3/projects/p:getIamPolicy",
		"//pubsub.googleapis.com/projects/p/topics/t":      "GET //pubsub.googleapis.com/v1/projects/p/topics/t:getIamPolicy",
		"//storage.googleapis.com/b/files":                 "GET //storage.googleapis.com/storage/v1/b/files/iam",
		"projects/p/zones/z/instances/vm":                  "GET //compute.googleapis.com/compute/v1/projects/p/zones/z/instances/vm/getIamPolicy",
		"projects/p/managedZones/z":                        "POST //dns.googleapis.com/dns/v1/projects/p/managedZones/z:getIamPolicy",
		"//redis.googleapis.com/projects/p/instances/i":    "",
		"//example.com/projects/p":                         "",
	} {
		got := ""
		if found := MethodsOf(resource); found != nil {
			got = found.Get.HTTPMethod + " " + found.GetPath
		}
		if got != want {
			t.Errorf("%s is read by %q, want %q", resource, got, want)
		}
	}
}

func TestGrantsDifferByConditionAndNotByCase(t *testing.T) {
	plain := Grant{"role": "r", "member": "user:Ann@example.com"}
	timed := fields.Merge(plain, Grant{"condition": fields.Object{"expression": "true"}})
	built := With(fields.Object{"etag": "e"}, []Grant{plain, timed, {"role": "r", "member": "principal://X"}})
	if len(fields.Objects(built, "bindings")) != 2 || built["version"] != Version || built["etag"] != "e" {
		t.Errorf("the policy is %v", built)
	}
	left := Without(Grants(built), []Grant{{"role": "r", "member": "user:ann@example.com"}, {"role": "r", "member": "principal://x"}})
	if len(left) != 2 || Has(left, plain) || !Has(left, timed) {
		t.Errorf("what is left is %v", left)
	}
}
