package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/sandboxtest"
)

// Header starts a blueprint that uses the GCP types.
const Header = `tosca_definitions_version: cloudify_dsl_1_4
imports: [cloudify/types/types.yaml, "plugin:cloudify-gcp-plugin"]
`

// Project is a user's folder with a sandbox of its own, whose every request is
// judged by the discovery documents.
type Project struct {
	T     testing.TB
	Dir   string
	Cloud *sandbox.Server
	// Env is the commands' whole environment, and Flags go with each of them.
	Env, Flags []string
}

// New returns an empty project. Tolerate names request fields that the
// discovery documents lack.
func New(t testing.TB, options sandbox.Options, tolerate ...string) *Project {
	t.Helper()
	cloud := sandboxtest.Start(t, options, tolerate...)
	return &Project{
		T: t, Dir: t.TempDir(), Cloud: cloud,
		Env: Environment(t.TempDir(), cloud.URL()), Flags: []string{"--sandbox-url", cloud.URL()},
	}
}

// Write puts a file into the project.
func (p *Project) Write(name, text string) {
	p.T.Helper()
	path := filepath.Join(p.Dir, name)
	Must(p.T, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
}

// Command returns a provision command that has not been started.
func (p *Project) Command(args ...string) *exec.Cmd {
	command := exec.CommandContext(p.T.Context(), binary, append(args[:len(args):len(args)], p.Flags...)...)
	command.Dir, command.Env = p.Dir, p.Env
	return command
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Output is all that the command printed.
func (r Result) Output() string { return r.Stdout + r.Stderr }

// Try runs provision. Only a crash fails the test.
func (p *Project) Try(args ...string) Result {
	p.T.Helper()
	var stdout, stderr bytes.Buffer
	command := p.Command(args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		p.T.Fatal(err)
	}
	result := Result{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
	if strings.Contains(result.Stderr, "goroutine ") {
		p.T.Fatalf("provision %s crashed:\n%s", strings.Join(args, " "), result.Stderr)
	}
	return result
}

func (p *Project) expect(code int, args []string) Result {
	p.T.Helper()
	result := p.Try(args...)
	if result.Code != code {
		p.T.Fatalf("provision %s: exit %d, want %d\n%s", strings.Join(args, " "), result.Code, code, result.Output())
	}
	return result
}

// Run runs provision, which must succeed.
func (p *Project) Run(args ...string) Result {
	p.T.Helper()
	return p.expect(0, args)
}

// Fail runs provision, which must fail and print each of the wanted texts.
func (p *Project) Fail(args []string, wanted ...string) Result {
	p.T.Helper()
	result := p.expect(1, args)
	Says(p.T, result.Output(), wanted...)
	return result
}

// JSON runs provision with --json, and decodes its result.
func (p *Project) JSON(into any, args ...string) {
	p.T.Helper()
	result := p.Run(append([]string{"--json"}, args...)...)
	if err := json.Unmarshal([]byte(result.Stdout), into); err != nil {
		p.T.Fatalf("provision %s: %v\n%s", strings.Join(args, " "), err, result.Stdout)
	}
}

// Change is an entry of a plan.
type Change struct {
	Node, Instance, Action string
	Verb, Resource         string
	Reasons                []string
	Fields                 []struct {
		Path                     string
		Old, New                 any
		Unknown, Drift, Replaces bool
	}
	Drift, Disruptive, Keeps, External bool
	LosesProtection                    bool `json:"loses_protection"`
	CreateFirst                        bool `json:"create_first"`
	LosesData                          bool `json:"loses_data"`
}

// Plan returns the changes for a blueprint, and checks that planning made none.
func (p *Project) Plan(args ...string) []Change {
	p.T.Helper()
	var plan struct{ Changes []Change }
	p.WithoutMutations(func() { p.JSON(&plan, append([]string{"plan"}, args...)...) })
	return plan.Changes
}

// Settled checks that the plan for a blueprint is empty.
func (p *Project) Settled(args ...string) {
	p.T.Helper()
	if changes := p.Plan(args...); len(changes) > 0 {
		p.T.Fatalf("the plan is not empty: %+v", changes)
	}
}

// Converged checks that the plan for a blueprint is empty, and that installing
// it again sends no mutation.
func (p *Project) Converged(args ...string) {
	p.T.Helper()
	p.Settled(args...)
	p.WithoutMutations(func() { p.Run(append([]string{"install"}, args...)...) })
}

// Instance is an entry of the status.
type Instance struct {
	ID, Node, Type, State string
	Attributes            map[string]any `json:"runtime_properties"`
}

// Status returns the instances of the given nodes, or of all.
func (p *Project) Status(nodes ...string) []Instance {
	p.T.Helper()
	var status struct{ Instances []Instance }
	p.JSON(&status, "status")
	if len(nodes) == 0 {
		return status.Instances
	}
	var chosen []Instance
	for _, node := range nodes {
		for _, instance := range status.Instances {
			if instance.Node == node {
				chosen = append(chosen, instance)
			}
		}
	}
	return chosen
}

// Uninstall removes the deployment, and checks that the cloud and the state are empty.
func (p *Project) Uninstall(args ...string) {
	p.T.Helper()
	p.Run(append([]string{"uninstall"}, args...)...)
	for _, left := range p.Cloud.Resources() {
		p.T.Errorf("left behind: %v %v", left["kind"], left["name"])
	}
	if left := p.Status(); len(left) > 0 {
		p.T.Errorf("still in the state: %+v", left)
	}
}
