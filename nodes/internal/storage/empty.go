package storage

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// stateFile matches the objects that hold a deployment's state.
var stateFile = lazy.Compile(`(^|/)deployments/[^/]+/(snapshot\.jsonl|journal-[-\d]+\.jsonl|lock)$`)

func contentsOf(bucket gcp.Ref) string {
	return generic.Find(objects).Path(bucket) + "/o?versions=true&fields=items(name,generation,timeDeleted,metadata),nextPageToken"
}

// isUpload reports whether a BucketObject made an object.
func isUpload(o object) bool { return fields.Get(o, "metadata."+generic.MarkLabel) != nil }

func notEmpty(bucket string, held []object) string {
	first := fields.String(held[0], "name")
	if held[0]["timeDeleted"] != nil { // a plain listing does not show it
		first = "an old version of " + first
	}
	return fmt.Sprintf("gs://%s is not empty: it holds %s, and %d in all", bucket, first, len(held))
}

// unlessEmptied refuses a replacement that would stop halfway, with the bucket's grants and BucketObjects gone.
// The new blueprint and the installed one are each asked, so both must have force_destroy.
func unlessEmptied(ctx context.Context, s *lifecycle.Spec, cloud lifecycle.Cloud, ref gcp.Ref, replacing bool) string {
	if !replacing || s.Bool("force_destroy", false) {
		return ""
	}
	held, _ := cloud.List(ctx, contentsOf(ref))
	if held = slices.DeleteFunc(held, isUpload); len(held) == 0 {
		return ""
	}
	return notEmpty(ref.Name(), held) + "; empty it, or install force_destroy: true by itself and keep that while the bucket is replaced"
}

// empty deletes all that a bucket holds, if it is told to. It needs no intents: what a crash leaves is listed again.
func empty(ctx context.Context, r *lifecycle.Run, rec *mutation.Record, _ object) ([]gcp.Request, error) {
	const together = 32
	client, err := r.Client()
	if err != nil {
		return nil, err
	}
	api, name := generic.Find(objects), rec.Ref.Name()
	held, err := client.List(ctx, contentsOf(rec.Ref))
	if err != nil || len(held) == 0 {
		return nil, err
	}
	if slices.ContainsFunc(held, func(o object) bool { return stateFile.MatchString(fields.String(o, "name")) && o["timeDeleted"] == nil }) {
		return nil, fmt.Errorf("gs://%s holds the state of a deployment, so it is never emptied; move that with `provision state move`, or set deletion_policy: keep", name)
	}
	// What is left of a BucketObject that has gone is no one's data.
	others := slices.DeleteFunc(slices.Clone(held), func(o object) bool { return o["timeDeleted"] != nil && isUpload(o) })
	if len(others) > 0 && !r.Bool("force_destroy", false) {
		return nil, fmt.Errorf("%s; empty it, or set force_destroy: true and install before removing it", notEmpty(name, others))
	}
	r.Host.Progress(fmt.Sprintf("deleting the %d objects of %s", len(held), name))
	deleting, ctx := errgroup.WithContext(ctx)
	deleting.SetLimit(together)
	for _, each := range held {
		deleting.Go(func() error {
			ref := generic.Child(api.Kind, rec.Ref.Relative(), fields.String(each, "name"))
			if err := client.Do(ctx, objectAPI{API: api}.Delete(ref, each)); !errors.Is(err, gcp.ErrNotFound) {
				return err
			}
			return nil
		})
	}
	return nil, deleting.Wait()
}
