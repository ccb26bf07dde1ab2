package ansible

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/companions/plain"
	"github.com/gcp-provision/gcp-provision/internal/companions/process"
	"github.com/gcp-provision/gcp-provision/internal/companions/remote"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// runner runs playbooks in a workspace and gathers what they set.
type runner struct {
	*workspace
	own, target *plain.Attributes
	// hosts are those that the playbook ran on, and local those it never logged in to.
	hosts, local []string
}

func run(ctx context.Context, call *plugin.Invocation, host plugin.Host) (plugin.Result, error) {
	if call.Link == nil && call.Node.Is(playbookType) {
		if links := runLinks(call); len(links) > 0 {
			return reload(ctx, call, host, links)
		}
	}
	return withRunner(ctx, call, host, func(r *runner) error {
		if err := r.playAll(ctx); err != nil {
			return err
		}
		if r.config.storeFacts && (call.Link != nil || r.env["ANSIBLE_FACT_PATH"] != "") {
			return r.gatherFacts(ctx, r.hosts)
		}
		return nil
	})
}

// runLinks returns a node's relationships that run a playbook, each with only
// that operation.
func runLinks(call *plugin.Invocation) []plugin.Link {
	var links []plugin.Link
	for _, link := range call.Links {
		for _, operation := range link.Operations {
			if operation.Task == runTask && operation.Phase == plugin.PhaseInstall {
				link.Operations = []plugin.Operation{operation}
				links = append(links, link)
			}
		}
	}
	return links
}

// reload runs a Playbook node on each of its targets. The workflow's parameters
// are the inputs that differ from the node's properties, and win over all else.
func reload(ctx context.Context, call *plugin.Invocation, host plugin.Host, links []plugin.Link) (plugin.Result, error) {
	all := plugin.Result{Changes: plugin.Changes{Attributes: plugin.Values{}}}
	for _, link := range links {
		each := *call
		each.Link, each.Links, each.Operation = &link, nil, link.Operations[0]
		each.Node.Attributes = jsontree.Clone(call.Node.Attributes)
		maps.Copy(each.Node.Attributes, all.Attributes)
		each.Operation.Inputs = jsontree.Clone(each.Operation.Inputs)
		for name, value := range call.Operation.Inputs {
			if !plain.Empty(value) && plain.JSON(value) != plain.JSON(call.Node.Properties[name]) {
				each.Operation.Inputs[name] = value
			}
		}
		result, err := run(ctx, &each, host)
		maps.Copy(all.Attributes, result.Attributes)
		if all.Skipped = result.Skipped; err != nil {
			return all, err
		}
	}
	return all, nil
}

// storeFacts gathers the facts of a node's own inventory, if it has one.
func storeFacts(ctx context.Context, call *plugin.Invocation, host plugin.Host) (plugin.Result, error) {
	c := readConfig(&call.Subject, call.Operation)
	if !c.storeFacts || len(runLinks(call)) > 0 || chooseInventory(&call.Subject, call.Operation, c).value == nil {
		return plugin.Result{}, nil
	}
	return withRunner(ctx, call, host, func(r *runner) error { return r.gatherFacts(ctx, []string{"all"}) })
}

func withRunner(ctx context.Context, call *plugin.Invocation, host plugin.Host, work func(*runner) error) (plugin.Result, error) {
	c := readConfig(&call.Subject, call.Operation)
	hosts := chooseInventory(&call.Subject, call.Operation, c)
	hosts.check(call.Environment, c)
	if call.Operation.Task == runTask {
		checkSource(call.Environment, c)
	}
	if err := c.values.Err(); err != nil {
		return plugin.Result{}, err
	}
	if secrets := slices.Concat(c.secrets(), secretsIn(hosts.value, nil)); len(secrets) > 0 {
		if err := host.Checkpoint(ctx, plugin.Changes{Secrets: secrets}); err != nil { // before any output
			return plugin.Result{}, err
		}
	}
	w, err := openWorkspace(ctx, call, host, c, hosts)
	if err != nil {
		return plugin.Result{}, err
	}
	defer w.close()
	if reason, err := w.skipReason(ctx); reason != "" || err != nil {
		return plugin.Result{Skipped: reason}, err
	}
	r := &runner{workspace: w, own: plain.Edit(&call.Node), target: &plain.Attributes{}}
	if call.Link != nil {
		r.target = plain.Edit(&call.Link.Peer)
	}
	maps.Copy(r.own.Changed, w.tools.attributes)
	err = work(r)
	return plugin.Result{Changes: plugin.Changes{Attributes: r.own.Changed, TargetAttributes: r.target.Changed}}, err
}

