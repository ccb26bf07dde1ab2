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

// empty deletes all that a bucket holds, if it is told to. It needs no intents: what a crash leaves is listed again.
func empty(ctx context.Context, r *lifecycle.Run, rec *mutation.Record, _ object) ([]gcp.Request, error) {
	const together = 32
	client, err := r.Client()
	if err != nil {
		return nil, err
	}
	api, name := generic.Find(objects), rec.Ref.Name()
	held, err := client.List(ctx, api.Path(rec.Ref)+"/o?versions=true&fields=items(name,generation,timeDeleted),nextPageToken")
	if err != nil || len(held) == 0 {
		return nil, err
	}
	if slices.ContainsFunc(held, func(o object) bool { return stateFile.MatchString(fields.String(o, "name")) && o["timeDeleted"] == nil }) {
		return nil, fmt.Errorf("gs://%s holds the state of a deployment, so it is never emptied; move that with `provision state move`, or set deletion_policy: keep", name)
	}
	if !r.Bool("force_destroy", false) {
		first := fields.String(held[0], "name")
		if held[0]["timeDeleted"] != nil { // a plain listing does not show it
			first = "an old version of " + first
		}
		return nil, fmt.Errorf("gs://%s is not empty: it holds %s, and %d in all; empty it, or set force_destroy: true and install before removing it", name, first, len(held))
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
