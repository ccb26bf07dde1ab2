//go:build linux

package reliability

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

// asTeam now and then puts a team's command in the place of another. It has dice of its own, since how
// often it throws them depends on where kills land, and the rest of a seed's history must not.
func (h *history) asTeam(args []string) []string {
	usual := h.random
	defer func() { h.random = usual }()
	if h.random = rand.New(rand.NewPCG(usual.Uint64(), 2)); h.chance(3) {
		return h.teamCommand()
	}
	return args
}

// teamCommand may refactor the state, with kills, and returns a command that installs in one of a team's ways.
func (h *history) teamCommand() []string {
	killed := func(line string) bool {
		h.play(command{args: words(line), kill: kill{count: 1 + h.random.IntN(3)}})
		return h.play(command{args: words(line)})
	}
	switch nodes := e2e.Column(h.recorded(), "node"); pick(h, "rename", "move", "adopt") {
	case "rename":
		if slices.Contains(nodes, "allow") && !slices.Contains(nodes, "permit") {
			killed("rename allow permit")
		}
	case "adopt":
		h.forgetAndAdopt(killed)
	case "move":
		if slices.Contains(nodes, "front") && killed("move front --to spare") && !killed("move front -d spare --to default") {
			h.T.Fatal("the node could not be moved back")
		}
	}
	switch pick(h, "only", "revision", "saved") {
	case "only":
		return words("install blueprint.yaml --only " + pick(h, h.replaceable...))
	case "revision":
		return words("install --revision " + pick(h, "1", "2", "3"))
	}
	if !h.play(command{args: words("plan blueprint.yaml --out saved.plan")}) {
		return installIt
	}
	h.edit(pick(h, 0, 5)) // which the saved plan knows nothing of
	if h.chance(2) {
		h.play(command{args: words("install --plan saved.plan"), kill: h.pickKill(true)})
	}
	return words("install --plan saved.plan")
}

func (h *history) recorded() any {
	var status any
	h.JSON(&status, "status")
	return e2e.At(status, "instances")
}

// forgetAndAdopt releases an address and takes it back, if the blueprint still names it.
func (h *history) forgetAndAdopt(killed func(line string) bool) {
	if h.avoidTakenNames(); !h.play(command{args: installIt}) {
		return
	}
	h.Run("forget", "front")
	if !killed(fmt.Sprint("adopt blueprint.yaml front=front-", h.choices["front"])) {
		h.T.Fatal("the address could not be adopted")
	}
}
