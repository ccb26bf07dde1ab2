package storage

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/generic"
)

var bucketNamePattern = lazy.Compile(`^[a-z0-9][-a-z0-9_.]{1,61}[a-z0-9]$`)

func bucketPath(bucket string) string { return "b/" + bucket }

func (c *call) insertBucket() (any, error) {
	name := c.Body.Str("name")
	if !bucketNamePattern.MatchString(name) {
		return nil, core.BadRequest("invalid", "Invalid bucket name: '%s'", name)
	}
	if c.Lookup(bucketPath(name)) != nil {
		return nil, core.Errorf(http.StatusConflict, "conflict", "The requested bucket name is not available.")
	}
	body := c.Body.Clone()
	if err := core.CheckLabels(body.Obj("labels")); err != nil {
		return nil, err
	}
	c.putBucket(c.Query.Get("project"), body, "")
	return body, nil
}

func (s *service) putBucket(project string, body object, maker string) {
	path, location := bucketPath(body.Str("name")), strings.ToUpper(cmp.Or(body.Str("location"), "US"))
	body.Merge(object{
		"kind": "storage#bucket", "id": body["name"], "selfLink": linkPrefix + path, "projectNumber": core.ProjectNumber(project),
		"timeCreated": core.UTCTime(time.Now()), "location": location, "locationType": "multi-region",
	})
	if strings.Contains(location, "-") {
		body["locationType"] = "region"
	} else if body.Has("customPlacementConfig") || strings.ContainsAny(location, "0123456789") {
		body["locationType"] = "dual-region"
	}
	completeBucket(body, nil)
	body["updated"] = body["timeCreated"]
	s.Put(&core.Resource{Path: path, Parent: "buckets:" + project, Body: core.Encode(body), Maker: maker})
}

// completeBucket adds what Storage fills in. A new bucket has no old.
func completeBucket(body, old object) {
	const uniform, twin = "iamConfiguration.uniformBucketLevelAccess.enabled", "iamConfiguration.bucketPolicyOnly.enabled"
	now, metageneration := core.UTCTime(time.Now()), old.Int("metageneration")+1
	access := object{"enabled": body.Bool(uniform)}
	if body.Bool(uniform) == old.Bool(uniform) && body.Has(twin) {
		access["enabled"] = body.Bool(twin)
	}
	body.Prune()
	body.Merge(object{
		"metageneration": strconv.Itoa(metageneration), "etag": base64.StdEncoding.EncodeToString(binary.AppendUvarint([]byte{8}, uint64(metageneration))),
		"updated": now, "iamConfiguration": object{"uniformBucketLevelAccess": access, "bucketPolicyOnly": access},
	})
	body.Fill(object{
		"storageClass": "STANDARD", "iamConfiguration": object{"publicAccessPrevention": "inherited"},
		"softDeletePolicy": object{"retentionDurationSeconds": "604800", "effectiveTime": now},
	})
	if body["storageClass"] = strings.ToUpper(body.Str("storageClass")); body["locationType"] != "region" {
		body.Fill(object{"rpo": "DEFAULT"})
	}
	if !body.Has("lifecycle.rule") {
		delete(body, "lifecycle")
	}
	if body.Int("retentionPolicy.retentionPeriod") == 0 {
		delete(body, "retentionPolicy")
	} else {
		body.Obj("retentionPolicy").Fill(object{"effectiveTime": now})
	}
}

func (b bucketCall) stored() (*core.Resource, error) {
	r := b.Lookup(bucketPath(b.bucket))
	return r, checkPreconditions(b.Query, r)
}

// settings is nil for a project's bucket that is not yet made.
func (b bucketCall) settings() object {
	if r := b.Lookup(bucketPath(b.bucket)); r != nil {
		return r.Object()
	}
	return nil
}

func (b bucketCall) getBucket() (any, error) {
	r, err := b.stored()
	return r.Body, err
}

// changeBucket serves patch, update and lockRetentionPolicy.
func (b bucketCall) changeBucket() (any, error) {
	r, err := b.stored()
	if err != nil {
		return nil, err
	}
	old, body, locks := r.Object(), r.Object(), b.Method.Verb() == "lockRetentionPolicy"
	if b.Method.Verb() == "update" {
		body = object{}
		body.CopyFrom(old, "location", "hierarchicalNamespace")
	}
	body.Merge(b.Body)
	locked := old.Bool("retentionPolicy.isLocked")
	if err := cmp.Or(
		core.CheckLabels(body.Obj("labels")),
		body.Check(!body.Has("location") || strings.EqualFold(body.Str("location"), old.Str("location")), "location", "It cannot be changed."),
		body.Check(body.Bool("hierarchicalNamespace.enabled") == old.Bool("hierarchicalNamespace.enabled"), "hierarchicalNamespace", "It cannot be changed."),
		body.Check(!locks || body.Has("retentionPolicy"), "retentionPolicy", "The bucket has none to lock."),
	); err != nil {
		return nil, err
	}
	if locked && body.Int("retentionPolicy.retentionPeriod") < old.Int("retentionPolicy.retentionPeriod") {
		return nil, core.Errorf(http.StatusForbidden, "forbidden", "Cannot reduce or remove the locked retention policy of bucket '%s'.", b.bucket)
	}
	if delete(body.Obj("retentionPolicy"), "isLocked"); locked || locks {
		body.Obj("retentionPolicy")["isLocked"] = true
	}
	body.CopyFrom(old, "kind", "id", "name", "selfLink", "projectNumber", "timeCreated", "location", "locationType")
	completeBucket(body, old)
	b.Update(r.Path, func(r *core.Resource) { r.Body = core.Encode(body) })
	return body, nil
}

func (b bucketCall) deleteBucket() (any, error) {
	if _, err := b.stored(); err != nil {
		return nil, err
	}
	if b.First(objectPath(b.bucket, "")) != "" {
		return nil, core.Errorf(http.StatusConflict, "conflict", "The bucket you tried to delete is not empty.")
	}
	b.Remove(bucketPath(b.bucket))
	generic.RemoveBelow(b.Cloud, "storage", bucketPath(b.bucket))
	b.Next(bucketPath(b.bucket)) // Counted, so that it is not created again on its next use.
	return core.RawReply{Status: http.StatusNoContent}, nil
}

// policy starts with the roles that a project's owners, editors and viewers have on its buckets.
func (b bucketCall) policy() (any, error) {
	r := b.Lookup(bucketPath(b.bucket))
	project := strings.TrimPrefix(r.Parent, "buckets:")
	return generic.ServePolicy(b.Cloud, b.Call, r.Path, []any{
		object{"role": "roles/storage.legacyBucketOwner", "members": []any{"projectEditor:" + project, "projectOwner:" + project}},
		object{"role": "roles/storage.legacyBucketReader", "members": []any{"projectViewer:" + project}},
	})
}
