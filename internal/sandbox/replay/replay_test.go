package replay

import (
	"os"
	"testing"
)

func TestEveryAllowedDifferenceHasAReason(t *testing.T) {
	for _, a := range readAllowances(t) {
		if a.Reason == "" {
			t.Errorf("the entry for %s %s gives no reason", a.Calls, a.Fields)
		}
	}
}

func TestRecordings(t *testing.T) { Play(t, folder(t, "PROVISION_RECORDINGS"), false) }

func TestServiceRecordings(t *testing.T) { Play(t, folder(t, "PROVISION_SERVICE_RECORDINGS"), true) }

func folder(t *testing.T, variable string) string {
	if os.Getenv(variable) == "" {
		t.Skipf("%s is not set", variable)
	}
	return os.Getenv(variable)
}
