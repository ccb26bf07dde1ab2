package compute

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"slices"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

// contentField puts the file's digest among the applied fields, so that a new
// file means a new image. It is never sent.
const contentField = "content"

func image() *lifecycle.Type {
	return &lifecycle.Type{
		Module:    "compute.image",
		Locate:    imageRef,
		Body:      imageBody,
		Indirect:  true,
		Varieties: []string{"family"},
		Kind: lifecycle.Kind{
			Conventions: gce.With(gce.Resources, imageAPI{}),
			Later:       []string{"deprecated"},
			Prepare:     uploadImage,
			CleanUp:     removeUpload,
			Immutable: contentField + ` name architecture archiveSizeBytes diskSizeGb guestOsFeatures imageEncryptionKey licenseCodes licenses
				params rawDisk shieldedInstanceInitialState sourceDisk sourceDiskEncryptionKey sourceImage sourceImageEncryptionKey
				sourceSnapshot sourceSnapshotEncryptionKey sourceType storageLocations`,
			Updates: []lifecycle.Update{
				gce.Labels(),
				{Fields: "family description", Others: true, Send: gce.Patch},
				{Fields: "deprecated", Send: func(e lifecycle.Edit) []gcp.Request {
					status, _ := e.Next["deprecated"].(object)
					return one(gce.Post(e.Ref, "deprecate", fields.Merge(object{"state": "ACTIVE"}, status)))
				}},
			},
		},
		Import: []importer.Kind{{NodeType: "Image", List: "global/images", Model: compute.Image{}, Describe: importImage}},
	}
}

func imageRef(s *lifecycle.Spec) gcp.Ref {
	if family := s.Public(s.Text("family")); s.External() && family != "" {
		return gce.Global(s).Child("images/family", family)
	}
	name := s.GivenName("image_name")
	if name == "" && s.External() {
		s.Errorf("use_external_resource", "an existing image needs image_name, resource_id or family")
	}
	return gce.Global(s).Child("images", s.Public(lifecycle.Sanitize(cmp.Or(name, s.Node.ID))))
}

func imageBody(s *lifecycle.Spec, ref gcp.Ref) any {
	body := &compute.Image{Family: s.Text("family")}
	if !s.Has("image_path") {
		sources := []string{"sourceDisk", "sourceImage", "sourceSnapshot", "rawDisk"}
		if !slices.ContainsFunc(sources, func(source string) bool { return s.Setting(source) != nil }) {
			s.Errorf("image_path", "a new image needs image_path; for one that exists, set use_external_resource: true")
		}
		return body
	}
	bucket, name := uploadPlace(s, ref)
	body.RawDisk = &compute.ImageRawDisk{Source: "https://storage.googleapis.com/" + bucket + "/" + name, ContainerType: "TAR"}
	s.Ignore("rawDisk")
	digest, err := digestOf(s.Path("image_path"))
	switch {
	case !fields.Known(s.Value("image_path")):
		digest = fields.Unknown
	case errors.Is(err, fs.ErrNotExist) && s.Made(): // the file has done its job
		s.Ignore(contentField)
	case err != nil:
		s.Errorf("image_path", "image_path cannot be read: %s: %v; a relative path starts at the blueprint", s.Path("image_path"), err)
	}
	return lifecycle.Overlay{Struct: body, Fields: object{contentField: digest}}
}

func digestOf(path string) (string, error) {
	hash := sha256.New()
	err := userfile.Copy(hash, path)
	return "sha256:" + hex.EncodeToString(hash.Sum(nil)), err
}

func importImage(d *importer.Describer) {
	d.Properties = object{"image_name": d.Live["name"]}
	d.Omit("archiveSizeBytes", "diskSizeGb", "licenseCodes", "rawDisk", "sourceType") // they follow from the source
	for _, source := range []string{"sourceDisk", "sourceImage", "sourceSnapshot"} {
		if d.Live[source] != nil {
			d.Carry(source)
			d.Carry("family") // as a property, it would make an external node stand for the family's newest image
			return
		}
	}
	d.KeepExternal("the file that it was made from is not known")
}
