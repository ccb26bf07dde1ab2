package state

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"google.golang.org/api/googleapi"
	"google.golang.org/api/storage/v1"

	"github.com/gcp-provision/gcp-provision/internal/pause"
)

const (
	requestTimeout  = time.Minute
	downloadTimeout = 10 * time.Minute
	// slowestLink, in bytes a second, is what a large transfer must keep up.
	slowestLink = 128 << 10
	retryFor    = 3 * time.Minute
	// unansweredTries bounds the attempts at a server that does not answer at
	// all, before anything is at stake.
	unansweredTries = 5
	// writeToken is the metadata key by which a write whose reply was lost
	// recognises its own object.
	writeToken = "provision-write"
)

var errConflict = errors.New("another writer has changed it")

// Bucket returns the place of a deployment's state in Cloud Storage.
func Bucket(service *storage.Service, bucket, prefix, deployment string) Location {
	return objects{
		service: service, bucket: bucket, folder: deploymentsPrefix(prefix) + deployment + "/",
		deployment: deployment, writeInterval: time.Second,
	}
}

func deploymentsPrefix(prefix string) string {
	return path.Join(strings.Trim(prefix, "/"), deploymentsFolder) + "/"
}

// ListBucket returns the sorted names of the deployments that have state under a prefix.
func ListBucket(ctx context.Context, service *storage.Service, bucket, prefix string) ([]string, error) {
	all := objects{service: service, bucket: bucket, folder: deploymentsPrefix(prefix)}
	names, err := all.list(ctx)
	if err != nil {
		return nil, fmt.Errorf("list %s: %w", all, err)
	}
	files := map[string][]string{}
	for _, name := range names {
		deployment, file, _ := strings.Cut(name, "/")
		files[deployment] = append(files[deployment], file)
	}
	maps.DeleteFunc(files, func(deployment string, names []string) bool { return CheckName(deployment) != nil || !hasState(names) })
	return slices.Sorted(maps.Keys(files)), nil
}

// objects is a folder in a bucket.
type objects struct {
	service                    *storage.Service
	bucket, folder, deployment string
	// writeInterval is how often Cloud Storage lets one name be written.
	writeInterval time.Duration
	// timeout bounds one request, if requestTimeout is not to.
	timeout time.Duration
	// patient says that a run is under way, which is worth a longer wait.
	patient bool
}

func (o objects) String() string { return "gs://" + o.bucket + "/" + strings.TrimSuffix(o.folder, "/") }

func (o objects) check() error {
	if o.bucket == "" {
		return errors.New("the state's address names no bucket: write gs://BUCKET/PREFIX")
	}
	return CheckName(o.deployment)
}

// generations returns the generation of each object, by name.
func (o objects) generations(ctx context.Context) (map[string]int64, error) {
	found := map[string]int64{}
	err := o.retry(ctx, func(ctx context.Context) error {
		clear(found)
		return o.service.Objects.List(o.bucket).Prefix(o.folder).Pages(ctx, func(page *storage.Objects) error {
			for _, object := range page.Items {
				found[strings.TrimPrefix(object.Name, o.folder)] = object.Generation
			}
			return nil
		})
	})
	return found, o.explainAbsence(err)
}

// explainAbsence is for calls that only a missing bucket answers with a 404.
func (o objects) explainAbsence(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the bucket %s does not exist; check its name, or make it with `gcloud storage buckets create gs://%[1]s`", o.bucket)
	}
	return err
}

func (o objects) list(ctx context.Context) ([]string, error) {
	found, err := o.generations(ctx)
	return slices.Collect(maps.Keys(found)), err
}

func (o objects) read(ctx context.Context, name string) (data []byte, err error) {
	o.timeout = downloadTimeout
	err = o.retry(ctx, func(ctx context.Context) error {
		reply, err := o.service.Objects.Get(o.bucket, o.folder+name).Context(ctx).Download()
		if err != nil {
			return err
		}
		defer reply.Body.Close()
		data, err = io.ReadAll(reply.Body)
		return err
	})
	return data, err
}

