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
	"github.com/gcp-provision/gcp-provision/plugin"
)

// stateFile matches the objects that hold a deployment's state.
var stateFile = lazy.Compile(`(^|/)deployments/[^/]+/(snapshot\.jsonl|journal-[-\d]+\.jsonl|lock)$`)

func contentsOf(bucket gcp.Ref) string {
	return generic.Find(objects).Path(bucket) + "/o?versions=true&fields=items(name,generation,timeDeleted,metadata),nextPageToken"
}

func notEmpty(bucket string, example object, count int) string {
	name := fields.String(example, "name")
	if example["timeDeleted"] != nil { // a plain listing does not show it
		name = "an old version of " + name
	}
	return fmt.Sprintf("gs://%s is not empty: it holds %s, and %d in all", bucket, name, count)
}

// unlessEmptied refuses a replacement that would stop halfway, with the bucket's grants and BucketObjects gone.
// The new blueprint and the installed one are each asked, so both must have force_destroy.
func unlessEmptied(ctx context.Context, s *lifecycle.Spec, cloud lifecycle.Cloud, ref gcp.Ref, proposal *plugin.Proposal) {
	const most = 1000 // the run finds any beyond
	if proposal.Action != plugin.ActionReplace && s.Node.Action != plugin.ActionReplace || s.Bool("force_destroy", false) {
		return
	}
	held, _ := cloud.List(ctx, contentsOf(ref))
	for _, each := range held[:min(most, len(held))] {
		proposal.Requires = append(proposal.Requires, plugin.Requirement{
			Claim: string(generic.Child(generic.Find(objects).Kind, ref.Relative(), fields.String(each, "name"))), Deleted: true,
			Refusal: notEmpty(ref.Name(), each, len(held)) + "; empty it, or install force_destroy: true by itself and keep that while the bucket is replaced",
		})
	}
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
	if !r.Bool("force_destroy", false) {
		return nil, fmt.Errorf("%s; empty it, or set force_destroy: true and install before removing it", notEmpty(name, held[0], len(held)))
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
