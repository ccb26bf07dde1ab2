package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/peers"
)

const project = "bench-project"

// tool is a program with its flags.
type tool struct {
	name   string
	isTofu bool
	flags  []string
}

var (
	provision   = tool{name: "provision"}
	tofuDefault = tool{name: "OpenTofu", isTofu: true}
	tofuTuned   = tool{name: "OpenTofu, tuned", isTofu: true, flags: []string{"-parallelism=256", "-var=poll_interval=250ms"}}
	// This one shows what fast polling saves, and what it costs in requests.
	tofuParallel = tool{name: "OpenTofu, parallel", isTofu: true, flags: []string{"-parallelism=256"}}
)

// commands gives each step's arguments for provision and for OpenTofu. Both
// plans fail if they are not empty.
var commands = map[string][2]string{
	"validate":  {"validate blueprint.yaml", "validate"},
	"install":   {"install blueprint.yaml", "apply -auto-approve"},
	"plan":      {"plan blueprint.yaml --detailed-exitcode", "plan -detailed-exitcode"},
	"uninstall": {"uninstall", "destroy -auto-approve"},
}

// benchmark is one tool on one stack.
type benchmark struct {
	stack stack
	tool  tool
	steps string
}

func cases() ([]benchmark, error) {
	webBlueprint, webErr := example("web")
	appBlueprint, appErr := example("app")
	web, app := webStack(webBlueprint), appStack(appBlueprint)
	instant := func(size int) stack {
		s := fleet(size)
		s.name, s.latency, s.slow = s.name+", no latency", 0, size > 1000
		return s
	}
	limited := fleet(1000)
	limited.name, limited.rateLimit, limited.slow = limited.name+", 1,500 a minute", 1500, true
	const all = "install plan uninstall"
	return []benchmark{
		{web, provision, "validate " + all}, {web, tofuDefault, "install plan"}, {web, tofuTuned, all},
		{app, provision, all}, {app, tofuDefault, "install"}, {app, tofuTuned, "install"},
		{components(web, 50), provision, all},
		{fleet(100), provision, all}, {fleet(100), tofuDefault, "install plan"}, {fleet(100), tofuTuned, all},
		{fleet(1000), provision, all}, {fleet(1000), tofuParallel, "install plan"}, {fleet(1000), tofuTuned, "install plan"},
		{limited, provision, "install"},
		{instant(1000), provision, all}, {instant(10000), provision, all},
		{linked(200), provision, all},
	}, cmp.Or(webErr, appErr)
}

// row is the measurement of one step.
type row struct {
	stack, tool, step string
	criticalPath      time.Duration
	usage
	requests int
}

// medians runs the benchmark, repeating those that are quick.
func (b benchmark) medians(ctx context.Context, binary string, runs int) ([]row, error) {
	if b.tool.isTofu || b.stack.slow {
		runs = 1
	}
	samples := make([][]row, len(strings.Fields(b.steps)))
	for range max(runs, 1) {
		rows, err := b.run(ctx, binary)
		if err != nil {
			return nil, err
		}
		for i, measured := range rows {
			samples[i] = append(samples[i], measured)
		}
	}
	medians := make([]row, len(samples))
	for i, rows := range samples {
		slices.SortFunc(rows, func(a, b row) int { return cmp.Compare(a.wall, b.wall) })
		medians[i] = rows[len(rows)/2]
	}
	return medians, nil
}

func (b benchmark) run(ctx context.Context, binary string) ([]row, error) {
	dir, err := os.MkdirTemp("", "bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	cloud, err := serve(ctx, binary, b.stack)
	if err != nil {
		return nil, err
	}
	defer cloud.stop()
	command, err := b.prepare(ctx, binary, dir, cloud.url)
	if err != nil {
		return nil, err
	}
	var rows []row
	for step := range strings.FieldsSeq(b.steps) {
		measured := row{stack: b.stack.name, tool: b.tool.name, step: step, criticalPath: b.criticalPath(step)}
		before, err := cloud.requests(ctx)
		if err != nil {
			return nil, err
		}
		if measured.usage, err = measure(command(step)); err != nil {
			return nil, fmt.Errorf("%s: %w", step, err)
		}
		after, err := cloud.requests(ctx)
		if err != nil {
			return nil, err
		}
		measured.requests = after - before
		rows = append(rows, measured)
	}
	return rows, nil
}

// prepare lays out the stack in dir, and returns a function that builds each step's command.
func (b benchmark) prepare(ctx context.Context, binary, dir, url string) (func(step string) *exec.Cmd, error) {
	if b.tool.isTofu {
		tofu, err := peers.Tofu(ctx, dir, url, project, b.stack.configuration)
		return func(step string) *exec.Cmd {
			return tofu.Command(ctx, append(strings.Fields(commands[step][1]), b.tool.flags...)...)
		}, err
	}
	files := fstest.MapFS{"blueprint.yaml": {Data: []byte(b.stack.blueprint)}}
	for name, text := range b.stack.files {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return func(step string) *exec.Cmd {
		command := exec.CommandContext(ctx, binary, append(strings.Fields(commands[step][0]), "--sandbox-url", url)...)
		command.Dir, command.Env = dir, []string{"HOME=" + dir}
		return command
	}, os.CopyFS(dir, files)
}

func (b benchmark) criticalPath(step string) time.Duration {
	longest := b.stack.blueprintChain
	if b.tool.isTofu {
		longest = b.stack.configurationChain
	}
	return time.Duration(map[string]int{"install": longest.install, "uninstall": longest.uninstall}[step]) * b.stack.latency
}
