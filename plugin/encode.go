package plugin

import (
	"errors"
	"strings"

	"github.com/gcp-provision/gcp-provision/plugin/pluginpb"
)

func convertEach[From, To any](items []From, convert func(From) To) []To {
	if len(items) == 0 {
		return nil
	}
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func encodeEnvironment(env Environment) *pluginpb.Environment {
	return &pluginpb.Environment{
		Deployment: env.Deployment, BlueprintDir: env.BlueprintDir, WorkDir: env.WorkDir,
		Rehearsal: env.Rehearsal, SandboxUrl: env.SandboxURL, Trace: env.Trace,
	}
}

func (e *encoder) subject(s *Subject) *pluginpb.Subject {
	e.secrets = s.Secrets
	wire := &pluginpb.Subject{
		Environment: encodeEnvironment(s.Environment),
		Settings:    e.values(s.Settings),
		Node:        e.node(s.Node),
		Operations:  convertEach(s.Operations, e.operation),
		Links:       e.links(s.Links),
		Incoming:    e.links(s.Incoming),
		Doomed:      s.Doomed,
		Generation:  int64(s.Generation),
		Retired:     s.Retired,
		Verbatim:    s.Verbatim,
		Installed:   s.Installed,
		Rolling:     int64(s.Rolling),
		Strict:      s.Strict,
		FollowsNew:  s.FollowsNew,
		NewNode:     s.NewNode,
		Defaults:    e.values(s.Defaults),
	}
	if s.Link != nil {
		wire.Link = e.link(*s.Link)
	}
	if s.Host != nil {
		wire.Host = e.node(*s.Host)
	}
	return wire
}

func (e *encoder) node(n Node) *pluginpb.Node {
	return &pluginpb.Node{
		Id: n.ID, Name: n.Name, Types: n.Types, Groups: n.Groups,
		Properties: e.values(n.Properties), Attributes: e.values(n.Attributes), Open: n.Open,
		Memo: e.values(n.Memo), Action: pluginpb.Action(n.Action),
	}
}

func (e *encoder) operation(o Operation) *pluginpb.Operation {
	return &pluginpb.Operation{
		Name: o.Name, Task: o.Task, Phase: pluginpb.Phase(o.Phase),
		OnTarget: o.OnTarget, OnHost: o.OnHost, Inputs: e.values(o.Inputs),
	}
}

func (e *encoder) link(l Link) *pluginpb.Link {
	return &pluginpb.Link{
		Types: l.Types, Properties: e.values(l.Properties), Operations: convertEach(l.Operations, e.operation),
		Memo: e.values(l.Memo), Peer: e.node(l.Peer),
	}
}

func (e *encoder) proposal(p Proposal) *pluginpb.Proposal {
	e.secrets = p.Secrets
	return &pluginpb.Proposal{
		Diagnostics: convertEach(p.Diagnostics, encodeDiagnostic), Fields: convertEach(p.Fields, e.fieldChange),
		Action: pluginpb.Action(p.Action), Reason: p.Reason, Operations: p.Operations,
		Attributes: e.values(p.Attributes), TargetAttributes: e.values(p.TargetAttributes), Open: p.Open,
		Claim: p.Claim, Clash: p.Clash, Refused: p.Refused, Requires: convertEach(p.Requires, encodeRequirement),
		Gone: p.Gone, CreateFirst: p.CreateFirst, Disruptive: p.Disruptive, LosesData: p.LosesData, Keeps: p.Keeps,
		LosesProtection: p.LosesProtection, External: p.External,
		Defaults: e.values(p.Defaults), NodeDefaults: e.values(p.NodeDefaults), Shared: e.values(p.Shared),
		Provides: p.Provides, Secrets: p.Secrets, Public: p.Public,
	}
}

func encodeRequirement(r Requirement) *pluginpb.Requirement {
	return &pluginpb.Requirement{Claim: r.Claim, Deleted: r.Deleted, Refusal: validText(r.Refusal)}
}

func encodeDiagnostic(d Diagnostic) *pluginpb.Diagnostic {
	return &pluginpb.Diagnostic{Level: pluginpb.Level(d.Level), Message: validText(d.Message), Path: d.Path}
}

func (e *encoder) fieldChange(f FieldChange) *pluginpb.FieldChange {
	return &pluginpb.FieldChange{Path: f.Path, Old: e.value(f.Old), New: e.value(f.New), Drift: f.Drift, Replaces: f.Replaces, Reason: f.Reason}
}

func (e *encoder) taken(t Taken) *pluginpb.Taken {
	wire := &pluginpb.Taken{Changes: e.changes(t.Changes), Diagnostics: convertEach(t.Diagnostics, encodeDiagnostic)}
	wire.Kept = convertEach(t.Kept, e.fieldChange)
	return wire
}

func (e *encoder) invocation(call *Invocation) *pluginpb.Invocation {
	wire := &pluginpb.Invocation{
		Subject: e.subject(&call.Subject), Following: call.Following,
		Settle: call.Settle, ReadOnly: call.ReadOnly, Attempt: int64(call.Attempt),
	}
	wire.Operation = e.operation(call.Operation)
	if p := call.Planned; p != nil {
		wire.Planned = &pluginpb.Planned{Action: pluginpb.Action(p.Action), Fields: p.Fields, Disruptive: p.Disruptive, Shared: e.values(p.Shared), MayDefer: p.MayDefer}
	}
	return wire
}

func (e *encoder) changes(c Changes) *pluginpb.Changes {
	e.secrets = c.Secrets
	return &pluginpb.Changes{
		Attributes: e.values(c.Attributes), TargetAttributes: e.values(c.TargetAttributes),
		Memo: e.values(c.Memo), NamedSecrets: e.values(c.NamedSecrets),
		Claim: c.Claim, Pending: c.Pending, Secrets: c.Secrets, Public: c.Public,
	}
}

func (e *encoder) discovery(d Discovery) *pluginpb.Discovery {
	return &pluginpb.Discovery{
		Shared: e.values(d.Shared), Warnings: d.Warnings,
		Templates: convertEach(d.Templates, func(t Template) *pluginpb.Template {
			return &pluginpb.Template{
				Name: t.Name, Type: t.Type, State: e.changes(t.State), Properties: e.values(t.Properties),
				Links: convertEach(t.Links, func(l TemplateLink) *pluginpb.TemplateLink {
					return &pluginpb.TemplateLink{Type: l.Type, Target: l.Target, Memo: e.values(l.Memo)}
				}),
			}
		}),
	}
}

func encodeFailure(err error) *pluginpb.Failure {
	if err == nil {
		return nil
	}
	failure := &pluginpb.Failure{Message: validText(err.Error())}
	if retryable, found := errors.AsType[*RetryableError](err); found {
		failure.Retryable, failure.RetryAfterMs = true, retryable.After.Milliseconds()
	}
	return failure
}

// validText repairs what a program's output may hold and protobuf refuses.
func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
