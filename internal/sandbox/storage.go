package sandbox

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	storageLinks    = "https://www.googleapis.com/storage/v1/"
	storagePageSize = 1000
)

var bucketNamePattern = regexp.MustCompile(`^[a-z0-9][-a-z0-9_.]{1,61}[a-z0-9]$`)

func bucketPath(bucket string) string       { return "b/" + bucket }
func objectPath(bucket, name string) string { return bucketPath(bucket) + "/o/" + name }

func (c *cloud) putBucket(project string, body object, maker string) {
	path, now := bucketPath(body.str("name")), utcTime(time.Now())
	body.merge(object{
		"kind": "storage#bucket", "id": body["name"], "selfLink": storageLinks + path, "projectNumber": projectNumber(project),
		"metageneration": "1", "timeCreated": now, "updated": now, "location": strings.ToUpper(cmp.Or(body.str("location"), "US")),
	})
	body.fill(object{"storageClass": "STANDARD"})
	c.put(&resource{Path: path, Parent: "buckets:" + project, Body: encode(body), Maker: maker})
}

func (c *call) storage(sessions uploads) (any, error) {
	c.blocks = c.mutation
	switch name, project := c.body.str("name"), c.query.Get("project"); c.method.ID {
	case "storage.buckets.list":
		return c.listStorage("storage#buckets", "buckets:"+project, bucketPath(""))
	case "storage.buckets.insert":
		if !bucketNamePattern.MatchString(name) {
			return nil, badRequest("invalid", "Invalid bucket name: '%s'", name)
		}
		if c.items[bucketPath(name)] != nil {
			return nil, refusal(http.StatusConflict, "conflict", "The requested bucket name is not available.")
		}
		c.putBucket(project, c.body, "")
		return c.body, nil
	}
	serve := bucketMethods[strings.TrimPrefix(c.method.ID, "storage.")]
	if serve == nil {
		return nil, unimplemented(c.method.ID)
	}
	bucket := c.params["bucket"]
	// Naming a project's bucket is a first use of that project too.
	if c.items[bucketPath(bucket)] == nil && c.counters[bucketPath(bucket)] == 0 && namePattern.MatchString(bucket) {
		if err := c.seed(bucket); err != nil {
			return nil, err
		}
	}
	if c.items[bucketPath(bucket)] == nil {
		return nil, refusal(http.StatusNotFound, "notFound", "The specified bucket does not exist.")
	}
	return serve(bucketCall{c, bucket, sessions})
}

// A bucketCall is a call within a bucket that exists.
type bucketCall struct {
	*call
	bucket   string
	sessions uploads
}

var bucketMethods = map[string]func(bucketCall) (any, error){
	"buckets.get":    func(b bucketCall) (any, error) { return b.items[bucketPath(b.bucket)].Body, nil },
	"buckets.delete": bucketCall.deleteBucket,
	"objects.insert": bucketCall.upload,
	"objects.get":    bucketCall.getObject,
	"objects.patch":  bucketCall.patchObject,
	"objects.delete": bucketCall.deleteObject,
	"objects.list": func(b bucketCall) (any, error) {
		return b.listStorage("storage#objects", objectPath(b.bucket, ""), objectPath(b.bucket, ""))
	},
}

func (b bucketCall) deleteBucket() (any, error) {
	if b.first(objectPath(b.bucket, "")) != "" {
		return nil, refusal(http.StatusConflict, "conflict", "The bucket you tried to delete is not empty.")
	}
	b.remove(bucketPath(b.bucket))
	b.next(bucketPath(b.bucket)) // Counted, so that it does not spring up again.
	return rawReply{status: http.StatusNoContent}, nil
}

// listStorage lists what is under a key. The paths there are root and a name.
func (c *call) listStorage(kindName, key, root string) (any, error) {
	if c.query.Get("matchGlob") != "" || c.query.Get("filter") != "" {
		return nil, unimplemented("matchGlob and filter")
	}
	p, err := c.pager(storagePageSize)
	if err != nil {
		return nil, err
	}
	answer, folder := object{"kind": kindName}, ""
	prefix, delimiter, end := c.query.Get("prefix"), c.query.Get("delimiter"), c.query.Get("endOffset")
	for r := range c.under(key, p.after) {
		name := strings.TrimPrefix(r.Path, root)
		rest, wanted := strings.CutPrefix(name, prefix)
		if !wanted || name < c.query.Get("startOffset") || end != "" && name >= end {
			continue
		}
		if folder != "" && strings.HasPrefix(name, folder) {
			p.after = r.Path
			continue
		}
		if !p.admit(r.Path) {
			break
		}
		if head, _, nested := strings.Cut(rest, delimiter); nested && delimiter != "" {
			folder = prefix + head + delimiter
			answer["prefixes"] = append(answer.list("prefixes"), folder)
		} else {
			answer["items"] = append(answer.list("items"), r.Body)
		}
	}
	return p.finish(answer), nil
}

