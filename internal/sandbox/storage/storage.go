package storage

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/generic"
)

const (
	linkPrefix = "https://www.googleapis.com/storage/v1/"
	pageSize   = 1000
	// versionMark comes between the path and the generation of a noncurrent version. No name holds it.
	versionMark = "\n"
)

func objectPath(bucket, name string) string { return bucketPath(bucket) + "/o/" + name }

func (c *call) serve() (any, error) {
	c.Synchronous = c.Mutation
	switch c.Method.ID {
	case "storage.buckets.list":
		return c.list("storage#buckets", "buckets:"+c.Query.Get("project"), bucketPath(""))
	case "storage.buckets.insert":
		return c.insertBucket()
	}
	serve := bucketMethods[strings.TrimPrefix(c.Method.ID, "storage.")]
	if serve == nil && (generic.Serves(c.Method) || generic.IsPolicyMethod(c.Method)) {
		serve = func(bucketCall) (any, error) { return generic.Serve(c.Cloud, c.Call) }
	} else if serve == nil {
		return nil, core.Unimplemented(c.Method.ID)
	}
	bucket := c.Params["bucket"]
	// Adding to a project's bucket is a first use of that project too. A read leaves the name free.
	unused := c.Lookup(bucketPath(bucket)) == nil && c.Counter(bucketPath(bucket)) == 0 && core.NamePattern.MatchString(bucket)
	if unused && c.Method.Verb() == "insert" {
		if err := c.EnsureProject(bucket); err != nil {
			return nil, err
		}
	}
	if c.Lookup(bucketPath(bucket)) == nil && (!unused || c.Method.Verb() == "insert" || c.Method.Resource() != "objects") {
		return nil, core.Errorf(http.StatusNotFound, "notFound", "The specified bucket does not exist.")
	}
	return serve(bucketCall{c, bucket})
}

// A bucketCall is a call within a bucket that exists.
type bucketCall struct {
	*call
	bucket string
}

var bucketMethods = map[string]func(bucketCall) (any, error){
	"buckets.get":                 bucketCall.getBucket,
	"buckets.patch":               bucketCall.changeBucket,
	"buckets.update":              bucketCall.changeBucket,
	"buckets.lockRetentionPolicy": bucketCall.changeBucket,
	"buckets.delete":              bucketCall.deleteBucket,
	"buckets.getIamPolicy":        bucketCall.policy,
	"buckets.setIamPolicy":        bucketCall.policy,
	"objects.insert":              bucketCall.upload,
	"objects.get":                 bucketCall.getObject,
	"objects.patch":               bucketCall.patchObject,
	"objects.delete":              bucketCall.deleteObject,
	"objects.list": func(b bucketCall) (any, error) {
		return b.list("storage#objects", objectPath(b.bucket, ""), objectPath(b.bucket, ""))
	},
}

// list lists what is under a key. The paths there are root and a name.
func (c *call) list(kindName, key, root string) (any, error) {
	if c.Query.Get("matchGlob") != "" || c.Query.Get("filter") != "" {
		return nil, core.Unimplemented("matchGlob and filter")
	}
	p, err := c.Pager(pageSize, false)
	if err != nil {
		return nil, err
	}
	answer, folder := object{"kind": kindName}, ""
	prefix, delimiter, end := c.Query.Get("prefix"), c.Query.Get("delimiter"), c.Query.Get("endOffset")
	for r := range c.Under(key, p.After) {
		name, _, noncurrent := strings.Cut(strings.TrimPrefix(r.Path, root), versionMark)
		rest, wanted := strings.CutPrefix(name, prefix)
		if !wanted || noncurrent && !strings.EqualFold(c.Query.Get("versions"), "true") || name < c.Query.Get("startOffset") || end != "" && name >= end {
			continue
		}
		if folder != "" && strings.HasPrefix(name, folder) {
			p.After = r.Path
			continue
		}
		if !p.Add(r.Path) {
			break
		}
		if head, _, nested := strings.Cut(rest, delimiter); nested && delimiter != "" {
			folder = prefix + head + delimiter
			answer["prefixes"] = append(answer.List("prefixes"), folder)
		} else {
			answer["items"] = append(answer.List("items"), r.Body)
		}
	}
	return p.Finish(answer), nil
}

// checkPreconditions checks an object against a call's conditions. One that does not exist has generation 0.
func checkPreconditions(query url.Values, r *core.Resource) error {
	var stored object
	if r != nil {
		stored = r.Object()
	}
	for _, field := range []string{"Generation", "Metageneration"} {
		current := cmp.Or(stored.Str(strings.ToLower(field)), "0")
		if name := "if" + field + "Match"; query.Has(name) && query.Get(name) != current {
			return core.ConditionNotMet("At least one of the pre-conditions you specified did not hold.")
		}
		if query.Get("if"+field+"NotMatch") == current {
			return core.Errorf(http.StatusNotModified, "notModified", "Not modified.")
		}
	}
	return nil
}

func (b bucketCall) object() (*core.Resource, error) {
	r := b.Lookup(objectPath(b.bucket, b.Params["object"]))
	if b.Query.Has("generation") {
		r = cmp.Or(b.Lookup(objectPath(b.bucket, b.Params["object"])+versionMark+b.Query.Get("generation")), r)
	}
	if r == nil || b.Query.Has("generation") && b.Query.Get("generation") != r.Object()["generation"] {
		return nil, core.Errorf(http.StatusNotFound, "notFound", "No such object: %s/%s", b.bucket, b.Params["object"])
	}
	return r, checkPreconditions(b.Query, r)
}

