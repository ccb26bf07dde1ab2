package iam

import (
	"cmp"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func serviceAccount() *lifecycle.Type {
	const longestDescription = 256 - len(" [provision 0123456789abcdef]")
	named := generic.Named(`[a-z][-a-z0-9]{4,28}[a-z0-9]`, "6 to 30 small letters, digits and hyphens, and start with a letter", generic.ByInstanceWithin(30))
	return generic.Typed{
		Type: lifecycle.Type{Module: "iam.service_account"}, Table: "iam/v1/projects.serviceAccounts", Name: named,
		Parent: func(s *lifecycle.Spec) string {
			return projectOfAccount(s, cmp.Or(s.Text("resource_id"), s.Text("name")))
		},
		Fields: func(s *lifecycle.Spec, _ gcp.Ref) object {
			return object{"displayName": s.Text("display_name"), "description": s.Text("description")}
		},
		Complete: func(s *lifecycle.Spec, body object) {
			if len(fields.String(body, "description")) > longestDescription {
				s.Errorf("description", "description can have at most %d bytes, since our mark follows it", longestDescription)
			}
		},
		Names: func(ref gcp.Ref) object {
			email := generic.NameOf(ref)
			id, _, _ := strings.Cut(email, "@")
			return object{"name": id, "email": email, "member": accountPrefix + email}
		},
		Tune: func(_ *lifecycle.Spec, _ generic.API, kind *lifecycle.Kind) {
			kind.Serves, kind.RenameFirst = true, true
		},
	}.Build()
}

const accountPrefix = "serviceAccount:"

// projectOfAccount returns the project that an address names, or else the configured one.
func projectOfAccount(s *lifecycle.Spec, email string) string {
	_, domain, _ := strings.Cut(email, "@")
	if project, isOwn := strings.CutSuffix(domain, ".iam.gserviceaccount.com"); isOwn && !strings.Contains(project, ".") {
		return "projects/" + s.Public(project)
	}
	return generic.Project(s)
}

func accountRef(s *lifecycle.Spec, email string) gcp.Ref {
	return gcp.Ref("//iam.googleapis.com/"+projectOfAccount(s, email)).Child("serviceAccounts", email)
}
