//go:build linux

package reliability

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

// TestRandomKillsAndEdits kills commands at random, edits the blueprint, and lets
// another deployment take the names that come free. PROVISION_SEED picks the first seed.
func TestRandomKillsAndEdits(t *testing.T) {
	t.Parallel()
	playHistories(t, machines, size(1, 200))
}

func TestRandomKillsAndEditsOfServices(t *testing.T) {
	e2e.NeedLong(t)
	t.Parallel()
	playHistories(t, services, 24)
}

func playHistories(t *testing.T, k *randomStack, count int) {
	for offset := range count {
		number := seed() + uint64(offset)
		t.Run(fmt.Sprint("seed ", number), func(t *testing.T) {
			t.Parallel()
			h := newHistory(t, k, number)
			h.play(command{args: installIt, kill: h.pickKill(h.chance(2))})
			for range 4 {
				h.round()
			}
			h.finish()
		})
	}
}

// A history is the random life of one deployment, beside another.
type history struct {
	*site
	*randomStack
	random  *rand.Rand
	choices map[string]any
	edits   int
	// seen are the names that the cloud has held, and taken the other deployment's.
	seen, taken map[string]bool
	theirNodes  string
	// doomed are the disks whose deletion was asked for, which a killed run may not have seen end.
	doomed map[string]bool
	// theirs is the text of each resource that is not ours.
	theirs map[string]string
}

func newHistory(t *testing.T, k *randomStack, number uint64) *history {
	h := &history{
		site: k.newSite(t), randomStack: k, random: rand.New(rand.NewPCG(number, 1)),
		choices: map[string]any{}, seen: map[string]bool{}, taken: map[string]bool{}, doomed: map[string]bool{},
		theirNodes: node("shared", "DNSZone", "use_external_resource: true, resource_id: shared"),
	}
	h.theirs = h.texts()
	h.edit(len(k.knobs))
	return h
}

func (k *randomStack) newSite(t *testing.T) *site {
	s := newSite(t, sandbox.Options{})
	s.signInWithToken()
	s.API(http.MethodPost, recordsPath, `{"name": "shared", "dnsName": "shared.example."}`)
	if k.furnish != nil {
		k.furnish(s)
	}
	return s
}

func (h *history) chance(oneIn int) bool { return h.random.IntN(oneIn) == 0 }

func pick[T any](h *history, options ...T) T { return options[h.random.IntN(len(options))] }

// edit turns some knobs, and writes the blueprint.
func (h *history) edit(count int) {
	names := slices.Sorted(maps.Keys(h.knobs))
	for _, at := range h.random.Perm(len(names))[:count] {
		h.choices[names[at]] = pick(h, h.knobs[names[at]]...)
	}
	h.edits++
	h.choices["edits"] = h.edits
	h.T.Logf("choices: %v", h.choices)
	h.writeStack(h.site)
}

func (h *history) writeStack(s *site) {
	var nodes strings.Builder
	e2e.Must(h.T, h.text.Execute(&nodes, h.choices))
	s.writeBlueprint(nodes.String())
}

// avoidTakenNames renames as a clash tells the user to.
func (h *history) avoidTakenNames() {
	for knob := range h.takeable {
		for h.taken[fmt.Sprint(knob, "-", h.choices[knob])] {
			h.choices[knob] = fmt.Sprint(h.choices[knob], "x")
		}
	}
	h.writeStack(h.site)
}

func (h *history) round() {
	if h.chance(2) {
		h.takeFreedNames()
	}
	if h.chance(4) {
		h.endangerDisks()
	}
	if h.edit(pick(h, 0, 2, 5, 12)); !h.chance(5) {
		h.avoidTakenNames()
	}
	commands := []string{
		"install blueprint.yaml", "install blueprint.yaml", "install blueprint.yaml --rolling 1", "install blueprint.yaml --replace " + pick(h, h.replaceable...),
	}
	if h.scalings != nil {
		commands = append(commands, "scale web "+pick(h, h.scalings...))
	}
	args := words(pick(h, append(commands, "heal", "uninstall")...))
	if h.randomStack == machines {
		args = h.asTeam(args)
	}
	if h.chance(4) && !slices.Contains(args, "--plan") { // a saved plan does not ask
		h.play(command{args: args, declined: true})
	}
	h.play(command{args: args, kill: h.pickKill(!h.chance(4))})
}

