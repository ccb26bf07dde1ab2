package gce

import (
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

func TestTheEnvironmentNamesTheLocation(t *testing.T) {
	variables := strings.Fields("GOOGLE_ZONE GCLOUD_ZONE CLOUDSDK_COMPUTE_ZONE GOOGLE_REGION GCLOUD_REGION CLOUDSDK_COMPUTE_REGION")
	for _, name := range variables {
		t.Run(name, func(t *testing.T) {
			for _, other := range variables {
				t.Setenv(other, "")
			}
			value, wantZone := "asia-east2", ""
			if strings.HasSuffix(name, "ZONE") {
				value, wantZone = "asia-east2-c", "asia-east2-c"
			}
			t.Setenv(name, value)
			var zone, region string
			probe := &lifecycle.Type{Module: "probe", Propose: func(s *lifecycle.Spec, _ plugin.Goal) plugin.Proposal {
				zone, region = DefaultZone(s), Region(s).Name()
				return plugin.Proposal{}
			}}
			_, err := lifecycle.New([]*lifecycle.Type{probe}, nil, nil, mutation.Restorer{}).Validate(t.Context(), &plugin.Subject{
				Environment: plugin.Environment{Rehearsal: true}, Operations: []plugin.Operation{{Task: "probe.create", Phase: plugin.PhaseInstall}},
			})
			if err != nil {
				t.Fatal(err)
			}
			if zone != wantZone || region != "asia-east2" {
				t.Errorf("the zone is %q and the region %q", zone, region)
			}
		})
	}
}
