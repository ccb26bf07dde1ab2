package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/nodes/internal/iam"
	"github.com/gcp-provision/gcp-provision/plugin"
)

func service() *lifecycle.Type {
	const longest = 49
	return generic.Typed{
		Type: lifecycle.Type{
			Module: "run.service", Entry: iam.Grants, Finish: deployAgain,
			Review: func(s *lifecycle.Spec, next object, proposal *plugin.Proposal) {
				proposal.Reason = cmp.Or(whyDeployAgain(s, next), proposal.Reason)
				if proposal.Reason != "" || slices.ContainsFunc(proposal.Fields, func(f plugin.FieldChange) bool { return fields.Under(f.Path, "template") }) {
					next["uri"] = cmp.Or(next["uri"], fields.Unknown)
					next["latestReadyRevision"], next["latestCreatedRevision"] = fields.Unknown, fields.Unknown
				}
			},
		},
		Table: services, Parent: generic.InRegion, Fields: describe, Filled: containers + "[0].resources.limits",
		Name: generic.Named(`[a-z]([-a-z0-9]{0,47}[a-z0-9])?`, "at most 49 small letters, digits and hyphens, and start with a letter", generic.ByInstanceWithin(longest)),
		Complete: func(s *lifecycle.Spec, body object) {
			if fields.IsZero(fields.Get(body, "template.containers.0.image")) {
				s.Require("image")
			}
		},
		Adapt: func(_ *generic.API, conventions *mutation.Conventions) {
			conventions.Rules.ListKeys = map[string]fields.KeyFunc{containers: fields.ByPosition, containers + ".env": fields.ByField("name")}
			conventions.Rules.MergedByPosition = []string{containers}
			conventions.Rules.Alternatives = [][]string{{"value", "valueSource"}}
		},
		Tune: func(_ *lifecycle.Spec, _ generic.API, kind *lifecycle.Kind) {
			kind.Serves, kind.RenameFirst, kind.Updates[0].Send = true, true, deploy
		},
	}.Build()
}

const services, containers = "run/v2/projects.locations.services", "template.containers"

// deploy sends the whole service, which is how Cloud Run takes a change.
func deploy(e lifecycle.Edit) []gcp.Request {
	api := generic.Find(services)
	if api.Whole = true; fields.Get(e.Wanted, "template.revision") == nil { // a name that gcloud gave the last revision would clash
		e.Next = fields.Without(e.Next, "template.revision")
	}
	for i, container := range fields.Objects(e.Next, containers) { // GCP's own probe would go on asking the former port
		if fields.Get(e.Wanted, fmt.Sprint(containers, ".", i, ".startupProbe")) == nil && fields.Same(fields.Without(fields.As[object](container["startupProbe"]), "tcpSocket.port"), defaultProbe) {
			delete(container, "startupProbe")
		}
	}
	return api.Update(e)
}

var defaultProbe = object{"timeoutSeconds": 240, "periodSeconds": 240, "failureThreshold": 1, "tcpSocket": object{}}

// whyDeployAgain says why a service needs a new revision though its fields are the same, or returns "".
func whyDeployAgain(s *lifecycle.Spec, live object) string {
	if failure := generic.Failure(live); failure != "" { // what it lacked, such as its image or a grant, may have come
		return "it is not ready, so it is deployed again: " + failure
	}
	deployed, err := time.Parse(time.RFC3339, fields.String(live, "updateTime"))
	for _, secret := range s.Linked("uses_secret") { // a new one counts its versions from 1 again
		if made, _ := time.Parse(time.RFC3339, secret.String("createTime")); err == nil && made.After(deployed) {
			return "its secret " + secret.Name + " was made again, so it is deployed again"
		}
	}
	return ""
}

func deployAgain(ctx context.Context, r *lifecycle.Run) error {
	service := r.Attributes()
	if before := r.Node.Attributes; before["latestCreatedRevision"] == service["latestCreatedRevision"] {
		service["updateTime"] = before["updateTime"] // an update that made no revision has advanced it
	}
	if whyDeployAgain(r.Spec, service) == "" {
		return nil
	}
	_, err := r.Change(ctx, func(live object) []gcp.Request {
		_, applied := r.Recorded()
		requests := deploy(lifecycle.Edit{Ref: r.Ref(), Live: live, Next: live, Wanted: fields.Without(applied, "template.revision")})
		requests[0].Query = map[string]string{"forceNewRevision": "true"}
		return requests
	})
	return cmp.Or(err, generic.FailIfBroken(r))
}
