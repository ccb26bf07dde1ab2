// Package pubsub holds the node types of Pub/Sub.
package pubsub

import (
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/nodes/internal/iam"
)

type object = lifecycle.Object

// Types returns them.
func Types() []*lifecycle.Type {
	return []*lifecycle.Type{
		topic(), subscription(), message(), pull(), acknowledge(),
		iam.WholePolicy("pubsub.topic_policy", "Topic", topicOf), iam.WholePolicy("pubsub.subscription_policy", "Subscription", subscriptionOf),
	}
}

const (
	host          = "//pubsub.googleapis.com/"
	topics        = "pubsub/v1/projects.topics"
	subscriptions = "pubsub/v1/projects.subscriptions"
)

var spelt = generic.Named(`[A-Za-z][-\w.~+%]{2,254}`, "3 to 255 letters, digits and -_.~+%, and start with a letter",
	func(s *lifecycle.Spec) string { return s.Node.Name })

func named(s *lifecycle.Spec, given string) string {
	name := spelt(s, given)
	if strings.HasPrefix(name, "goog") && !s.External() {
		s.Errorf("name", "%q cannot be its name, which cannot start with goog", name)
	}
	return name
}

func topicOf(s *lifecycle.Spec) gcp.Ref { return refIn(s, "topic", "Topic", topics) }

func subscriptionOf(s *lifecycle.Spec) gcp.Ref {
	return refIn(s, "subscription", "Subscription", subscriptions)
}

func refIn(s *lifecycle.Spec, input, nodeType, table string) gcp.Ref {
	k := generic.Find(table).Kind
	name := generic.NameIn(s, input, nodeType, func() string { return generic.Project(s) + "/" + k.Segment })
	parent, last, isWhole := generic.SplitName(k, name)
	if !isWhole {
		s.Errorf(input, "%q is not the name of one of the %s, which looks like NAME or projects/PROJECT/%[2]s/NAME", name, k.Segment)
		return host + fields.Unknown
	}
	return generic.Child(k, parent, last)
}
