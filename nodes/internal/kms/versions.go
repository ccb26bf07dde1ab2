package kms

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strconv"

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

const scheduled = "DESTROY_SCHEDULED"

func versionsOf(key gcp.Ref) string { return generic.Find(keys).Path(key) + "/cryptoKeyVersions" }

func pathOf(key gcp.Ref, version object) string {
	return versionsOf(key) + "/" + path.Base(fields.String(version, "name"))
}

// destroyedLabel is on a key from before an uninstall destroys its versions, until an install has restored them.
const destroyedLabel = "labels.provision-destroyed"

func destroyVersions(ctx context.Context, r *lifecycle.Run, rec *mutation.Record, live object) ([]gcp.Request, error) {
	cloud, err := r.Cloud()
	if err != nil {
		return nil, err
	}
	r.Host.Log(plugin.LevelWarning, "its versions are scheduled for destruction; until then, installing it again restores them")
	mark := generic.Find(keys).Call("patch", rec.Ref, fields.Merge(fields.Pick(live, "labels"), generic.Fields(object{destroyedLabel: "true"})))
	mark.Query = map[string]string{"updateMask": "labels"}
	requests := []gcp.Request{mark}
	versions, err := cloud.List(ctx, versionsOf(rec.Ref))
	for _, version := range versions {
		if version["state"] == "ENABLED" || version["state"] == "DISABLED" {
			requests = append(requests, gcp.Request{Method: http.MethodPost, Path: pathOf(rec.Ref, version) + ":destroy", Body: object{}})
		}
	}
	return requests, err
}

// restoreVersions undoes [destroyVersions]. It enables only the version in use, since an older one may have been withdrawn on purpose.
func restoreVersions(e lifecycle.Edit) (requests []gcp.Request) {
	if fields.Get(e.Live, destroyedLabel) == nil {
		return nil
	}
	inUse, newest := fields.As[object](e.Live["primary"]), 0
	for _, version := range e.List(versionsOf(e.Ref)) {
		if version["state"] == scheduled {
			requests = append(requests, gcp.Request{Method: http.MethodPost, Path: pathOf(e.Ref, version) + ":restore", Body: object{}})
		}
		if number, _ := strconv.Atoi(path.Base(fields.String(version, "name"))); e.Live["primary"] == nil && number > newest {
			inUse, newest = version, number
		}
	}
	if inUse["state"] == scheduled || inUse["state"] == "DISABLED" {
		requests = append(requests, gcp.Request{
			Method: http.MethodPatch, Path: pathOf(e.Ref, inUse), Query: map[string]string{"updateMask": "state"}, Body: object{"state": "ENABLED"},
		})
	}
	return requests
}

// checkPrimary fails for a key that cannot encrypt.
func checkPrimary(live object) error {
	if state := fields.String(live, "primary.state"); state != "" && state != "ENABLED" {
		return fmt.Errorf("its primary version is %s; restore and enable that, or make a new version the primary one", state)
	}
	return nil
}

// warnOfPrimary only warns, since someone may have withdrawn the version on purpose.
func warnOfPrimary(s *lifecycle.Spec, next object, proposal *plugin.Proposal) {
	restores := slices.ContainsFunc(proposal.Fields, func(f plugin.FieldChange) bool { return f.Path == destroyedLabel })
	if err := checkPrimary(next); err != nil && !restores {
		s.Warnf("", "%v", err)
	}
}

// reclaim takes back a key that an earlier install of the deployment left.
func reclaim(ctx context.Context, s *lifecycle.Spec, cloud lifecycle.Cloud, ref gcp.Ref) (object, []gcp.Request, error) {
	live, err := generic.Find(keys).Get(ctx, cloud.Get, ref)
	if fields.String(live, ownerLabel) != ownerOf(s) || cmp.Or(fields.String(live, spellingLabel), spellingOf(s)) != spellingOf(s) {
		return nil, nil, err
	}
	return live, nil, nil
}
