// Package preflight tells, before anything is changed, what a blueprint asks of a project and of its caller,
// and whether they can give it. It is part of the GCP plugin, and only reads.
//
// An engine's caller invokes [Task] on each subject that a plan or a validation meets, and gets that
// subject's needs. It then passes them all to Discover as a [Request], and gets a [Reply].
package preflight

import (
	"context"
	"fmt"
	"maps"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const (
	// Task takes a [Planned] as its inputs, and gives a subject's needs as the attributes of its result.
	Task = lifecycle.TaskPrefix + "preflight"
	// Parameter is the parameter of Discover that holds a [Request]. The [Reply] is the discovery's Shared.
	Parameter = "preflight"
	// NoAnswer is a key of the needs. Unless its value is "", GCP cannot be reached, and further reads would only wait.
	NoAnswer = "NoAnswer"
)

type object = fields.Object

// Planned is what a plan has said of a subject.
type Planned struct {
	Action plugin.Action
	// Changed are the paths that an update changes.
	Changed  []string
	External bool
	// Unread says that the subject's objects could not be read, so the rest is as if they were new.
	Unread bool
	// Offline forbids any read.
	Offline bool
}

// Request asks about a whole blueprint.
type Request struct {
	Subjects []Subjects
	// Claims are the objects that the plan makes or keeps.
	Claims []string
	// Role asks, offline, for the role in place of the findings.
	Role bool
	// StateInBucket says that the deployment's state is kept in Cloud Storage.
	StateInBucket bool
}

// Subjects are so many with the same needs, which are what [Task] gave.
type Subjects struct {
	Needs plugin.Values
	Count int
}

// Reply has findings or a role.
type Reply struct {
	Findings []Finding
	// Permissions are those of a role in a project. Notes tell what that cannot hold, and what is unsure.
	Permissions, Notes []string
}

// Status is how a check came out.
type Status string

// The statuses. Only a problem would stop the plan.
const (
	OK      Status = "ok"
	Problem Status = "problem"
	Warning Status = "warning"
	Unknown Status = "unknown"
)

// Finding is the outcome of one check.
type Finding struct {
	// Check is account, project, api, permissions, quota, machine_type, image or resource.
	Check   string
	Status  Status
	Message string
	// Fix is commands for a shell, in order.
	Fix   []string
	Nodes []string
	// Restates is a text by which the plan's own error about the same thing is known, or "".
	Restates string
}

// Invoke serves [Task].
func Invoke(ctx context.Context, p *lifecycle.Plugin, call *plugin.Invocation) (result plugin.Result, _ error) {
	planned, err := fields.Convert[Planned](call.Operation.Inputs)
	if err != nil {
		return result, fmt.Errorf("read what is planned: %w", err)
	}
	ctx = lifecycle.Traced(ctx, call.Environment)
	outline, err := p.Outline(ctx, &call.Subject)
	if err != nil {
		return result, err
	}
	n := needsOf(outline, planned)
	if !planned.Offline && outline.CanRead() {
		n.read(ctx, outline, planned)
	}
	result.Attributes, err = fields.Convert[object](n)
	return result, err
}

// Discover answers the [Request] in a query.
func Discover(ctx context.Context, query plugin.Query) (found plugin.Discovery, _ error) {
	request, err := fields.Convert[Request](query.Parameters[Parameter])
	if err != nil {
		return found, fmt.Errorf("read the request: %w", err)
	}
	var all []*needs
	for _, subjects := range request.Subjects {
		n, err := fields.Convert[needs](subjects.Needs)
		if err != nil {
			return found, fmt.Errorf("read the request: %w", err)
		}
		n.count, all = subjects.Count, append(all, &n)
	}
	var reply Reply
	if request.Role {
		reply = roleFor(all, request.StateInBucket)
	} else {
		reply.Findings = check(lifecycle.Traced(ctx, query.Environment), all, request.Claims)
	}
	if found.Shared, err = fields.Convert[object](reply); err != nil {
		return found, err
	}
	return found, context.Cause(ctx)
}

// Anywhere returns the subject with no credentials, and with a stand-in for any part of its location that is
// not given. A role is the same everywhere, and references are known only once their places are.
func Anywhere(subject plugin.Subject) *plugin.Subject {
	known := func(config plugin.Values) plugin.Values {
		config = maps.Clone(config)
		maps.DeleteFunc(config, func(key string, value any) bool { return key == "auth" || value == "" || !plugin.Known(value) })
		return config
	}
	subject.Environment.Rehearsal, subject.Environment.SandboxURL = true, ""
	subject.Settings = fields.Merge(object{"zone": "us-central1-a"}, known(subject.Settings))
	subject.Node.Properties = maps.Clone(subject.Node.Properties)
	for _, property := range []string{"gcp_config", "client_config"} {
		if config := subject.Node.Properties[property]; fields.As[object](config) != nil || !plugin.Known(config) {
			subject.Node.Properties[property] = known(fields.As[object](config))
		}
	}
	return &subject
}

// hostOf returns the API that serves an object.
func hostOf(ref gcp.Ref) string {
	if ref.Host() != "" {
		return ref.Host()
	}
	if dnsRef.MatchString(string(ref)) {
		return "dns" + googleAPIs
	}
	return computeHost
}
