package kms

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

const (
	rings = "cloudkms/v1/projects.locations.keyRings"
	keys  = rings + ".cryptoKeys"
	// ownerLabel outlasts the state, so that a later install of the deployment knows its key.
	ownerLabel = "labels.provision-deployment"
	// spellingLabel tells apart deployments whose names give the same ownerLabel, such as prod-eu and prod_eu.
	spellingLabel = "labels.provision-spelling"
)

func key() *lifecycle.Type {
	return generic.Typed{
		Type: lifecycle.Type{
			Module: "kms.key", Review: warnOfPrimary,
			Check:  func(_ context.Context, _ *lifecycle.Run, live object) error { return checkPrimary(live) },
			Finish: func(_ context.Context, r *lifecycle.Run) error { return checkPrimary(r.Attributes()) },
		},
		Table: keys, Parent: ringOf, Precious: true, Asked: true, Fixed: "versionTemplate.protectionLevel",
		Name: generic.Named(`[-\w]{1,63}`, "at most 63 letters, digits, - and _", func(s *lifecycle.Spec) string { return lifecycle.Sanitize(s.Node.Name) }),
		Fields: func(s *lifecycle.Spec, _ gcp.Ref) object {
			body := object{"purpose": cmp.Or(strings.ToUpper(s.Text("purpose")), "ENCRYPT_DECRYPT"), "labels": s.StringMap("labels"), ownerLabel: ownerOf(s)}
			if ref, applied := s.Recorded(); ref == "" || fields.Get(applied, spellingLabel) != nil { // an earlier release's keys stay as they are
				body[spellingLabel] = spellingOf(s)
			}
			if s.Has("rotation_days") {
				body["rotationPeriod"] = fmt.Sprint(s.Between("rotation_days", 1, 1, 36500)*24*60*60, "s")
			}
			return body
		},
		Judge: func(change fields.Change, _, _ object) lifecycle.Verdict { // it advances by itself
			return lifecycle.Verdict{Ignore: change.Drift && change.Path.Pattern() == nextRotation}
		},
		Adapt: func(api *generic.API, conventions *mutation.Conventions) { conventions.API = keyAPI{*api} },
		Tune: func(_ *lifecycle.Spec, api generic.API, kind *lifecycle.Kind) {
			kind.HoldsName = "a key's name is never free again, so its replacement needs another one"
			kind.Prepare, kind.Resolve, kind.Spare, kind.Reclaim = makeRing, resolve, destroyVersions, reclaim
			kind.Closed, kind.Updates[0].First = []string{destroyedLabel}, restoreVersions
			kind.Updates[0].Send = func(e lifecycle.Edit) []gcp.Request {
				if slices.Contains(e.Changed(), "rotationPeriod") && e.Wanted[nextRotation] == nil {
					e.Changes = append(e.Changes, fields.Change{Path: fields.Path{{Name: nextRotation}}, New: firstRotation(e.Next)[nextRotation]})
					e.Next = fields.Apply(e.Live, e.Changes)
				}
				return api.Update(e)
			}
		},
	}.Build()
}

func ownerOf(s *lifecycle.Spec) string { return lifecycle.Sanitize(s.Environment.Deployment) }

func spellingOf(s *lifecycle.Spec) string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(s.Environment.Deployment)))
}

func ringOf(s *lifecycle.Spec) string {
	ring := generic.Relative(s.Text("key_ring"))
	switch {
	case strings.Contains(ring, "/"):
		return ring
	case s.Has("location"):
		return generic.Project(s) + "/locations/" + s.Text("location") + "/keyRings/" + cmp.Or(ring, ownerOf(s))
	}
	return generic.InRegion(s) + "/keyRings/" + cmp.Or(ring, ownerOf(s))
}

// makeRing needs no record, since a ring costs nothing and is never deleted.
func makeRing(ctx context.Context, r *lifecycle.Run) error {
	client, err := r.Client()
	if err != nil {
		return err
	}
	api, ring := generic.Find(rings), gcp.Ref("//cloudkms.googleapis.com/"+ringOf(r.Spec))
	if live, err := api.Get(ctx, client.Get, ring); live != nil || err != nil {
		return err
	}
	if err := client.Do(ctx, api.Insert(ring, object{})); !errors.Is(err, gcp.ErrExists) {
		return err
	}
	return nil
}

const nextRotation = "nextRotationTime"

// firstRotation returns the time that must go with a key's period, if it has one.
func firstRotation(key object) object {
	period, err := time.ParseDuration(fields.String(key, "rotationPeriod"))
	if err != nil {
		return nil
	}
	return object{nextRotation: time.Now().Add(period).UTC().Format(time.RFC3339)}
}

func resolve(_ context.Context, s *lifecycle.Spec, _ lifecycle.Cloud, _ gcp.Ref, body object) (object, error) {
	if s.Planning() || body[nextRotation] != nil {
		return nil, nil
	}
	return firstRotation(body), nil
}
