package compute

import (
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// imageProjects are the public projects, with the families that a list of each shows. Any other family resolves too.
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
	imageVersion   = lazy.Compile(`-v\d{8}[a-z]?$|(-\d+){4}$`)
	// releasePattern matches the date or build number that a public image's name has, and a family's lacks.
	releasePattern = lazy.Compile(`\d{8}|(-\d+){3}`)
)

func isImageProject(project string) bool {
	_, ok := imageProjects[project]
	return ok
}

func (c *cloud) publicImage(t target) *resource {
	if c.images[t] == nil {
		c.images[t] = newPublicImage(t)
	}
	return c.images[t]
}

func newPublicImage(t target) *resource {
	if !core.NamePattern.MatchString(t.name) {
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
