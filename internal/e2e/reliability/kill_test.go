//go:build linux

package reliability

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

// A fate is what becomes of the request at which a process is killed.
type fate string

const (
	dropped fate = "dropped"
	// A late request lands when the next run has done its reading and is about to
	// repeat it, or else when that run has ended.
	late fate = "late"
	// An applied request has taken effect, and a running one is still doing so as the next run starts.
	applied fate = "applied"
	running fate = "running"
)

var (
	fates  = []fate{dropped, late, applied, running}
	phases = []string{"install", "update", "uninstall"}
)

// meet gives a mutation its fate, as far as that comes before the kill.
func (w *wire) meet(cloud *sandbox.Server, m *mutation, f fate) {
	if f == running {
		slow := sandbox.Fault{Kind: sandbox.Slow, Delay: 700 * time.Millisecond, Count: 1, Path: regexp.QuoteMeta(m.request.URL.Path) + "$"}
		_, _ = cloud.Inject(slow) // the pattern is sound
	}
	if f == applied || f == running {
		w.deliver(m)
	}
}

// A killPoint is a mutation of a phase, by the wire's name for it, and its fate.
type killPoint struct {
	mutation string
	fate     fate
}

// A trial is a site that stands just before a phase, and can be put back there.
type trial struct {
	*site
	*reference
	phase  string
	before map[string]file
	ids    map[string]any
}

func newTrial(t *testing.T, k *stack, phase string, behaviors []sandbox.Behavior) *trial {
	t.Helper()
	x := &trial{reference: k.referenceRun(t), site: newMachine(t), phase: phase}
	x.options = sandbox.Options{Dir: filepath.Join(x.root, "cloud"), Behaviors: behaviors}
	x.startCloud()
	x.furnish(x.site)
	if phase != "install" {
		x.Run(install(firstStack)...)
	}
	if phase == "uninstall" {
		x.Run(install(k.update)...)
	}
	x.ids, x.before = x.serverIDs(), x.save()
	return x
}

// goal returns the blueprint that an install in or after the phase aims at, and its resources.
func (x *trial) goal() ([]string, inventory) {
	if x.phase == "install" {
		return firstStack, x.installed
	}
	return x.update, x.updated
}

// reach runs the phase up to a kill point, and keeps its request unanswered until release.
func (x *trial) reach(point killPoint) (r *run, held *mutation, release func()) {
	x.T.Helper()
	x.restore(x.before)
	caught, released := make(chan *mutation, 1), make(chan struct{})
	cloud, line := x.Cloud, x.wire
	line.reset(func(m *mutation) bool {
		if !slices.Contains(m.names, point.mutation) {
			return true
		}
		line.meet(cloud, m, point.fate)
		caught <- m
		<-released
		return false
	})
	release = sync.OnceFunc(func() { close(released) })
	x.T.Cleanup(release)
	if blueprint, _ := x.goal(); x.phase == "uninstall" {
		r = x.start("uninstall")
	} else {
		r = x.start(install(blueprint)...)
	}
	select {
	case held = <-caught:
	case <-r.Ended.Done():
		x.T.Fatalf("the run never came to the kill point:\n%s", r.Printed())
	}
	return r, held, release
}

// landLate has a request land just before its repetition. The result lands it if
// none came, and reports whether that was so.
func (x *trial) landLate(held *mutation) func() bool {
	line, landed := x.wire, atomic.Bool{}
	land := sync.OnceFunc(func() {
		line.deliver(held)
		landed.Store(true)
	})
	line.reset(func(m *mutation) bool {
		if m.repeats(held) {
			land()
		}
		return true
	})
	return func() bool {
		defer land()
		return !landed.Load()
	}
}

// unstoppable are the requests of a limit that the manual states: nothing stops an upload, the create of an object that GCP
// names, or a metric's update from landing after the uninstall, nor a key version's destruction after the install.
var unstoppable = map[string]*regexp.Regexp{
	"uninstall": regexp.MustCompile(`^POST /(upload|monitoring)/|^PUT /logging/`), "install": regexp.MustCompile(`:destroy$`),
}

// killCommand kills the command at a point, and from there tries both ways on.
func (x *trial) killCommand(t *testing.T, point killPoint) {
	r, held, release := x.reach(point)
	r.kill()
	release()
	killed := x.save()
	blueprint, _ := x.goal()
	for _, next := range [][]string{install(blueprint), {"uninstall"}} {
		t.Run("then "+next[0], func(t *testing.T) {
			x.T = t
			x.restore(killed)
			land := func() bool { return false }
			if point.fate == late {
				land = x.landLate(held)
			}
			if unstoppable[next[0]].MatchString(held.request.Method + " " + held.request.URL.Path) {
				land()
			}
			output := x.Run(next...).Output()
			if land() && x.phase == "uninstall" && next[0] == "install" {
				// An install must not repeat a removal, so nothing stops that from landing later, as drift.
				output += x.Run(next...).Output()
			}
			defer logIfFailed(t, "the killed run:\n"+r.Printed()+"\nthe next:\n"+output)
			x.expectEnd(next[0])
		})
	}
}

// killPlugin kills only the plugin at a point. The command must go on by itself.
func (x *trial) killPlugin(t *testing.T, point killPoint) {
	r, held, release := x.reach(point)
	land := func() bool { return false }
	if x.wire.reset(nil); point.fate == late {
		land = x.landLate(held)
	}
	r.killPlugins()
	release()
	output := r.wait(0)
	land()
	defer logIfFailed(t, output)
	x.expectEnd(x.phase)
}

func logIfFailed(t *testing.T, output string) {
	if t.Failed() {
		t.Log(output)
	}
}