// checkPreconditions holds an object to a call's conditions. One that does not exist has generation 0.
func checkPreconditions(query url.Values, r *resource) error {
	var stored object
	if r != nil {
		stored = r.object()
	}
	for _, field := range []string{"Generation", "Metageneration"} {
		current := cmp.Or(stored.str(strings.ToLower(field)), "0")
		if name := "if" + field + "Match"; query.Has(name) && query.Get(name) != current {
			return conditionNotMet("At least one of the pre-conditions you specified did not hold.")
		}
		if query.Get("if"+field+"NotMatch") == current {
			return refusal(http.StatusNotModified, "notModified", "Not modified.")
		}
	}
	return nil
}

func (b bucketCall) object() (*resource, error) {
	r := b.items[objectPath(b.bucket, b.params["object"])]
	if r == nil || b.query.Has("generation") && b.query.Get("generation") != r.object()["generation"] {
		return nil, refusal(http.StatusNotFound, "notFound", "No such object: %s/%s", b.bucket, b.params["object"])
	}
	return r, checkPreconditions(b.query, r)
}

func (b bucketCall) getObject() (any, error) {
	r, err := b.object()
	if err != nil {
		return nil, err
	}
	if b.query.Get("alt") != "media" {
		return r.Body, nil
	}
	stored := r.object()
	if stored["size"] != strconv.Itoa(len(r.Data)) {
		return nil, unimplemented("the download of an object over 64 MiB")
	}
	return rawReply{status: http.StatusOK, body: r.Data, header: map[string]string{
		"Content-Type": stored.str("contentType"), "X-Goog-Hash": "crc32c=" + stored.str("crc32c") + ",md5=" + stored.str("md5Hash"),
		"X-Goog-Generation": stored.str("generation"), "X-Goog-Metageneration": stored.str("metageneration"),
		"Last-Modified": r.Time.UTC().Format(http.TimeFormat),
	}}, nil
}

func (b bucketCall) checkWriteRate(r *resource) error {
	if r != nil && b.behaviors[ObjectWriteLimit] && time.Since(r.Time) < time.Second {
		return refusal(http.StatusTooManyRequests, "rateLimitExceeded", "The object %s exceeded the rate limit for object mutation operations.", r.Path)
	}
	return nil
}

func (b bucketCall) patchObject() (any, error) {
	r, err := b.object()
	if err := cmp.Or(err, b.checkWriteRate(r)); err != nil {
		return nil, err
	}
	old, body := r.object(), r.object()
	body.merge(b.body)
	body.take(old, "kind", "id", "name", "bucket", "generation", "size", "crc32c", "md5Hash", "timeCreated", "selfLink")
	body["metageneration"], body["updated"] = strconv.Itoa(old.num("metageneration")+1), utcTime(time.Now())
	b.amend(r.Path, func(r *resource) { r.Body, r.Time = encode(body), time.Now() })
	return body, nil
}

func (b bucketCall) deleteObject() (any, error) {
	r, err := b.object()
	if err != nil {
		return nil, err
	}
	b.remove(r.Path)
	return rawReply{status: http.StatusNoContent}, nil
}

func (b bucketCall) putObject(body object, query url.Values, data *content) (any, error) {
	name := cmp.Or(query.Get("name"), body.str("name"))
	if name == "" || len(name) > 1024 || strings.ContainsAny(name, "\r\n") {
		return nil, badRequest("required", "The object needs a name of at most 1024 bytes, on one line.")
	}
	path, now := objectPath(b.bucket, name), time.Now()
	if err := cmp.Or(checkPreconditions(query, b.items[path]), b.checkWriteRate(b.items[path])); err != nil {
		return nil, err
	}
	for field, sum := range data.checksums() {
		if body.has(field) && body[field] != sum {
			return nil, badRequest("invalid", "Provided %s does not match the data.", field)
		}
		body[field] = sum
	}
	generation := strconv.FormatUint(1_700_000_000_000_000+b.next("generation"), 10)
	self := bucketPath(b.bucket) + "/o/" + url.PathEscape(name)
	body.merge(object{
		"kind": "storage#object", "id": b.bucket + "/" + name + "/" + generation, "name": name, "bucket": b.bucket,
		"selfLink": storageLinks + self, "generation": generation, "metageneration": "1", "size": strconv.FormatInt(data.size, 10),
		"mediaLink":   "https://storage.googleapis.com/download/storage/v1/" + self + "?generation=" + generation + "&alt=media",
		"timeCreated": utcTime(now), "updated": utcTime(now),
	})
	body.fill(object{"contentType": cmp.Or(data.mediaType, "application/octet-stream"), "storageClass": "STANDARD"})
	b.put(&resource{Path: path, Parent: objectPath(b.bucket, ""), Body: encode(body), Data: data.kept, Time: now})
	return body, nil
}