var listedTags = regexp.MustCompile(`(?m)^ {6}.*\tTAGS: \[(.*)\]$`)

// playAll runs the playbook once, or once for each tag.
func (r *runner) playAll(ctx context.Context) error {
	args := append(slices.Clone(r.config.flags), r.playbook)
	tags := r.config.tags
	if r.config.autoTags && len(tags) == 0 {
		listing, err := process.Output(ctx, r.command(r.tools.playbook, append(args, "--list-tasks")...))
		if err != nil {
			return err
		}
		for _, match := range listedTags.FindAllSubmatch(listing, -1) {
			if own := strings.Fields(strings.ReplaceAll(string(match[1]), ",", " ")); !slices.Contains(own, "never") {
				tags = union(tags, slices.DeleteFunc(own, func(tag string) bool { return tag == "always" }))
			}
		}
	}
	if len(tags) == 0 {
		return r.play(ctx, args, r.config.logStdout)
	}
	for _, tag := range tags {
		if err := r.play(ctx, append([]string{"--tags=" + tag}, args...), r.config.logStdout); err != nil {
			return err
		}
	}
	return nil
}

// play runs a playbook to its end. It waits for hosts that are not yet up and
// starts over if one drops out, but never repeats a task that failed.
func (r *runner) play(ctx context.Context, args []string, show bool) error {
	waiter, err := remote.NewWaiter(r.host)
	if err != nil {
		return err
	}
	for attempt := 1; ; {
		outcome, err := r.execute(ctx, args, show)
		lost := outcome.unreachable()
		if err == nil || lost == nil || ctx.Err() != nil {
			return err
		}
		if !lost.First {
			if attempt++; attempt > r.config.attempts {
				return err
			}
			if waiter, err = remote.NewWaiter(r.host); err != nil {
				return err
			}
		}
		if err := r.await(ctx, waiter, lost); err != nil {
			return err
		}
	}
}

// await returns when it is worth running the playbook again. While the host
// does not even answer, it is probed on its own.
func (r *runner) await(ctx context.Context, waiter *remote.Waiter, lost *event) error {
	for {
		switch {
		case strings.Contains(lost.Message, "Host key verification failed"):
			return r.pins.Mismatch(lost.Host)
		case strings.Contains(lost.Message, refusedInRehearsal):
			return fmt.Errorf("host %s: %s", lost.Host, refusedInRehearsal)
		case !lost.worthWaiting():
			return lost.asError()
		}
		if err := waiter.Pause(ctx, "host "+lost.Host, errors.New(lost.cause()), lost.rejected()); err != nil || lost.rejected() {
			return err
		}
		args, err := r.ownPlaybook(lost.Host, plugin.Values{"raw": "exit 0", "vars": plugin.Values{"ansible_become": false}})
		if err != nil {
			return err
		}
		// The probe lacks the play's own user and port, so its rejection says only that the host is up.
		outcome, _ := r.execute(ctx, args, false)
		if lost = outcome.unreachable(); lost == nil || lost.rejected() {
			return ctx.Err()
		}
	}
}

// ownPlaybook writes a playbook of one task, and returns the arguments that run it.
func (r *runner) ownPlaybook(hosts string, task plugin.Values) ([]string, error) {
	task["tags"] = "always"
	play := plugin.Values{"hosts": hosts, "gather_facts": false, "tasks": []any{task}}
	path, err := r.writeVars("own/playbook.yaml", []any{play}, true)
	args := []string{path}
	for flags := r.config.flags; len(flags) > 0; flags = flags[1:] {
		if flags[0] == "--start-at-task" && len(flags) > 1 {
			flags = flags[1:]
		} else if !strings.HasPrefix(flags[0], "--start-at-task") {
			args = append(args, flags[0])
		}
	}
	// The inventory variables that lie beside the user's playbook must count here too.
	for _, name := range []string{"group_vars", "host_vars"} {
		_ = os.Symlink(filepath.Join(filepath.Dir(r.playbook), name), filepath.Join(r.dir, "own", name)) // it may be there already
	}
	return args, err
}

