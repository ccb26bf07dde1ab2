package logging

import (
	"cmp"
	"context"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const (
	sinks  = "logging/v2/sinks"
	writer = "writerIdentity"
	// sharedWriter writes for the sinks that have no identity of their own.
	sharedWriter = "serviceAccount:cloud-logs@system.gserviceaccount.com"
)

func hasOwnWriter(sink object) bool {
	return cmp.Or(fields.String(sink, writer), sharedWriter) != sharedWriter
}

func wantsOwnWriter(s *lifecycle.Spec) bool { return s.Bool("unique_writer_identity", false) }

func sinkAPI(ownWriter bool) generic.API {
	api := generic.Find(sinks)
	if ownWriter {
		api.Parameters = object{"uniqueWriterIdentity": true}
	}
	return api
}

func tuneSink(s *lifecycle.Spec, _ generic.API, kind *lifecycle.Kind) {
	kind.API = sinkAPI(wantsOwnWriter(s))
	kind.ReviewDeletion = func(_ context.Context, _ *lifecycle.Spec, _ lifecycle.Cloud, ref gcp.Ref, proposal *plugin.Proposal) {
		if ref.Name() == "_Default" || ref.Name() == "_Required" {
			proposal.Refused = "GCP never deletes the sink " + ref.Name() + "; release it with `provision forget " + s.Node.Name + "`"
		}
	}
	kind.Updates[0].Send = func(e lifecycle.Edit) []gcp.Request { // once it has its own, GCP refuses an update that does not say so
		return sinkAPI(hasOwnWriter(e.Live)).Update(e)
	}
}

// reviewWriter plans what [giveOwnWriter] does, which no field of the body shows.
func reviewWriter(s *lifecycle.Spec, next object, proposal *plugin.Proposal) {
	if wantsOwnWriter(s) && !hasOwnWriter(next) {
		proposal.Fields = append(proposal.Fields, plugin.FieldChange{Path: writer, Old: next[writer], New: plugin.Unknown{}})
		next[writer] = fields.Unknown
	}
}

func giveOwnWriter(ctx context.Context, r *lifecycle.Run) error {
	if !wantsOwnWriter(r.Spec) || hasOwnWriter(r.Attributes()) {
		return nil
	}
	_, err := r.Change(ctx, func(live object) []gcp.Request {
		api := sinkAPI(true)
		api.Mask = "destination" // an update must name some field
		return api.Update(lifecycle.Edit{Ref: r.Ref(), Live: live, Next: live})
	})
	return err
}
