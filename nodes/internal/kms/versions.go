package kms

import (
	"context"
	"net/http"
	"path"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// keyAPI stops a key's rotation in place of deleting it, which GCP allows only once its versions are destroyed, weeks later.
type keyAPI struct{ generic.API }

func (a keyAPI) Delete(ref gcp.Ref, _ object) gcp.Request {
	request := a.Call("patch", ref, object{})
	request.Query = map[string]string{"updateMask": "rotationPeriod," + nextRotation}
	return request
}

// eachVersion returns the requests that a function gives for each of a key's versions, by its path and state.
func eachVersion(ctx context.Context, cloud lifecycle.Cloud, key gcp.Ref, requests func(path, state string) []gcp.Request) (all []gcp.Request, _ error) {
	collection := generic.Find(keys).Path(key) + "/cryptoKeyVersions"
	versions, err := cloud.List(ctx, collection)
	for _, each := range versions {
		all = append(all, requests(collection+"/"+path.Base(fields.String(each, "name")), fields.String(each, "state"))...)
	}
	return all, err
}

func destroyVersions(ctx context.Context, r *lifecycle.Run, rec *mutation.Record, _ object) ([]gcp.Request, error) {
	cloud, err := r.Cloud()
	if err != nil {
		return nil, err
	}
	r.Host.Log(plugin.LevelWarning, "its versions are scheduled for destruction; until then, installing it again restores them")
	return eachVersion(ctx, cloud, rec.Ref, func(path, state string) []gcp.Request {
		if state != "ENABLED" && state != "DISABLED" {
			return nil
		}
		return []gcp.Request{{Method: http.MethodPost, Path: path + ":destroy", Body: object{}}}
	})
}

// reclaim takes back a key that an earlier install of the deployment left.
func reclaim(ctx context.Context, s *lifecycle.Spec, cloud lifecycle.Cloud, ref gcp.Ref) (object, []gcp.Request, error) {
	live, err := generic.Find(keys).Get(ctx, cloud.Get, ref)
	if fields.String(live, ownerLabel) != ownerOf(s) {
		return nil, nil, err
	}
	revive, err := eachVersion(ctx, cloud, ref, func(path, state string) []gcp.Request {
		if state != "DESTROY_SCHEDULED" {
			return nil
		}
		return []gcp.Request{
			{Method: http.MethodPost, Path: path + ":restore", Body: object{}},
			{Method: http.MethodPatch, Path: path, Query: map[string]string{"updateMask": "state"}, Body: object{"state": "ENABLED"}},
		}
	})
	return live, revive, err
}
