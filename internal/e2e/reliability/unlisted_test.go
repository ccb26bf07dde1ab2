//go:build linux

package reliability

import (
	"fmt"
	"net/http"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

// isSpent reports whether a resource cannot be deleted, and is as good as gone.
func isSpent(resource e2e.Object) bool {
	return resource["kind"] == "cloudkms#keyRing" || e2e.At(resource, "primary.state") == "DESTROY_SCHEDULED"
}

// addUnlisted adds to a resource what the sandbox's list leaves out, such as its policy.
func (s *site) addUnlisted(resource e2e.Object) {
	switch resource["kind"] {
	case "sql#user":
		resource["password"], _ = s.Cloud.SQLPassword("crash-test", e2e.Text(resource["instance"]), e2e.Text(resource["name"]), "")
	case "secretmanager#secret":
		resource["value"] = s.newestValue(e2e.Link(resource))
		fallthrough
	case "run#service", "pubsub#topic", "pubsub#subscription":
		resource["policy"] = s.API(http.MethodGet, e2e.Link(resource)+":getIamPolicy", nil)["bindings"]
	}
}

// newestValue returns a secret's, and checks that no version repeats the one before it.
func (s *site) newestValue(secret string) (value any) {
	for number := range len(e2e.Column(s.API(http.MethodGet, secret+"/versions", nil)["versions"], "name")) {
		previous := value
		if value = e2e.At(s.API(http.MethodGet, fmt.Sprint(secret, "/versions/", number+1, ":access"), nil), "payload.data"); value == previous {
			s.T.Errorf("version %d of %s repeats the one before it", number+1, secret)
		}
	}
	return value
}
