package sandbox

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// imageProjects are the public projects, with the families that a list of each shows. Any other name resolves too.
var imageProjects = map[string][]string{
	"almalinux-cloud": {"almalinux-9"}, "centos-cloud": {"centos-stream-9"}, "cos-cloud": {"cos-stable"},
	"debian-cloud": {"debian-11", "debian-12", "debian-13"}, "fedora-cloud": {"fedora-cloud-41"},
	"fedora-coreos-cloud": {"fedora-coreos-stable"}, "opensuse-cloud": {"opensuse-leap"}, "oracle-linux-cloud": {"oracle-linux-9"},
	"rhel-cloud": {"rhel-8", "rhel-9"}, "rhel-sap-cloud": nil, "rocky-linux-cloud": {"rocky-linux-8", "rocky-linux-9"},
	"suse-cloud": {"sles-15"}, "suse-sap-cloud": nil, "ubuntu-os-cloud": {"ubuntu-2204-lts", "ubuntu-2404-lts-amd64"},
	"ubuntu-os-pro-cloud": nil, "windows-cloud": {"windows-2019", "windows-2022"}, "windows-sql-cloud": nil,
	"coreos-cloud": nil, "deeplearning-platform-release": nil, "ml-images": nil, "confidential-vm-images": nil,
}

var (
	debianReleases = map[string]string{"debian-9": "stretch", "debian-10": "buster", "debian-11": "bullseye", "debian-12": "bookworm", "debian-13": "trixie"}
	imageVersion   = regexp.MustCompile(`-v\d{8}[a-z]?$`)
)

func isImageProject(project string) bool {
	_, ok := imageProjects[project]
	return ok
}

// findImage resolves a family, or an image of a public project.
func (c *cloud) findImage(t target, name string) *resource {
	switch isFamily := t.name == "family" && name != "family"; {
	case isFamily && isImageProject(t.project):
		t.name = strings.TrimSuffix(name+"-"+debianReleases[name], "-") + "-v20260101"
		if c.behaviors[NewerImages] {
			t.name = strings.Replace(t.name, "-v20260101", "-v20260201", 1)
		}
		return c.publicImage(t)
	case isFamily:
		return c.newestOf(t, name)
	case !isImageProject(t.project) || slices.Contains(imageProjects[t.project], name) || debianReleases[name] != "":
		return nil // A family's name is not an image's.
	}
	return c.publicImage(t)
}

func (c *cloud) newestOf(t target, family string) (newest *resource) {
	for _, path := range c.index[keyFamily+t.project+"/"+family] {
		r := c.items[path]
		if cmp.Or(r.object().str("deprecated.state"), "ACTIVE") == "ACTIVE" && !c.making(path) &&
			(newest == nil || r.object().str("creationTimestamp") >= newest.object().str("creationTimestamp")) {
			newest = r
		}
	}
	return newest
}

func (c *cloud) publicImage(t target) *resource {
	if c.images[t] == nil {
		c.images[t] = newPublicImage(t)
	}
	return c.images[t]
}

func newPublicImage(t target) *resource {
	if !namePattern.MatchString(t.name) {
		return nil
	}
	release := imageVersion.ReplaceAllString(t.name, "")
	family, size, architecture := release, "10", "X86_64"
	for name, codename := range debianReleases {
		family = strings.Replace(family, name+"-"+codename, name, 1)
	}
	switch {
	case strings.HasPrefix(t.project, "windows"):
		size = "50"
	case strings.HasPrefix(t.project, "rhel"), strings.HasPrefix(t.project, "rocky"), strings.HasPrefix(family, "centos-stream"):
		size = "20"
	}
	if strings.Contains(family, "arm64") {
		architecture = "ARM64"
	}
	var features []any
	for _, feature := range []string{"UEFI_COMPATIBLE", "VIRTIO_SCSI_MULTIQUEUE", "GVNIC", "SEV_CAPABLE"} {
		features = append(features, object{"type": feature})
	}
	return catalogueEntry("image", t.path(), object{
		"family": family, "status": "READY", "sourceType": "RAW", "diskSizeGb": size, "architecture": architecture,
		"rawDisk": object{"source": "", "containerType": "TAR"}, "labelFingerprint": emptyFingerprint, "guestOsFeatures": features,
		"licenses": []any{link(t.sibling("licenses", release).path())}, "storageLocations": []any{"asia", "us", "eu"},
	})
}

