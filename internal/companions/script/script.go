// Package script is the plugin that runs shell and Python scripts, on this
// machine or over SSH, and answers their ctx calls.
package script

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"regexp"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/companions/files"
	"github.com/gcp-provision/gcp-provision/internal/companions/input"
	"github.com/gcp-provision/gcp-provision/internal/companions/process"
	"github.com/gcp-provision/gcp-provision/internal/companions/remote"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// New returns the plugin.
func New(description plugin.Description) plugin.Plugin {
	return &plugin.Simple{
		Description: description,
		Tasks:       map[string]plugin.Task{"script_runner.tasks.run": run},
		Fingerprint: Fingerprint,
		Review:      review,
	}
}

// Fingerprint makes a change to a script's file run it again.
func Fingerprint(subject *plugin.Subject, operation plugin.Operation) plugin.Values {
	name, _ := operation.Inputs["script_path"].(string)
	if name == "" || files.IsURL(name) {
		return nil
	}
	content, _ := contentOf(context.Background(), subject.Environment, input.New(operation.Inputs)) // the review reports a missing file
	return plugin.Values{"script": files.Digest(content)}
}

func review(ctx context.Context, subject *plugin.Subject, proposal *plugin.Proposal, offline bool) {
	for _, operation := range subject.OwnOperations() {
		inputs := input.New(operation.Inputs)
		job := Check(subject.Environment, inputs)
		if operation.OnHost {
			host := remote.HostOf(subject, operation)
			if host == nil {
				inputs.Errorf("executor", "is host_agent, but %v", errNoHost)
			} else if target, err := remote.AgentTarget(host); err != nil {
				inputs.Errorf("executor", "is host_agent, and on node %s %v", host.Name, err)
			} else {
				proposal.Secrets = append(proposal.Secrets, target.Secrets()...)
				if target.User == "" && plugin.Known(host.Properties["agent_config"]) && !offline && !subject.Environment.Rehearsal {
					inputs.Errorf("executor", "is host_agent, which logs in over SSH, but node %s has no agent_config.user; "+
						"set it, or set the operation's executor to central_deployment_agent", host.Name)
				}
			}
		} else if !offline && job.isPython(ctx) && findPython() == "" {
			inputs.Errorf("script_path", "is Python, but there is no python3 on PATH; install Python 3")
		}
		inputs.ReportTo(proposal)
	}
}

var errNoHost = errors.New("the node is not a Compute node nor contained in one; use central_deployment_agent")

func run(ctx context.Context, call *plugin.Invocation, host plugin.Host) (plugin.Result, error) {
	job, err := Load(ctx, call)
	if err != nil {
		return plugin.Result{}, err
	}
	var machine Machine
	if call.Operation.OnHost {
		compute := remote.HostOf(&call.Subject, call.Operation)
		if compute == nil {
			return plugin.Result{}, errNoHost
		}
		target, targetErr := remote.AgentTarget(compute)
		if reason := target.SkipReason(call.Environment); reason != "" || targetErr != nil {
			return plugin.Result{Skipped: reason}, targetErr
		}
		job.SetHostEnv(input.New(compute.Properties).Map("agent_config").Env("env"))
		machine, err = remote.Open(ctx, &call.Subject, host, target, job.BaseDir)
	} else {
		machine, err = openLocal(call.Environment)
	}
	if err != nil {
		return plugin.Result{}, err
	}
	defer machine.Close()
	result, err := job.Run(ctx, call, host, machine)
	// Blueprints count on a script being tried again, unless it calls abort-operation.
	if exit := new(process.ExitError); errors.As(err, &exit) {
		err = &plugin.RetryableError{Err: err}
	}
	return result, err
}

// Job is a script and the way to run it.
type Job struct {
	// BaseDir is where a host keeps the script while it runs.
	BaseDir string

	name       string
	content    []byte
	inline     bool
	parameters plugin.Values
	// env beats the parameters as variables, and hostEnv yields to both.
	env, hostEnv map[string]string
	dir          string
	args         []string
	prefix       []string
	// python is nil unless process.eval_python decides the language.
	python                            *bool
	logStdout, logStderr, mergeStderr bool
	noContext                         bool
}

