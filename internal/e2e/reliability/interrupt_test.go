//go:build linux

package reliability

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func TestKilledAfterTheVMWasAccepted(t *testing.T) {
	s := siteWith(t, vm("vm", ""))
	s.killAt("hold-after,call=instances.insert", installIt...)
	id := s.Resource("compute#instance", "vm")["id"]
	e2e.Says(t, s.Run(installIt...).Stderr, "Checking 1 change")
	s.expectNames("vm")
	e2e.Expect(t, s.Resource("compute#instance", "vm"), "id", e2e.Text(id))
	e2e.Expect(t, s.API("GET", zonePath+"/disks", nil), "items.#", "1")
}

func TestKilledWithRulesPendingThenUninstalled(t *testing.T) {
	s := siteWith(t, network("net"), repeated(3, func(i int) string { return firewall(fmt.Sprint("rule", i), "net") }))
	s.Inject("hold-after,call=firewalls.insert,skip=1")
	r, _ := s.startHeld("hold-before,call=firewalls.insert", installIt...)
	s.await("all three rules", func() bool { return len(s.Calls("compute.firewalls.insert")) == 3 })
	r.kill()
	s.Cloud.ClearFaults()
	s.Uninstall()
}

func TestKilledWithinASecurityGroup(t *testing.T) {
	s := siteWith(t, node("group", "SecurityGroup", "rules: [{allowed: {tcp: [80]}, sources: [10.0.0.0/8]}]"))
	s.killAt("hold-after,call=firewalls.insert", installIt...)
	s.Uninstall()
}

func TestKilledBeforeAnAddressGotItsLabels(t *testing.T) {
	s := siteWith(t, node("ip", "Address", "name: ip, additional_settings: {labels: {tier: web}}"))
	s.killAt("hold-after,call=addresses.insert", installIt...)
	s.Run(installIt...)
	e2e.Expect(t, s.Resource("compute#address", "ip"), "labels.tier", "web")
}

func TestAPluginKilledWhileItsVMIsStoppedStartsItAgain(t *testing.T) {
	s := siteWith(t, vm("vm", "instance_type: e2-small"))
	s.Run(installIt...)
	s.writeBlueprint(vm("vm", "instance_type: e2-medium"))
	r, held := s.startHeld("hold-after,call=setMachineType,n=1", installIt...)
	r.killPlugins()
	held.Drop()
	r.wait(0)
	e2e.Expect(t, s.Resource("compute#instance", "vm"), "status", "RUNNING")
	s.Converged("blueprint.yaml")
}

func TestAnInsertThatLandsAfterTheUninstallMakesNothing(t *testing.T) {
	s := siteWith(t, vm("vm", ""))
	r, held := s.startHeld("hold-before,call=instances.insert,n=1", installIt...)
	r.kill()
	s.Uninstall()
	held.Release()
	s.expectNames()
}

func TestKilledWhileTakingASnapshot(t *testing.T) {
	s := siteWith(t, node("disk", "Volume", "name: disk"), node("backups", "Snapshot", "disk_name: disk"))
	s.Run(installIt...)
	snapshot := func(verb string) []string {
		return append(words("run execute_operation -p operation=cloudify.interfaces.snapshot."+verb+" -p"), `operation_kwargs={"snapshot_name": "monday"}`)
	}
	take, drop := snapshot("create"), snapshot("delete")
	s.killAt("hold-after,call=createSnapshot", take...)
	s.Run(take...)
	s.expectNames("disk", "monday")
	s.killAt("hold-before,call=snapshots.delete", drop...)
	s.Run(drop...)
	s.Uninstall()
}

func TestOneSignalStopsNewWork(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			s := siteWith(t, chain)
			r, held := s.startHeld("hold-before,call=networks.insert", installIt...)
			r.signal(signal)
			r.awaitText("Stopping")
			held.Release()
			e2e.Says(t, r.wait(1), "Not started: ", "run install again")
			s.expectNames("net")
			s.finishChain()
		})
	}
}

func TestOneSignalDoesNotWaitForever(t *testing.T) {
	s := siteWith(t, chain)
	r, held := s.startHeld("hold-after,call=instances.insert", installIt...)
	r.signal(syscall.SIGINT)
	e2e.Says(t, r.wait(1), "Interrupted: vm", "run install again")
	held.Drop()
	var status any
	s.JSON(&status, "status")
	e2e.Expect(t, status, "instances.node=vm.in_flight", "true")
	s.Uninstall()
}

func TestASecondSignalExitsAtOnce(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			s := siteWith(t, chain)
			r, held := s.startHeld("hold-after,call=instances.insert", installIt...)
			r.signal(signal)
			r.awaitText("Stopping")
			r.signal(signal)
			if output := r.wait(1); strings.Contains(output, "Incomplete") {
				t.Errorf("the run waited for its report:\n%s", output)
			}
			held.Drop()
			s.finishChain()
		})
	}
}

// The embedded cloud dies with the command, so no request can be held. Each
// run is killed after some lines of progress, and the next goes on from there.
func TestKilledWithTheEmbeddedSandbox(t *testing.T) {
	t.Parallel()
	ref, s := referenceRun(t), newMachine(t)
	s.options = sandbox.Options{Dir: filepath.Join(s.Dir, ".provision", "sandbox", "cloud")}
	s.startCloud()
	ref.furnish(s)
	random := rand.New(rand.NewPCG(seed(), 0))
	killRepeatedly := func(args ...string) {
		e2e.Must(t, s.Cloud.Close())
		s.Flags = words("--sandbox --json")
		for range size(2, 8) {
			r, events := s.start(args...), 1+random.IntN(size(20, 6))
			s.await("progress", func() bool { return r.Ended.Err() != nil || strings.Count(r.Printed(), `"progress"`) >= events })
			_ = r.Command.Process.Kill() // it may have finished
			if r.Wait() > 0 {
				t.Fatalf("a run failed after a kill:\n%s", r.Printed())
			}
			s.expectNoProcess()
		}
		s.Run(args...)
		s.startCloud()
	}
	killRepeatedly(install(firstStack)...)
	s.expectInstalled(ref.installed, firstStack)
	killRepeatedly(install(updatedStack)...)
	s.expectInstalled(ref.updated, updatedStack)
	killRepeatedly(uninstall...)
	s.expectUninstalled(ref.bare)
}