// takeFreedNames has the other deployment make what ours once had, and has no more.
func (h *history) takeFreedNames() {
	before, nodes := h.texts(), h.theirNodes
	for _, name := range slices.Sorted(maps.Keys(h.seen)) {
		knob, _, _ := strings.Cut(name, "-")
		if h.takeable[knob] != nil && !h.taken[name] && !slices.Contains(h.names(), name) {
			h.taken[name], h.theirNodes = true, h.theirNodes+h.takeable[knob](name)
		}
	}
	if nodes == h.theirNodes {
		return
	}
	h.T.Logf("the other deployment now has %v", slices.Sorted(maps.Keys(h.taken)))
	h.writeBlueprint(h.theirNodes)
	h.Run("install", "blueprint.yaml", "-d", "other")
	for key, text := range h.texts() {
		if before[key] == "" {
			h.theirs[key] = text
		}
	}
}

// endangerDisks turns autoDelete on for each data disk, as someone might by hand.
func (h *history) endangerDisks() {
	for _, vm := range h.Resources("compute#instance") {
		for _, device := range e2e.Column(vm["disks"], "deviceName")[1:] {
			// An operation that is still running may take the VM or the disk away first.
			_, _ = e2e.Call(http.DefaultClient, h.Cloud.URL(), http.MethodPost, fmt.Sprint(vm["selfLink"], "/setDiskAutoDelete?autoDelete=true&deviceName=", device), nil)
		}
	}
}

// finish installs the last blueprint, and compares the result with a fresh install of it.
func (h *history) finish() {
	h.avoidTakenNames()
	// A key is replaced only when that is asked for.
	if !h.play(command{args: installIt}) && (h.randomStack != services || !h.play(command{args: words("install blueprint.yaml --replace key")})) {
		h.T.Fatal("the last install was refused")
	}
	h.Settled("blueprint.yaml")
	h.choices["servers"] = len(h.Status("web"))
	fresh := h.newSite(h.T.(*testing.T))
	h.writeStack(fresh)
	fresh.Run(installIt...)
	got := h.inventoryOf(func(r e2e.Object) bool { return h.theirs[keyOf(r)] == "" })
	compareInventories(h.T, orderless(got), orderless(fresh.inventoryOf(func(r e2e.Object) bool { return path.Base(e2e.Text(r["name"])) != "shared" })))
	h.play(command{args: uninstall})
}

// drawn matches what follows from the order of events: a VM's number, the name
// of a group's VM, autoDelete, which was changed by hand, and the empty policy of a cluster that once had one.
var drawn = regexp.MustCompile(`\b(web|pool-\w)-\w+|\s*"autoDelete": \w+|\s*"networkPolicy": \{\},?`)

func orderless(all inventory) inventory {
	found := inventory{}
	for name, text := range all {
		found[drawn.ReplaceAllString(name, "$1")] += drawn.ReplaceAllString(text, "$1") + "\n"
	}
	for name, text := range found {
		found[name] = strings.Join(slices.Sorted(strings.Lines(text)), "")
	}
	return found
}

func keyOf(resource e2e.Object) string {
	return fmt.Sprint(resource["kind"], " ", resource["name"], " ", resource["type"])
}

// texts returns each resource in full.
func (h *history) texts() map[string]string {
	texts := map[string]string{}
	for _, resource := range slices.DeleteFunc(h.Cloud.Resources(), isSpent) {
		texts[keyOf(resource)] = e2e.Text(resource)
	}
	return texts
}

var firstLabel = regexp.MustCompile(`^[^.@]*`)

// names returns the short ones of the resources, and of a record or an account its first label.
func (h *history) names() (names []string) {
	for _, name := range e2e.Column(h.Cloud.Resources(), "name") {
		names = append(names, firstLabel.FindString(path.Base(name)))
	}
	return names
}
