package pubsub

import (
	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

func topic() *lifecycle.Type {
	return generic.Typed{
		Type: lifecycle.Type{Module: "pubsub.topic", Import: []importer.Kind{{NodeType: "Topic", API: topics, Describe: func(d *importer.Describer) {
			d.Copy("labels", "labels")
		}}}},
		Table: topics, Name: named,
		Fields: func(s *lifecycle.Spec, _ gcp.Ref) object { return object{"labels": s.StringMap("labels")} },
		Names:  func(ref gcp.Ref) object { return object{"name": generic.NameOf(ref), "topic_path": ref.Relative()} },
	}.Build()
}
