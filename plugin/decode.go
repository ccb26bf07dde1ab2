package plugin

import (
	"errors"
	"slices"
	"time"

	"github.com/gcp-provision/gcp-provision/plugin/pluginpb"
)

func decodeEnvironment(env *pluginpb.Environment) Environment {
	return Environment{
		Deployment: env.GetDeployment(), BlueprintDir: env.GetBlueprintDir(), WorkDir: env.GetWorkDir(),
		Rehearsal: env.GetRehearsal(), SandboxURL: env.GetSandboxUrl(), Trace: env.GetTrace(),
	}
}

func (d *decoder) subject(wire *pluginpb.Subject) *Subject {
	s := &Subject{
		Environment: decodeEnvironment(wire.GetEnvironment()),
		Settings:    d.values(wire.GetSettings()),
		Node:        d.node(wire.GetNode()),
		Operations:  convertEach(wire.GetOperations(), d.operation),
		Links:       d.links(wire.GetLinks()),
		Incoming:    d.links(wire.GetIncoming()),
		Doomed:      wire.GetDoomed(),
		Generation:  int(wire.GetGeneration()),
		Retired:     wire.GetRetired(),
		Verbatim:    wire.GetVerbatim(),
		Installed:   wire.GetInstalled(),
		Rolling:     int(wire.GetRolling()),
		Strict:      wire.GetStrict(),
		FollowsNew:  wire.GetFollowsNew(),
		NewNode:     wire.GetNewNode(),
		Defaults:    d.values(wire.GetDefaults()),
	}
	if wire.GetLink() != nil {
		s.Link = new(d.link(wire.GetLink()))
	}
	if wire.GetHost() != nil {
		s.Host = new(d.node(wire.GetHost()))
	}
	s.Secrets = d.secrets
	return s
}

func (d *decoder) node(n *pluginpb.Node) Node {
	return Node{
		ID: n.GetId(), Name: n.GetName(), Types: n.GetTypes(), Groups: n.GetGroups(),
		Properties: d.values(n.GetProperties()), Attributes: d.values(n.GetAttributes()), Open: n.GetOpen(),
		Memo: d.values(n.GetMemo()), Action: Action(n.GetAction()),
	}
}

func (d *decoder) operation(o *pluginpb.Operation) Operation {
	return Operation{
		Name: o.GetName(), Task: o.GetTask(), Phase: Phase(o.GetPhase()),
		OnTarget: o.GetOnTarget(), OnHost: o.GetOnHost(), Inputs: d.values(o.GetInputs()),
	}
}

func (d *decoder) link(l *pluginpb.Link) Link {
	return Link{
		Types: l.GetTypes(), Properties: d.values(l.GetProperties()), Operations: convertEach(l.GetOperations(), d.operation),
		Memo: d.values(l.GetMemo()), Peer: d.node(l.GetPeer()),
	}
}

func (d *decoder) proposal(wire *pluginpb.Proposal) Proposal {
	d.secrets = slices.Clone(wire.GetSecrets())
	p := Proposal{
		Diagnostics: convertEach(wire.GetDiagnostics(), decodeDiagnostic), Fields: convertEach(wire.GetFields(), d.fieldChange),
		Action: Action(wire.GetAction()), Reason: wire.GetReason(), Operations: wire.GetOperations(),
		Attributes: d.values(wire.GetAttributes()), TargetAttributes: d.values(wire.GetTargetAttributes()),
		Open: wire.GetOpen(), Claim: wire.GetClaim(), Clash: wire.GetClash(), Refused: wire.GetRefused(),
		Gone: wire.GetGone(), CreateFirst: wire.GetCreateFirst(), Disruptive: wire.GetDisruptive(),
		LosesData: wire.GetLosesData(), Keeps: wire.GetKeeps(), Provides: wire.GetProvides(), Public: wire.GetPublic(),
		LosesProtection: wire.GetLosesProtection(), External: wire.GetExternal(), Requires: convertEach(wire.GetRequires(), decodeRequirement),
		Defaults: d.values(wire.GetDefaults()), NodeDefaults: d.values(wire.GetNodeDefaults()), Shared: d.values(wire.GetShared()),
	}
	p.Secrets = d.secrets
	return p
}

func decodeRequirement(r *pluginpb.Requirement) Requirement {
	return Requirement{Claim: r.GetClaim(), Deleted: r.GetDeleted(), Refusal: r.GetRefusal()}
}

func decodeDiagnostic(d *pluginpb.Diagnostic) Diagnostic {
	return Diagnostic{Level: Level(d.GetLevel()), Message: d.GetMessage(), Path: d.GetPath()}
}

func (d *decoder) fieldChange(f *pluginpb.FieldChange) FieldChange {
	return FieldChange{
		Path: f.GetPath(), Old: d.value(f.GetOld()), New: d.value(f.GetNew()),
		Drift: f.GetDrift(), Replaces: f.GetReplaces(), Reason: f.GetReason(),
	}
}

func (d *decoder) taken(wire *pluginpb.Taken) Taken {
	t := Taken{Changes: d.changes(wire.GetChanges()), Diagnostics: convertEach(wire.GetDiagnostics(), decodeDiagnostic)}
	t.Kept = convertEach(wire.GetKept(), d.fieldChange)
	t.Secrets = d.secrets
	return t
}

func (d *decoder) invocation(wire *pluginpb.Invocation) *Invocation {
	call := &Invocation{
		Operation: d.operation(wire.GetOperation()), Following: wire.GetFollowing(),
		Settle: wire.GetSettle(), ReadOnly: wire.GetReadOnly(), Attempt: int(wire.GetAttempt()),
	}
	call.Subject = *d.subject(wire.GetSubject())
	if p := wire.GetPlanned(); p != nil {
		call.Planned = &Planned{Action: Action(p.GetAction()), Fields: p.GetFields(), Disruptive: p.GetDisruptive(), Shared: d.values(p.GetShared()), MayDefer: p.GetMayDefer()}
	}
	return call
}

func (d *decoder) changes(wire *pluginpb.Changes) Changes {
	if wire == nil {
		return Changes{}
	}
	d.secrets = slices.Clone(wire.GetSecrets())
	c := Changes{
		Attributes: d.values(wire.GetAttributes()), TargetAttributes: d.values(wire.GetTargetAttributes()),
		Memo: d.values(wire.GetMemo()), NamedSecrets: d.values(wire.GetNamedSecrets()),
		Claim: wire.Claim, Pending: wire.Pending, Public: wire.GetPublic(),
	}
	c.Secrets = d.secrets
	return c
}

func (d *decoder) discovery(wire *pluginpb.Discovery) Discovery {
	return Discovery{
		Shared: d.values(wire.GetShared()), Warnings: wire.GetWarnings(),
		Templates: convertEach(wire.GetTemplates(), func(t *pluginpb.Template) Template {
			return Template{
				Name: t.GetName(), Type: t.GetType(), Properties: d.values(t.GetProperties()), State: d.changes(t.GetState()),
				Links: convertEach(t.GetLinks(), func(l *pluginpb.TemplateLink) TemplateLink {
					return TemplateLink{Type: l.GetType(), Target: l.GetTarget(), Memo: d.values(l.GetMemo())}
				}),
			}
		}),
	}
}

func decodeFailure(failure *pluginpb.Failure) error {
	if failure == nil {
		return nil
	}
	err := errors.New(failure.GetMessage())
	if failure.GetRetryable() {
		return &RetryableError{Err: err, After: time.Duration(failure.GetRetryAfterMs()) * time.Millisecond}
	}
	return err
}
