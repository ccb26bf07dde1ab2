package ansible

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/companions/plain"
	"github.com/gcp-provision/gcp-provision/internal/companions/process"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
)

// event is a line from our callback or from cloudify_runtime_property.
type event struct {
	Kind       string // failed, unreachable, facts, set or end
	Host, Task string
	Message    string
	// First marks an unreachable host that has not answered in this run.
	First bool

	Instance, Path string
	Content        plain.Any `json:"value"`

	// The last event lists the hosts that took part, those that ended in failure,
	// and those that were only in plays with a local connection.
	Hosts, Failed, Local []string
}

// outcome is what one ansible-playbook process reported.
type outcome struct{ events []event }

// failed returns the task that failed last on each host which no rescue saved.
func (o outcome) failed() []event {
	var failures []event
	for _, e := range o.events {
		switch e.Kind {
		case "failed":
			failures = append(slices.DeleteFunc(failures, func(earlier event) bool { return earlier.Host == e.Host }), e)
		case "end":
			failures = slices.DeleteFunc(failures, func(failure event) bool { return !slices.Contains(e.Failed, failure.Host) })
		}
	}
	return failures
}

// unreachable returns a host that could not be reached, unless a task failed too.
func (o outcome) unreachable() *event {
	i := slices.IndexFunc(o.events, func(e event) bool { return e.Kind == "unreachable" })
	if i < 0 || len(o.failed()) > 0 {
		return nil
	}
	return &o.events[i]
}

func (o outcome) failure() error {
	if lost := o.unreachable(); lost != nil {
		return lost.asError()
	}
	var all []error
	for _, e := range o.failed() {
		all = append(all, e.asError())
	}
	return errors.Join(all...)
}

func (e *event) asError() error {
	if e.Kind == "unreachable" {
		return fmt.Errorf("host %s was unreachable in task %q: %s", e.Host, e.Task, e.cause())
	}
	return fmt.Errorf("task %q failed on host %s: %s", e.Task, e.Host, e.Message)
}

// cause is what OpenSSH said, on one line.
func (e *event) cause() string {
	lines := strings.Split(strings.TrimPrefix(strings.ReplaceAll(e.Message, "\r", ""), "Failed to connect to the host via ssh: "), "\n")
	lines = slices.DeleteFunc(lines, func(line string) bool {
		return strings.HasPrefix(line, "debug") || strings.HasPrefix(line, "Warning: Permanently added") || strings.HasPrefix(line, "@")
	})
	return strings.Join(lines, "; ")
}

func (e *event) rejected() bool {
	return strings.Contains(e.Message, "Permission denied") || strings.Contains(e.Message, "Too many authentication failures") ||
		strings.Contains(e.Message, "incorrect password")
}

var hopeless = lazy.Compile(`Bad configuration option|command-line(:| )|unknown option|UNPROTECTED PRIVATE KEY|exec: .*not found|Failed to create temporary directory`)

// worthWaiting is false when the fault lies in the settings, not with a booting host.
func (e *event) worthWaiting() bool { return !hopeless.MatchString(e.Message) }

// complaints collects Ansible's standard error. Its errors open with their
// cause and go on to quote the playbook, so the last lines would say little.
type complaints struct {
	*process.Lines
	errorLines []string
}

func newComplaints(log func(line string)) *complaints {
	c := &complaints{}
	c.Lines = process.NewLines(func(line string) {
		log(line)
		if strings.Contains(line, "ERROR") || strings.Contains(line, "error:") || strings.HasPrefix(line, "The error appears to be in") {
			c.errorLines = append(c.errorLines, line)
		}
	})
	return c
}

func (c *complaints) summary() string {
	if tail := c.Tail(); len(c.errorLines) == 0 {
		return tail
	}
	return ": " + strings.Join(c.errorLines, "\n  ")
}
