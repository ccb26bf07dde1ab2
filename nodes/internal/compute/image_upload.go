package compute

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"google.golang.org/api/googleapi"
	"google.golang.org/api/storage/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

// uploadMark is the metadata key whose value proves that a stored file is our upload.
const uploadMark = "provision"

func uploadPlace(s *lifecycle.Spec, image gcp.Ref) (bucket, name string) {
	return s.Public(cmp.Or(s.Text("bucket"), image.Project())), image.Name() + ".tar.gz"
}

func storageOf(ctx context.Context, r *lifecycle.Run) (*storage.Service, error) {
	client, err := r.Client()
	if err != nil {
		return nil, err
	}
	return client.Storage(ctx)
}

// uploadImage streams the file to Cloud Storage, where GCP makes images from.
func uploadImage(ctx context.Context, r *lifecycle.Run) error {
	if !r.Has("image_path") {
		return nil
	}
	bucket, name := uploadPlace(r.Spec, imageRef(r.Spec))
	// All attempts share one mark, since an earlier one may yet land.
	note := object{"bucket": bucket, "name": name, "mark": cmp.Or(fields.String(r.Note(), "mark"), rand.Text())}
	if _, err := deleteUpload(ctx, r); err != nil {
		return err
	}
	if err := r.SaveNote(ctx, note); err != nil {
		return err
	}
	err := gcp.Retry(ctx, func() error {
		for {
			err := upload(ctx, r, note)
			if !errors.Is(gcp.Explain(err), gcp.ErrStale) {
				return err
			}
			if wasOurs, failure := deleteUpload(ctx, r); !wasOurs {
				return cmp.Or(failure, err)
			}
		}
	})
	switch {
	case errors.Is(err, gcp.ErrNotFound):
		return fmt.Errorf("the bucket %s does not exist; make it, or name another in the property bucket", bucket)
	case errors.Is(err, gcp.ErrStale):
		return fmt.Errorf("gs://%s/%s already exists and is not this deployment's; remove it, or choose another image_name", bucket, name)
	}
	return err
}

func upload(ctx context.Context, r *lifecycle.Run, note object) error {
	service, err := storageOf(ctx, r)
	if err != nil {
		return err
	}
	file, err := userfile.Open(r.Path("image_path"))
	if err != nil {
		return fmt.Errorf("read image_path: %w", err)
	}
	defer file.Close()
	bucket, name, mark := fields.String(note, "bucket"), fields.String(note, "name"), fields.String(note, "mark")
	r.Host.Progress("uploading " + name)
	_, err = service.Objects.Insert(bucket, &storage.Object{Name: name, Metadata: map[string]string{uploadMark: mark}}).
		IfGenerationMatch(0).Media(file, googleapi.ContentType("application/gzip")).Context(ctx).Do()
	return err
}

func removeUpload(ctx context.Context, r *lifecycle.Run) error {
	if _, err := deleteUpload(ctx, r); err != nil || r.Note() == nil {
		return err
	}
	return r.SaveNote(ctx, nil)
}

// deleteUpload deletes the stored file that the note names, if it is there and ours.
func deleteUpload(ctx context.Context, r *lifecycle.Run) (wasOurs bool, err error) {
	note := r.Note()
	if note == nil {
		return false, nil
	}
	service, err := storageOf(ctx, r)
	if err != nil {
		return false, err
	}
	bucket, name := fields.String(note, "bucket"), fields.String(note, "name")
	err = gcp.Retry(ctx, func() error {
		stored, err := service.Objects.Get(bucket, name).Context(ctx).Do()
		if err != nil || stored.Metadata[uploadMark] != note["mark"] {
			return err
		}
		wasOurs = true
		return service.Objects.Delete(bucket, name).IfGenerationMatch(stored.Generation).Context(ctx).Do()
	})
	if err != nil && !errors.Is(err, gcp.ErrNotFound) {
		return false, fmt.Errorf("remove the upload gs://%s/%s: %w", bucket, name, err)
	}
	return wasOurs, nil
}

type imageAPI struct{ gce.API }

func (api imageAPI) Insert(ref gcp.Ref, body object) gcp.Request {
	return api.API.Insert(ref, fields.Merge(body, object{contentField: nil}))
}
