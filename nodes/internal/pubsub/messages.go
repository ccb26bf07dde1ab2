package pubsub

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"path"
	"time"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/pause"
	"github.com/gcp-provision/gcp-provision/plugin"
)

func call(ctx context.Context, r *lifecycle.Run, table, verb string, described, body object) (object, error) {
	client, err := r.Client()
	if err != nil {
		return nil, err
	}
	return client.Send(ctx, generic.Find(table).Call(verb, gcp.Ref(host+fields.String(described, "to")), body))
}

func message() *lifecycle.Type {
	return lifecycle.Action{
		Module: "pubsub.message", Aliases: map[string]string{"pubsub.message.publish": "create"},
		Describe: func(s *lifecycle.Spec) object {
			var messages []any
			for _, item := range s.Items("messages") {
				if s.Map(item); !s.Has(item+".data") && !s.Has(item+".attributes") {
					s.Errorf(item, "a message needs data or attributes")
				}
				messages = append(messages, generic.Fields(object{
					"data": s.Text(item + ".data"), "attributes": s.StringMap(item + ".attributes"),
					"orderingKey": lifecycle.Field(s.Value(item), "orderingKey"),
				}))
			}
			return object{"to": topicOf(s).Relative(), "messages": messages}
		},
		Run: func(ctx context.Context, r *lifecycle.Run, described object, interrupted bool) (object, error) {
			if interrupted {
				r.Host.Log(plugin.LevelWarning, "an interrupted run may have published these messages already")
			}
			var messages []any
			for _, each := range fields.Objects(described, "messages") {
				messages = append(messages, fields.Merge(each, object{"data": base64.StdEncoding.EncodeToString([]byte(fields.String(each, "data")))}))
			}
			if len(messages) == 0 {
				return nil, nil
			}
			return call(ctx, r, topics, "publish", described, object{"messages": messages})
		},
	}.Type()
}

func pull() *lifecycle.Type {
	const patience = 30 * time.Minute
	return lifecycle.Action{
		Module: "pubsub.pull_request", Aliases: map[string]string{"pubsub.pull_request.pull": "create"},
		Describe: func(s *lifecycle.Spec) object {
			return object{"to": subscriptionOf(s).Relative(), "count": s.Between("max_messages", 1, 1, 1000), "immediately": s.Bool("return_immediately", false)}
		},
		Run: func(ctx context.Context, r *lifecycle.Run, described object, _ bool) (object, error) {
			count, idsByMessage := int(described["count"].(int64)), object{} // a message that comes again has a new id
			r.Host.Progress("waiting for messages")
			for pauses := new(pause.Backoff); len(idsByMessage) < count; {
				reply, err := call(ctx, r, subscriptions, "pull", described, object{"maxMessages": count - len(idsByMessage), "returnImmediately": described["immediately"]})
				if err != nil {
					return nil, err
				}
				before := len(idsByMessage)
				for _, received := range fields.Objects(reply, "receivedMessages") {
					idsByMessage[fields.String(received, "message.messageId")] = received["ackId"]
				}
				if len(idsByMessage) == before && !pauses.Pause(ctx, patience) {
					return nil, cmp.Or(ctx.Err(), fmt.Errorf("only %d of %d messages came in %s; publish more, or lower max_messages", before, count, patience))
				}
			}
			var ids []any
			for _, id := range fields.Keys(idsByMessage) {
				ids = append(ids, idsByMessage[id])
			}
			return object{"ack_ids": ids}, nil
		},
	}.Type()
}

func acknowledge() *lifecycle.Type {
	return lifecycle.Action{
		Module: "pubsub.acknowledge",
		Describe: func(s *lifecycle.Spec) object {
			return object{"to": subscriptionOf(s).Relative(), "ack_ids": fields.FromTexts(s.Strings("ack_ids"))}
		},
		Run: func(ctx context.Context, r *lifecycle.Run, described object, _ bool) (_ object, err error) {
			if !fields.IsZero(described["ack_ids"]) {
				_, err = call(ctx, r, subscriptions, "acknowledge", described, object{"ackIds": described["ack_ids"]})
			}
			return object{"sub": path.Base(fields.String(described, "to")), "ack_ids": described["ack_ids"]}, err
		},
	}.Type()
}
