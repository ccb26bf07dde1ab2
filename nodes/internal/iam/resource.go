package iam

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/policy"
)

// resourcesOf returns what a node grants on: the input resource and the targets of grants_on, or else the project.
func resourcesOf(s *lifecycle.Spec) (resources []gcp.Ref) {
	for _, peer := range s.Linked("grants_on") {
		resources = append(resources, refOf(peer))
	}
	if given := s.Public(s.Text("resource")); given != "" || len(resources) == 0 {
		resources = append(resources, parseResource(s, cmp.Or(given, generic.Project(s))))
	}
	for i, resource := range resources {
		if resources[i] = generic.Publicly(s, resource); fields.Known(string(resource)) && policy.MethodsOf(string(resource)) == nil {
			s.Errorf("resource", "%s is nothing that has an IAM policy; give a project's id, gs://BUCKET, a selfLink, or a node's attribute full_resource_name",
				cmp.Or(s.Text("resource"), string(resource), "the target of grants_on"))
		}
	}
	return resources
}

func refOf(peer lifecycle.Peer) gcp.Ref {
	if peer.Is("DNSZone") {
		return gcp.Ref("projects/"+peer.String("project")).Child("managedZones", peer.String("name"))
	} else if strings.HasPrefix(peer.String("kind"), "compute#") {
		return gce.RefOf(peer)
	}
	return gcp.Ref(peer.String(generic.FullResourceName))
}

// usualAPIs are tried for a name that does not say its API.
var usualAPIs = strings.Fields("cloudresourcemanager iam pubsub secretmanager run cloudkms artifactregistry storage")

var (
	bucketName = lazy.Compile(`^(?:gs://|(?://storage\.googleapis\.com/)?projects/_/buckets/|https://www\.googleapis\.com/storage/v1/b/)([^/]+)/?$`)
	ownHost    = lazy.Compile(`^(?:https:)?//(\w+)\.googleapis\.com/`)
)

func parseResource(s *lifecycle.Spec, text string) gcp.Ref {
	name := generic.Relative(text)
	for i := range s.Links {
		peer := lifecycle.Peer{Node: &s.Links[i].Peer}
		if full := peer.Attributes[generic.FullResourceName]; full != nil && (text == peer.Attributes[generic.ResourceName] || text == peer.Attributes["name"]) {
			return refOf(peer)
		}
	}
	switch bucket, host := bucketName.FindStringSubmatch(text), ownHost.FindStringSubmatch(text); {
	case bucket != nil:
		return gcp.Ref("//storage.googleapis.com/b/" + bucket[1])
	case host != nil && slices.Contains([]string{"www", "compute", "dns"}, host[1]):
		return gcp.Ref(name)
	case host != nil:
		return gcp.Ref("//" + host[1] + ".googleapis.com/" + name)
	case strings.Contains(name, "@") && !strings.Contains(name, "/"):
		return accountRef(s, strings.TrimPrefix(name, accountPrefix))
	case !strings.Contains(name, "/"):
		if name = "projects/" + name; name != generic.Project(s) && fields.Known(name) && strings.HasPrefix(s.Text("role"), "roles/storage.") {
			s.Warnf("resource", "%q is taken as a project's id, so the role covers all of its buckets; for one bucket write gs://%[1]s", text)
		}
	}
	for _, api := range usualAPIs {
		if ref := "//" + api + ".googleapis.com/" + name; policy.MethodsOf(ref) != nil {
			return gcp.Ref(ref)
		}
	}
	return gcp.Ref(name)
}