func (c *cloud) publicImages(t target) (images []*resource) {
	for _, family := range imageProjects[t.project] {
		images = append(images, c.findImage(t.sibling("images", "family"), family))
	}
	return images
}

func imageKind() *kind {
	return &kind{
		name: "image", quota: "IMAGES", labels: labelsOnInsert, unfinished: "PENDING",
		refs: []ref{
			{field: "sourceDisk", to: "disks", weak: true},
			{field: "sourceImage", to: "images", weak: true},
			{field: "sourceSnapshot", to: "snapshots", weak: true},
		},
		defaults: object{"status": "READY", "sourceType": "RAW", "storageLocations": []any{"us"}},
		fixed:    []string{"rawDisk", "sourceDisk", "sourceImage", "sourceSnapshot", "diskSizeGb", "licenses", "guestOsFeatures", "storageLocations"},
		prepare:  prepareImage,
		index:    func(d *draft) { d.claim(keyFamily + d.project + "/" + d.body.str("family")) },
		actions: map[string]action{"deprecate": func(d *draft, request input) error {
			if d.body["deprecated"] = request.Body; cmp.Or(request.Body.str("state"), "ACTIVE") == "ACTIVE" {
				delete(d.body, "deprecated")
			}
			return nil
		}},
	}
}

func prepareImage(d *draft) error {
	b := d.body
	if b.str("family") != "" {
		if err := checkName("family", b.str("family")); err != nil {
			return err
		}
	}
	switch {
	case d.old != nil:
		return nil
	case b.count("rawDisk.source", "sourceDisk", "sourceImage", "sourceSnapshot") != 1:
		return invalid("rawDisk.source", b.get("rawDisk.source"), "Exactly one of rawDisk.source, sourceDisk, sourceImage and sourceSnapshot must be given.")
	case b.str("rawDisk.source") == "":
		b["diskSizeGb"] = strconv.Itoa(d.inherit())
		return nil
	}
	size, err := d.tarballSize(b.str("rawDisk.source"))
	b["rawDisk"] = object{"source": "", "containerType": "TAR"} // GCP does not echo the source.
	b.fill(object{"diskSizeGb": strconv.FormatInt(max(1, (size+1<<30-1)>>30), 10)})
	return err
}

var storageURLPattern = regexp.MustCompile(`^https://storage\.(?:googleapis|cloud\.google)\.com/([^/]+)/(.+)$`)

// tarballSize gives the size of the disk in an uploaded tarball.
func (c *cloud) tarballSize(url string) (int64, error) {
	match := storageURLPattern.FindStringSubmatch(url)
	if match == nil {
		return 0, invalid("rawDisk.source", url, "Must be https://storage.googleapis.com/BUCKET/OBJECT.")
	}
	stored := c.items[objectPath(match[1], match[2])]
	if stored == nil {
		return 0, notFound(url)
	}
	if unzipped, err := gzip.NewReader(bytes.NewReader(stored.Data)); err == nil {
		archive := tar.NewReader(unzipped)
		for header, err := archive.Next(); err == nil; header, err = archive.Next() {
			if strings.TrimPrefix(header.Name, "./") == "disk.raw" {
				return header.Size, nil
			}
		}
	}
	return 0, badRequest("invalidImageTar", "The file '%s' is not a valid image: it must be a gzipped tar archive that holds disk.raw.", url).late()
}

// inherit copies what a disk, image or snapshot takes from its source, and gives the source's size, or 0 if it has none.
func (d *draft) inherit() int {
	for _, field := range []string{"sourceDisk", "sourceImage", "sourceSnapshot"} {
		if d.body.has(field) {
			from := d.read(d.body.str(field))
			d.body[field+"Id"] = from["id"]
			d.body.fill(object{"licenses": from["licenses"], "guestOsFeatures": from["guestOsFeatures"], "architecture": from["architecture"]})
			return cmp.Or(from.num("sizeGb"), from.num("diskSizeGb"))
		}
	}
	return 0
}
