//go:build linux

package reliability

import (
	"maps"
	"testing"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

// unconfirmed runs a real command without --yes, which has no terminal to ask on.
func (s *site) unconfirmed(args ...string) (output string) {
	s.T.Helper()
	flags := s.Flags
	defer func() { s.Flags = flags }()
	s.Flags = nil
	s.WithoutMutations(func() { output = s.Fail(args, "nothing was changed").Output() })
	return output
}

func TestAnInterruptedDeleteIsNotSentAgainUnasked(t *testing.T) {
	s := siteWith(t, node("data", "Volume", "name: data"))
	s.signInWithToken()
	s.Run(installIt...)
	id := s.Resource("compute#disk", "data")["id"]
	throttled := s.Inject("429,call=disks.delete")
	r := s.start(uninstall...)
	_, err := throttled.Wait(r.Ended)
	e2e.Must(t, err)
	r.kill()
	s.Cloud.ClearFaults()

	e2e.Says(t, s.unconfirmed(uninstall...), "- delete data_", "[loses data]")
	e2e.Says(t, s.unconfirmed(installIt...), "~ update data_", "is not sent again")
	s.WithoutMutations(func() { s.Run(installIt...) })
	e2e.Expect(t, s.Resource("compute#disk", "data"), "id", e2e.Text(id))
	s.Settled("blueprint.yaml")
}

func TestAnInterruptedStopIsNotSentAgainOnceUnwanted(t *testing.T) {
	s := siteWith(t, vm("vm", "instance_type: e2-small"))
	s.Run(installIt...)
	s.writeBlueprint(vm("vm", "instance_type: e2-medium"))
	s.killAt("hold-before,call=instances.stop", installIt...)
	if changes := s.Plan("blueprint.yaml"); len(changes) != 1 || !changes[0].Disruptive {
		t.Errorf("the plan does not mark the stop that is still due: %+v", changes)
	}
	s.writeBlueprint(vm("vm", "instance_type: e2-small"))
	s.WithoutMutations(func() { s.Run(installIt...) })
	s.Settled("blueprint.yaml")
}

func TestAnInsertInDoubtIsInThePlan(t *testing.T) {
	s := siteWith(t, node("data", "Volume", "name: first"))
	s.signInWithToken()
	s.killAt("hold-before,call=disks.insert", installIt...)
	e2e.Says(t, s.unconfirmed(installIt...), "+ create data_", "is sent again")
	e2e.Says(t, s.unconfirmed(uninstall...), "- delete data_", "may still arrive")
	s.writeBlueprint(node("data", "Volume", "name: second"))
	e2e.Says(t, s.unconfirmed(installIt...), "± replace data_", "may still arrive")
	s.Run(installIt...)
	s.expectNames("second")
}

func TestAPlanSeesWhatAnInterruptedRunMade(t *testing.T) {
	s := siteWith(t, node("data", "Volume", "name: data"))
	s.killAt("hold-after,call=disks.insert", installIt...)
	s.writeBlueprint(node("data", "Volume", "name: other"))
	before := readTree(t, s.Dir)
	if changes := s.Plan("blueprint.yaml"); len(changes) != 1 || changes[0].Action != "replace" || !changes[0].LosesData {
		t.Errorf("the plan does not replace the disk that was made: %+v", changes)
	}
	if !maps.EqualFunc(before, readTree(t, s.Dir), sameFile) {
		t.Error("the plan wrote to the state")
	}
}

func TestARefusedPollLeavesTheChangeInFlight(t *testing.T) {
	zone := func(team string) string {
		return node("zone", "DNSZone", "name: zone, dns_name: crash.example., additional_settings: {labels: {team: "+team+"}}")
	}
	t.Parallel()
	s := newSite(t, sandbox.Options{Latency: 200 * time.Millisecond})
	s.writeBlueprint(zone("red"))
	s.Run(installIt...)
	s.writeBlueprint(zone("blue"))
	s.Inject("permission,call=managedZoneOperations.get")
	s.Fail(installIt)
	e2e.Says(t, s.Run("status").Stdout, "in flight")
	s.Cloud.ClearFaults()
	s.Run(installIt...)
	s.Settled("blueprint.yaml")
}
