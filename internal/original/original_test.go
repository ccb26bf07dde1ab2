package original_test

import (
	"slices"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/original"
	"github.com/gcp-provision/gcp-provision/nodes"
)

func TestEachModuleIsOneOfOurs(t *testing.T) {
	types := nodes.Types()
	for module := range original.Types {
		if !slices.ContainsFunc(types, func(ours *lifecycle.Type) bool { return ours.Module == module }) {
			t.Errorf("no type has the module %s", module)
		}
	}
}

func TestAnOperationInFlightTellsItsObject(t *testing.T) {
	operation := lifecycle.Object{"targetLink": "projects/p/global/firewalls/f", "targetId": "7"}
	address := original.Types["compute.address"].Read(lifecycle.Object{"_operation": operation})
	group := original.Types["compute.security_group"].Read(lifecycle.Object{"name": "ctx-sg-web", "_operations": lifecycle.Object{"f": operation}})
	for _, was := range []*lifecycle.Footprint{address, group.Parts[0]} {
		if was.Name != operation["targetLink"] || was.Snapshot["id"] != "7" {
			t.Errorf("got %+v", was)
		}
	}
}
