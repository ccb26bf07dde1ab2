package pubsub

import (
	"path"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

func subscription() *lifecycle.Type {
	return generic.Typed{
		Type: lifecycle.Type{
			Module: "pubsub.subscription", Attributes: subscriptionAttributes,
			Review: func(s *lifecycle.Spec, next object, proposal *plugin.Proposal) {
				const endpoint = "pushConfig.pushEndpoint"
				if _, applied := s.Recorded(); s.Strict && fields.Get(next, endpoint) != nil && fields.Get(applied, endpoint) == nil && len(proposal.Fields) == 0 {
					proposal.Fields = []plugin.FieldChange{lifecycle.Addition(endpoint, fields.Get(next, endpoint))}
				}
			},
			Import: []importer.Kind{{NodeType: "Subscription", API: subscriptions, Describe: importSubscription, Defaults: object{
				"messageRetentionDuration": "604800s", "expirationPolicy.ttl": "2678400s",
			}}},
		},
		Table: subscriptions, Name: named, Precious: true, Fixed: "topic filter enableMessageOrdering", Filled: "pushConfig.attributes.x-goog-version",
		Fields: func(s *lifecycle.Spec, _ gcp.Ref) object {
			body, topic := object{}, topicOf(s)
			if s.NeedRef(topic); s.Has("push_config") {
				body = s.Conform("push_config", object{"pushConfig": s.Map("push_config")}, generic.Find(subscriptions).Kind.Schema())
			}
			body["topic"], body["labels"] = path.Dir(topic.Relative())+"/"+generic.NameOf(topic), s.StringMap("labels")
			if body["ackDeadlineSeconds"] = s.Int("ack_deadline_seconds", 0, 600); s.Has("ack_deadline_seconds") {
				s.Between("ack_deadline_seconds", 10, 10, 600)
			}
			return body
		},
		Judge: func(change fields.Change, _, _ object) lifecycle.Verdict {
			if change.Old == "_deleted-topic_" {
				return lifecycle.Verdict{Replace: true, Broken: true, Because: "its topic was deleted, and it never attaches to another"}
			}
			return lifecycle.Verdict{}
		},
		Names: func(ref gcp.Ref) object { return object{"name": generic.NameOf(ref), "name_path": ref.Relative()} },
	}.Build()
}

func subscriptionAttributes(_ *lifecycle.Spec, live object) object {
	topic := fields.String(live, "topic")
	if topic == "" {
		return nil
	}
	return object{"topic": path.Base(topic), "topic_path": topic, "push_config": live["pushConfig"], "ack_deadline_seconds": live["ackDeadlineSeconds"]}
}

func importSubscription(d *importer.Describer) {
	if d.Live["topic"] == "_deleted-topic_" {
		d.KeepExternal("its topic was deleted")
	}
	d.Set("topic", strings.TrimPrefix(fields.String(d.Live, "topic"), "projects/"+d.Project+"/topics/"))
	if topic := d.ByRef[gcp.Ref(host+fields.String(d.Live, "topic"))]; d.Order(topic) {
		d.Relate("subscription_connected_to_topic", topic)
	}
	d.Copy("ack_deadline_seconds", "ackDeadlineSeconds")
	d.Copy("labels", "labels")
	if d.Copy("push_config", "pushConfig"); fields.IsZero(d.Want["pushConfig"]) {
		d.Omit("pushConfig")
	}
}