// Check reads an operation's inputs without fetching anything, and reports their
// faults to the reader.
func Check(env plugin.Environment, inputs input.Reader) *Job {
	settings := inputs.Map("process")
	job := &Job{
		BaseDir:     settings.String("base_dir"),
		name:        "the inline script",
		inline:      !inputs.Has("script_path"),
		parameters:  plugin.Values{},
		env:         settings.Env("env"),
		dir:         settings.String("cwd"),
		args:        settings.Words("args"),
		prefix:      settings.Words("command_prefix"),
		logStdout:   settings.Bool("log_stdout", true),
		logStderr:   settings.Bool("log_stderr", true),
		mergeStderr: settings.Bool("stderr_to_stdout", false),
		noContext:   settings.String("ctx_proxy_type") == "none",
	}
	if settings.Has("eval_python") {
		job.python = new(settings.Bool("eval_python", false))
	}
	for name, value := range inputs.Values {
		switch name {
		case "script_path", "script_source", "ssl_cert_content", "process", "fabric_env":
		default:
			job.parameters[name] = value
		}
	}
	name := inputs.String("script_path")
	if !job.inline {
		job.name, _, _ = strings.Cut(name, "?")
	}
	switch {
	case job.inline && !inputs.Has("script_source"):
		inputs.Errorf("script_path", "is missing; name a file of the blueprint or a URL")
	case !job.inline && inputs.Has("script_source"):
		inputs.Errorf("script_source", "and script_path exclude each other; remove one")
	case files.IsURL(name):
		job.name = path.Base(job.name)
	case inputs.Known("script_path", "script_source"):
		var err error
		if job.content, err = contentOf(context.Background(), env, inputs); err != nil {
			inputs.Errorf("script_path", "cannot be read: %v", err)
		}
	}
	return job
}

// Load reads an operation's inputs and fetches its script.
func Load(ctx context.Context, call *plugin.Invocation) (*Job, error) {
	inputs := input.New(call.Operation.Inputs)
	job := Check(call.Environment, inputs)
	err := inputs.Err()
	if err == nil && job.content == nil {
		job.content, err = contentOf(ctx, call.Environment, inputs)
	}
	return job, err
}

func contentOf(ctx context.Context, env plugin.Environment, inputs input.Reader) ([]byte, error) {
	if inputs.Has("script_source") {
		return []byte(inputs.String("script_source")), nil
	}
	return files.Read(ctx, env, inputs.String("script_path"), inputs.String("ssl_cert_content"))
}

// SetHostEnv gives the variables that apply to everything run on the host.
func (j *Job) SetHostEnv(env map[string]string) { j.hostEnv = env }

// Show keeps the streams that are not wanted out of the log.
func (j *Job) Show(stdout, stderr bool) {
	j.logStdout, j.logStderr = j.logStdout && stdout, j.logStderr && stderr
}

var pythonImport = regexp.MustCompile(`(?m)^(import \w|from [\w.]+ import )`)

// isPython reports whether the script runs with the cloudify package around it.
func (j *Job) isPython(ctx context.Context) bool {
	switch interpreter := j.shebang(); {
	case j.python != nil:
		return *j.python
	case !j.inline:
		return path.Ext(j.name) == ".py"
	case interpreter != nil:
		return strings.Contains(fmt.Sprint(interpreter), "python")
	case pythonImport.Match(j.content):
		return true
	case findPython() == "":
		return false
	}
	// Lines such as "ls -l" parse as Python too, so it must also call something.
	const probe = "import ast, sys; sys.exit(not any(isinstance(n, (ast.Call, ast.Raise)) for n in ast.walk(ast.parse(sys.stdin.read()))))"
	cmd := process.Prepare(ctx, process.Command{Args: []string{findPython(), "-c", probe}})
	cmd.Stdin = strings.NewReader(string(j.content))
	return cmd.Run() == nil
}

// shebang returns the interpreter that the first line names, with its argument.
func (j *Job) shebang() []string {
	first, _, _ := strings.Cut(string(j.content), "\n")
	line, found := strings.CutPrefix(first, "#!")
	program, argument, hasArgument := strings.Cut(strings.TrimSpace(strings.ReplaceAll(line, "\t", " ")), " ")
	switch {
	case !found || program == "":
		return nil
	case hasArgument:
		return []string{program, strings.TrimSpace(argument)}
	}
	return []string{program}
}

func findPython() string {
	for _, name := range []string{"python3", "python"} {
		if _, err := exec.LookPath(name); err == nil {
			return name
		}
	}
	return ""
}