func (x *trial) expectEnd(command string) {
	x.T.Helper()
	if command == "uninstall" {
		x.expectUninstalled(x.bare)
		return
	}
	blueprint, want := x.goal()
	x.expectInstalled(want, blueprint)
	ids := x.serverIDs()
	for _, name := range x.lasting {
		if x.phase == "update" && ids[name] != x.ids[name] {
			x.T.Errorf("%s was recreated", name)
		}
	}
}

// seed picks the samples. PROVISION_SEED gives other ones.
func seed() uint64 {
	chosen, _ := strconv.ParseUint(os.Getenv("PROVISION_SEED"), 10, 64) // 0 if unset
	return chosen
}

// exhaustive reports whether each mutation meets all four fates. Otherwise it meets one, and four seeds in a row cover them.
func exhaustive() bool { return os.Getenv("PROVISION_LONG") == "all" }

// A campaign kills at some or all of the points of each phase.
type campaign struct {
	kill      func(*trial, *testing.T, killPoint)
	behaviors []sandbox.Behavior
	// sample is how many points to take from each phase; 0 is all.
	sample int
	// only, if set, narrows the mutations.
	only *regexp.Regexp
}

// beyondTheAPI are the points that the manual lists as limits: a version that is added late is a second one, and
// no read shows that a project is being deleted.
var beyondTheAPI = regexp.MustCompile(`:addVersion \d+ late$|^DELETE projects\.crash-annex \d+ running$`)

func (c campaign) points(t *testing.T, k *stack, phase string) (points []killPoint) {
	for i, mutation := range k.referenceRun(t).mutations[phase] {
		for j, fate := range fates {
			if !exhaustive() && (uint64(i)+seed())%uint64(len(fates)) != uint64(j) || beyondTheAPI.MatchString(mutation+" "+string(fate)) {
				continue
			}
			if c.only == nil || c.only.MatchString(mutation) {
				points = append(points, killPoint{mutation, fate})
			}
		}
	}
	if c.sample == 0 {
		return points
	} else if k.sparse || !exhaustive() {
		c.sample = max(1, c.sample/5)
	}
	var key [32]byte
	copy(key[:], fmt.Sprint(seed(), phase[:3], len(t.Name()), c.behaviors))
	rand.New(rand.NewChaCha8(key)).Shuffle(len(points), func(i, j int) { points[i], points[j] = points[j], points[i] })
	return points[:min(c.sample, len(points))]
}

// run shares the points among sites that work side by side, since much of a run is waiting.
func (c campaign) run(t *testing.T, k *stack) {
	const pointsPerSite = 60
	var sites sync.WaitGroup
	var tried atomic.Int64
	for _, phase := range phases {
		for share := range slices.Chunk(c.points(t, k, phase), pointsPerSite) {
			sites.Go(func() {
				t.Run(phase, func(t *testing.T) {
					x := newTrial(t, k, phase, c.behaviors)
					for _, point := range share {
						t.Run(point.mutation+" "+string(point.fate), func(t *testing.T) {
							x.T = t
							c.kill(x, t, point)
							tried.Add(1)
						})
					}
				})
			})
		}
	}
	sites.Wait()
	t.Logf("%d kill points tried", tried.Load())
}

// size returns the first number by default, and the second in the long suite.
func size(short, long int) int {
	if e2e.Long() {
		return long
	}
	return short
}

// eachStack takes, in the short suite, the main stack and one other.
func eachStack(t *testing.T, test func(*testing.T, *stack)) {
	for i, k := range stacks {
		if e2e.Long() || k == mainStack || uint64(i-1) == seed()%uint64(len(stacks)-1) {
			t.Run(k.name, func(t *testing.T) { test(t, k) })
		}
	}
}

func TestKillPoints(t *testing.T) {
	t.Parallel()
	eachStack(t, func(t *testing.T, k *stack) {
		for _, phase := range phases {
			t.Logf("the %s has %d mutations", phase, len(k.referenceRun(t).mutations[phase]))
		}
		campaign{kill: (*trial).killCommand, sample: size(2, 0)}.run(t, k)
	})
}

func TestKillPluginAlone(t *testing.T) {
	t.Parallel()
	eachStack(t, campaign{kill: (*trial).killPlugin, sample: size(1, 20)}.run)
}

func TestKillWhereGCPMayDiffer(t *testing.T) {
	t.Parallel()
	dns := regexp.MustCompile("managedZones")
	campaigns := []campaign{
		{behaviors: []sandbox.Behavior{sandbox.ForgetRequests, sandbox.HideUnfinished, sandbox.LateErrors, sandbox.EarlyWait}},
		{behaviors: []sandbox.Behavior{sandbox.RetryFailedRequests, sandbox.InstantOperations, sandbox.EarlyErrors}},
		{behaviors: []sandbox.Behavior{sandbox.ExclusiveInstances, sandbox.ExclusiveNetworks}},
		{behaviors: []sandbox.Behavior{sandbox.DNSDeduplicates}, only: dns},
		{behaviors: []sandbox.Behavior{sandbox.DNSRefusesRepeats, sandbox.CNAMEConflict409, sandbox.SmallPages}, only: dns},
	}
	for _, c := range campaigns[:size(1, len(campaigns))] {
		c.kill, c.sample = (*trial).killCommand, size(1, 5)
		t.Run(string(c.behaviors[0]), func(t *testing.T) {
			if c.only != nil || !e2e.Long() {
				c.run(t, mainStack)
			} else {
				eachStack(t, c.run)
			}
		})
	}
}

// Each update must keep earning its place in the suite.
func TestUpdatesMakeTheirCalls(t *testing.T) {
	t.Parallel()
	for _, k := range stacks {
		t.Run(k.name, func(t *testing.T) { e2e.Says(t, strings.Join(k.referenceRun(t).mutations["update"], "\n"), k.calls...) })
	}
}