func (o objects) stat(ctx context.Context, name string) (object *storage.Object, err error) {
	err = o.retry(ctx, func(ctx context.Context) error {
		object, err = o.service.Objects.Get(o.bucket, o.folder+name).Context(ctx).Do()
		return err
	})
	return object, err
}

func (o objects) version(ctx context.Context) (string, error) {
	object, err := o.stat(ctx, snapshotFile)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return strconv.FormatInt(object.Generation, 10), nil
}

// upload replaces the given generation of an object, or creates it if that is
// zero, and returns the new one. Anything else there is an errConflict.
func (o objects) upload(ctx context.Context, name string, generation int64, data []byte, metadata map[string]string) (int64, error) {
	sum := binary.BigEndian.AppendUint32(nil, crc32.Checksum(data, castagnoli))
	object := &storage.Object{
		Name: o.folder + name, CacheControl: "no-store", Crc32c: base64.StdEncoding.EncodeToString(sum),
		Metadata: map[string]string{writeToken: rand.Text()},
	}
	maps.Copy(object.Metadata, metadata)
	o.timeout = cmp.Or(o.timeout, requestTimeout) + time.Duration(len(data)/slowestLink)*time.Second
	var made *storage.Object
	err := o.retry(ctx, func(ctx context.Context) (err error) {
		made, err = o.service.Objects.Insert(o.bucket, object).IfGenerationMatch(generation).
			Media(bytes.NewReader(data), googleapi.ContentType("text/plain"), googleapi.ChunkSize(0)).Context(ctx).Do()
		return err
	})
	if errors.Is(err, errConflict) {
		made, err = o.stat(ctx, name)
		if errors.Is(err, fs.ErrNotExist) || err == nil && made.Metadata[writeToken] != object.Metadata[writeToken] {
			err = errConflict
		}
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w", name, o.explainAbsence(err))
	}
	return made.Generation, nil
}

// delete removes one generation of an object. It is no error if that is gone.
func (o objects) delete(ctx context.Context, name string, generation int64) error {
	err := o.retry(ctx, func(ctx context.Context) error {
		return o.service.Objects.Delete(o.bucket, o.folder+name).IfGenerationMatch(generation).Context(ctx).Do()
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// retry repeats a call through throttling, server errors and lost replies. It
// turns a 404 into fs.ErrNotExist and a failed precondition into errConflict.
func (o objects) retry(ctx context.Context, call func(context.Context) error) (err error) {
	unanswered, passing, began := 0, false, time.Now()
	pause.Retry(ctx, pause.Backoff{First: 100 * time.Millisecond, Longest: 5 * time.Second}, func() time.Duration {
		ctx, cancel := context.WithTimeout(ctx, cmp.Or(o.timeout, requestTimeout))
		defer cancel()
		err = call(ctx)
		if reply, ok := errors.AsType[*googleapi.Error](err); ok {
			unanswered = 0
			passing, err = o.classify(reply)
		} else {
			unanswered++
			signIn, ok := errors.AsType[*oauth2.RetrieveError](err)
			refused := ok && signIn.Response != nil && !transient(signIn.Response.StatusCode)
			passing = err != nil && !refused && (o.patient || unanswered <= unansweredTries)
		}
		if !passing || time.Since(began) > retryFor {
			return 0
		}
		return retryFor
	})
	if passing && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func transient(status int) bool {
	return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}

func (o objects) classify(reply *googleapi.Error) (passing bool, err error) {
	throttled := slices.ContainsFunc(reply.Errors, func(item googleapi.ErrorItem) bool {
		return item.Reason == "rateLimitExceeded" || item.Reason == "userRateLimitExceeded"
	})
	switch {
	case throttled || transient(reply.Code):
		return true, reply
	case reply.Code == http.StatusNotFound:
		return false, fs.ErrNotExist
	case reply.Code == http.StatusPreconditionFailed:
		return false, errConflict
	case reply.Code == http.StatusUnauthorized || reply.Code == http.StatusForbidden:
		return false, fmt.Errorf("%w; sign in as an account with roles/storage.objectUser on the bucket %s", reply, o.bucket)
	}
	return false, reply
}
