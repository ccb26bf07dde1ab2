package daytwo

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

// TestRandomEdits changes a stack at random, in its blueprint and by hand.
// -rapid.checks and -rapid.seed widen the search.
func TestRandomEdits(t *testing.T) {
	e2e.NeedLong(t)
	const checks, rounds = "60", 5
	for name, value := range map[string]string{"rapid.checks": checks, "rapid.seed": "1", "rapid.nofailfile": "true"} {
		if !slices.ContainsFunc(os.Args, func(arg string) bool { return strings.HasPrefix(arg, "-"+name) }) {
			if err := flag.Set(name, value); err != nil {
				t.Fatal(err)
			}
		}
	}
	t.Parallel()
	rapid.Check(t, func(r *rapid.T) {
		s := &shop{deployment: newDeployment(trial{t, r}), random: r, choices: map[string]any{}, planted: map[string]bool{}}
		s.writeCertificate("first")
		s.writeCertificate("second")
		for _, name := range knobNames() {
			s.choices[name] = rapid.SampledFrom(knobs[name]).Draw(r, name)
		}
		s.converge()
		for range rapid.IntRange(2, rounds).Draw(r, "rounds") {
			for range rapid.SampledFrom([]int{0, 4, 2, 8}).Draw(r, "outside changes") {
				s.meddle()
			}
			s.turn(rapid.SampledFrom([]int{0, 10, 3, 20}).Draw(r, "edits"))
		}
		if rapid.Bool().Draw(r, "meddle before the uninstall") {
			s.meddle()
		}
		s.Run("uninstall")
		for _, left := range s.Cloud.Resources() {
			if left["name"] != foreign {
				r.Errorf("left behind: %v %v", left["kind"], left["name"])
			}
		}
	})
}

// trial reports to rapid, so that it can shrink a failure.
type trial struct {
	testing.TB
	random *rapid.T
}

func (t trial) Errorf(format string, args ...any) { t.random.Fatalf(format, args...) }
func (t trial) Fatalf(format string, args ...any) { t.random.Fatalf(format, args...) }
func (t trial) Fatal(args ...any)                 { t.random.Fatal(args...) }
func (t trial) Cleanup(undo func())               { t.random.Cleanup(undo) }

// shop is a web shop whose blueprint follows from a choice for each knob.
type shop struct {
	*deployment
	random  *rapid.T
	choices map[string]any
	// planted holds the ids of the objects that have others' entries.
	planted map[string]bool
}

func (s *shop) pick(label string, options []string) string {
	return rapid.SampledFrom(options).Draw(s.random, label)
}

// turn gives some knobs another value and installs, or with none heals.
func (s *shop) turn(count int) {
	if count == 0 {
		s.random.Log(s.Run("heal").Stderr)
		s.settled()
		s.checkCloud()
		return
	}
	for _, name := range rapid.Permutation(knobNames()).Draw(s.random, "knobs")[:count] {
		others := slices.DeleteFunc(slices.Clone(knobs[name]), func(value any) bool { return value == s.choices[name] })
		s.choices[name] = rapid.SampledFrom(others).Draw(s.random, name)
	}
	s.converge()
}

func (s *shop) converge() {
	s.set(object{}).edit(s.describe())
	flags := []string{}
	if rapid.IntRange(0, 7).Draw(s.random, "force") == 7 {
		flags = []string{"--replace", s.pick("node", sortedKeys(s.nodes))}
	}
	s.random.Log(s.install(flags...).Stderr)
	s.checkCloud()
}

// foreign is the name of whatever others add.
const foreign = "foreign"

// meddlings are the calls by hand for each kind, besides its deletion.
var meddlings = map[string][]string{
	"instance": {
		"POST @/stop",
		`POST @/setLabels {"labels": {}, "labelFingerprint": <labelFingerprint>}`,
		`POST @/setTags {"items": [], "fingerprint": <tags.fingerprint>}`,
		`POST @/setMetadata {"items": [], "fingerprint": <metadata.fingerprint>}`,
		"POST @/deleteAccessConfig?networkInterface=nic0&accessConfig=External+NAT",
		"POST @/detachDisk?deviceName=data",
	},
	"instanceGroup":  {`POST @/setNamedPorts {"namedPorts": []}`},
	"backendService": {`PATCH @ {"backends": [], "fingerprint": <fingerprint>}`, `PATCH @ {"timeoutSec": 7, "fingerprint": <fingerprint>}`},
	"firewall":       {`PATCH @ {"sourceRanges": ["0.0.0.0/0"]}`, `PATCH @ {"disabled": true}`},
	"router":         {`PATCH @ {"nats": []}`},
}

