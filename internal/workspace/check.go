package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/preflight"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Checked is what [Workspace.Check] or [Workspace.Role] has found.
type Checked struct {
	preflight.Reply
	// Diagnostics are about the blueprint and its plan, less those that a finding restates.
	Diagnostics blueprint.Diagnostics
}

// Problems counts what would stop an install.
func (c *Checked) Problems() (count int) {
	for _, f := range c.Findings {
		if f.Status == preflight.Problem {
			count++
		}
	}
	for _, d := range c.Diagnostics {
		if d.Severity == blueprint.SeverityError {
			count++
		}
	}
	return count
}

// Role works out, offline, the permissions that a blueprint's whole life takes. It needs no secret.
// A blueprint with errors has no role.
func (w *Workspace) Role(ctx context.Context, name string, source Source) (_ *Checked, err error) {
	s := w.newSurvey(true)
	defer func() { err = join(err, s.Close()) }()
	b, err := s.Load(ctx, source)
	if err != nil {
		return nil, err
	}
	b.allowMissing = true
	checked := &Checked{}
	if _, checked.Diagnostics, err = s.Validate(ctx, name, b); err != nil || checked.Diagnostics.HasErrors() {
		return checked, err
	}
	checked.Reply, err = s.ask(ctx, plugin.Environment{}, preflight.Request{Role: true, StateInBucket: inBucket(w.config.State)})
	return checked, err
}

// Check finds out, by reading alone, what would stop the install of a blueprint.
func (w *Workspace) Check(ctx context.Context, name string, source Source) (_ *Checked, err error) {
	s := w.newSurvey(false)
	defer func() { err = join(err, s.Close()) }()
	b, err := s.Load(ctx, source)
	if err != nil {
		return nil, err
	}
	checked := &Checked{}
	if b.Diagnostics.HasErrors() {
		_, checked.Diagnostics, err = s.Validate(ctx, name, b)
		return checked, err
	}
	d, err := s.Open(ctx, name, ModePlan)
	if err != nil {
		return nil, err
	}
	plan, err := d.Plan(ctx, Install(b, engine.Options{}), nil)
	if found, invalid := errors.AsType[blueprint.Diagnostics](err); invalid {
		if checked.Diagnostics = found; len(d.Records()) == 0 { // nothing of ours could give up a name
			checked.Diagnostics = append(found, s.sum().clashes...)
		}
	} else if err != nil {
		return nil, err
	} else {
		checked.Diagnostics = slices.Concat(plan.Warnings, plan.Refusals)
	}
	if d.Sealed() { // a plan does without the key
		checked.Diagnostics = append(checked.Diagnostics, refusal(engine.ErrSealed.Error()))
	}
	if checked.Reply, err = s.ask(ctx, d.environment, preflight.Request{}); err != nil {
		return nil, err
	}
	checked.Diagnostics = slices.DeleteFunc(checked.Diagnostics.Sorted(), func(d blueprint.Diagnostic) bool {
		return slices.ContainsFunc(checked.Findings, func(f preflight.Finding) bool {
			return f.Restates != "" && strings.Contains(d.Message+" ", strings.TrimSpace(f.Restates)+" ")
		})
	})
	unread := s.sum().unread
	if nodes := slices.Sorted(maps.Keys(unread)); len(nodes) > 0 {
		checked.Findings = append(checked.Findings, preflight.Finding{
			Check: "plan", Status: preflight.Unknown, Nodes: nodes,
			Message: "what the plan does to what could not be read, and whether its names are free: " + unread[nodes[0]].Error(),
		})
	}
	return checked, nil
}

// ask has the GCP plugin judge all that the survey has gathered.
func (s *survey) ask(ctx context.Context, environment plugin.Environment, request preflight.Request) (reply preflight.Reply, _ error) {
	ctx, cancel := UntilStopped(ctx, s.config.Stop)
	defer cancel()
	all := s.sum()
	request.Claims = all.claims
	for _, key := range slices.Sorted(maps.Keys(all.subjects)) {
		request.Subjects = append(request.Subjects, *all.subjects[key])
	}
	found, err := s.plugins.Discover(ctx, gcpPlugin, plugin.Query{Environment: environment, Parameters: plugin.Values{preflight.Parameter: request}})
	if err == nil {
		reply, err = fields.Convert[preflight.Reply](found.Shared)
	}
	if err != nil {
		return reply, fmt.Errorf("check the blueprint: %w", err)
	}
	return reply, nil
}