func (b bucketCall) getObject() (any, error) {
	r, err := b.object()
	if err != nil {
		return nil, err
	}
	if b.Query.Get("alt") != "media" {
		return r.Body, nil
	}
	stored := r.Object()
	if stored["size"] != strconv.Itoa(len(r.Data)) {
		return nil, core.Unimplemented("the download of an object over 64 MiB")
	}
	return core.RawReply{Status: http.StatusOK, Body: r.Data, Header: map[string]string{
		"Content-Type": stored.Str("contentType"), "X-Goog-Hash": "crc32c=" + stored.Str("crc32c") + ",md5=" + stored.Str("md5Hash"),
		"X-Goog-Generation": stored.Str("generation"), "X-Goog-Metageneration": stored.Str("metageneration"),
		"Last-Modified": r.Time.UTC().Format(http.TimeFormat),
	}}, nil
}

func (b bucketCall) checkWriteRate(r *core.Resource) error {
	if r != nil && b.Enabled(ObjectWriteLimit) && time.Since(r.Time) < time.Second {
		return core.Errorf(http.StatusTooManyRequests, "rateLimitExceeded", "The object %s exceeded the rate limit for object mutation operations.", r.Path)
	}
	return nil
}

func (b bucketCall) patchObject() (any, error) {
	r, err := b.object()
	if err := cmp.Or(err, b.checkWriteRate(r)); err != nil {
		return nil, err
	}
	old, body := r.Object(), r.Object()
	body.Merge(b.Body)
	body.CopyFrom(old, "kind", "id", "name", "bucket", "generation", "size", "crc32c", "md5Hash", "timeCreated", "selfLink")
	body["metageneration"], body["updated"] = strconv.Itoa(old.Int("metageneration")+1), core.UTCTime(time.Now())
	b.Update(r.Path, func(r *core.Resource) { r.Body, r.Time = core.Encode(body), time.Now() })
	return body, nil
}

func (b bucketCall) deleteObject() (any, error) {
	r, err := b.object()
	if err != nil {
		return nil, err
	}
	return core.RawReply{Status: http.StatusNoContent}, b.retire(r, !b.Query.Has("generation"))
}

// retire removes an object, if there is one. A bucket with versioning can keep it as a noncurrent version.
func (b bucketCall) retire(r *core.Resource, mayKeep bool) error {
	if r == nil {
		return nil
	}
	body, bucket := r.Object(), b.settings()
	keeps := mayKeep && bucket.Bool("versioning.enabled")
	created, _ := time.Parse(time.RFC3339, body.Str("timeCreated")) // The sandbox wrote it.
	if period := bucket.Int("retentionPolicy.retentionPeriod"); !keeps && period > 0 && time.Since(created).Seconds() < float64(period) {
		return core.Errorf(http.StatusForbidden, "retentionPolicyNotMet", "Object '%s' is subject to the bucket's retention policy.", body["name"])
	}
	if b.Remove(r.Path); keeps {
		body["timeDeleted"] = core.UTCTime(time.Now())
		version := *r
		version.Path, version.Body = r.Path+versionMark+body.Str("generation"), core.Encode(body)
		b.Put(&version)
	}
	return nil
}

func (b bucketCall) putObject(body object, query url.Values, data *core.Content) (any, error) {
	name := cmp.Or(query.Get("name"), body.Str("name"))
	if name == "" || len(name) > 1024 || strings.ContainsAny(name, "\r\n") {
		return nil, core.BadRequest("required", "The object needs a name of at most 1024 bytes, on one line.")
	}
	path, now := objectPath(b.bucket, name), time.Now()
	if err := cmp.Or(checkPreconditions(query, b.Lookup(path)), b.checkWriteRate(b.Lookup(path))); err != nil {
		return nil, err
	}
	for field, sum := range checksums(data) {
		if body.Has(field) && body[field] != sum {
			return nil, core.BadRequest("invalid", "Provided %s does not match the data.", field)
		}
		body[field] = sum
	}
	if err := b.retire(b.Lookup(path), true); err != nil {
		return nil, err
	}
	generation := strconv.FormatUint(1_700_000_000_000_000+b.Next("generation"), 10)
	self := bucketPath(b.bucket) + "/o/" + url.PathEscape(name)
	body.Merge(object{
		"kind": "storage#object", "id": b.bucket + "/" + name + "/" + generation, "name": name, "bucket": b.bucket,
		"selfLink": linkPrefix + self, "generation": generation, "metageneration": "1", "size": strconv.FormatInt(data.Size, 10),
		"mediaLink":   "https://storage.googleapis.com/download/storage/v1/" + self + "?generation=" + generation + "&alt=media",
		"timeCreated": core.UTCTime(now), "updated": core.UTCTime(now),
	})
	body.Fill(object{"contentType": cmp.Or(data.MediaType, "application/octet-stream"), "storageClass": "STANDARD"})
	b.Put(&core.Resource{Path: path, Parent: objectPath(b.bucket, ""), Body: core.Encode(body), Data: data.Kept, Time: now})
	return body, nil
}