// gatherFacts stores the facts of the first of the hosts, preferring any to localhost.
func (r *runner) gatherFacts(ctx context.Context, hosts []string) error {
	if len(hosts) == 0 {
		return nil
	}
	first := hosts[max(0, slices.IndexFunc(hosts, func(host string) bool { return host != "localhost" }))]
	setup := plugin.Values{}
	if path := r.env["ANSIBLE_FACT_PATH"]; path != "" {
		setup["fact_path"] = path
	}
	task := plugin.Values{"name": "provision: gather facts", "setup": setup, "run_once": true}
	if slices.Contains(r.local, first) {
		task["connection"] = "local"
	}
	args, err := r.ownPlaybook(first, task)
	if err != nil {
		return err
	}
	r.host.Progress("gathering facts")
	if r.call.Operation.Task != runTask {
		return r.play(ctx, args, false)
	}
	// The playbook has done its work, which a failure here must not have repeated.
	if _, err := r.execute(ctx, args, false); err != nil {
		r.host.Log(plugin.LevelWarning, "facts were not stored: "+err.Error())
	}
	return ctx.Err()
}

// chatter matches the lines that only -v brings.
var chatter = lazy.Compile(`^(ansible-playbook \[|  (config file|configured module|ansible (python|collection)|executable location|python version|` +
	`jinja version|libyaml)|No config file|Using |task path:|META:|redirecting |Skipping callback|PLAYBOOK:|\d+ plays? in|statically imported|<)`)

// execute runs ansible-playbook once, and applies the properties that it set.
func (r *runner) execute(ctx context.Context, args []string, show bool) (outcome, error) {
	path, err := r.write("events", nil, 0o600)
	if err != nil {
		return outcome{}, err
	}
	log := func(line string) {
		if show && !chatter.MatchString(line) {
			r.host.Log(plugin.LevelInfo, strings.TrimSuffix(strings.TrimRight(line, "*"), " "))
		} else if show {
			r.host.Log(plugin.LevelDebug, line)
		}
	}
	stdout, stderr := process.NewLines(log), newComplaints(log)
	command := r.command(r.tools.playbook, args...)
	command.Stdout, command.Stderr = stdout, stderr
	runErr := process.Run(ctx, command)
	stdout.Tail()
	complaint := stderr.summary()

	text, err := os.ReadFile(path)
	var result outcome
	for line := range bytes.Lines(text) {
		var e event
		if json.Unmarshal(line, &e) == nil { // the last may be torn
			result.events = append(result.events, e)
			err = errors.Join(err, r.apply(e))
		}
	}
	if runErr == nil || ctx.Err() != nil {
		return result, errors.Join(runErr, err)
	}
	if failure := result.failure(); failure != nil {
		return result, failure
	}
	return result, fmt.Errorf("ansible-playbook %w%s", runErr, complaint)
}

func (r *runner) apply(e event) error {
	switch e.Kind {
	case "set":
		if e.Instance != r.call.Node.ID {
			return r.target.Set(e.Path, e.Content.Value)
		}
		return r.own.Set(e.Path, e.Content.Value)
	case "facts":
		// The rest of an environment may hold anyone's tokens.
		facts, _ := e.Content.Value.(map[string]any)
		env, _ := facts["ansible_env"].(map[string]any)
		maps.DeleteFunc(env, func(name string, _ any) bool {
			return !slices.Contains([]string{"HOME", "LANG", "LOGNAME", "PATH", "SHELL", "USER"}, name)
		})
		r.own.Put("facts", e.Content.Value)
	case "end":
		r.hosts, r.local = union(r.hosts, e.Hosts), union(r.local, e.Local)
	}
	return nil
}
