package script

import (
	"bytes"
	"context"
	"os/exec"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/gcp-provision/gcp-provision/internal/companions/files"
	"github.com/gcp-provision/gcp-provision/internal/companions/plain"
	"github.com/gcp-provision/gcp-provision/internal/companions/process"
	input "github.com/gcp-provision/gcp-provision/internal/lifecycle/inputs"
	"github.com/gcp-provision/gcp-provision/plugin"
)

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
	settings := inputs.Section("process")
	job := &Job{
		BaseDir:     settings.Text("base_dir"),
		name:        "the inline script",
		inline:      !inputs.Has("script_path"),
		parameters:  plugin.Values{},
		env:         plain.Env(settings, "env"),
		dir:         settings.Text("cwd"),
		args:        plain.Words(settings, "args"),
		prefix:      plain.Words(settings, "command_prefix"),
		logStdout:   settings.Bool("log_stdout", true),
		logStderr:   settings.Bool("log_stderr", true),
		mergeStderr: settings.Bool("stderr_to_stdout", false),
		noContext:   settings.Text("ctx_proxy_type") == "none",
	}
	if !plain.Empty(settings.Value("eval_python")) {
		job.python = new(settings.Bool("eval_python", false))
	}
	for name, value := range inputs.Values {
		switch name {
		case "script_path", "script_source", "ssl_cert_content", "process", "fabric_env":
		default:
			job.parameters[name] = value
		}
	}
	name := inputs.Text("script_path")
	if !job.inline {
		job.name, _, _ = strings.Cut(name, "?")
	}
	switch {
	case job.inline && !inputs.Has("script_source"):
		inputs.Rejectf("script_path", "is missing; name a file of the blueprint or a URL")
	case !job.inline && inputs.Has("script_source"):
		inputs.Rejectf("script_source", "and script_path exclude each other; remove one")
	case files.IsURL(name):
		job.name = path.Base(job.name)
	case job.inline:
		job.content = []byte(inputs.Text("script_source"))
	case inputs.Known("script_path"):
		var err error
		if job.content, err = files.Read(env, name); err != nil {
			inputs.Rejectf("script_path", "cannot be read: %v", err)
		}
	}
	return job
}

// Load reads an operation's inputs and fetches its script.
func Load(ctx context.Context, call *plugin.Invocation) (*Job, error) {
	inputs := input.New(call.Operation.Inputs)
	job := Check(call.Environment, inputs)
	err := inputs.Err()
	if source := inputs.Text("script_path"); err == nil && files.IsURL(source) {
		job.content, err = files.Fetch(ctx, call.Environment, source, inputs.Text("ssl_cert_content"))
	}
	return job, err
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
		return strings.Contains(strings.Join(interpreter, " "), "python")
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

// runnable returns the script as its interpreter needs it.
func (j *Job) runnable() []byte {
	first, _, _ := bytes.Cut(j.content, []byte("\n"))
	switch {
	case !utf8.Valid(j.content) || bytes.ContainsRune(j.content, 0): // a program, or a script with a payload
	case path.Ext(j.name) == ".ps1" && j.shebang() == nil && utf8.RuneCount(j.content) < len(j.content):
		// Without the mark, Windows PowerShell misreads all but ASCII.
		return append([]byte("\uFEFF"), j.content...)
	case bytes.HasSuffix(first, []byte("\r")): // a shell takes the CR for part of each line's last word
		return bytes.ReplaceAll(j.content, []byte("\r\n"), []byte("\n"))
	}
	return j.content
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
