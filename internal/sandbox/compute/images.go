package compute

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/storage"
)

func imageKind() *kind {
	return &kind{
		name: "image", quota: "IMAGES", labels: labelsOnInsert, creatingStatus: "PENDING",
		refs:      sourceRefs,
		defaults:  object{"status": "READY", "sourceType": "RAW", "storageLocations": []any{"us"}},
		patchable: []string{"family", "description", "deprecated"}, // as images.patch lists them
		ownMethod: []string{"labels"},
		prepare:   prepareImage,
		index:     func(p *pendingResource) { p.addKey(keyFamily + p.project + "/" + p.body.Str("family")) },
		actions: map[string]action{"deprecate": func(p *pendingResource, request input) error {
			if p.body["deprecated"] = request.Body; cmp.Or(request.Body.Str("state"), "ACTIVE") == "ACTIVE" {
				delete(p.body, "deprecated")
			}
			return nil
		}},
	}
}

func prepareImage(p *pendingResource) error {
	b := p.body
	if b.Str("family") != "" {
		if err := checkName("family", b.Str("family")); err != nil {
			return err
		}
	}
	switch {
	case p.old != nil:
		return nil
	case b.Count("rawDisk.source", "sourceDisk", "sourceImage", "sourceSnapshot") != 1:
		return core.Invalid("rawDisk.source", b.Get("rawDisk.source"), "Exactly one of rawDisk.source, sourceDisk, sourceImage and sourceSnapshot must be given.")
	case b.Str("rawDisk.source") == "":
		b["diskSizeGb"] = strconv.Itoa(p.inherit())
		return nil
	}
	size, err := p.tarballSize(b.Str("rawDisk.source"))
	b["rawDisk"] = object{"source": "", "containerType": "TAR"} // GCP does not echo the source.
	b.Fill(object{"diskSizeGb": strconv.FormatInt(max(1, (size+1<<30-1)>>30), 10)})
	return err
}

var storageURLPattern = lazy.Compile(`^https://storage\.(?:googleapis|cloud\.google)\.com/([^/]+)/(.+)$`)

// tarballSize gives the size of the disk in an uploaded tarball.
func (c *cloud) tarballSize(url string) (int64, error) {
	match := storageURLPattern.FindStringSubmatch(url)
	if match == nil {
		return 0, core.Invalid("rawDisk.source", url, "Must be https://storage.googleapis.com/BUCKET/OBJECT.")
	}
	stored := storage.FindObject(c.Cloud, match[1], match[2])
	if stored == nil {
		return 0, core.NotFound(url)
	}
	if len(stored.Data) == 0 && stored.Object().Int("size") > 0 { // A copy or a stand-in has no content, and is taken on trust.
		return 1, nil
	}
	if unzipped, err := gzip.NewReader(bytes.NewReader(stored.Data)); err == nil {
		archive := tar.NewReader(unzipped)
		for header, err := archive.Next(); err == nil; header, err = archive.Next() {
			if strings.TrimPrefix(header.Name, "./") == "disk.raw" {
				return header.Size, nil
			}
		}
	}
	return 0, core.BadRequest("invalidImageTar", "The file '%s' is not a valid image: it must be a gzipped tar archive that holds disk.raw.", url).InOperation()
}

// inherit copies what a disk, image or snapshot takes from its source, and gives the source's size, or 0 if it has none.
func (p *pendingResource) inherit() int {
	for _, field := range []string{"sourceDisk", "sourceImage", "sourceSnapshot"} {
		if p.body.Has(field) {
			from := p.read(p.body.Str(field))
			p.body[field+"Id"] = from["id"]
			p.body.Fill(object{"licenses": from["licenses"], "guestOsFeatures": from["guestOsFeatures"], "architecture": from["architecture"]})
			return cmp.Or(from.Int("sizeGb"), from.Int("diskSizeGb"))
		}
	}
	return 0
}

// findImage resolves a family, or an image of a public project.
func (c *cloud) findImage(t target, name string) *resource {
	switch isFamily := t.name == "family" && name != "family"; {
	case isFamily && isImageProject(t.project) && releasePattern.MatchString(name):
		return nil // An image's name is not a family's.
	case isFamily && isImageProject(t.project):
		t.name = strings.TrimSuffix(name+"-"+debianReleases[name], "-") + "-v20260101"
		if c.Enabled(NewerImages) {
			t.name = strings.Replace(t.name, "-v20260101", "-v20260201", 1)
		}
		return c.publicImage(t)
	case isFamily:
		return c.newestOf(t, name)
	case !isImageProject(t.project) || !releasePattern.MatchString(name):
		return nil // A family's name is not an image's.
	}
	return c.publicImage(t)
}

func (c *cloud) newestOf(t target, family string) (newest *resource) {
	for _, path := range c.Paths(keyFamily + t.project + "/" + family) {
		r := c.Lookup(path)
		if cmp.Or(r.Object().Str("deprecated.state"), "ACTIVE") == "ACTIVE" && !c.Creating(path) &&
			(newest == nil || r.Object().Str("creationTimestamp") >= newest.Object().Str("creationTimestamp")) {
			newest = r
		}
	}
	return newest
}