// meddle changes one object by hand, unless GCP refuses that.
func (s *shop) meddle() {
	// VMs are meddled with most.
	kind := s.pick("kind", []string{
		"instance", "instance", "instance", "instanceGroup", "backendService", "firewall", "router", "route", "disk", "address",
		"forwardingRule", "resourceRecordSet", "targetHttpProxy", "targetHttpsProxy", "instanceGroupManager", "instanceTemplate",
	})
	found := slices.DeleteFunc(s.all(kind), func(each object) bool { return each["name"] == foreign })
	slices.SortFunc(found, func(a, b object) int { return strings.Compare(stableName(a), stableName(b)) })
	at := rapid.IntRange(0, 5).Draw(s.random, "which")
	call := s.pick("call", append([]string{"DELETE @", "plant"}, meddlings[kind]...))
	if len(found) == 0 {
		return
	}
	target := found[at%len(found)]
	if call == "plant" {
		s.plant(kind, target)
		return
	}
	if kind == "resourceRecordSet" {
		call = fmt.Sprintf("DELETE /dns/v1/projects/%s/managedZones/zone/rrsets/%s/%s", projectID, target["name"], target["type"])
	}
	err := s.tryByHand(target, call)
	s.random.Logf("by hand: %s on %s: %v", call, target["name"], err)
	delete(s.planted, fmt.Sprint(target["id"])) // the call may have wiped them
}

// stableName is an object's name, or for a VM its number, which no random id alters.
func stableName(each object) string {
	return e2e.Text(e2e.At(each, "metadata.items.key=index.value")) + fmt.Sprint(each["name"])
}

// plant adds entries of someone else's to an object's shared lists.
func (s *shop) plant(kind string, target object) {
	add := func(path string, entry any) string {
		list, _ := e2e.At(target, path).([]any)
		return e2e.Text(append(slices.Clone(list), entry))
	}
	if s.planted[fmt.Sprint(target["id"])] || strings.Contains(e2e.Text(target), foreign) {
		return
	}
	switch kind {
	case "instance":
		s.byHand(target, `POST @/setTags {"fingerprint": <tags.fingerprint>, "items": `+add("tags.items", foreign)+"}")
		s.byHand(target, `POST @/setMetadata {"fingerprint": <metadata.fingerprint>, "items": `+add("metadata.items", object{"key": foreign, "value": "1"})+"}")
		labels, _ := target["labels"].(object)
		s.byHand(target, `POST @/setLabels {"labelFingerprint": <labelFingerprint>, "labels": `+e2e.Text(merged(labels, object{foreign: "1"}))+"}")
	case "backendService":
		const group = "zones/us-central1-a/instanceGroups/" + foreign
		if !slices.Contains(e2e.Column(s.all("instanceGroup"), "name"), foreign) {
			s.byHand(nil, `POST ~/zones/us-central1-a/instanceGroups {"name": "foreign"}`)
		}
		s.byHand(target, `PATCH @ {"fingerprint": <fingerprint>, "backends": `+add("backends", object{"group": group})+"}")
	default:
		return
	}
	s.random.Logf("by hand: entries are added to %s", target["name"])
	s.planted[fmt.Sprint(target["id"])] = true
}

func (s *shop) checkPlanted() {
	for _, vm := range s.all("instance") {
		if s.planted[fmt.Sprint(vm["id"])] {
			s.expect(vm, "labels.foreign", "1", "metadata.items.key=foreign.value", "1")
			e2e.Says(s.T, e2e.Text(vm["tags"]), foreign)
		}
	}
	for _, service := range s.all("backendService") {
		if s.planted[fmt.Sprint(service["id"])] {
			e2e.Says(s.T, e2e.Text(service["backends"]), foreign)
		}
	}
}
