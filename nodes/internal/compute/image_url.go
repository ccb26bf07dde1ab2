package compute

import (
	"context"
	"strings"
	"unicode"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

var datedImage = lazy.Compile(`\d{8}[a-z]?$`)

// publicImages says how the names in the best-known public projects start.
var publicImages = map[string]string{
	"debian-cloud": "debian-", "ubuntu-os-cloud": "ubuntu-", "rocky-linux-cloud": "rocky-linux-", "centos-cloud": "centos-",
	"rhel-cloud": "rhel-", "cos-cloud": "cos-", "windows-cloud": "windows-",
}

// imageURL reads a URL, a path, a name, family/NAME, or PROJECT/NAME, where a
// name that ends in a date is an image and any other a family, until [namedImage] knows better.
func imageURL(s *lifecycle.Spec, input string) string {
	text := s.Public(s.Text(input))
	project, name, short := strings.Cut(text, "/")
	if !short {
		warnOfPublicName(s, input, text)
	}
	if !short || strings.Contains(name, "/") {
		return gce.Reference(s, text, gce.Global(s), "images")
	}
	if project == "family" {
		return gce.Reference(s, "global/images/"+text, "", "")
	}
	if system, known := publicImages[project]; known && !strings.HasPrefix(name, system) {
		s.Warnf(input, "the images of %s have names that start with %s; check the spelling of %q", project, system, name)
	}
	if !datedImage.MatchString(name) {
		name = "family/" + name
	}
	return gce.Reference(s, "projects/"+project+"/global/images/"+name, "", "")
}

// warnOfPublicName notices a public image that is named without its project.
func warnOfPublicName(s *lifecycle.Spec, input, name string) {
	for project, system := range publicImages {
		version, found := strings.CutPrefix(name, system)
		if found && strings.IndexFunc(version, unicode.IsDigit) == 0 && s.Config.Project().Project() != project && len(gce.Related(s, "images")) == 0 {
			s.Warnf(input, "%q is looked for among the project's own images; write %s/%s for a public one, or global/images/%s for your own",
				name, project, name, name)
		}
	}
}

// namedImage returns the image that PROJECT/NAME names, where the body has taken
// NAME for a family. It is nil if there is no such image, or it cannot be read.
func namedImage(ctx context.Context, s *lifecycle.Spec, cloud lifecycle.Cloud, input, link string) object {
	project, name, _ := strings.Cut(s.String(input), "/")
	images := gcp.Ref("projects/" + project + "/global/images")
	if gcp.ParseRef(link) != images.Child("family", name) || !fields.Known(link) {
		return nil
	}
	image, _ := cloud.Lookup(ctx, images+gcp.Ref("/"+name))
	return image
}
