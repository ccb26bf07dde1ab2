package preflight

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

var (
	accountField = lazy.Compile(`(?i)(^|\.)(serviceAccounts\.email|serviceAccount(Email|Name)?)$`)
	accountEmail = lazy.Compile(`[^/@]+@([^/@.]+)\.iam\.gserviceaccount\.com$`)
	ownImage     = lazy.Compile(`^[-\w]+-docker\.pkg\.dev/([^/]+)/`)
	// freeText are the fields that may quote a URL without using it.
	freeText = lazy.Compile(`(^|\.)(metadata|description|labels)(\.|$)`)
	// mustExist are the collections in which an object that a body names is looked for.
	mustExist = strings.Fields("machineTypes images family snapshots networks subnetworks")
)

// refer adds what GCP demands on the objects and accounts that a body refers to.
func (n *needs) refer(family, in string, body object, s step) {
	namesAccount := false
	walk(body, "", func(pattern string, value any) {
		text := fields.As[string](value)
		now := s.create || s.changes(pattern)
		switch ref := gcp.ParseRef(text); {
		case text == "" || freeText.MatchString(pattern):
		case accountField.MatchString(pattern):
			namesAccount = true
			n.actAs(in, text, now || s.update && (family == "run.services" || s.changes("metadata")))
		case ref != "" && strings.HasPrefix(family, "compute."):
			n.use(family, pattern, ref, now)
		case strings.HasSuffix(pattern, "sourceImage") && !fields.Known(text):
			n.add(in, "", false, "compute.images", "useReadOnly")
		case family == "run.services" && ownImage.MatchString(text) && "projects/"+ownImage.FindStringSubmatch(text)[1] == in:
			n.add(in, "", false, "", "artifactregistry.repositories.downloadArtifacts")
		}
	})
	if !namesAccount && slices.Contains(defaultAccounts, family) {
		n.actAs(in, "", s.create)
	}
}

// defaultAccount stands for Compute Engine's default account, whose address takes the project's number.
const defaultAccount = "//iam.googleapis.com/projects/-/serviceAccounts/default"

func (n *needs) actAs(in, account string, now bool) {
	on := gcp.Ref(defaultAccount)
	if match := accountEmail.FindStringSubmatch(account); match != nil && fields.Known(account) {
		in = "projects/" + match[1]
		on = gcp.Ref("//iam.googleapis.com/"+in).Child("serviceAccounts", match[0])
	} else if account != "" && account != "default" {
		on = gcp.Ref("//iam.googleapis.com/projects/-").Child("serviceAccounts", account)
	}
	n.add(in, on, now, "", actAs)
}

func (n *needs) use(family, pattern string, ref gcp.Ref, now bool) {
	collection, in := ref.Collection(), n.placeOf(ref)
	if now && slices.Contains(mustExist, collection) && fields.Known(string(ref)) && !slices.Contains(n.Lookups, ref) {
		n.Lookups = append(n.Lookups, ref)
	}
	verb, listed := uses[collection]
	switch isImage := familyOf(ref) == "compute.images"; {
	case n.isPublic(ref), listed && verb == "":
	case collection == "networks" && slices.Contains(networkByRule, family):
	case isImage: // another project's may be public, which only a read can tell
		n.add(in, "", now && in == n.Home, "compute.images", verb)
		n.add(in, "", false, "compute.images", "get")
	case collection == "subnetworks" && family == "compute.instances":
		// It may be another project's, as in a Shared VPC, and the rules have taken it for the VM's.
		for i, p := range n.Permissions {
			if strings.HasPrefix(p.Name, "compute.subnetworks.") && p.On == "" && fields.Known(string(ref)) {
				n.Permissions[i].In, n.Permissions[i].On = in, ref
			}
		}
		n.add(in, ref, now, familyOf(ref), "use")
	case strings.HasSuffix(pattern, "sourceDisk"), strings.HasSuffix(pattern, "sourceInstance"):
		n.add(in, "", now, familyOf(ref), "useReadOnly")
	case listed:
		n.add(in, "", now, familyOf(ref), verb)
	default:
		n.add(in, "", now, familyOf(ref), "use")
	}
}

// publicProject matches the best-known projects of public images, which anyone may use.
var publicProject = lazy.Compile(`^projects/([-a-z]+-cloud|ml-images|deeplearning-platform-release)$`)

func (n *needs) isPublic(ref gcp.Ref) bool {
	return familyOf(ref) == "compute.images" && containerOf(ref) != n.Home && publicProject.MatchString(containerOf(ref))
}
