package storage

import (
	"cmp"
	"context"
	"crypto/md5"
	"encoding/base64"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

// largestFile bounds an upload, which is held in memory.
const largestFile = 100 << 20

func bucketObject() *lifecycle.Type {
	return generic.Typed{
		Type: lifecycle.Type{Module: "storage.object"}, Table: objects, Precious: true, AnyName: true,
		Parent: func(s *lifecycle.Spec) string {
			bucket := strings.Replace(generic.NameIn(s, "bucket", "Bucket", func() string { return "b" }), scheme, "b/", 1)
			s.NeedRef(gcp.Ref("//storage.googleapis.com/" + bucket))
			return bucket
		},
		Name: generic.Named(`[^\r\n]{1,1000}`, "at most 1000 characters, on one line", func(s *lifecycle.Spec) string {
			return filepath.Base(cmp.Or(s.Text("source"), s.Node.Name))
		}),
		Fields: func(s *lifecycle.Spec, ref gcp.Ref) object {
			mediaType := cmp.Or(s.Text("content_type"), usualTypes[path.Ext(generic.NameOf(ref))], "application/octet-stream")
			return object{"md5Hash": digestOf(s), "contentType": mediaType}
		},
		Names: func(ref gcp.Ref) object {
			return object{"name": generic.NameOf(ref), "url": scheme + path.Base(path.Dir(ref.Siblings())) + "/" + generic.NameOf(ref)}
		},
		Shape: func(k *apikind.Kind) { k.Refusal, k.Naming, k.IDName, k.Mark = "", apikind.InBody, "name", "metadata" },
		Adapt: func(api *generic.API, conventions *mutation.Conventions) { conventions.API = objectAPI{API: *api} },
		Tune: func(s *lifecycle.Spec, api generic.API, kind *lifecycle.Kind) {
			own := objectAPI{api, s}
			kind.API, kind.Spare = own, own.deleteOldVersions
			kind.Updates[0].Send = func(e lifecycle.Edit) []gcp.Request {
				return []gcp.Request{own.upload(e.Ref, fields.Merge(e.Wanted, fields.Pick(e.Next, "metadata")), fields.String(e.Live, "generation"))}
			}
		},
	}.Build()
}

// usualTypes are fixed here, since a system's own table would make plans differ between machines.
var usualTypes = map[string]string{
	".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".json": "application/json", ".txt": "text/plain",
	".svg": "image/svg+xml", ".png": "image/png", ".jpg": "image/jpeg", ".pdf": "application/pdf", ".zip": "application/zip",
}

// digestOf returns the content's MD5, which is what Cloud Storage shows of it.
func digestOf(s *lifecycle.Spec) string {
	content, sum := s.Text("content"), md5.New() //nolint:gosec // see above
	switch info, err := os.Stat(s.Path("source")); {
	case !s.Known("content", "source"):
		return fields.Unknown
	case !s.Has("source"):
		sum.Write([]byte(content))
	case content != "":
		s.Errorf("source", "content and source are both set; keep one of them")
	case err == nil && info.Size() > largestFile:
		s.Errorf("source", "the file in source is larger than the limit of %d MiB; upload it with `gcloud storage cp`", largestFile>>20)
	default:
		if err := userfile.Copy(sum, s.Path("source")); err != nil {
			s.Errorf("source", "source cannot be read: %s: %v; a relative path starts at the blueprint", s.Path("source"), err)
		}
	}
	return s.Derived(content, base64.StdEncoding.EncodeToString(sum.Sum(nil)))
}

// objectAPI uploads the content of a node.
type objectAPI struct {
	generic.API
	spec *lifecycle.Spec
}

func (objectAPI) Name(live object) string { return fields.String(live, "name") }

func (a objectAPI) Insert(ref gcp.Ref, body object) gcp.Request { return a.upload(ref, body, "0") }

// upload takes the place of just that generation, where 0 is none.
func (a objectAPI) upload(ref gcp.Ref, body object, generation string) gcp.Request {
	content := object{"name": generic.NameOf(ref), "text": a.spec.Text("content")}
	if a.spec.Has("source") {
		content["file"] = a.spec.Path("source")
	}
	return gcp.Request{
		Method: http.MethodPost, Path: "//storage.googleapis.com/upload/" + a.Kind.Prefix + gcp.Ref(ref.Siblings()).Relative(),
		Query: map[string]string{"uploadType": "multipart", "ifGenerationMatch": generation}, Body: fields.Merge(body, content),
	}
}

// Delete names the generation, which a bucket with versioning would otherwise keep.
func (a objectAPI) Delete(ref gcp.Ref, live object) gcp.Request {
	return gcp.Request{Method: http.MethodDelete, Path: a.Path(ref), Query: map[string]string{"generation": fields.String(live, "generation")}}
}

// deleteOldVersions takes an object's own history out of a bucket that is deleted next, since it would hold that.
func (a objectAPI) deleteOldVersions(ctx context.Context, r *lifecycle.Run, rec *mutation.Record, live object) (requests []gcp.Request, _ error) {
	bucket, _, _ := rec.Ref.Split()
	if !r.IsDeletedNext(bucket) || a.Nonce(live) == "" {
		return nil, nil
	}
	cloud, err := r.Cloud()
	if err != nil {
		return nil, err
	}
	versions, err := cloud.List(ctx, contentsOf(bucket)+"&prefix="+url.QueryEscape(a.Name(live)))
	for _, each := range versions {
		if each["timeDeleted"] != nil && each["name"] == live["name"] && a.Nonce(each) == a.Nonce(live) {
			requests = append(requests, a.Delete(rec.Ref, each))
		}
	}
	return requests, err
}
