package generic

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

const (
	keySubscriptions = keyPrefix + "pubsub:projects/*/subscriptions/*"
	deletedTopic     = "_deleted-topic_"
)

func init() {
	ids := lazy.Compile(`^[a-zA-Z][-\w.~+%]{2,254}$`)
	conducts["pubsub.Topic"] = conduct{
		ids: ids, prepare: func(_ *call, key string, body, _ object) error { return checkPubSub(key, body) },
		apply: func(s service, w *core.Work) error {
			if w.Verb == verbDelete {
				for _, key := range s.subscribers(w.Target) {
					s.rewrite(key, func(body object) { body["topic"] = deletedTopic })
				}
			}
			return s.apply(w, "")
		},
	}
	conducts["pubsub.Subscription"] = conduct{
		ids: ids, required: []string{"topic"}, fixed: []string{"topic", "filter", "enableMessageOrdering"}, prepare: prepareSubscription,
		defaults: parse(`{"ackDeadlineSeconds": 10, "messageRetentionDuration": "604800s", "pushConfig": {}}`),
	}
	maps.Copy(methods, map[string]method{
		"pubsub.topics.publish":                  publish,
		"pubsub.subscriptions.pull":              pull,
		"pubsub.subscriptions.acknowledge":       settle,
		"pubsub.subscriptions.modifyAckDeadline": settle,
	})
}

func checkPubSub(key string, body object) error {
	return cmp.Or(
		body.Check(!strings.HasPrefix(idOf(key), "goog"), "name", "It cannot start with goog."),
		checkDuration(body, "messageRetentionDuration", 10*time.Minute, 31*day), core.CheckLabels(body.Obj("labels")),
	)
}

func prepareSubscription(c *call, key string, body, old object) error {
	for _, field := range []string{"topic", "deadLetterPolicy.deadLetterTopic"} {
		switch topic := body.Str(field); {
		case topic == "" || topic == old.Str(field):
		case !strings.HasPrefix(topic, "projects/") || strings.Count(topic, "/") != 3:
			return core.Invalid(field, topic, "Must have the form projects/PROJECT/topics/TOPIC.")
		case c.Lookup(keyPrefix+"pubsub/"+topic) == nil:
			return core.NotFound(topic)
		}
	}
	if !body.Has("expirationPolicy") { // An empty one means never.
		body["expirationPolicy"] = object{"ttl": "2678400s"}
	}
	for field, defaults := range map[string]object{
		"pushConfig.pushEndpoint":          {"pushConfig": object{"attributes": object{"x-goog-version": "v1"}}},
		"retryPolicy":                      {"retryPolicy": object{"minimumBackoff": "10s", "maximumBackoff": "600s"}},
		"deadLetterPolicy.deadLetterTopic": {"deadLetterPolicy": object{"maxDeliveryAttempts": 5}},
	} {
		if body.Has(field) {
			body.Fill(defaults)
		}
	}
	for _, field := range []string{"retryPolicy.minimumBackoff", "retryPolicy.maximumBackoff"} {
		if err := checkDuration(body, field, 0, 10*time.Minute); err != nil {
			return err
		}
		respelled := strings.Replace(fmt.Sprintf("%.3fs", duration(body, field).Seconds()), ".000", "", 1)
		body.Rewrite(field, func(string) string { return respelled })
	}
	return cmp.Or(checkPubSub(key, body), body.Within("ackDeadlineSeconds", 10, 600), body.Within("deadLetterPolicy.maxDeliveryAttempts", 5, 100))
}

func (s service) subscribers(topic string) []string {
	return slices.DeleteFunc(s.All(keySubscriptions), func(key string) bool { return s.read(key)["topic"] != nameOf(topic) })
}

// backlog lists a subscription's messages. Each is stored at it and its id, which also acknowledges it.
func backlog(subscription string) string { return subscription + "/messages/" }

func publish(c *call) (any, error) {
	topic, err := c.existing()
	if err != nil {
		return nil, err
	}
	messages, subscribers := c.Body.Objects("messages"), c.subscribers(topic.Path)
	if len(messages) == 0 || len(messages) > 1000 {
		return nil, invalid("A request must have 1 to 1000 messages, not %d.", len(messages))
	}
	var ids []any
	for _, message := range messages {
		data, err := decodeBytes(message, "data")
		if err := cmp.Or(err, message.Check(len(data)+len(message.Obj("attributes")) > 0, "data", "A message needs data or an attribute.")); err != nil {
			return nil, err
		}
		id := strconv.FormatUint(1e15+c.Next("message"), 10)
		ids, message["messageId"], message["publishTime"] = append(ids, id), id, timestamp(time.Now())
		c.strip("pubsub.PubsubMessage", message)
		for _, key := range subscribers {
			c.Put(&core.Resource{
				Path: backlog(key) + id, Parent: backlog(key), Body: core.Encode(object{"message": message}),
				Maker: core.BySandbox, Claims: []string{core.KeyWith + key},
			})
		}
	}
	c.Synchronous = true
	return object{"messageIds": ids}, nil
}

// pull gives only half of what it could, since a client must not count on a full batch.
func pull(c *call) (any, error) {
	r, err := c.existing()
	if err := cmp.Or(err, c.Body.Check(c.Body.Int("maxMessages") > 0, "maxMessages", "Must be positive.")); err != nil {
		return nil, err
	}
	subscription, answer := r.Object(), object{}
	if subscription.Has("filter") {
		return nil, core.Unimplemented("a pull from a subscription with a filter")
	}
	due := slices.DeleteFunc(c.All(backlog(r.Path)), func(key string) bool {
		held := c.read(key)
		return held.Has("deadline") && !passed(held, "deadline")
	})
	for _, key := range due[:(min(len(due), c.Body.Int("maxMessages"))+1)/2] {
		c.lease(key, subscription.Int("ackDeadlineSeconds"))
		answer["receivedMessages"] = append(answer.List("receivedMessages"), object{"ackId": idOf(key), "message": c.read(key)["message"]})
	}
	return answer, nil
}

func (s service) lease(key string, seconds int) {
	s.rewrite(key, func(held object) { held["deadline"] = timestamp(time.Now().Add(time.Duration(seconds) * time.Second)) })
}

// settle acknowledges messages, or moves their deadlines.
func settle(c *call) (any, error) {
	r, err := c.existing()
	if err := cmp.Or(err, c.Body.Check(len(c.Body.List("ackIds")) > 0, "ackIds", "It cannot be empty."), c.Body.Within("ackDeadlineSeconds", 0, 600)); err != nil {
		return nil, err
	}
	for _, id := range c.Body.Strings("ackIds") {
		switch key := backlog(r.Path) + id; {
		case strings.Trim(id, "0123456789") != "":
			return nil, invalid("The ack id '%s' is invalid.", id)
		case c.Lookup(key) == nil:
		case c.Method.Verb() == "acknowledge":
			c.Remove(key)
		default:
			c.lease(key, c.Body.Int("ackDeadlineSeconds"))
		}
	}
	return object{}, nil
}
