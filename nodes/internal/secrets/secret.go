package secrets

import (
	"context"
	"encoding/base64"
	"slices"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const (
	// value and version are no fields of the API's. They stand for the newest version.
	value, version = "value", "version"
	// hasValue marks a secret whose blueprint gives the value. No other is ever read.
	hasValue   = "annotations.provision-value"
	expireTime = "expireTime"
)

func secret() *lifecycle.Type {
	const longest = 64 << 10
	return generic.Typed{
		Type: lifecycle.Type{
			Module: "secretmanager.secret",
			Attributes: func(s *lifecycle.Spec, live object) object {
				if hide(s, live); live["createTime"] != nil && fields.Get(live, hasValue) == nil { // others add its versions now
					return object{value: nil, version: nil}
				}
				return object{value: nil}
			},
			Review: func(_ *lifecycle.Spec, next object, proposal *plugin.Proposal) {
				if slices.ContainsFunc(proposal.Fields, func(f plugin.FieldChange) bool { return f.Path == value }) {
					next[version] = fields.Unknown
				}
			},
		},
		Table: "secretmanager/v1/projects.secrets", Precious: true,
		Name: generic.Named(`[-\w]{1,255}`, "at most 255 letters, digits, - and _", generic.ByInstance),
		Fields: func(s *lifecycle.Spec, _ gcp.Ref) object {
			body := object{"labels": s.StringMap("labels"), value: s.Text(value)}
			if hide(s, body); body[value] != "" {
				body[hasValue] = "true"
			}
			if len(s.Text(value)) > longest {
				s.Errorf(value, "value has more than the %d KiB that a secret can hold", longest>>10)
			}
			if s.Setting("replication") == nil {
				body["replication.automatic"] = generic.Kept{Value: object{}}
			}
			return body
		},
		Adapt: func(api *generic.API, conventions *mutation.Conventions) {
			conventions.API, conventions.Rules.Chosen = secretAPI{*api}, []string{value}
		},
		Tune: func(s *lifecycle.Spec, api generic.API, kind *lifecycle.Kind) {
			if s.External() { // its user may have no right to the value
				kind.Name, kind.API = api.Kind.String(), api
			}
			kind.Later, kind.RenameFirst = []string{value}, true
			kind.Adjust = func(_ context.Context, s *lifecycle.Spec, _ lifecycle.Cloud, _, live object) error {
				hide(s, live)
				return nil
			}
			kind.Updates[0].Send = func(e lifecycle.Edit) []gcp.Request {
				e.Applied, e.Next = fields.Without(e.Applied, value), fields.Without(e.Next, value, version)
				if slices.Contains(e.Changed(), "ttl") && e.Wanted["ttl"] == nil && e.Wanted[expireTime] == nil { // GCP has turned it into a time
					e.Changes, e.Next = append(e.Changes, fields.Change{Path: fields.Path{{Name: expireTime}}}), fields.Without(e.Next, expireTime)
				}
				return api.Update(e)
			}
			kind.Updates = append(kind.Updates, lifecycle.Update{Fields: value, Send: func(e lifecycle.Edit) []gcp.Request {
				request := api.Call("addVersion", e.Ref, object{"payload": object{"data": encoded(fields.String(e.Next, value))}})
				request.Once = true // after a lost reply, the newest version tells whether it came
				return []gcp.Request{request}
			}})
		},
	}.Build()
}

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func hide(s *lifecycle.Spec, secret object) {
	if text := fields.String(secret, value); fields.Known(text) {
		s.Hide(text)
		s.Hide(encoded(text))
	}
}
