package storage

import (
	"cmp"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/generic"
)

var bucketNamePattern = regexp.MustCompile(`^[a-z0-9][-a-z0-9_.]{1,61}[a-z0-9]$`)

func bucketPath(bucket string) string { return "b/" + bucket }

func (c *call) insertBucket() (any, error) {
	name := c.Body.Str("name")
	if !bucketNamePattern.MatchString(name) {
		return nil, core.BadRequest("invalid", "Invalid bucket name: '%s'", name)
	}
	if c.Lookup(bucketPath(name)) != nil {
		return nil, core.Errorf(http.StatusConflict, "conflict", "The requested bucket name is not available.")
	}
	c.putBucket(c.Query.Get("project"), c.Body, "")
	return c.Body, nil
}

func (s *service) putBucket(project string, body object, maker string) {
	path, now := bucketPath(body.Str("name")), core.UTCTime(time.Now())
	body.Merge(object{
		"kind": "storage#bucket", "id": body["name"], "selfLink": linkPrefix + path, "projectNumber": core.ProjectNumber(project),
		"metageneration": "1", "timeCreated": now, "updated": now, "location": strings.ToUpper(cmp.Or(body.Str("location"), "US")),
	})
	body.Fill(object{"storageClass": "STANDARD"})
	s.Put(&core.Resource{Path: path, Parent: "buckets:" + project, Body: core.Encode(body), Maker: maker})
}

func (b bucketCall) patchBucket() (any, error) {
	r := b.Lookup(bucketPath(b.bucket))
	if err := checkPreconditions(b.Query, r); err != nil {
		return nil, err
	}
	old, body := r.Object(), r.Object()
	body.Merge(b.Body)
	body.CopyFrom(old, "kind", "id", "name", "selfLink", "projectNumber", "timeCreated", "location")
	body["metageneration"], body["updated"] = strconv.Itoa(old.Int("metageneration")+1), core.UTCTime(time.Now())
	b.Update(r.Path, func(r *core.Resource) { r.Body = core.Encode(body) })
	return body, nil
}

func (b bucketCall) deleteBucket() (any, error) {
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
